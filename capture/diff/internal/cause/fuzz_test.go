package cause_test

import (
	"path/filepath"
	"testing"

	"rendercap/capture/layout"
	"rendercap/internal/testkit"
)

// FuzzLog damages one of two equal logs. Every change that is found has words.
func FuzzLog(f *testing.F) {
	deltas := at(0, `"clear"`) + testkit.EveryOp
	a, b := logged(f, deltas), logged(f, deltas)
	f.Add([]byte{1, 20, 0, 12, 1, 99, 200, 7}, uint16(0), "")
	f.Fuzz(func(t *testing.T, edits []byte, offset uint16, splice string) {
		testkit.Damage(t, filepath.Join(b, layout.DeltasPath), edits, int(offset), splice)
		sides := [2][2]string{{a, b}, {b, a}}[offset%2]
		tracker := track(t, sides[:]...)
		for frame := range 4 {
			changes, err := tracker.At(frame)
			if err != nil {
				return
			}
			for _, c := range changes.Global {
				if c.Text == "" {
					t.Errorf("frame %d: %+v", frame, c)
				}
			}
		}
	})
}
