// The race detector adds allocations of its own.
//go:build !race

package scenario_test

import (
	"testing"

	"rendercap/internal/testkit"
)

func TestADeltaOfMovesAllocatesLittle(t *testing.T) {
	r := repeating(t, updateDelta(1000))
	if n := testing.AllocsPerRun(10, func() {
		_, _, err := r.Read()
		testkit.Must(t, err)
	}); n > 6 {
		t.Errorf("%g allocations for 1000 moves", n)
	}
}
