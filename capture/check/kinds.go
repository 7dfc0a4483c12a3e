package check

import (
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/capture"
	"rendercap/capture/layout"
	"rendercap/internal/jsonx"
	"rendercap/internal/words"
)

// kindSchemas has the kinds of record that may stand beside a render-frame.
var kindSchemas = map[string]func() *schema{
	layout.KindFrameTrace:    loadSchema(layout.KindFrameTrace),
	layout.KindAnimationPose: loadSchema(layout.KindAnimationPose),
	layout.KindFXLifecycle:   loadSchema(layout.KindFXLifecycle),
}

// walkKinds visits the other records of the frame just read.
func (f *folder) walkKinds(step func()) {
	frame, drawn := f.frame, f.record
	var trace *capture.Trace
	for _, kind := range f.Run.Settings.Kinds {
		load, known := kindSchemas[kind]
		if !known {
			continue // run.json breaks its schema
		}
		file := document{schema: load(), name: layout.KindPath(frame, kind), kind: kind, frame: frame, drawn: drawn}
		if kind != layout.KindFrameTrace {
			lines := 0
			f.walkLines(file, (*document).parseKind, func() { lines++; step() })
			if want := traced(trace, kind); lines < want && !isMissing(f.err) {
				f.short = append(f.short, fmt.Sprintf("%s has %s, but its trace has %d", file.name, words.Count(lines, "line"), want))
			}
			continue
		}
		if f.read(file); f.err == nil {
			f.err = jsonx.In(f.name, f.parseKind())
		}
		trace = f.trace
		step()
	}
}

// traced counts the records of a kind that a trace, which may be nil, has an event for.
func traced(trace *capture.Trace, kind string) (n int) {
	if trace == nil {
		return 0
	}
	for _, e := range trace.Events {
		if kind == layout.KindAnimationPose && e.Symbol == layout.SymbolPose || kind == layout.KindFXLifecycle && e.Symbol == layout.SymbolStep {
			n++
		}
	}
	return n
}

func (d *document) parseKind() (err error) {
	switch d.kind {
	case layout.KindFrameTrace:
		if d.trace, err = capture.ParseTrace(d.data); err == nil {
			d.envelope = &d.trace.Envelope
		}
	case layout.KindAnimationPose:
		if d.pose, err = capture.ParsePose(d.data); err == nil {
			d.envelope = &d.pose.Envelope
		}
	case layout.KindFXLifecycle:
		if d.effect, err = capture.ParseEffect(d.data); err == nil {
			d.envelope = &d.effect.Envelope
		}
	}
	return err
}

// kindAgrees judges a record against itself and its frame's render-frame.
func kindAgrees(f *folder, t *tally) {
	if f.kind == "" || !f.readable(t) {
		return
	}
	if f.drawn == nil {
		t.missed(layout.RecordPath(f.frame) + " could not be read")
		return
	}
	e, want := f.envelope, &f.drawn.Envelope
	t.require(e.GamePart == want.GamePart && e.Mission == want.Mission && e.Tick == want.Tick,
		"%s: game_part, mission or tick differs from the render-frame record's", f.name)
	switch {
	case f.trace != nil:
		traceAgrees(f, t)
	case f.pose != nil:
		// Any other length is a rotation: a scene need not normalize.
		t.require(f.pose.RotationQuat != mgl32.Vec4{}, "%s: rotation_quat is zero", f.name)
	case f.effect != nil:
		for i := range f.drawn.Draws {
			if d := &f.drawn.Draws[i]; d.ObjectID == f.effect.FXID && d.Particles > 0 {
				t.require(int(d.Particles) <= f.effect.Alive, "%s: %d particles are alive, but %d are drawn", f.name, f.effect.Alive, d.Particles)
			}
		}
	}
}

func traceAgrees(f *folder, t *tally) {
	var draws []capture.Event
	for i, e := range f.trace.Events {
		if i > 0 && e.Sequence <= f.trace.Events[i-1].Sequence {
			t.failf("%s: /events/%d: sequence %d does not rise", f.name, i, e.Sequence)
		}
		if e.Symbol == layout.SymbolDraw {
			draws = append(draws, e)
		}
	}
	same := slices.EqualFunc(draws, f.drawn.Draws, func(e capture.Event, d capture.Draw) bool {
		return e.Phase == d.Phase && e.ObjectID == d.ObjectID
	})
	t.require(same, "%s: its draw events are not the render-frame record's draws", f.name)
	got, want := f.trace.QueueCounters.VisibleObjects, len(f.drawn.VisibleObjectIDs)
	t.require(got == want, "%s: visible_objects is %d, but the render-frame record lists %d", f.name, got, want)
}
