package diff

import (
	"fmt"
	"slices"

	"rendercap/capture/diff/internal/cause"
	"rendercap/capture/diff/internal/jsondiff"
	"rendercap/capture/diff/internal/pixel"
	"rendercap/scene"
)

var layers = []Layer{LayerScene, LayerCommands, LayerValidation, LayerPixels}

// evidence is what one frame's files show by themselves. It holds no image, and
// owes nothing to other frames, so frames are measured in any order.
type evidence struct {
	frame   int
	verdict Verdict
	// layer is the first that has the verdict.
	layer   Layer
	context []string
	// onlyInA and onlyInB name the buffers that the other side lacks, and leftOut what else is not compared.
	onlyInA, onlyInB, leftOut []string
	// numbering has been applied to A's record, and reordered is true if a model's draws or lights have another order.
	numbering *cause.Numbering
	reordered bool
	// findings belong to no object.
	findings []clue
	objects  map[scene.ObjectID]*suspect
	buffers  []Buffer
	looks    appearance

	// pairs are the changed pixels of the first buffer that has any, and shown is its name.
	pairs []pixel.Pair
	shown string
	// edges is nil unless that buffer is smoothed.
	edges *pixel.Edges
	// faults are the local changes that fail the frame, worst first.
	faults []pixel.Fault
	// noIDs is true if pairs were made without id buffers.
	noIDs bool
	// drawn holds the objects that either side draws.
	drawn map[scene.ObjectID]visibility
	// casters holds the objects that cast a shadow on either side.
	casters map[scene.ObjectID]caster
	// inputsDiffer is true if the scene or the commands differ at all.
	inputsDiffer bool
	// reframed is true if the camera or the size differs, and with it what is culled.
	reframed bool
	// ofProgram is true if both records are of another program's commands.
	ofProgram bool
	// altered is true if an image is not what its record says.
	altered bool
	// modules names the modules whose hashes differ.
	modules []string
	// memory is how many earlier frames can show in this one's colour.
	memory int
}

func newEvidence(frame int) *evidence {
	return &evidence{frame: frame, verdict: Identical, numbering: new(cause.Numbering)}
}

// visibility says how far an object's ids tell its pixels.
type visibility struct {
	// unmarked is true if it may colour pixels that lack its id, and seeThrough if
	// other objects may colour those that have it.
	unmarked, seeThrough bool
	// crisp is true of a front layer, which is drawn after edges are smoothed.
	crisp bool
}

// clue is a finding, and whether it can alter any pixel.
type clue struct {
	Finding
	everywhere bool
	effect     cause.Effect
	// exposure marks a change of that alone, and automatic one that followed from a model's content.
	exposure, automatic bool
}

// suspect is an object whose records differ.
type suspect struct {
	changes []Finding
	// moved is true if it may cover other pixels, and oneSided if one side alone draws it.
	moved, oneSided bool
}

func (v Verdict) rank() int { return slices.Index([]Verdict{Identical, WithinTolerance, Different}, v) }

func verdictOf(d *jsondiff.Difference) Verdict {
	if d.Within {
		return WithinTolerance
	}
	return Different
}

// grade notes that a layer differs.
func (e *evidence) grade(layer Layer, v Verdict) {
	if e.looks.passed && v == Different {
		v = WithinTolerance
	}
	if v.rank() > e.verdict.rank() || v == e.verdict && slices.Index(layers, layer) < slices.Index(layers, e.layer) {
		e.verdict, e.layer = v, layer
	}
	e.inputsDiffer = e.inputsDiffer || layer == LayerScene || layer == LayerCommands
}

// find notes a difference that belongs to no object.
func (e *evidence) find(layer Layer, v Verdict, what, format string, args ...any) *clue {
	e.grade(layer, v)
	e.looks.weigh(layer, v, what)
	e.findings = append(e.findings, clue{Finding: Finding{Layer: layer, What: what, Text: fmt.Sprintf(format, args...)}})
	return &e.findings[len(e.findings)-1]
}

// accuse notes a difference in an object.
func (e *evidence) accuse(id scene.ObjectID, layer Layer, v Verdict, what, text string) *suspect {
	e.grade(layer, v)
	if e.objects == nil {
		e.objects = map[scene.ObjectID]*suspect{}
	}
	s := e.objects[id]
	if s == nil {
		s = new(suspect)
		e.objects[id] = s
	}
	s.changes = append(s.changes, Finding{Layer: layer, What: what, Text: text})
	return s
}

// has reports whether there is a finding of the kind.
func (e *evidence) has(what string) bool {
	return slices.ContainsFunc(e.findings, func(c clue) bool { return c.What == what })
}
