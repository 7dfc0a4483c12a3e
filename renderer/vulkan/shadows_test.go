package vulkan

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter"
	rt "rendercap/renderer/rendertest"
	"rendercap/scene"
)

const (
	floorID, casterID, lampID scene.ObjectID = 1, 2, 9
	cubeMesh, sphereMesh      scene.AssetID  = 1, 3
)

// shadowStage returns a white floor at y = 0, which only a light will light.
func shadowStage(t *testing.T, width, height int, aa adapter.AA) *rt.Rig {
	o := rt.Options(width, height, adapter.HDR, adapter.ID)
	o.Shadows, o.AA = true, aa
	r := rt.New(t, New(), o)
	r.Do(rt.Shape(t, cubeMesh, "cube"), rt.Shape(t, sphereMesh, "sphere"), surface(0, 1), &scene.SetEnvironment{Intensity: new(float32(0))},
		cuboid(floorID, mgl32.Vec3{0, -0.5, 0}, mgl32.Vec3{40, 1, 40}),
		&scene.SetCamera{Eye: &mgl32.Vec3{1, 5, 6}, Target: &mgl32.Vec3{}, Near: new(float32(0.1)), Far: new(float32(100))})
	return r
}

func cuboid(id scene.ObjectID, centre, size mgl32.Vec3) *scene.Spawn {
	op := rt.Spawn(id, cubeMesh, 2, centre, 1)
	op.Scale = &size
	return op
}

// lamp returns a light at a place, aimed at the origin.
func lamp(kind scene.LightType, at mgl32.Vec3, casts *bool) *scene.SetLight {
	l := scene.NewLight(kind)
	l.Direction, l.Shadows, l.InnerAngle, l.OuterAngle = at.Mul(-1), casts, 54, 55
	if kind != scene.Directional {
		l.Intensity = at.LenSqr()
	}
	return &scene.SetLight{ID: lampID, Props: scene.Props{Position: &at}, Light: l}
}

// floorAt returns where the ray through a point of the image meets the floor.
func floorAt(s *rt.Shot, c *adapter.Camera, x, y float32) mgl32.Vec3 {
	turn, eye := splitView(c.View)
	across := mgl32.Vec3{(2*x/float32(s.Width) - 1) / c.Projection[0], (1 - 2*y/float32(s.Height)) / c.Projection[5], 0}
	across, ray := turn.Mat3().Transpose().Mul3x1(across), turn.Row(2).Vec3().Mul(-1)
	if c.Projection[15] == 0 {
		ray = ray.Add(across)
	} else {
		eye = eye.Add(across)
	}
	return eye.Sub(ray.Mul(eye[1] / ray[1]))
}

// hits reports whether the segment from a point along a vector meets a box.
func hits(from, along mgl32.Vec3, box scene.Box) bool {
	enter, leave := 0.0, 1.0
	for i := range 3 {
		a, b := float64(box.Min[i]-from[i])/float64(along[i]), float64(box.Max[i]-from[i])/float64(along[i])
		enter, leave = max(enter, min(a, b)), min(leave, max(a, b))
	}
	return enter <= leave
}

