package plan

import (
	"rendercap/adapter"
	"rendercap/scene"
)

// Bounds returns the box in world space around the visible meshes of s, as
// posed. It is empty if there are none, or if Fill would refuse to pose them.
func Bounds(s *scene.Scene) scene.Box {
	var p Planner
	var scratch adapter.Plan
	all := scene.EmptyBox()
	if p.build(s) != nil {
		return all
	}
	p.now.fit(&p.layout)
	p.readPoses()
	for i := range p.drawn {
		scratch.Joints = scratch.Joints[:0]
		if box, ok := p.place(&scratch, i); ok && finite(box.Min[:]) && finite(box.Max[:]) {
			all = all.Union(box)
		}
	}
	return all
}
