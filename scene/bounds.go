package scene

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

// Box is an axis-aligned box, in metres.
type Box struct{ Min, Max mgl32.Vec3 }

// EmptyBox returns the box that holds nothing.
func EmptyBox() Box {
	const big = math.MaxFloat32
	return Box{mgl32.Vec3{big, big, big}, mgl32.Vec3{-big, -big, -big}}
}

// Empty reports whether b holds nothing.
func (b Box) Empty() bool { return b.Min[0] > b.Max[0] }

// Center returns the middle of b.
func (b Box) Center() mgl32.Vec3 { return b.Min.Add(b.Max).Mul(0.5) }

// Radius returns half the diagonal of b.
func (b Box) Radius() float32 { return b.Max.Sub(b.Min).Len() / 2 }

// Union returns the box around b and o.
func (b Box) Union(o Box) Box {
	for i := range 3 {
		b.Min[i], b.Max[i] = min(b.Min[i], o.Min[i]), max(b.Max[i], o.Max[i])
	}
	return b
}

// Transform returns the box around b after the affine transform m.
func (b Box) Transform(m *mgl32.Mat4) Box {
	if b.Empty() {
		return b
	}
	// Scalars stay in registers, which vectors do not; every object comes here in every frame.
	cx, cy, cz := (b.Min[0]+b.Max[0])*0.5, (b.Min[1]+b.Max[1])*0.5, (b.Min[2]+b.Max[2])*0.5
	ex, ey, ez := (b.Max[0]-b.Min[0])*0.5, (b.Max[1]-b.Min[1])*0.5, (b.Max[2]-b.Min[2])*0.5
	for i := range 3 {
		mid := m[i]*cx + m[4+i]*cy + m[8+i]*cz + m[12+i]
		half := abs(m[i])*ex + abs(m[4+i])*ey + abs(m[8+i])*ez
		b.Min[i], b.Max[i] = mid-half, mid+half
	}
	return b
}

func abs(v float32) float32 { return math.Float32frombits(math.Float32bits(v) &^ (1 << 31)) }

// meshBounds are in object space.
type meshBounds struct {
	rest    Box
	targets []Box      // of each morph target's offsets
	joints  []jointBox // of the joints that have a weight, ascending
}

// jointBox holds the vertices that a joint moves.
type jointBox struct {
	Box
	joint int
}

func boxOf(points []mgl32.Vec3) Box {
	if len(points) == 0 {
		return Box{}
	}
	b := EmptyBox()
	for _, p := range points {
		b = b.Union(Box{p, p})
	}
	return b
}

func measure(m *Mesh) meshBounds {
	b := meshBounds{rest: boxOf(m.Positions)}
	for _, t := range m.Targets {
		b.targets = append(b.targets, boxOf(t.Positions))
	}
	var boxes []Box
	for _, set := range m.Influences {
		for v, p := range m.Positions {
			for c, joint := range set.Joints[v] {
				if set.Weights[v][c] == 0 {
					continue
				}
				for len(boxes) <= int(joint) {
					boxes = append(boxes, EmptyBox())
				}
				boxes[joint] = boxes[joint].Union(Box{p, p})
			}
		}
	}
	for joint, box := range boxes { // one vertex may name joint 65,535
		if !box.Empty() {
			b.joints = append(b.joints, jointBox{box, joint})
		}
	}
	return b
}

// JointCount returns one more than the highest joint index that has a weight.
// It and the bounds are known once a scene has accepted the mesh.
func (m *Mesh) JointCount() int {
	if n := len(m.bounds.joints); n > 0 {
		return m.bounds.joints[n-1].joint + 1
	}
	return 0
}

// Bounds returns a box in object space around the mesh under morph weights.
func (m *Mesh) Bounds(weights []float32) Box { return m.bounds.morph(m.bounds.rest, weights) }

// SkinnedBounds returns a box in world space around the posed mesh. Each of
// joints, at least JointCount of them, takes object space to world space.
func (m *Mesh) SkinnedBounds(weights []float32, joints []mgl32.Mat4) Box {
	out := EmptyBox()
	for _, b := range m.bounds.joints {
		out = out.Union(m.bounds.morph(b.Box, weights).Transform(&joints[b.joint]))
	}
	return out
}

func (mb *meshBounds) morph(b Box, weights []float32) Box {
	for i, w := range weights[:min(len(weights), len(mb.targets))] {
		lo, hi := mb.targets[i].Min.Mul(w), mb.targets[i].Max.Mul(w)
		if w < 0 {
			lo, hi = hi, lo
		}
		b.Min, b.Max = b.Min.Add(lo), b.Max.Add(hi)
	}
	return b
}