// Each floor pixel is judged by rays to the light, from its centre and from 1.5 pixels all round.
// Where those agree, it must be on their side of half lit, and wholly so if they agree at 4 pixels.
func TestShadowsLieWhereRaysPutThem(t *testing.T) {
	standing := scene.Box{Min: mgl32.Vec3{-0.7, 0, -0.5}, Max: mgl32.Vec3{0.7, 1.2, 0.5}}
	overhead := scene.Box{Min: mgl32.Vec3{-1, 30, -1}, Max: mgl32.Vec3{0, 31, 1}}
	r := shadowStage(t, 320, 240, adapter.AANone)
	r.Do(cuboid(casterID, origin, mgl32.Vec3{1, 1, 1}))
	for _, c := range []struct {
		name   string
		kind   scene.LightType
		at     mgl32.Vec3
		box    scene.Box
		height float32 // of an orthographic camera
	}{
		{"sun", scene.Directional, mgl32.Vec3{-3, 4, -2}, standing, 0},
		{"low sun", scene.Directional, mgl32.Vec3{-4, 1, -3}, standing, 0},
		{"caster out of view", scene.Directional, mgl32.Vec3{-0.5, 30, 0.1}, overhead, 0},
		{"spot", scene.Spot, mgl32.Vec3{2, 4, -2}, standing, 0},
		{"point", scene.Point, mgl32.Vec3{-1.5, 2, -1.2}, standing, 0},
		{"orthographic", scene.Directional, mgl32.Vec3{3, 3, -2}, standing, 6},
	} {
		r.Do(&scene.Update{ID: casterID, Props: cuboid(0, c.box.Center(), c.box.Max.Sub(c.box.Min)).Props})
		if c.height > 0 {
			r.Do(&scene.SetCamera{Height: &c.height})
		}
		lit := r.Shoot(lamp(c.kind, c.at, new(false)))
		s := r.Shoot(lamp(c.kind, c.at, nil))
		blocked := func(x, y float32) bool {
			p := floorAt(s, &s.Result.Plan.Camera, x, y)
			if c.kind == scene.Directional {
				return hits(p, c.at.Mul(100), c.box)
			}
			return hits(p, c.at.Sub(p), c.box)
		}
		agree := func(x, y, radius float32) bool {
			for i := range 16 {
				sin, cos := math.Sincos(float64(i) * math.Pi / 8)
				if blocked(x+radius*float32(cos), y+radius*float32(sin)) != blocked(x, y) {
					return false
				}
			}
			return true
		}
		var dark, soft, wrong int
		for i := range s.Width * s.Height {
			x, y := i%s.Width, i/s.Width
			full := lit.Halves(adapter.HDR, x, y)[0]
			if s.ID(x, y) != floorID || full < 0.001 {
				continue
			}
			u, v, got, want := float32(x)+0.5, float32(y)+0.5, s.Halves(adapter.HDR, x, y)[0]/full, float32(1)
			if blocked(u, v) {
				dark, want = dark+1, 0
			}
			off := mgl32.Abs(got - want)
			if off > 0.01 {
				soft++
			}
			if off > 0.01 && agree(u, v, 1.5) && (off >= 0.5 || agree(u, v, 4)) {
				if wrong++; wrong == 1 {
					t.Errorf("%s: pixel %d,%d gets %.3f of the light; want %g", c.name, x, y, got, want)
				}
			}
		}
		if dark < 500 || soft < 50 || wrong > 0 {
			t.Errorf("%s: %d pixels in shadow, %d filtered and %d wrong", c.name, dark, soft, wrong)
		}
	}
}

func TestNoLightPassesUnderAThinWall(t *testing.T) {
	r := shadowStage(t, 320, 240, adapter.AAMSAA)
	r.Do(cuboid(casterID, mgl32.Vec3{0, 1, 0}, mgl32.Vec3{30, 2, 1e-4}))
	for _, kind := range []scene.LightType{scene.Directional, scene.Point} {
		s, foot := r.Shoot(lamp(kind, mgl32.Vec3{1, 4, -4}, nil)), 0
		for i := range s.Width * s.Height {
			x, y := i%s.Width, i/s.Width
			if y == 0 || s.ID(x, y) != floorID || s.ID(x, y-1) != casterID {
				continue
			}
			foot++
			if light := max(s.Halves(adapter.HDR, x, y)[0], s.Halves(adapter.HDR, x, y-1)[0]); light > 0.01 {
				t.Fatalf("%s: the foot at pixel %d,%d has %g of light", kind, x, y, light)
			}
		}
		if foot < s.Width {
			t.Errorf("%s: the foot has %d pixels", kind, foot)
		}
	}
}

