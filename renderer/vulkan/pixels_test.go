package vulkan

import (
	"bytes"
	"fmt"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter"
	"rendercap/internal/srgb"
	rt "rendercap/renderer/rendertest"
	"rendercap/scene"
)

var (
	allBuffers = []adapter.Buffer{adapter.Color, adapter.HDR, adapter.Depth, adapter.Normal, adapter.Motion, adapter.ID}
	white      = mgl32.Vec4{1, 1, 1, 1}
	origin     = mgl32.Vec3{}
)

// A quad covers the top left of an orthographic view of one metre to the pixel.
func TestEveryBufferIsRightAtAwkwardSizes(t *testing.T) {
	for _, size := range [][2]int{{1, 1}, {63, 65}, {257, 3}, {1919, 1080}} {
		t.Run(fmt.Sprint(size), func(t *testing.T) {
			w, h := size[0], size[1]
			right, bottom := (w+2)/3, (h+1)/2
			corner := mgl32.Vec3{float32(right) - float32(w)/2, float32(h)/2 - float32(bottom), 0}
			s := rt.New(t, New(), rt.Options(w, h, allBuffers...)).Shoot(
				&scene.SetCamera{Height: new(float32(h))}, rt.Shape(t, 1, "quad"), rt.Unlit(2, mgl32.Vec4{1, 0.5, 0, 1}, scene.AlphaOpaque),
				rt.Spawn(7, 1, 2, corner.Add(mgl32.Vec3{-1000, 1000, 0}), 2000))
			type pixel struct {
				color       [4]byte
				hdr, normal mgl32.Vec4
				depth       float32
				id          scene.ObjectID
			}
			for i := range w * h {
				x, y := i%w, i/w
				want := pixel{color: [4]byte{0, 0, 0, 255}, hdr: mgl32.Vec4{0, 0, 0, 1}}
				if x < right && y < bottom {
					want = pixel{[4]byte{255, 188, 0, 255}, mgl32.Vec4{1, 0.5, 0, 1}, mgl32.Vec4{0, 0, 1, 0}, 5, 7}
				}
				got := pixel{s.Color(x, y), s.Halves(adapter.HDR, x, y), s.Halves(adapter.Normal, x, y), s.Float(adapter.Depth, x, y, 0), s.ID(x, y)}
				got.depth, got.normal[2] = mgl32.Round(got.depth, 3), mgl32.Round(got.normal[2], 2)
				if got != want {
					t.Fatalf("pixel %d,%d is %v, want %v", x, y, got, want)
				}
			}
		})
	}
}

func checker(id scene.AssetID, side int, a, b [4]byte) *scene.SetTexture {
	texture := &scene.Texture{Width: side, Height: side}
	for i := range side * side {
		texel := [...][4]byte{a, b}[(i%side+i/side)%2]
		texture.Pixels = append(texture.Pixels, texel[:]...)
	}
	return &scene.SetTexture{Asset: id, Texture: texture}
}

func TestNothingArrivesLate(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	r := rt.New(t, New(), rt.Options(48, 48, allBuffers...))
	lit := scene.NewMaterial()
	lit.ColorMap = &scene.Map{Texture: 3}
	first := r.Shoot(rt.Shape(t, 1, "sphere"), checker(3, 8, [4]byte{255, 0, 0, 255}, [4]byte{0, 0, 255, 255}),
		&scene.SetMaterial{Asset: 2, Material: lit}, rt.Spawn(1, 1, 2, origin, 3))
	if c := first.Color(24, 24); int(c[0])+int(c[2]) < 100 {
		t.Fatalf("the sphere is %v in frame 0", c)
	}
	for frame := 1; frame <= 10; frame++ {
		for b, pixels := range r.Shoot().Pixels {
			if !bytes.Equal(pixels, first.Pixels[b]) {
				t.Fatalf("%v of frame %d differs from frame 0", adapter.Buffer(b), frame)
			}
		}
	}
	s := r.Shoot(rt.Unlit(4, mgl32.Vec4{0, 1, 0, 1}, scene.AlphaMask), &scene.Update{ID: 1, Props: scene.Props{Material: new(scene.AssetID(4))}})
	if c := s.Color(24, 24); c != [4]byte{0, 255, 0, 255} {
		t.Errorf("a new material shows as %v in the frame that adds it", c)
	}
}

