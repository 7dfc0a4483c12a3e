package vulkan

import (
	"encoding/binary"
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter"
	"rendercap/internal/codec/half"
	rt "rendercap/renderer/rendertest"
	"rendercap/scene"
)

func withAA(t *testing.T, side int, aa adapter.AA) *rt.Rig {
	o := rt.Options(side, side, adapter.Color, adapter.HDR, adapter.ID)
	o.AA = aa
	return rt.New(t, New(), o)
}

// spokes are from 0.3 to 1.2 pixels wide at 64x64, at every angle.
func spokes(t *testing.T) []scene.Op {
	ops := []scene.Op{rt.Shape(t, 1, "quad"), rt.Unlit(2, white, scene.AlphaOpaque)}
	for i := range 12 {
		op := rt.Spawn(scene.ObjectID(i+1), 1, 2, mgl32.Vec3{0.013, 0.021, 0}, 1)
		sin, cos := math.Sincos(math.Pi * float64(i) / 24)
		op.Scale, op.Rotation = &mgl32.Vec3{3.6, 0.02 * float32(1+i%4), 1}, &mgl32.Vec4{0, 0, float32(sin), float32(cos)}
		ops = append(ops, op)
	}
	return ops
}

// The reference is a frame of eight times the size, averaged: 64 samples a pixel.
func TestTAAComesCloserToSupersampling(t *testing.T) {
	taa, plain, large := withAA(t, 64, adapter.AATAA), withAA(t, 64, adapter.AANone), withAA(t, 512, adapter.AANone)
	for _, c := range []struct{ speed, most float32 }{{0, 0.5}, {0.004, 1}, {0.02, 1}, {0.09, 1}} {
		camera := func(frame int) scene.Op {
			x := c.speed * float32(frame-31)
			return &scene.SetCamera{Eye: &mgl32.Vec3{x, x / 3, 5}, Target: &mgl32.Vec3{x / 2, 0, 0}}
		}
		var got *rt.Shot
		for _, r := range []*rt.Rig{taa, plain, large} {
			r.Do(append([]scene.Op{&scene.Clear{}}, spokes(t)...)...)
		}
		for frame := range 32 {
			got = taa.Shoot(camera(frame))
		}
		aliased, reference := plain.Shoot(camera(31)), large.Shoot(camera(31))
		var gotError, aliasedError float32
		for p := range 64 * 64 {
			var want float32
			for s := range 64 {
				want += reference.Halves(adapter.HDR, p%64*8+s%8, p/64*8+s/8)[0] / 64
			}
			gotError += mgl32.Abs(got.Halves(adapter.HDR, p%64, p/64)[0] - want)
			aliasedError += mgl32.Abs(aliased.Halves(adapter.HDR, p%64, p/64)[0] - want)
		}
		t.Logf("at %v m a frame, the error is %.2f of that without AA", c.speed, gotError/aliasedError)
		if !(gotError < c.most*aliasedError) {
			t.Errorf("want under %v", c.most)
		}
	}
}

func TestTAALeavesNoTrail(t *testing.T) {
	r := withAA(t, 48, adapter.AATAA)
	for _, pixels := range []float32{1, 2.5, 7} {
		r.Do(&scene.Clear{}, &scene.SetCamera{Height: new(float32(48))}, rt.Shape(t, 1, "quad"), rt.Unlit(2, white, scene.AlphaOpaque),
			rt.Unlit(3, mgl32.Vec4{0.2, 0.2, 0.2, 1}, scene.AlphaOpaque), rt.Spawn(1, 1, 2, origin, 10), rt.Spawn(2, 1, 3, mgl32.Vec3{0, 0, -1}, 99))
		// The square rests, moves for five frames, and rests again. It stands 1/32 of a pixel to the
		// right, or a coarse driver would snap its edge onto a pixel's centre at the greatest jitter.
		left := func(frame int) float32 { return 2 + pixels*float32(min(max(frame-8, 0), 5)) }
		for frame := range 18 {
			s := r.Shoot(&scene.Update{ID: 1, Props: scene.Props{Position: &mgl32.Vec3{left(frame) - 19 + 1.0/32, 0, 0}}})
			for x := 0; float32(x+1) <= left(frame-2); x++ {
				if got, want := s.Color(x, 24)[0], s.Color(0, 0)[0]; got > want+2 || got < want-2 {
					t.Fatalf("at %v pixels a frame, frame %d has %d at x = %d, want %d", pixels, frame, got, x, want)
				}
			}
		}
	}
}

