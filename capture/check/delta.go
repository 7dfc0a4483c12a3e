package check

import "rendercap/scene"

// The messages of the rule that scenarios and captures share.
const (
	deltasPass = "each delta applies, or is rejected as it declares"
	deltasFail = "a delta is rejected, or declares a rejection that does not happen"
)

// asDeclared judges a delta's fate; rejection is nil if it was applied.
func asDeclared(t *tally, frame, index int, expect scene.Code, rejection *scene.Rejection) {
	switch {
	case rejection == nil:
		t.require(expect == "", "frame %d: delta %d expects rejection (%s), but is applied", frame, index, expect)
	case expect == "":
		t.failf("frame %d: %v", frame, rejection)
	default:
		t.require(expect == scene.CodeAny || expect == rejection.Code, "frame %d: %v, but expects %s", frame, rejection, expect)
	}
}
