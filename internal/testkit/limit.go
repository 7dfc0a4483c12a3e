package testkit

import (
	"testing"

	"rendercap/internal/limit"
)

// Lower sets a limit until the test ends, so that small input reaches it. The
// test must not run in parallel with others.
func Lower(t testing.TB, l *limit.Limit, to int64) {
	old := l.Max
	l.Max = to
	t.Cleanup(func() { l.Max = old })
}
