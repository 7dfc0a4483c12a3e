package pixel

import (
	"cmp"
	"image"
	"maps"
	"slices"

	"rendercap/adapter"
	"rendercap/scene"
)

// Drivers leave a few strays, scattered, where a detail is smaller than a pixel.
// Between lavapipe and SwiftShader, on Khronos's sample models, up to 3 touch in
// colour and 7 in a float buffer, and objects of up to 3 pixels come and go.
const (
	// An object fails with objectStrays strays that are over a share of its pixels.
	objectStrays                  = 4
	objectShare, shareWithSlivers = 0.25, 0.75
	// A patch of touching strays fails if it has this many, or fills a square of 2x2.
	patchStrays, floatPatchStrays = 5, 12
	// Specks are patches on a flat ground. Drivers gain them as often as they
	// lose them, so one side fails with speckCount and speckOdds times the other's.
	speckCount, speckOdds = 12, 4
)

// Fault is a change that a small share of the image does not excuse.
type Fault struct {
	// Object is the one that fails by its own pixels, which Area then counts, or
	// the one on which a patch starts. It is 0 if no ids show one.
	Object scene.ObjectID
	Area   int
	// Specks is true if the pixels lie scattered, and false if they touch or are an object's.
	Specks bool
	// Strays counts the pixels that no shift of an edge explains, and Bounds holds them.
	Strays int
	Bounds image.Rectangle
}

func (f *Fault) take(p image.Point) {
	f.Strays++
	f.Bounds = f.Bounds.Union(image.Rectangle{p, p.Add(image.Pt(1, 1))})
}

// faults returns the objects that fail, worst first; failing that, the patches or the specks.
func faults(m *meter, g *groups) []Fault {
	s := inspector{m, g, image.Rect(0, 0, g.in.A.Width, g.in.A.Height), g.threshold(g.in.Limit)}
	strays := s.strays()
	all := make(map[image.Point]bool, len(strays))
	for _, p := range strays {
		all[p] = true
	}
	firm := maps.Clone(all) // the strays that are no slivers
	maps.DeleteFunc(firm, func(p image.Point, _ bool) bool { return s.sliver(p, all) })
	found := s.objects(strays, firm)
	if found == nil {
		found = s.patches(strays, firm)
	}
	slices.SortStableFunc(found, func(a, b Fault) int { return cmp.Or(cmp.Compare(b.Strays, a.Strays), cmp.Compare(a.Object, b.Object)) })
	return found
}

// objects lays each stray to what the sides show there, and returns the objects that have too many.
func (s *inspector) objects(strays []image.Point, firm map[image.Point]bool) (found []Fault) {
	all, firmOf := map[scene.ObjectID]*Fault{}, map[scene.ObjectID]int{}
	for _, p := range strays {
		for _, id := range slices.Compact([]scene.ObjectID{s.groups.idsA.at(s.index(p)), s.groups.idsB.at(s.index(p))}) {
			if all[id] == nil {
				all[id] = &Fault{Object: id}
			}
			if all[id].take(p); firm[p] {
				firmOf[id]++
			}
		}
	}
	maps.DeleteFunc(all, func(id scene.ObjectID, f *Fault) bool { return id == 0 || f.Strays < objectStrays })
	if len(all) == 0 {
		return nil
	}
	areas := s.groups.areas()
	for id, f := range all {
		f.Area = areas[id]
		if float64(firmOf[id]) > objectShare*float64(f.Area) || float64(f.Strays) > shareWithSlivers*float64(f.Area) {
			found = append(found, *f)
		}
	}
	return found
}

// patches joins the firm strays that touch, and returns the patches that are too large, or the specks that are too many.
func (s *inspector) patches(strays []image.Point, firm map[image.Point]bool) (found []Fault) {
	most := floatPatchStrays
	if s.kind == adapter.ToleranceColor {
		most = patchStrays
	}
	var specks [2]Fault // those that B lacks, and those that A does
	var counts [2]int
	left := maps.Clone(firm)
	for _, first := range strays {
		if !left[first] {
			continue
		}
		patch, square := s.grow(first, firm, left)
		if square || patch.Strays >= most {
			patch.Object = cmp.Or(s.groups.idsB.at(s.index(first)), s.groups.idsA.at(s.index(first)))
			found = append(found, patch)
		}
		for side, ground := range [][]byte{s.b, s.a} {
			if s.flat(ground, first) {
				counts[side]++
				specks[side] = Fault{Specks: true, Strays: specks[side].Strays + patch.Strays, Bounds: specks[side].Bounds.Union(patch.Bounds)}
			}
		}
	}
	for side, n := range counts {
		if found == nil && n >= speckCount && n > speckOdds*counts[1-side] {
			found = append(found, specks[side])
		}
	}
	return found
}

// grow takes the patch that holds a pixel out of left, and reports whether it fills a square of 2x2.
func (s *inspector) grow(first image.Point, firm, left map[image.Point]bool) (patch Fault, square bool) {
	delete(left, first)
	for queue := []image.Point{first}; len(queue) > 0; queue = queue[1:] {
		p := queue[0]
		patch.take(p)
		square = square || firm[image.Pt(p.X+1, p.Y)] && firm[image.Pt(p.X, p.Y+1)] && firm[image.Pt(p.X+1, p.Y+1)]
		for q := range s.around(p) {
			if left[q] {
				delete(left, q)
				queue = append(queue, q)
			}
		}
	}
	return patch, square
}
