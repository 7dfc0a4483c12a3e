package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"rendercap/adapter"
	"rendercap/capture/diff/internal/cause"
	"rendercap/scene"
)

// explainer turns each frame's evidence, in order, into the report's frames.
type explainer struct {
	*comparison
	// tracker replays the delta logs. It starts at the first frame that differs.
	tracker *cause.Tracker
	noLogs  bool
	// lastInput is the latest frame whose scene or commands differed, or -1.
	lastInput int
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
	if x.imagesOnly() {
		r.Frames = append(r.Frames, x.importedFrame(e))
		return
	}
	if e.ofProgram {
		f := Frame{Frame: e.frame, Verdict: e.verdict, Layer: e.layer, Buffers: e.buffers, Unexplained: x.explainProgram(e)}
		f.Findings = e.ordered()
		r.Frames = append(r.Frames, f)
		return
	}
	changes := x.changes(e)
	if e.shown == adapter.ID.String() && e.looks.seen && e.numbering.HasModels() {
		e.pairs = nil // a model that looks the same is merely split into other parts
	}
	e.mergeGlobal(changes)
	x.markAutomatic(e)
	objects := e.mergeObjects(changes)
	f := Frame{Frame: e.frame, Verdict: e.verdict, Layer: e.layer, Buffers: e.buffers}

	named := len(objects) > 0 || renumbering(e.numbering) != nil || slices.ContainsFunc(e.findings, func(c clue) bool { return c.Cause != nil })
	if named { // the changes say more than their hash does
		e.findings = slices.DeleteFunc(e.findings, func(c clue) bool { return c.What == "scene_hash" })
	}
	drift := x.explainPixels(e, objects, named)
	if e.inputsDiffer && !e.has("missing_frame") {
		x.lastInput = e.frame
	}
	f.Unexplained = e.attribute(objects)
	if drift {
		e.locate(objects)
	}
	f.Objects = e.ranked(objects, x.name)
	e.leadWithFaults(f.Objects)
	f.Findings = append(e.ordered(), renumbering(e.numbering)...)
	r.Frames = append(r.Frames, f)
}

// ordered returns the findings by their effect, and then by layer.
func (e *evidence) ordered() (findings []Finding) {
	slices.SortStableFunc(e.findings, func(a, b clue) int {
		return cmp.Or(cmp.Compare(a.effect, b.effect), cmp.Compare(slices.Index(layers, a.Layer), slices.Index(layers, b.Layer)))
	})
	for _, c := range e.findings {
		findings = append(findings, c.Finding)
	}
	return findings
}

// name returns what the logs call an object, if they are known.
func (x *explainer) name(id scene.ObjectID) string {
	if x.tracker == nil {
		return ""
	}
	return x.tracker.Name(id)
}

// changes returns how the delta logs differ up to the frame; none if they cannot say.
func (x *explainer) changes(e *evidence) *cause.Changes {
	if x.noLogs || x.a.reader == nil || x.b.reader == nil || e.has("missing_frame") {
		return new(cause.Changes)
	}
	if x.tracker == nil {
		x.tracker = cause.New(x.a.reader, x.b.reader, x.numbering())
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
	f := Finding{Layer: LayerScene, What: c.What, Text: c.Text, Root: c.Root, Harmless: c.Effect == cause.Harmless}
	if c.Origin.Side != "" {
		f.Cause = new(Cause(c.Origin))
	}
	return f
}

// mergeGlobal puts the logs' changes in place of the records' findings of the same things.
func (e *evidence) mergeGlobal(logged *cause.Changes) {
	changes := logged.Global
	clues := make([]clue, len(changes))
	for i := range changes {
		c := &changes[i]
		clues[i] = clue{Finding: finding(c), everywhere: c.Everywhere, effect: c.Effect, exposure: c.Field == "exposure"}
		if slices.Contains(passWords, c.What) && !e.has(c.What) { // both frames ran the same
			clues[i].everywhere, clues[i].effect, clues[i].Harmless = false, cause.Harmless, true
		}
	}
	e.findings = slices.DeleteFunc(e.findings, func(c clue) bool {
		return slices.ContainsFunc(changes, func(logged cause.Change) bool { return logged.What == c.What })
	})
	// The log tells any change to a model's lights, so what is left is their order, or rounding.
	if e.numbering.Objects > 0 && logged.Objects != nil && e.has("light") {
		e.findings, e.reordered = slices.DeleteFunc(e.findings, func(c clue) bool { return c.What == "light" }), true
	}
	e.findings = slices.Concat(clues, e.findings)
}

// harmless reports whether none of the changes can affect a pixel.
func (e *evidence) harmless(objects culprits) bool {
	for _, c := range objects {
		if c.effect != cause.Harmless {
			return false
		}
	}
	return !slices.ContainsFunc(e.findings, func(c clue) bool { return !c.Harmless })
}

// explainPixels names what makes pixels differ where the frame's own inputs may
// not: earlier frames, or drift. It reports whether nothing in the scene is to blame.
func (x *explainer) explainPixels(e *evidence, objects culprits, named bool) bool {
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
	case (e.inputsDiffer || named) && (len(x.platform)+len(x.modules)+len(e.modules) == 0 || !e.harmless(objects)):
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
