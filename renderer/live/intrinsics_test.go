package live_test

import (
	"encoding/binary"
	"math"
	"testing"

	"rendercap/adapter"
	"rendercap/renderer/live"
)

func times(m *[4][4]float32, v [4]float64) (out [4]float64) {
	for i, row := range m {
		for j, e := range row {
			out[i] += float64(e) * v[j]
		}
	}
	return out
}

// strays returns how many pixels show a surface, and how far at worst such a pixel lies from
// where the camera puts its position, or that position from where its depth does, in pixels.
func strays(f *live.Frame) (seen int, worst float64) {
	c := &f.Camera
	fx, fy, cx, cy := float64(c.Intrinsics[0][0]), float64(c.Intrinsics[1][1]), float64(c.Intrinsics[0][2]), float64(c.Intrinsics[1][2])
	for i := range f.Width * f.Height {
		if binary.LittleEndian.Uint32(f.Pixels[adapter.ID][4*i:]) == 0 {
			continue
		}
		seen++
		u, v := float64(i%f.Width)-float64(c.Jitter[0]), float64(i/f.Width)-float64(c.Jitter[1])
		world := f.Pixels[adapter.Position][16*i:]
		view := times(&c.View, [4]float64{floatAt(world, 0), floatAt(world, 1), floatAt(world, 2), 1})
		x, y, z := view[0], -view[1], -view[2] // OpenCV's axes
		divisor := z
		if c.Orthographic {
			divisor = 1
		}
		clip := times(&c.Projection, view)
		worst = max(worst,
			math.Hypot(fx*x/divisor+cx-u, fy*y/divisor+cy-v),
			math.Hypot((1+clip[0]/clip[3])*float64(f.Width)/2-0.5-u, (1-clip[1]/clip[3])*float64(f.Height)/2-0.5-v),
			math.Abs(floatAt(f.Pixels[adapter.Depth], i)-z)*fx/divisor)
	}
	return seen, worst
}

func TestPositionsAgreeWithDepthAndIntrinsics(t *testing.T) {
	s := onVulkan(t, "--size", "161x90", "--buffers", "color,depth,id,position")
	s.apply(ops(t, stage+`,{"op":"mesh","asset":3,"shape":"sphere"},{"op":"spawn","id":2,"mesh":3,"position":[-1.5,0.5,-1]},
		{"op":"spawn","id":3,"mesh":1,"position":[0,-1,0],"scale":[30,0.1,30]},{"op":"camera","eye":[2,1.5,3],"up":[0.2,1,0],"fov":60}`)...)
	for _, aa := range []string{"none", "msaa", "taa"} {
		for _, height := range []float32{0, 4} {
			s.apply(ops(t, `{"op":"output","aa":%q},{"op":"camera","height":%g}`, aa, height)...)
			jittered := false
			for range 3 {
				f := s.frame(live.Request{Pixels: []adapter.Buffer{adapter.Depth, adapter.ID, adapter.Position}})
				jittered = jittered || max(math.Abs(float64(f.Camera.Jitter[0])), math.Abs(float64(f.Camera.Jitter[1]))) > 0.1
				seen, worst := strays(f)
				t.Logf("aa %s, height %g: %.4f px at worst over %d pixels", aa, height, worst, seen)
				if seen < 3000 || !(worst <= 0.05) || f.Camera.Orthographic != (height > 0) {
					t.Errorf("frame %d does not agree with %+v", f.Number, f.Camera)
				}
			}
			if jittered != (aa == "taa") {
				t.Errorf("aa %s: jittered is %v", aa, jittered)
			}
		}
	}
}
