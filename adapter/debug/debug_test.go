package debug_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter"
	"rendercap/adapter/debug"
	"rendercap/internal/srgb"
	"rendercap/renderer/rendertest"
	"rendercap/scene"
)

func newRig(t testing.TB, o debug.Options, width, height int) *rendertest.Rig {
	t.Helper()
	options := rendertest.Options(width, height, adapter.Color, adapter.Depth, adapter.ID)
	options.Validation = adapter.ValidationOff
	return rendertest.New(t, debug.New(o), options)
}

// The default camera is 5 m up the z axis, with a vertical field of 45 degrees.
// The floor reaches far behind it, and far beyond the sides of the frame.
func TestAClippedFloorHasTheDepthOfItsPlane(t *testing.T) {
	const size, below, far = 32, 0.5, 1000
	s := newRig(t, debug.Options{}, size, size).Shoot(
		rendertest.Shape(t, 1, "plane"), rendertest.Unlit(2, mgl32.Vec4{0, 0.5, 1, 1}, scene.AlphaOpaque),
		rendertest.Spawn(7, 1, 2, mgl32.Vec3{0, -below, 0}, 100*far))
	for y := range size {
		slope := (2*(float64(y)+0.5)/size - 1) * math.Tan(math.Pi/8)
		depth, id, color := below/slope, scene.ObjectID(7), [4]byte{0, srgb.Byte(0.5), 255, 255}
		if slope < 0 {
			depth, id, color = 0, 0, [4]byte{3: 255}
		}
		for x := range size {
			if got := float64(s.Float(adapter.Depth, x, y, 0)); math.Abs(got-depth) > 0.005*depth || s.ID(x, y) != id || s.Color(x, y) != color {
				t.Fatalf("(%d, %d) has depth %g, id %d and colour %v; want %g, %d and %v", x, y, got, s.ID(x, y), s.Color(x, y), depth, id, color)
			}
		}
	}
}

// A see-through fan shows a pixel that two triangles take, or that none does.
func TestTrianglesThatShareEdgesCoverEachPixelOnce(t *testing.T) {
	const size = 33 // so that centres lie on the axes and the diagonals
	r, random := newRig(t, debug.Options{}, size, size), rand.New(rand.NewPCG(1, 2))
	r.Do(rendertest.Shape(t, 1, "quad"), rendertest.Unlit(2, mgl32.Vec4{1, 1, 1, 0.5}, scene.AlphaBlend), rendertest.Spawn(7, 1, 2, mgl32.Vec3{}, 1))
	for round := range 20 {
		reach := float32(4 + round*round)
		fan := &scene.Mesh{Positions: []mgl32.Vec3{{}}}
		if round%2 == 1 {
			fan.Positions[0] = mgl32.Vec3{random.Float32(), random.Float32(), random.Float32()}
		}
		for i, p := range []mgl32.Vec3{{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}} {
			fan.Positions, fan.Indices = append(fan.Positions, p.Mul(reach)), append(fan.Indices, 0, uint32(1+i), uint32(1+(i+1)%8))
		}
		s, grey := r.Shoot(&scene.SetMesh{Asset: 1, Mesh: fan}), srgb.Byte(0.5)
		for i := range size * size {
			if x, y := i%size, i/size; s.Color(x, y) != [4]byte{grey, grey, grey, 255} || s.ID(x, y) != 7 {
				t.Fatalf("round %d: (%d, %d) has colour %v and id %d", round, x, y, s.Color(x, y), s.ID(x, y))
			}
		}
	}
}

func TestExtremeGeometryLeavesANearerObjectAlone(t *testing.T) {
	r, random := newRig(t, debug.Options{}, 16, 16), rand.New(rand.NewPCG(3, 4))
	extreme := func() float32 {
		return []float32{0, 1, 1e-30, 1e9, math.MaxFloat32}[random.IntN(5)] * float32(2*random.IntN(2)-1)
	}
	mapped := rendertest.Unlit(4, mgl32.Vec4{1, 1, 1, 1}, scene.AlphaMask)
	mapped.DoubleSided, mapped.ColorMap = true, &scene.Map{Texture: 5, Scale: &mgl32.Vec2{1e9, 1}}
	r.Do(rendertest.Shape(t, 1, "quad"), rendertest.Shape(t, 3, "quad"), rendertest.Unlit(2, mgl32.Vec4{1, 0, 0, 1}, scene.AlphaOpaque),
		&scene.SetTexture{Asset: 5, Texture: &scene.Texture{Width: 3, Height: 1, Pixels: []byte{3: 255, 7: 255, 11: 255}}}, mapped,
		rendertest.Spawn(7, 1, 2, mgl32.Vec3{0, 0, 4}, 0.5), rendertest.Spawn(8, 3, 4, mgl32.Vec3{}, 1))
	for round := range 300 {
		mesh := &scene.Mesh{Topology: []scene.Topology{scene.Triangles, scene.Lines, scene.Points}[round%3]}
		for range 12 {
			mesh.Positions = append(mesh.Positions, mgl32.Vec3{extreme(), extreme(), min(extreme(), 0)})
			mesh.UV0 = append(mesh.UV0, mgl32.Vec2{extreme(), extreme()})
		}
		if id := r.Shoot(&scene.SetMesh{Asset: 3, Mesh: mesh}).ID(8, 8); id != 7 {
			t.Fatalf("round %d: the centre shows object %d", round, id)
		}
	}
}
