package cause

import (
	"fmt"
	"iter"
	"maps"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"rendercap/capture"
	"rendercap/scene"
)

// key names a part of both scenes: they are matched by id, once A's are renumbered.
type key = scene.Part

const existence = scene.Existence

// side is one log, the scene that it has built so far, and which op wrote each field.
type side struct {
	name  string
	pull  func() (*capture.Delta, error, bool)
	stop  func()
	ahead *capture.Delta
	// numbering is applied to ops as they are read, and to layers, whose index is their order, as they are looked at.
	numbering *Numbering
	// byEssence is true if channels are compared by their essences.
	byEssence bool

	scene    *scene.Scene
	clock    scene.Clock
	animator scene.Animator
	marks    map[key]partMarks
	// dirty lists the fields written since the last comparison.
	dirty map[key][]write
}

// partMarks holds the op that made a part, and the writes since.
type partMarks struct {
	made   *step
	fields map[string]mark
}

// mark is the last write of a field.
type mark struct {
	by *step
	// value stands in for the scene's, if unkept.
	value  string
	unkept bool
	// clip has set the field, if posed.
	clip  scene.AssetID
	posed bool
}

type write struct {
	name string
	by   *step
}

func newSide(name string, r *capture.Reader, n *Numbering) *side {
	run := &r.Run.Settings
	s := &side{
		name: name, numbering: n, scene: scene.NewWithJournal(run.GlyphSlots), clock: scene.NewClock(run.Time, run.FPS),
		marks: map[key]partMarks{}, dirty: map[key][]write{},
	}
	// The output begins as the settings of the same names have it.
	var settings map[string]jsontext.Value
	if text, err := json.Marshal(run); err == nil && json.Unmarshal(text, &settings) == nil {
		output := key{Class: scene.ClassOutput}
		s.marks[output] = partMarks{fields: map[string]mark{}}
		for _, name := range s.scene.FieldNames(output) {
			s.marks[output].fields[name] = mark{value: string(settings[name]), unkept: true}
		}
	}
	s.pull, s.stop = iter.Pull2(r.Deltas())
	return s
}

// replay applies the deltas that the run applied before a frame.
func (s *side) replay(frame int, b batch) error {
	start := 0
	for _, end := range b.ends {
		if err := s.apply(frame, b.steps[start:end]); err != nil {
			return fmt.Errorf("the delta log of %s: frame %d: %w", s.name, frame, err)
		}
		start = end
	}
	return nil
}

// apply applies steps as one delta. It passes over the rejected, and kinds that it does not know.
func (s *side) apply(frame int, steps []*step) error {
	d := scene.Delta{Time: s.clock.At(frame)}
	var applied []*step
	for _, op := range steps {
		if op.rejected {
			continue
		}
		if err := op.decode(); err != nil {
			return fmt.Errorf("a %s op: %w", op.Kind, err)
		}
		if op.op != nil {
			d.Index, d.Ops, applied = op.origin.Delta, append(d.Ops, op.op), append(applied, op)
		}
		op.op, op.Fields = nil, nil // marks keep their steps alive, and need only the origin
	}
	commit, err := s.scene.Apply(&d)
	if err != nil {
		return err
	}
	s.clock.Set(frame, commit.Clock)
	for _, w := range commit.Writes {
		s.note(w, mark{by: applied[w.Op]})
	}
	return nil
}

// pose notes what the clips drive. The log has no keyframes, and leaves out a large pose.
func (s *side) pose(frame int) {
	for clip, w := range s.animator.Samples(s.scene, s.clock.At(frame)) {
		s.note(w, mark{by: s.mark(clip.Part(), "playback").by, clip: clip, posed: w.Value != ""})
	}
}

func (s *side) note(w scene.Write, m mark) {
	m.value, m.unkept = w.Value, w.Unkept
	if w.Part.Class == scene.ClassLayer {
		w.Part = lookUp(s.numbering.ids, w.Part)
	}
	p := s.marks[w.Part]
	switch {
	case w.Field == existence:
		s.marks[w.Part] = partMarks{made: m.by}
	case p.fields == nil:
		s.marks[w.Part] = partMarks{p.made, map[string]mark{w.Field: m}}
	default:
		p.fields[w.Field] = m
	}
	s.dirty[w.Part] = append(s.dirty[w.Part], write{w.Field, m.by})
}

// mark returns a field's last write, which may be the making of its part.
func (s *side) mark(k key, name string) mark {
	p := s.marks[k]
	if m, ok := p.fields[name]; ok {
		return m
	}
	return mark{by: p.made}
}

// kept reports whether the scene has the value of each of a part's fields.
func (s *side) kept(k key) bool {
	if k.Class == scene.ClassLayer {
		return true // which spares a walk over a layer's cells
	}
	for _, m := range s.marks[k].fields {
		if m.unkept {
			return false
		}
	}
	return true
}

// get returns a field's value. That of an emitter's start or stop is when it happened.
func (s *side) get(k key, name string) string {
	m := s.mark(k, name)
	if m.unkept {
		return m.value
	}
	value := s.field(k, name)
	if value != "" && (name == scene.EmitterStart || name == scene.EmitterStopped) {
		return moment(m.by.origin.Frame)
	}
	return value
}

func moment(frame int) string { return fmt.Sprint("frame ", frame) }

// part returns what the side's scene calls a part.
func (s *side) part(k key) key {
	if k.Class == scene.ClassLayer {
		return lookUp(s.numbering.back, k)
	}
	return k
}

func (s *side) field(k key, name string) string {
	value := s.scene.Field(s.part(k), name)
	if k.Class == scene.ClassLayer && name == "id" {
		return string(s.numbering.Record("object_id", jsontext.Value(value)))
	}
	return value
}

func (s *side) has(k key) bool { return s.field(k, existence) != "" }

// fieldNames lists all the fields of a part, some of them twice.
func (s *side) fieldNames(k key) []string {
	return slices.AppendSeq(s.scene.FieldNames(s.part(k)), maps.Keys(s.marks[k].fields))
}
