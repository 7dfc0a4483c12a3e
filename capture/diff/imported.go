package diff

import (
	"cmp"
	"encoding/binary"
	"slices"
	"sync"

	"rendercap/adapter"
	"rendercap/capture"
	"rendercap/internal/words"
	"rendercap/scene"
)

// imagesDiffer is the What of changed pixels that no object shows, between imported captures.
const imagesDiffer = "images"

// imported returns nil unless the side was made from image files.
func (s *source) imported() *capture.Imported {
	if s.reader == nil {
		return nil
	}
	return s.reader.Run.Imported
}

// imagesOnly reports whether a side was imported, so that there are no scenes or commands to compare.
func (c *comparison) imagesOnly() bool { return c.a.imported() != nil || c.b.imported() != nil }

// measureImported compares a frame's images alone.
func (c *comparison) measureImported(e *evidence, a, b *record) error {
	if c.a.imported() == nil || c.b.imported() == nil {
		e.leftOut = append(e.leftOut, "the scene, the commands and validation (one side has only images)")
	}
	return c.compareImages(e, a, b, sync.OnceValues(func() (x, y *capture.Image) { return a.image(adapter.ID), b.image(adapter.ID) }))
}

// importedFrame explains a frame of which only the images are known. Each changed
// pixel goes to the object there, and nothing is said of why it changed.
func (x *explainer) importedFrame(e *evidence) Frame {
	objects, rest := culprits{}, 0
	share := x.changedShares(e)
	for i := range e.pairs {
		p := &e.pairs[i]
		id := cmp.Or(p.B, p.A)
		if p.A != 0 && share[p.A] > share[id] { // what a mover uncovers is its doing
			id = p.A
		}
		if id == 0 {
			rest += p.Changed
			continue
		}
		objects[id] = cmp.Or(objects[id], &culprit{Object: Object{ID: id}})
		objects[id].take(p)
	}
	if rest > 0 && e.noIDs {
		e.find(LayerPixels, Identical, imagesDiffer, "the %s images differ", e.shown).Pixels = rest
	} else if rest > 0 {
		e.find(LayerPixels, Identical, imagesDiffer, "the background changed").Pixels = rest
	}
	f := Frame{Frame: e.frame, Verdict: e.verdict, Layer: e.layer, Buffers: e.buffers}
	f.Objects = e.ranked(objects, func(id scene.ObjectID) string { return cmp.Or(x.b.imported().Name(id), x.a.imported().Name(id)) })
	e.leadWithFaults(f.Objects)
	for _, c := range e.findings {
		f.Findings = append(f.Findings, c.Finding)
	}
	return f
}

// changedShares returns the share of each object's pixels, on both sides, that changed.
// It is empty if no changed pixel passed from one object to another.
func (x *explainer) changedShares(e *evidence) map[scene.ObjectID]float64 {
	shares, contested := map[scene.ObjectID]float64{}, false
	for _, p := range e.pairs {
		shares[p.A] += float64(p.Changed)
		shares[p.B] += float64(p.Changed)
		contested = contested || p.A != p.B && p.A != 0 && p.B != 0
	}
	if !contested {
		return nil
	}
	areas := map[scene.ObjectID]int{}
	for _, s := range []*source{x.a, x.b} {
		r, err := s.record(e.frame)
		if err != nil {
			return nil
		}
		if ids := r.image(adapter.ID); ids != nil {
			for p := range slices.Chunk(ids.Pixels, 4) {
				areas[scene.ObjectID(binary.LittleEndian.Uint32(p))]++
			}
		}
	}
	for id := range shares {
		shares[id] /= float64(max(areas[id], 1))
	}
	return shares
}

// shownChief words a frame whose objects have pixels but no known change. It is
// empty for any other, and if a finding has more to say.
func (f *Frame) shownChief() string {
	if len(f.Objects) == 0 || f.Unexplained > 0 || slices.ContainsFunc(f.Objects, func(o Object) bool { return len(o.Changes) > 0 }) ||
		slices.ContainsFunc(f.Findings, func(c Finding) bool { return c.What != imagesDiffer || c.Pixels > f.Objects[0].Pixels }) {
		return ""
	}
	text := f.Objects[0].sentence()
	if more := len(f.Objects) - 1; more > 0 {
		text += "; " + words.Grouped(more, "other object") + " changed too"
	}
	return text
}
