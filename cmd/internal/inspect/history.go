package inspect

import (
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"

	"rendercap/capture"
	"rendercap/scene"
	"rendercap/scene/scenario"
)

// history is a scene, and how it came to be.
type history struct {
	// before lags by one delta, and so tells a change from a write of the same value.
	now, before *scene.Scene
	clock       scene.Clock
	animator    scene.Animator
	version     uint64 // as the last line read has it

	assets  map[scene.AssetID]bool // that ever were
	changes map[scene.Part]*Change
	// posed has the fields that a clip last set, and whether the log has their values.
	posed map[scene.Part]map[string]bool
}

func newHistory(slots int) *history {
	return &history{
		now: scene.NewWithJournal(slots), before: scene.NewWithJournal(slots),
		assets: map[scene.AssetID]bool{}, changes: map[scene.Part]*Change{}, posed: map[scene.Part]map[string]bool{},
	}
}

// replay applies the deltas that came before a frame.
func replay(r *capture.Reader, frame int) (*history, error) {
	h := newHistory(r.Run.Settings.GlyphSlots)
	h.clock = scene.NewClock(r.Run.Settings.Time, r.Run.Settings.FPS)
	for d, err := range r.Deltas() {
		if err != nil {
			return nil, err
		}
		if d.Frame > frame {
			break
		}
		if h.version = d.Version; d.Rejection != nil {
			continue
		}
		if err := h.apply(d); err != nil {
			return nil, fmt.Errorf("the delta log: frame %d, delta %d: %w", d.Frame, d.Index, err)
		}
	}
	return h, nil
}

func (h *history) apply(logged *capture.Delta) (err error) {
	d := &scene.Delta{Index: logged.Index, Derived: logged.Derived, Time: h.clock.At(logged.Frame)}
	var places []int // of each op, in the logged delta
	for i, op := range logged.Ops {
		if d.Ops, err = appendDecoded(d.Ops, op, 0); err != nil {
			return fmt.Errorf("op %d: %w", i, err)
		}
		places = append(places, slices.Repeat([]int{i}, len(d.Ops)-len(places))...)
	}
	commit, err := h.now.Apply(d)
	if err != nil {
		return err
	}
	h.clock.Set(logged.Frame, commit.Clock)
	for _, w := range commit.Writes {
		if logged.Derived && isPose(d.Ops[w.Op]) {
			continue
		}
		i := places[w.Op]
		h.note(w, Change{Frame: logged.Frame, Delta: logged.Index, Op: i, Kind: logged.Ops[i].Kind})
	}
	if omitted := len(logged.Ops) < logged.OpCount; logged.Derived && (omitted || slices.ContainsFunc(d.Ops, isPose)) {
		h.pose(d.Time, !omitted)
	}
	_, err = h.before.Apply(d)
	return err
}

// isPose reports whether an op of a derived delta is a clip's work. Where a flag
// or the user moves the camera, the op has an eye.
func isPose(op scene.Op) bool {
	switch op := op.(type) {
	case *scene.Update, *scene.SetMaterial, *scene.SetLight:
		return true
	case *scene.SetCamera:
		return op.Eye == nil
	}
	return false
}

func (h *history) pose(time float64, logged bool) {
	for _, w := range h.animator.Samples(h.now, time) {
		if h.posed[w.Part] == nil {
			h.posed[w.Part] = map[string]bool{}
		}
		h.posed[w.Part][w.Field] = logged
	}
}

func (h *history) note(w scene.Write, c Change) {
	if w.Part.Class == scene.ClassAsset {
		h.assets[scene.AssetID(w.Part.ID)] = true
	}
	if w.Field == scene.Existence {
		if h.posed[w.Part] != nil || !h.now.Alike(h.before, w.Part) {
			h.changes[w.Part] = &c
		}
		delete(h.posed, w.Part)
		return
	}
	logged, posed := h.posed[w.Part][w.Field]
	delete(h.posed[w.Part], w.Field)
	if (logged || !posed) && h.now.Field(w.Part, w.Field) == h.before.Field(w.Part, w.Field) {
		return
	}
	if last := h.changes[w.Part]; last != nil && last.Frame == c.Frame && last.Delta == c.Delta && last.Op == c.Op {
		if last.Fields != nil {
			last.Fields = append(last.Fields, w.Field)
		}
		return
	}
	c.Fields = []string{w.Field}
	h.changes[w.Part] = &c
}

// maxGroupDepth bounds groups within groups, each of which is parsed again.
const maxGroupDepth = 32

// appendDecoded appends an op, or the members of a group. It passes over a kind that this version lacks.
func appendDecoded(ops []scene.Op, logged capture.Op, depth int) ([]scene.Op, error) {
	if logged.Kind != "model" && logged.Kind != "group" {
		op, err := scenario.DecodeByDigest(logged.Kind, logged.SHA256, logged.Fields)
		if op == nil || err != nil {
			return ops, err
		}
		return append(ops, op), nil
	}
	if depth == maxGroupDepth {
		return nil, fmt.Errorf("its groups are nested past the limit of %d", maxGroupDepth)
	}
	var group struct {
		Ops []capture.Op `json:"ops"`
	}
	err := json.Unmarshal(logged.Fields, &group)
	for i := 0; i < len(group.Ops) && err == nil; i++ {
		ops, err = appendDecoded(ops, group.Ops[i], depth+1)
	}
	return ops, err
}
