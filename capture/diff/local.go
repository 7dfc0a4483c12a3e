package diff

import (
	"fmt"
	"slices"

	"rendercap/adapter"
	"rendercap/capture/diff/internal/pixel"
	"rendercap/internal/words"
	"rendercap/scene"
)

// localChange is the What of a change that [Options.Local] refuses.
const localChange = "local_change"

// noteFaults says why a buffer fails although few of its pixels differ, unless
// the frame is known to differ already.
func (e *evidence) noteFaults(buffer adapter.Buffer, faults []pixel.Fault) {
	if e.verdict == Different || faults == nil {
		return
	}
	e.faults = faults
	f := faults[0]
	text := fmt.Sprintf("a patch of %s changed in %s", words.Grouped(f.Strays, "pixel"), buffer)
	switch {
	case f.Area > 0:
		text = fmt.Sprintf("object %d changed in %s in %d of its %s", f.Object, buffer, f.Strays, words.Grouped(f.Area, "pixel"))
	case f.Object != 0:
		text = fmt.Sprintf("object %d changed in %s in a patch of %s", f.Object, buffer, words.Grouped(f.Strays, "pixel"))
	case f.Specks:
		text = fmt.Sprintf("specks of %s in all are on one side only in %s", words.Grouped(f.Strays, "pixel"), buffer)
	}
	text += fmt.Sprintf(", within %dx%d at (%d, %d)", f.Bounds.Dx(), f.Bounds.Dy(), f.Bounds.Min.X, f.Bounds.Min.Y)
	if len(faults) > 1 {
		text += fmt.Sprintf(" (and %d more)", len(faults)-1)
	}
	e.find(LayerPixels, Different, localChange, "%s", text)
}

// leadWithFaults puts the objects that fail before those that merely show a driver's noise.
func (e *evidence) leadWithFaults(objects []Object) {
	place := map[scene.ObjectID]int{}
	for i, f := range slices.Backward(e.faults) {
		place[f.Object] = i - len(e.faults)
	}
	slices.SortStableFunc(objects, func(a, b Object) int { return place[a.ID] - place[b.ID] })
}
