package scene

import (
	"cmp"
	"fmt"

	"rendercap/internal/limit"
)

// SetOutput changes how frames are drawn, from the next one on. The output
// belongs to the run: it is not in the hash or in a snapshot, and [Clear] leaves
// it alone.
type SetOutput struct {
	// Size is the width and height in pixels.
	Size *[2]int `json:"size,omitzero"`
	// AA is "none", "msaa" or "taa".
	AA *string `json:"aa,omitzero" schema:"enum=none|msaa|taa"`
}

// Kind returns "output".
func (*SetOutput) Kind() string { return "output" }

// Check returns why any scene would reject op, or nil.
func (op *SetOutput) Check() error {
	if aa := op.AA; aa != nil && *aa != "none" && *aa != "msaa" && *aa != "taa" {
		return fmt.Errorf("aa is %q; want none, msaa or taa", *aa)
	}
	if op.Size == nil {
		return nil
	}
	return limit.Image(op.Size[0], op.Size[1])
}

func (op *SetOutput) apply(s *Scene) error {
	all := &s.tx.commit.Output
	all.Size, all.AA = cmp.Or(op.Size, all.Size), cmp.Or(op.AA, all.AA)
	return op.Check()
}
