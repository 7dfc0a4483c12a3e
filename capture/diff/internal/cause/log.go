package cause

import (
	"bytes"
	"fmt"

	"github.com/go-json-experiment/json"

	"rendercap/capture"
	"rendercap/scene"
	"rendercap/scene/scenario"
)

// step is a logged op, or a member of one that places a model.
type step struct {
	capture.Op
	// origin is the op to blame for what the step does.
	origin   Origin
	rejected bool
	// model is the id of the model that the step helps to place, or 0.
	model int64
	// shared is true if the other side applied the same op before the same frame.
	shared bool
	// measures is taken out of Fields, so that logs with and without it align.
	measures scenario.Measures
	// op is filled by decode. It stays nil for a kind that this version lacks.
	op scene.Op
}

func (s *step) decode() (err error) {
	if s.op == nil {
		s.op, err = scenario.DecodeByDigest(s.Kind, s.SHA256, s.Fields)
	}
	return err
}

// chooseDigests leaves each channel of a clip with one digest: its essence, or that which every log has.
func (s *step) chooseDigests(essence bool) {
	var clip struct {
		Asset scene.AssetID `json:"asset"`
		scene.ClipOutline
	}
	if json.Unmarshal(s.Fields, &clip) != nil {
		return // replay reports it
	}
	for i := range clip.Channels {
		c := &clip.Channels[i]
		if essence {
			c.SHA256 = c.Essence
		}
		c.Essence = ""
	}
	s.Fields, _ = json.Marshal(&clip) // it was read from JSON
}

// batch is what one side logged before one frame.
type batch struct {
	steps []*step
	// ends holds the index in steps after each applied delta.
	ends       []int
	rejections []rejection
}

type rejection struct {
	*capture.Rejection
	origin Origin
}

// peek fills ahead, unless the log has ended.
func (s *side) peek() (err error) {
	if s.ahead == nil {
		s.ahead, err, _ = s.pull()
	}
	return err
}

// due returns the frame of the delta ahead, but no more than last.
func (s *side) due(last int) int {
	if s.ahead == nil {
		return last
	}
	return min(s.ahead.Frame, last)
}

// read takes the deltas that are due by frame.
func (s *side) read(frame int) (b batch, err error) {
	for err == nil && s.ahead != nil && s.ahead.Frame <= frame {
		if err := b.add(s.name, s.ahead); err != nil {
			return b, fmt.Errorf("the delta log of %s: delta %d: %w", s.name, s.ahead.Index, err)
		}
		s.ahead = nil
		err = s.peek()
	}
	for _, op := range b.steps {
		if s.numbering.Changes() {
			op.Fields = s.numbering.op(op.Fields)
		}
		if op.Kind == "clip" && !op.rejected {
			op.chooseDigests(s.byEssence)
		}
		if op.Kind == "material" && !op.rejected {
			op.SHA256 = "" // it covers the ids of textures, and the fields say all
		}
	}
	return b, err
}

func (b *batch) add(side string, d *capture.Delta) error {
	origin := func(op int) Origin {
		o := Origin{Side: side, Frame: d.Frame, Delta: d.Index, Op: op}
		if op >= 0 && op < len(d.Ops) {
			o.Kind = d.Ops[op].Kind
		}
		return o
	}
	if d.Rejection != nil {
		b.rejections = append(b.rejections, rejection{d.Rejection, origin(d.Rejection.Op)})
	}
	for i, op := range d.Ops {
		s := step{Op: op, origin: origin(i)}
		switch {
		case d.Rejection != nil:
			s.rejected, s.origin = true, origin(d.Rejection.Op)
		case d.Derived && animates(op):
			continue // the log may leave it out: see side.pose
		}
		if err := b.flatten(s, 0); err != nil {
			return fmt.Errorf("op %d: %w", i, err)
		}
	}
	if d.Rejection == nil {
		b.ends = append(b.ends, len(b.steps))
	}
	return nil
}

// animates reports whether an op of a derived delta is a clip's work. Where the
// flags or the user move the camera, the op has every key.
func animates(op capture.Op) bool {
	return op.Kind == "update" || op.Kind == "material" || op.Kind == "light" ||
		op.Kind == "camera" && !bytes.Contains(op.Fields, []byte(`"eye"`))
}

// maxGroupDepth bounds groups within groups, each of which is parsed again.
const maxGroupDepth = 32

// flatten adds a step, or the members of a group.
func (b *batch) flatten(s step, depth int) error {
	if s.Kind != "model" && s.Kind != "group" {
		s.Fields, s.measures = scenario.CutMeasures(s.Kind, s.Fields)
		b.steps = append(b.steps, &s)
		return nil
	}
	if depth == maxGroupDepth {
		return fmt.Errorf("its groups are nested past the limit of %d", maxGroupDepth)
	}
	var group struct {
		ID  int64        `json:"id"`
		Ops []capture.Op `json:"ops"`
	}
	if err := json.Unmarshal(s.Fields, &group); err != nil {
		return err
	}
	s.model = group.ID
	for _, s.Op = range group.Ops {
		if err := b.flatten(s, depth+1); err != nil {
			return err
		}
	}
	return nil
}
