//go:build shareddata

package vulkan

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter"
	"rendercap/internal/srgb"
	rt "rendercap/renderer/rendertest"
	"rendercap/scene"
)

// onPlane returns where the centre of a pixel meets z = 0, in metres.
func onPlane(x, y int) mgl32.Vec2 {
	pitch := float32(2 * 1.3 * math.Tan(math.Pi/8) / suiteSide)
	return mgl32.Vec2{float32(x) + 0.5 - suiteSide/2, suiteSide/2 - float32(y) - 0.5}.Mul(pitch)
}

func inUnitSquare(p mgl32.Vec2) bool { return max(mgl32.Abs(p[0]), mgl32.Abs(p[1])) < 0.5 }

// toOutline returns the distance from p to a closed polygon.
func toOutline(p mgl32.Vec2, corners []mgl32.Vec2) float32 {
	nearest := float32(math.Inf(1))
	for i, a := range corners {
		edge, offset := corners[(i+1)%len(corners)].Sub(a), p.Sub(a)
		along := mgl32.Clamp(offset.Dot(edge)/edge.Dot(edge), 0, 1)
		nearest = min(nearest, offset.Sub(edge.Mul(along)).Len())
	}
	return nearest
}

func (s *suite) primitiveModes() {
	const folder = "Mesh_PrimitiveMode"
	pixel := onPlane(1, 0).Sub(onPlane(0, 0)).Len()
	outline := func(topRight float32, models ...int) {
		corners := []mgl32.Vec2{{0.5, -0.5}, {0.5, topRight}, {-0.5, 0.5}, {-0.5, -0.5}}
		for _, n := range models {
			m := s.load(folder, n)
			shot := s.show(m)
			if wrong := countPixels(func(x, y int) bool {
				distance := toOutline(onPlane(x, y), corners) / pixel
				if shot.ID(x, y) == 0 {
					return distance < 0.3
				}
				return distance > 1 || shot.Color(x, y) == [4]byte{0, 0, 0, 255}
			}); wrong > len(corners) { // a line may leave out its last pixel
				s.Errorf("%s: %d pixels stray from the outline or are missing from it", m.name, wrong)
			}
		}
	}
	outline(0.3, 0, 7)              // points
	outline(0.3, 1, 2, 3, 8, 9, 10) // lines, loops and strips

	// The material is one-sided, so a triangle wound the wrong way leaves a hole.
	for _, n := range []int{4, 5, 6, 11, 12, 13, 14, 15} {
		m := s.load(folder, n)
		shot := s.show(m)
		if wrong := countPixels(func(x, y int) bool { return (shot.ID(x, y) != 0) != inUnitSquare(onPlane(x, y)) }); wrong > 0 {
			s.Errorf("%s differs from the unit square in %d pixels", m.name, wrong)
		}
	}
	s.identical(folder, 13, 14, 15)
}

// cornerBlend interpolates the square's red, green, blue and yellow corners
// over its two triangles.
func cornerBlend(p mgl32.Vec2) mgl32.Vec3 {
	red, green, blue, yellow := mgl32.Vec3{1, 0, 0}, mgl32.Vec3{0, 1, 0}, mgl32.Vec3{0, 0, 1}, mgl32.Vec3{1, 1, 0}
	u, v, third := p[0]+0.5, p[1]+0.5, green
	if v > u {
		u, v, third = v, u, yellow
	}
	return red.Mul(1 - u).Add(third.Mul(u - v)).Add(blue.Mul(v))
}

// baseColor draws a model with its materials unlit.
func (s *suite) baseColor(m sample) *rt.Shot {
	var ops []scene.Op
	for op := range opsOf[*scene.SetMaterial](m) {
		unlit := rt.Unlit(op.Asset, op.Color, op.Alpha)
		unlit.ColorMap = op.ColorMap
		ops = append(ops, unlit)
	}
	return s.show(m, ops...)
}

func (s *suite) vertexColors() {
	for _, set := range []struct {
		folder string
		models []int
	}{
		{"Mesh_PrimitiveVertexColor", []int{0, 1, 2, 3, 4, 5}}, // opaque: alpha does nothing
		{"Buffer_Interleaved", []int{0, 1, 2, 3, 4}},
	} {
		s.identical(set.folder, set.models...)
		m := s.load(set.folder, 0)
		grey := float32(1)
		for op := range opsOf[*scene.SetTexture](m) {
			grey = float32(srgb.Decode(float64(op.Pixels[4*(op.Height/2*op.Width+op.Width/2)]) / 255))
		}
		shot := s.baseColor(m)
		if wrong := countPixels(func(x, y int) bool {
			p := onPlane(x, y)
			return inUnitSquare(p) && !(shot.Halves(adapter.HDR, x, y).Sub(cornerBlend(p).Mul(grey).Vec4(1)).Len() < 0.005)
		}); wrong > 0 {
			s.Errorf("%s: %d pixels are not the blend of the corners' colours", m.name, wrong)
		}
	}
}