// shadowed counts an object's pixels that have lost more than a share of the light that they have in lit.
func shadowed(s, lit *rt.Shot, id scene.ObjectID, share float32) (n int) {
	for i := range s.Width * s.Height {
		x, y := i%s.Width, i/s.Width
		if s.ID(x, y) == id && s.Halves(adapter.HDR, x, y)[0] < (1-share)*lit.Halves(adapter.HDR, x, y)[0] {
			n++
		}
	}
	return n
}

func TestConvexCastersDoNotShadowThemselves(t *testing.T) {
	for _, aa := range []adapter.AA{adapter.AANone, adapter.AAMSAA} {
		r := shadowStage(t, 160, 120, aa)
		r.Do(rt.Spawn(casterID, sphereMesh, 2, mgl32.Vec3{0, 1.5, 0}, 3), &scene.Remove{ID: floorID})
		for _, kind := range []scene.LightType{scene.Directional, scene.Spot, scene.Point} {
			lit, s := r.Shoot(lamp(kind, mgl32.Vec3{-5, 5, 2}, new(false))), r.Shoot(lamp(kind, mgl32.Vec3{-5, 5, 2}, nil))
			for i := range s.Width * s.Height {
				// Near the terminator, facets do hide the light from smooth normals.
				if want := lit.Halves(adapter.HDR, i%s.Width, i/s.Width); want[0] > 0.06 {
					rt.Near(t, fmt.Sprint(aa, " ", kind, " pixel ", i), s.Halves(adapter.HDR, i%s.Width, i/s.Width), want, 0.003)
				}
			}
		}
	}
}

