// Package diff compares two captures, or two images, and says which frame,
// which object and which delta differ. It needs no GPU. docs/diff.md describes it.
package diff

import "rendercap/scene"

// Verdict grades a comparison.
type Verdict string

// The verdicts, from best to worst.
const (
	Identical       Verdict = "identical"
	WithinTolerance Verdict = "within_tolerance"
	Different       Verdict = "different"
)

// Layer is a level at which frames are compared.
type Layer string

// The layers, in the order compared.
const (
	LayerScene      Layer = "scene"
	LayerCommands   Layer = "commands"
	LayerValidation Layer = "validation"
	LayerPixels     Layer = "pixels"
)

// Report is the result of a comparison, and what `diff --json` prints.
type Report struct {
	Verdict Verdict `json:"verdict" schema:"enum=identical|within_tolerance|different"`
	// Summary is one sentence for people.
	Summary string `json:"summary"`
	A       string `json:"a"`
	B       string `json:"b"`
	// AllowOutside repeats the option, for reading the images again.
	AllowOutside bool `json:"allow_outside,omitzero"`
	// Context says how the drivers, devices, settings and modules differ.
	Context []string `json:"context"`
	// Problems are faults of a whole run, such as its being incomplete. Any makes the verdict Different.
	Problems []string `json:"problems"`
	// OnlyInA and OnlyInB are what the other side lacks, and so is not compared.
	OnlyInA Parts `json:"only_in_a,omitzero"`
	OnlyInB Parts `json:"only_in_b,omitzero"`
	// NotCompared names whatever else the verdict does not cover. Summary names all of these.
	NotCompared []string `json:"not_compared,omitzero"`

	// FirstDivergentFrame is the first frame with the report's verdict; nil if none differs.
	// Layer and Objects are that frame's.
	FirstDivergentFrame *int     `json:"first_divergent_frame"`
	Layer               Layer    `json:"layer,omitzero" schema:"enum=scene|commands|validation|pixels"`
	Objects             []Object `json:"objects"`
	// FLIP is that frame's, or that of two images.
	FLIP *FLIP `json:"flip,omitzero"`

	FramesCompared int `json:"frames_compared"`
	// Images names each frame, if the sides are folders of images.
	Images []string `json:"images,omitzero"`
	// Frames holds those that are not identical, ascending. Two images are frame 0.
	Frames []Frame `json:"frames"`
}

// Parts are the optional outputs of a run.
type Parts struct {
	Buffers []string `json:"buffers,omitzero"`
	// Kinds are kinds of record.
	Kinds  []string `json:"kinds,omitzero"`
	Export bool     `json:"export,omitzero"`
	// Reference is that of an export which both sides have.
	Reference bool `json:"reference,omitzero"`
}

// Frame says how one frame differs.
type Frame struct {
	Frame   int     `json:"frame"`
	Verdict Verdict `json:"verdict" schema:"enum=identical|within_tolerance|different"`
	// Layer is the first that differs.
	Layer Layer `json:"layer" schema:"enum=scene|commands|validation|pixels"`
	// Findings are the differences that belong to no one object, by layer: a
	// camera, a light, a missing frame, drift.
	Findings []Finding `json:"findings"`
	// Objects has the most changed pixels first, after any that [Options.Local] refuses.
	Objects []Object `json:"objects"`
	// MoreObjects counts those left out. [Compare] leaves out none.
	MoreObjects int `json:"more_objects,omitzero"`
	// Buffers holds the images that differ.
	Buffers []Buffer `json:"buffers"`
	// Unexplained counts the changed pixels that no finding or object accounts for.
	Unexplained int `json:"unexplained_pixels"`
}

// Finding is one difference.
type Finding struct {
	Layer Layer `json:"layer" schema:"enum=scene|commands|validation|pixels"`
	// What is a stable word, such as camera, material or position.
	What string `json:"what"`
	// Text says it to people, without the cause: "changed material from 2 to 5".
	Text  string `json:"text"`
	Cause *Cause `json:"cause,omitzero"`
	// Root says the change at its source, alike for all the objects that take it from one ancestor or asset.
	Root string `json:"root,omitzero"`
	// Harmless is true if it cannot affect a pixel, as a name cannot.
	Harmless bool `json:"harmless,omitzero"`
	// Pixels counts the changed pixels laid to a finding that belongs to no object.
	Pixels int `json:"pixels,omitzero"`
}

// Cause names an op in one capture's delta log.
type Cause struct {
	// Side is "a" or "b".
	Side  string `json:"side" schema:"enum=a|b"`
	Frame int    `json:"frame"`
	// Delta is the delta's place in its stream; -1 if it follows from time or settings.
	Delta int `json:"delta"`
	// Op is the op's place in the delta, and Kind its name.
	Op   int    `json:"op"`
	Kind string `json:"kind"`
}

// Object says how one object, emitter or glyph layer differs.
type Object struct {
	// ID is its id in B, or in A if B lacks it. IDInA is absent unless it was renumbered.
	ID    scene.ObjectID `json:"id"`
	IDInA scene.ObjectID `json:"id_in_a,omitzero"`
	Name  string         `json:"name,omitzero"`
	// Pixels counts the changed pixels laid to it.
	Pixels int `json:"pixels"`
	// Inferred is true if ids do not show them: it is the one changed object that can be there without its id.
	Inferred bool `json:"inferred,omitzero"`
	// Followed is camera or output if they include those of automatic framing or exposure that followed it.
	Followed string `json:"followed,omitzero" schema:"enum=camera|output"`
	// Bounds holds them: x and y of the top left pixel, then width and height.
	Bounds [4]int `json:"bounds,omitzero"`
	// Cause is that of the chief change. Changes is empty if only pixels differ.
	Cause   *Cause    `json:"cause,omitzero"`
	Changes []Finding `json:"changes"`
}

// Buffer measures the difference in one image. Colour is in units of full
// scale, so that one 8-bit step is 1/255; a float buffer is in its own unit.
type Buffer struct {
	Name    string  `json:"name"`
	Verdict Verdict `json:"verdict" schema:"enum=identical|within_tolerance|different"`
	Width   int     `json:"width"`
	Height  int     `json:"height"`
	// Changed counts the pixels that differ at all, and Beyond those past their threshold.
	Changed      int     `json:"changed_pixels"`
	Beyond       int     `json:"pixels_beyond_threshold"`
	ChangedRatio float64 `json:"changed_ratio"`
	// Mean and Max are of the absolute difference of a channel.
	Mean float64 `json:"mean"`
	Max  float64 `json:"max"`
	// PSNR is in decibels; absent for ids.
	PSNR *float64 `json:"psnr,omitzero"`
	FLIP *FLIP    `json:"flip,omitzero"`
}

// FLIP is the LDR FLIP error of colour, from 0 to 1.
type FLIP struct {
	Mean float64 `json:"mean"`
	Max  float64 `json:"max"`
}
