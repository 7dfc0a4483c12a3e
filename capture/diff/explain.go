package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"rendercap/adapter"
	"rendercap/capture/diff/internal/cause"
)

// The most objects, and findings of a frame or an object, that a report keeps.
const (
	detailOfFirst = 100 // the first frame with each verdict
	detailOfRest  = 8
	// detailedFrames is how many frames have any; later ones keep their verdict and measures.
	detailedFrames = 2000
)

// explainer turns each frame's evidence, in order, into the report's frames.
type explainer struct {
	*comparison
	// tracker replays the delta logs. It starts at the first frame that differs.
	tracker *cause.Tracker
	noLogs  bool
	// lastInput is the latest frame whose scene or commands differed, or -1.
	lastInput int
	seen      []Verdict
}

func (x *explainer) close() {
	if x.tracker != nil {
		x.tracker.Close()
	}
}

func (x *explainer) add(e *evidence) {
	r := x.report
	r.note(e.context...)
	r.cover(e)
	if e.verdict == Identical {
		return
	}
	changes := x.changes(e)
	e.mergeGlobal(changes.Global)
	objects := e.mergeObjects(changes)
	f := Frame{Frame: e.frame, Verdict: e.verdict, Layer: e.layer, Buffers: e.buffers}

	named := len(objects) > 0 || slices.ContainsFunc(e.findings, func(c clue) bool { return c.Cause != nil })
	if named { // the changes say more than their hash does
		e.findings = slices.DeleteFunc(e.findings, func(c clue) bool { return c.What == "scene_hash" })
	}
	drift := x.explainPixels(e, named)
	if e.inputsDiffer && !e.has("missing_frame") {
		x.lastInput = e.frame
	}
	f.Unexplained = e.attribute(objects)
	if drift {
		e.locate(objects)
	}
	f.Objects = ranked(objects, changes.Names)
	e.leadWithFaults(f.Objects)
	slices.SortStableFunc(e.findings, func(a, b clue) int {
		return cmp.Compare(slices.Index(layers, a.Layer), slices.Index(layers, b.Layer))
	})
	for _, c := range e.findings {
		f.Findings = append(f.Findings, c.Finding)
	}
	switch {
	case !slices.Contains(x.seen, f.Verdict):
		x.seen = append(x.seen, f.Verdict)
		f.trim(detailOfFirst)
	case len(r.Frames) < detailedFrames:
		f.trim(detailOfRest)
	default:
		f.trim(0)
	}
	r.Frames = append(r.Frames, f)
}

// trim keeps the first n of each list, and lets the rest be freed.
func (f *Frame) trim(n int) {
	f.MoreObjects = max(0, len(f.Objects)-n)
	f.Objects, f.Findings = head(f.Objects, n), head(f.Findings, n)
	for i := range f.Objects {
		f.Objects[i].Changes = head(f.Objects[i].Changes, n)
	}
}

func head[T any](list []T, n int) []T { return append([]T(nil), list[:min(n, len(list))]...) }

// changes returns how the delta logs differ up to the frame; none if they cannot say.
func (x *explainer) changes(e *evidence) *cause.Changes {
	if x.noLogs || x.a.reader == nil || x.b.reader == nil || e.has("missing_frame") {
		return new(cause.Changes)
	}
	if x.tracker == nil {
		x.tracker = cause.New(x.a.reader, x.b.reader)
	}
	changes, err := x.tracker.At(e.frame)
	if err != nil {
		x.noLogs = true
		x.report.note(fmt.Sprintf("causes are unknown from frame %d on: %v", e.frame, err))
		return new(cause.Changes)
	}
	return changes
}

func finding(c *cause.Change) Finding {
	f := Finding{Layer: LayerScene, What: c.What, Text: c.Text}
	if c.Origin.Side != "" {
		f.Cause = new(Cause(c.Origin))
	}
	return f
}

// mergeGlobal puts the logs' changes in place of the records' findings of the same things.
func (e *evidence) mergeGlobal(changes []cause.Change) {
	clues := make([]clue, len(changes))
	for i := range changes {
		clues[i] = clue{finding(&changes[i]), changes[i].Everywhere}
	}
	e.findings = slices.Concat(clues, slices.DeleteFunc(e.findings, func(c clue) bool {
		return slices.ContainsFunc(changes, func(logged cause.Change) bool { return logged.What == c.What })
	}))
}

// explainPixels names what makes pixels differ where the frame's own inputs may
// not: earlier frames, or drift. It reports whether nothing in the scene is to blame.
func (x *explainer) explainPixels(e *evidence, named bool) bool {
	if e.pairs == nil {
		return false
	}
	if e.shown == adapter.Motion.String() {
		e.memory = max(e.memory, 1)
	}
	switch {
	case x.lastInput >= 0 && x.lastInput >= e.frame-e.memory:
		// History is blamed for pixels only when nothing else can be.
		c := e.find(LayerPixels, Identical, "earlier_frames", "the history holds differences from frame %d or earlier", x.lastInput)
		c.everywhere = !e.inputsDiffer && !named
		return false
	case e.inputsDiffer || named:
		return false
	case e.altered:
		return true
	}
	var changed []string
	if len(x.platform) > 0 {
		changed = append(changed, "changed "+strings.Join(x.platform, ", "))
	}
	if modules := union(x.modules, e.modules); len(modules) > 0 {
		changed = append(changed, "changed modules: "+listed(modules))
	}
	why := cmp.Or(strings.Join(changed, "; "), "no module hash changed")
	e.find(LayerPixels, Identical, "drift", "shader or driver drift: equal commands gave different pixels (%s)", why).everywhere = changed != nil
	return true
}