func TestWhatCastsAndWhatReceives(t *testing.T) {
	// The caster is a square above the camera's view, and its shadow falls straight down.
	square := func(shift float32) *scene.Mesh {
		return &scene.Mesh{
			Positions: []mgl32.Vec3{{shift - 1, 0, -1}, {shift + 1, 0, -1}, {shift + 1, 0, 1}, {shift - 1, 0, 1}},
			UV0:       []mgl32.Vec2{{0, 0}, {1, 0}, {1, 1}, {0, 1}}, Indices: []uint32{0, 1, 2, 0, 2, 3},
		}
	}
	morphed, skinned, half := square(500), square(500), square(0)
	morphed.Targets = []scene.Target{{Positions: slices.Repeat([]mgl32.Vec3{{-500, 0, 0}}, 4)}}
	skinned.Influences = []scene.Influences{{Joints: make([][4]uint16, 4), Weights: slices.Repeat([]mgl32.Vec4{{1}}, 4)}}
	half.Positions[1][0], half.Positions[2][0] = 0, 0
	material := func(edit func(*scene.Material)) scene.Op {
		m := scene.NewMaterial()
		edit(m)
		return &scene.SetMaterial{Asset: 5, Material: m}
	}
	cutOut := func(alpha scene.AlphaMode) scene.Op {
		return material(func(m *scene.Material) {
			m.Alpha, m.ColorMap = alpha, &scene.Map{Texture: 6, Sampler: scene.Sampler{Mag: scene.FilterNearest}}
		})
	}
	update := func(id scene.ObjectID, p scene.Props) scene.Op { return &scene.Update{ID: id, Props: p} }
	sun := mgl32.Vec3{0, 1, 0}

	r := shadowStage(t, 96, 72, adapter.AANone)
	r.Do(&scene.SetTexture{Asset: 6, Texture: &scene.Texture{Width: 2, Height: 1, Pixels: []byte{9, 9, 9, 140, 9, 9, 9, 115}}}, &scene.Spawn{ID: 7})
	shoot := func(ops ...scene.Op) *rt.Shot {
		r.Do(&scene.Remove{ID: 7}, &scene.Spawn{ID: 7}, &scene.SetMesh{Asset: 4, Mesh: square(0)}, material(func(*scene.Material) {}),
			rt.Spawn(casterID, 4, 5, mgl32.Vec3{0, 20, 0}, 1), update(casterID, scene.Props{Parent: new(scene.ObjectID(7))}),
			update(floorID, scene.Props{ReceiveShadows: new(true)}), lamp(scene.Directional, sun, nil), &scene.SetOutput{Shadows: new(true)})
		return r.Shoot(ops...)
	}
	none, whole, left := shoot(&scene.SetOutput{Shadows: new(false)}), shoot(), shoot(&scene.SetMesh{Asset: 4, Mesh: half})
	if all, some := shadowed(whole, none, floorID, 0.5), shadowed(left, none, floorID, 0.5); all < 200 || some < all*2/5 || some > all*3/5 {
		t.Fatalf("the square shadows %d pixels, and its half %d", all, some)
	}
	for _, c := range []struct {
		name string
		want *rt.Shot
		ops  []scene.Op
	}{
		{"the same again", whole, nil},
		{"a light that opts in", whole, []scene.Op{&scene.SetOutput{Shadows: new(false)}, lamp(scene.Directional, sun, new(true))}},
		{"a light that opts out", none, []scene.Op{lamp(scene.Directional, sun, new(false))}},
		{"a parent that opts out", none, []scene.Op{update(7, scene.Props{CastShadows: new(false)})}},
		{"a floor that opts out", none, []scene.Op{update(floorID, scene.Props{ReceiveShadows: new(false)})}},
		{"hidden", none, []scene.Op{update(casterID, scene.Props{Visible: new(false)})}},
		{"masked", left, []scene.Op{cutOut(scene.AlphaMask)}},
		{"blended", left, []scene.Op{cutOut(scene.AlphaBlend)}},
		{"transmissive", none, []scene.Op{material(func(m *scene.Material) { m.Transmission = 1 })}},
		{"morphed", whole, []scene.Op{&scene.SetMesh{Asset: 4, Mesh: morphed}, update(casterID, scene.Props{Weights: []float32{1}})}},
		{"skinned", whole, []scene.Op{
			&scene.SetMesh{Asset: 4, Mesh: skinned}, &scene.Spawn{ID: 8, Props: scene.Props{Position: &mgl32.Vec3{-500, 20, 0}}},
			&scene.SetSkin{Asset: 7, Skin: &scene.Skin{Joints: []scene.ObjectID{8}}}, update(casterID, scene.Props{Skin: new(scene.AssetID(7))}),
		}},
	} {
		if got := shoot(c.ops...); !bytes.Equal(got.Pixels[adapter.HDR], c.want.Pixels[adapter.HDR]) {
			t.Errorf("%s: %d pixels are in shadow; want the picture with %d", c.name, shadowed(got, none, floorID, 0.5), shadowed(c.want, none, floorID, 0.5))
		}
	}
}

func TestShadowsShowUnderEachAAAndInTheReference(t *testing.T) {
	for _, aa := range []adapter.AA{adapter.AAMSAA, adapter.AATAA} {
		o := rt.Options(32, 32, adapter.HDR)
		if o.Shadows, o.AA = true, aa; aa == adapter.AATAA {
			o.Export, o.Reference = true, 2
		}
		r := rt.New(t, New(), o)
		r.Shoot(rt.Shape(t, cubeMesh, "cube"), surface(0, 1), &scene.SetEnvironment{Intensity: new(float32(0))}, lamp(scene.Directional, mgl32.Vec3{0, 0, 1}, nil),
			cuboid(floorID, origin, mgl32.Vec3{40, 40, 0.1}), cuboid(casterID, mgl32.Vec3{0, 0, 50}, mgl32.Vec3{1, 1, 1}))
		s := r.Shoot()
		middle, corner := s.Halves(adapter.HDR, 16, 16)[0], s.Halves(adapter.HDR, 1, 1)[0]
		if ref := s.Result.Reference; aa == adapter.AATAA {
			middle, corner = max(middle, ref.Mean[3*(16*32+16)]), min(corner, ref.Mean[3*33])
		}
		if middle > 1e-4 || corner < 0.25 {
			t.Errorf("%s: the shadow has %g of light, and the wall %g", aa, middle, corner)
		}
	}
}