func TestMipmapsAverageLightAndFollowTheTexture(t *testing.T) {
	r := rt.New(t, New(), rt.Options(16, 16, adapter.HDR))
	m := rt.Unlit(2, white, scene.AlphaOpaque)
	m.ColorMap = &scene.Map{Texture: 3}
	// Larger than the staging buffer, and of an odd size.
	s := r.Shoot(rt.Shape(t, 1, "quad"), checker(3, 1101, [4]byte{255, 255, 0, 255}, [4]byte{0, 255, 0, 255}), m, rt.Spawn(1, 1, 2, origin, 4))
	rt.Near(t, "a minified checker", s.Halves(adapter.HDR, 8, 8), mgl32.Vec4{0.5, 1, 0, 1}, 0.01)
	s = r.Shoot(checker(3, 2, [4]byte{0, 0, 255, 255}, [4]byte{0, 0, 255, 255}))
	rt.Near(t, "the replaced texture", s.Halves(adapter.HDR, 8, 8), mgl32.Vec4{0, 0, 1, 1}, 0.01)
}

func TestFacing(t *testing.T) {
	for name, c := range map[string]struct {
		shape       string
		scale       mgl32.Vec3
		flat, sided bool
		depth       float32
	}{
		"mirrored cube":      {"cube", mgl32.Vec3{-2, 2, 2}, false, false, 4},
		"mirrored flat cube": {"cube", mgl32.Vec3{2, 2, -2}, true, false, 4},
		"back of a quad":     {"quad", mgl32.Vec3{-2, 2, -2}, false, false, 0},
		"double-sided back":  {"quad", mgl32.Vec3{-2, 2, -2}, false, true, 5},
		"mirrored flat back": {"quad", mgl32.Vec3{2, 2, -2}, true, true, 5},
	} {
		t.Run(name, func(t *testing.T) {
			mesh, material, spawn := rt.Shape(t, 1, c.shape), scene.NewMaterial(), rt.Spawn(1, 1, 2, origin, 1)
			if c.flat {
				mesh.Normals = nil
			}
			material.DoubleSided, spawn.Scale = c.sided, &c.scale
			s := rt.New(t, New(), rt.Options(16, 16, adapter.Depth, adapter.Normal)).Shoot(mesh, &scene.SetMaterial{Asset: 2, Material: material}, spawn)
			got := s.Halves(adapter.Normal, 7, 6).Vec3().Vec4(s.Float(adapter.Depth, 7, 6, 0))
			rt.Near(t, "normal and depth", got, mgl32.Vec4{0, 0, min(c.depth, 1), c.depth}, 0.002)
		})
	}
}

func TestNormalMapBendsAlikeWithAndWithoutTangents(t *testing.T) {
	texel := [4]byte{166, 204, 222, 255}
	want := mgl32.Vec3{166, 204, 222}.Mul(2.0 / 255).Sub(mgl32.Vec3{1, 1, 1}).Normalize().Vec4(0)
	for _, tangents := range [][]mgl32.Vec4{nil, {{1, 0, 0, 1}, {1, 0, 0, 1}, {1, 0, 0, 1}, {1, 0, 0, 1}}} {
		mesh, material := rt.Shape(t, 1, "quad"), scene.NewMaterial()
		mesh.Tangents, material.NormalMap = tangents, &scene.Map{Texture: 3}
		s := rt.New(t, New(), rt.Options(16, 16, adapter.Normal)).Shoot(
			mesh, checker(3, 1, texel, texel), &scene.SetMaterial{Asset: 2, Material: material}, rt.Spawn(1, 1, 2, origin, 4))
		rt.Near(t, "the normal", s.Halves(adapter.Normal, 6, 8), want, 0.005)
	}
}

func TestAlphaModes(t *testing.T) {
	r := rt.New(t, New(), rt.Options(8, 8, allBuffers...))
	r.Do(rt.Shape(t, 1, "quad"), rt.Unlit(2, white, scene.AlphaOpaque), rt.Spawn(1, 1, 2, origin, 9))
	for _, c := range []struct {
		mode        scene.AlphaMode
		alpha, want float32
		id          scene.ObjectID
	}{{scene.AlphaOpaque, 0.1, 1, 1}, {scene.AlphaMask, 0.49, 0, 0}, {scene.AlphaMask, 0.5, 1, 1}, {scene.AlphaBlend, 0.25, 0.25, 0}, {scene.AlphaBlend, 0.5, 0.5, 1}} {
		s := r.Shoot(rt.Unlit(2, mgl32.Vec4{1, 1, 1, c.alpha}, c.mode))
		v := srgb.Byte(c.want)
		if s.Color(4, 4) != [4]byte{v, v, v, 255} || s.Halves(adapter.HDR, 4, 4)[0] != c.want || s.ID(4, 4) != c.id {
			t.Errorf("%+v gives %v, %v and id %d", c, s.Color(4, 4), s.Halves(adapter.HDR, 4, 4), s.ID(4, 4))
		}
	}
}

