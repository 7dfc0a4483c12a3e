package cause

import (
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/scene"
)

// standing is what an object's ancestors and its own fields make of it, clips aside.
type standing struct {
	world mgl32.Mat4 // object to world space
	// posed is true if a clip drives it or an ancestor.
	hidden, shadowless, unshadowed, posed bool
}

func (s *side) standing(id scene.ObjectID, known map[scene.ObjectID]standing) standing {
	o := s.scene.Object(id)
	if o == nil {
		return standing{world: mgl32.Ident4()}
	}
	if at, ok := known[id]; ok {
		return at
	}
	up := s.standing(o.Parent, known)
	for _, m := range s.marks[id.Part()].fields {
		up.posed = up.posed || m.posed
	}
	known[id] = standing{up.world.Mul4(o.Local()), up.hidden || o.Hidden, up.shadowless || o.Shadowless, up.unshadowed || o.Unshadowed, up.posed}
	return known[id]
}

// near reports whether two lists differ by no more than rounding.
func near(a, b []float32) bool {
	var size, gap float64
	for i := range a {
		size, gap = max(size, math.Abs(float64(a[i]))), max(gap, math.Abs(float64(a[i]-b[i])))
	}
	return gap <= 1e-5*size
}

// displacement says how much it can matter that an object of A stands as it
// does, and one of B as it does. If aimed, only their directions count.
func (x *explanation) displacement(inA, inB scene.ObjectID, aimed bool) Effect {
	a, b := x.a.standing(inA, x.standings[0]), x.b.standing(inB, x.standings[1])
	if aimed {
		a.world, b.world = a.world.Mat3().Mat4(), b.world.Mat3().Mat4()
	}
	switch {
	case a == b && !a.posed:
		return Harmless
	case a.hidden == b.hidden && a.shadowless == b.shadowless && a.unshadowed == b.unshadowed && a.posed == b.posed &&
		near(a.world[:12], b.world[:12]) && near(a.world[12:], b.world[12:]):
		return Faint
	}
	return Visible
}

// settle weakens the notes that place an object, if together they leave it where it was.
func (x *explanation) settle(id scene.ObjectID, notes []note, aimed bool) []note {
	if !slices.ContainsFunc(notes, places) || !x.a.has(id.Part()) || !x.b.has(id.Part()) {
		return notes
	}
	effect := x.displacement(id, id, aimed)
	for i, n := range notes {
		if places(n) && !n.posed && n.What != "joint" {
			notes[i].Effect = max(n.Effect, effect)
		}
	}
	return notes
}

// unfold says in place of a change of matrix how position, rotation and scale changed.
func unfold(a, b *scene.Object, matrix note) (out []note) {
	parts := func(o *scene.Object) [3][]float32 {
		m := o.Local()
		sx, sy, sz := mgl32.Extract3DScale(m)
		if m.Det() < 0 {
			sx = -sx
		}
		q := mgl32.Mat4ToQuat(m.Mul4(mgl32.Scale3D(1/sx, 1/sy, 1/sz)))
		if q.W < 0 {
			q = q.Scale(-1)
		}
		return [3][]float32{m[12:15], {q.V[0], q.V[1], q.V[2], q.W}, {sx, sy, sz}}
	}
	from, to := parts(a), parts(b)
	for i, name := range []string{"position", "rotation", "scale"} {
		if x, y := fmt.Sprintf("%.5g", from[i]), fmt.Sprintf("%.5g", to[i]); x != y && !near(from[i], to[i]) {
			n := matrix
			n.Text = fmt.Sprintf("changed %s from %s to %s", name, commas.Replace(x), commas.Replace(y))
			out = append(out, n)
		}
	}
	if out == nil {
		return []note{matrix}
	}
	return out
}