func TestResetsAreRecordedAndDropHistory(t *testing.T) {
	r := withAA(t, 16, adapter.AATAA)
	resized := r.Options().Output
	resized.Width = 20
	for _, c := range []struct {
		want adapter.Reset
		do   func()
	}{
		{adapter.ResetStart, func() { r.Do(spokes(t)...) }},
		{adapter.ResetCut, func() { r.Do(&scene.Cut{}) }},
		{adapter.ResetResync, func() { r.Do(r.Scene().Snapshot()...) }},
		{adapter.ResetResize, func() { _ = r.SetOutput(resized) }},
	} {
		c.do()
		for length := range 4 {
			s := r.Shoot()
			blended := slices.ContainsFunc(s.Pixels[adapter.Color], func(v byte) bool { return v != 0 && v != 255 })
			if h := s.Result.Plan.History; h.Length != length || (h.Reset == c.want) != (length == 0) || blended != (length > 0) {
				t.Errorf("%d frames after %s: %+v, blended %v", length, c.want, h, blended)
			}
		}
	}
}

func TestFrontLayersStayCrisp(t *testing.T) {
	r := withAA(t, 16, adapter.AATAA)
	r.Do(append(spokes(t), bound(scene.LayerData{Glyphs: 100, Columns: 1, Tiles: []int32{2}, LayerProps: scene.LayerProps{Front: new(true), Wrap: new(true)}})...)...)
	for frame := range 5 {
		s := r.Shoot(&scene.UpdateLayer{Asset: 200, LayerProps: scene.LayerProps{Scroll: &mgl32.Vec2{float32(frame), 0}}})
		for p := range 256 {
			if got := s.Color(p%16, p/16); got != coded(2, (p+frame)%4, p/16%4) {
				t.Fatalf("frame %d, pixel %d is %v", frame, p, got)
			}
		}
	}
}

func TestExtremeLightAndZeroNormalsStayFinite(t *testing.T) {
	o := rt.Options(16, 16, adapter.HDR)
	o.AA, o.Export = adapter.AATAA, true
	r := rt.New(t, New(), o)
	quad, glow, haze := rt.Shape(t, 1, "quad"), surface(1, 0), rt.Unlit(3, mgl32.Vec4{3e38, 3e38, 1, 0.9}, scene.AlphaBlend)
	clear(quad.Normals)
	glow.Emissive = mgl32.Vec3{3e38, 1e6, 0}
	r.Shoot(quad, glow, haze, rt.Spawn(1, 1, 2, origin, 2), rt.Spawn(2, 1, 3, mgl32.Vec3{0.5, 0, 1}, 1))
	for frame := range 6 {
		f := r.Shoot(&scene.Update{ID: 1, Props: scene.Props{Position: &mgl32.Vec3{0.1 * float32(frame), 0, 0}}}).Result.Frame
		for name, pixels := range map[string][]byte{
			"hdr": f.Pixels[adapter.HDR], "color": f.Temporal.Color, "history": f.Temporal.HistoryColor, "normal": f.Temporal.Normal, "history normal": f.Temporal.HistoryNormal,
		} {
			for i := 0; i < len(pixels); i += 2 {
				if v := half.ToFloat32(binary.LittleEndian.Uint16(pixels[i:])); v*0 != 0 {
					t.Fatalf("frame %d: %s holds %v", frame, name, v)
				}
			}
		}
		for _, v := range viewAs[float32](f.Temporal.Geometry) {
			if v*0 != 0 {
				t.Fatalf("frame %d: motion or depth holds %v", frame, v)
			}
		}
	}
}