// The difference that a light makes leaves the environment out.
func TestHeadOnSunMatchesTheBRDF(t *testing.T) {
	r := rt.New(t, New(), rt.Options(9, 9, adapter.HDR))
	material := scene.NewMaterial()
	material.Color = mgl32.Vec4{0.8, 0.4, 0, 1}
	sun := &scene.SetLight{ID: 9, Light: scene.NewLight(scene.Directional)}
	lit := r.Shoot(rt.Shape(t, 1, "quad"), &scene.SetMaterial{Asset: 2, Material: material}, rt.Spawn(1, 1, 2, origin, 9), sun)
	sun.Intensity = 0
	got := lit.Halves(adapter.HDR, 4, 4).Sub(r.Shoot(sun).Halves(adapter.HDR, 4, 4))
	const specular = 0.04 / (4 * math.Pi * 0.25 * 0.25)
	rt.Near(t, "the sun's part", got, mgl32.Vec4{specular + 0.96*0.8/math.Pi, specular + 0.96*0.4/math.Pi, specular, 0}, 0.002)
}

// A blended draw switches the frame from the direct path to the composite pass.
func TestToneCurveIsTheSameOnBothPaths(t *testing.T) {
	o := rt.Options(64, 64, adapter.Color)
	o.Tonemap, o.Background = adapter.TonemapNeutral, mgl32.Vec4{0.5, 0.2, 0.01, 1}
	r := rt.New(t, New(), o)
	direct := r.Shoot(rt.Shape(t, 1, "sphere"), &scene.SetMaterial{Asset: 2, Material: scene.NewMaterial()}, rt.Spawn(1, 1, 2, origin, 3),
		rt.Unlit(3, mgl32.Vec4{2, 2, 2, 1}, scene.AlphaOpaque), rt.Spawn(2, 1, 3, mgl32.Vec3{0, 0, 2}, 0.3))
	if got, want := direct.Color(32, 32)[0], srgb.Byte(1-0.24*0.24/(1.96+0.24-0.76)); got != want {
		t.Errorf("grey 2.0 is stored as %d, want %d", got, want)
	}
	composited := r.Shoot(rt.Unlit(4, white, scene.AlphaBlend), rt.Spawn(3, 1, 4, origin, 0.1))
	if !bytes.Equal(direct.Pixels[adapter.Color], composited.Pixels[adapter.Color]) {
		t.Error("a hidden blended object changed pixels")
	}
}

func TestAlbedoAndPosition(t *testing.T) {
	for _, aa := range []adapter.AA{adapter.AANone, adapter.AAMSAA} {
		o := rt.Options(16, 16, adapter.Color, adapter.Albedo, adapter.Position)
		o.AA = aa
		m := materialWith(map[string][]float32{"color": {1, 0.5, 0.25, 1}, "metallic": {1}})
		s := rt.New(t, New(), o).Shoot(&scene.SetCamera{Height: new(float32(16)), Eye: &mgl32.Vec3{100, 0, 9}, Target: &mgl32.Vec3{100, 0, 0}},
			rt.Shape(t, 1, "quad"), m, rt.Spawn(1, 1, 2, mgl32.Vec3{100, 0, -2}, 8))
		position := func(x, y int) mgl32.Vec4 {
			return mgl32.Vec4{s.Float(adapter.Position, x, y, 0), s.Float(adapter.Position, x, y, 1), s.Float(adapter.Position, x, y, 2)}
		}
		rt.Near(t, "albedo", s.Halves(adapter.Albedo, 10, 6), mgl32.Vec4{1, 0.5, 0.25}, 0)
		rt.Near(t, "position", position(10, 6), mgl32.Vec4{102.5, 1.5, -2}, 1e-4)
		rt.Near(t, "the background", position(0, 0).Add(s.Halves(adapter.Albedo, 0, 0)), mgl32.Vec4{}, 0)
	}
}
