package scene

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/internal/limit"
)

// MaxExposure bounds the exposure either way, in stops. It keeps exposed light well inside float32.
const MaxExposure = 64

// SetOutput changes how frames are drawn, from the next one on. The output
// belongs to the run: it is not in the hash or in a snapshot, and [Clear] leaves
// it alone.
type SetOutput struct {
	// Size is the width and height in pixels.
	Size *[2]int `json:"size,omitzero"`
	// AA is "none", "msaa" or "taa".
	AA *string `json:"aa,omitzero" schema:"enum=none|msaa|taa"`
	// Background is linear RGBA with straight alpha.
	Background *mgl32.Vec4 `json:"background,omitzero" schema:"min=0 max=1"`
	// Tonemap is "none" or "neutral".
	Tonemap *string `json:"tonemap,omitzero" schema:"enum=none|neutral"`
	// Exposure is in stops.
	Exposure *float32 `json:"exposure,omitzero" schema:"min=-64 max=64"`
	// Shadows has each light cast them, unless the light says otherwise.
	Shadows *bool `json:"shadows,omitzero"`
	// Skybox draws the environment in place of the background.
	Skybox *bool `json:"skybox,omitzero"`
}

// Kind returns "output".
func (*SetOutput) Kind() string { return "output" }

// Check returns why any scene would reject op, or nil.
func (op *SetOutput) Check() error {
	if aa := op.AA; aa != nil && *aa != "none" && *aa != "msaa" && *aa != "taa" {
		return fmt.Errorf("aa is %q; want none, msaa or taa", *aa)
	}
	if c := op.Background; c != nil && !(min(c[0], c[1], c[2], c[3]) >= 0 && max(c[0], c[1], c[2], c[3]) <= 1) {
		return fmt.Errorf("background is %v; want numbers from 0 to 1", *c)
	}
	if curve := op.Tonemap; curve != nil && *curve != "none" && *curve != "neutral" {
		return fmt.Errorf("tonemap is %q; want none or neutral", *curve)
	}
	if stops := op.Exposure; stops != nil && !(*stops >= -MaxExposure && *stops <= MaxExposure) {
		return fmt.Errorf("exposure is %g; want %d to %d stops", *stops, -MaxExposure, MaxExposure)
	}
	if op.Size == nil {
		return nil
	}
	return limit.Image(op.Size[0], op.Size[1])
}

// Merge gives op a copy of each key that a later op has.
func (op *SetOutput) Merge(later *SetOutput) {
	*op = SetOutput{
		latest(later.Size, op.Size), latest(later.AA, op.AA), latest(later.Background, op.Background),
		latest(later.Tonemap, op.Tonemap), latest(later.Exposure, op.Exposure), latest(later.Shadows, op.Shadows),
		latest(later.Skybox, op.Skybox),
	}
}

func latest[T any](later, earlier *T) *T {
	if later == nil {
		return earlier
	}
	return new(*later)
}

func (op *SetOutput) apply(s *Scene) error {
	s.tx.commit.Output.Merge(op)
	return op.Check()
}
