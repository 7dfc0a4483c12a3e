package export

import (
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"rendercap/capture/enginenative"
)

// Finding is the outcome of a measurement. With neither field set, the frame
// held too little evidence either way.
type Finding struct {
	Sound bool
	Fault string
}

// minVotes is the fewest pixels that count as evidence.
const minVotes = 16

// Lacks names the metadata that CameraMotion needs and the frame does not have.
func (f *Frame) Lacks() (keys []string) {
	for _, k := range []key{
		{"camera", f.Camera != nil}, {"previous_camera", f.PreviousCamera != nil},
		{"near", f.Near != nil}, {"far", f.Far != nil}, {`depth_encoding "normalized"`, f.DepthEncoding == enginenative.DepthNormalized},
	} {
		if !k.present {
			keys = append(keys, k.name)
		}
	}
	return keys
}

// mistake is a way to get motion wrong: the true vector times scale, plus shift.
type mistake struct {
	name         string
	scale, shift mgl64.Vec2
	// explains counts pixels that fit it and not the truth; refutes, the reverse.
	explains, refutes int
}

func (f *Frame) mistakes() []mistake {
	all := []mistake{
		{name: "the sign is flipped", scale: mgl64.Vec2{-1, -1}},
		{name: "the sign of x is flipped", scale: mgl64.Vec2{-1, 1}},
		{name: "the sign of y is flipped", scale: mgl64.Vec2{1, -1}},
	}
	now, before := mgl64.Vec2{f.JitterX, f.JitterY}, mgl64.Vec2{f.PreviousJitterX, f.PreviousJitterY}
	for _, j := range []mgl64.Vec2{now.Sub(before), now, before} {
		for _, shift := range []mgl64.Vec2{j, {-j[0], -j[1]}, {j[0], -j[1]}, {-j[0], j[1]}} {
			all = append(all, mistake{name: "jitter has leaked in", scale: mgl64.Vec2{1, 1}, shift: shift})
		}
	}
	return all
}

// CameraMotion compares the motion with what depth and the two cameras give.
// Where objects may move, disagreement alone proves nothing: a fault is then a
// known mistake that explains many pixels and that next to none refute.
func (f *Frame) CameraMotion() Finding {
	predict, mistakes := f.predictor(), f.mistakes()
	surface, agree, skyAgrees := 0, 0, 0
	step := 1 + int(math.Sqrt(float64(f.width*f.height)))/512
	for y := 0; y < f.height; y += step {
		for x := 0; x < f.width; x += step {
			depth := float64(f.Depth.At(x, y)[0])
			want, ok := predict(x, y, depth)
			if !ok {
				continue
			}
			got, slack := f.motionAt(x, y), 0.02+0.002*want.Len()
			right := got.Sub(want).LenSqr() <= slack*slack
			if depth < 1 {
				surface++
				agree += count(right)
			} else {
				// The sky may hold layers that are fixed to the screen, so it is never at fault alone.
				skyAgrees += count(right)
			}
			for i := range mistakes {
				m := &mistakes[i]
				dx, dy := want[0]*m.scale[0]+m.shift[0]-got[0], want[1]*m.scale[1]+m.shift[1]-got[1]
				fits := dx*dx+dy*dy <= slack*slack
				m.explains += count(fits && !right && got != mgl64.Vec2{})
				m.refutes += count(right && !fits && (depth < 1 || got != mgl64.Vec2{}))
			}
		}
	}
	var worst mistake
	for _, m := range mistakes {
		if m.explains >= max(minVotes, surface/20, 10*m.refutes) && m.explains > worst.explains {
			worst = m
		}
	}
	switch {
	case worst.name != "":
		return Finding{Fault: fmt.Sprintf("%s: that explains %d of the pixels tried", worst.name, worst.explains)}
	case f.allStill() && surface >= minVotes && agree*10 < surface*9:
		return Finding{Fault: fmt.Sprintf("no object moved, yet %d of the %d surface pixels tried disagree with the cameras", surface-agree, surface)}
	}
	return Finding{Sound: agree+skyAgrees >= minVotes}
}

// predictor returns the motion, in pixels, that a still point would have.
func (f *Frame) predictor() func(x, y int, depth float64) (mgl64.Vec2, bool) {
	matrix := func(rows [16]float64) mgl64.Mat4 { return mgl64.Mat4(rows).Transpose() }
	p := matrix(f.Camera.Projection)
	back := matrix(f.PreviousCamera.Projection).Mul4(matrix(f.PreviousCamera.View)).Mul4(matrix(f.Camera.View).Inv())
	w, h := float64(f.width), float64(f.height)
	return func(x, y int, depth float64) (mgl64.Vec2, bool) {
		u, v := 2*(float64(x)+0.5-f.JitterX)/w-1, 1-2*(float64(y)+0.5-f.JitterY)/h
		z, place := -(*f.Near + depth*(*f.Far-*f.Near)), 1.0
		if depth >= 1 { // the sky is a direction
			z, place = -1, 0
		}
		// Solve clip.x = u·clip.w and clip.y = v·clip.w for view-space x and y.
		a, b := p.Row(0).Sub(p.Row(3).Mul(u)), p.Row(1).Sub(p.Row(3).Mul(v))
		ra, rb, det := -a[2]*z-a[3]*place, -b[2]*z-b[3]*place, a[0]*b[1]-a[1]*b[0]
		clip := back.Mul4x1(mgl64.Vec4{(ra*b[1] - a[1]*rb) / det, (a[0]*rb - ra*b[0]) / det, z, place})
		m := mgl64.Vec2{(clip[0]/clip[3] - u) * w / 2, (v - clip[1]/clip[3]) * h / 2}
		return m, clip[3] > 1e-6 && math.Abs(m[0]) < w && math.Abs(m[1]) < h
	}
}

// Trails finds the sign of objects' motion without the cameras. An object that
// crosses a still background leaves its old depth in the history of the pixels
// it has left, and its motion must point to that side.
func (f *Frame) Trails() Finding {
	var tried, found [2]int
	still := func(x, y int) bool { return f.motionAt(x, y).LenSqr() < 0.01 }
	for y := range f.height {
		for x := range f.width {
			m, own := f.motionAt(x, y), f.Depth.At(x, y)[0]
			if m.LenSqr() < 0.25 {
				continue
			}
			for side, sign := range [2]float64{1, -1} {
				// Edges also move by the change in jitter.
				tx := x + int(math.Round(sign*m[0]+f.PreviousJitterX-f.JitterX))
				ty := y + int(math.Round(sign*m[1]+f.PreviousJitterY-f.JitterY))
				behind, before := f.Depth.At(tx, ty)[0], f.HistoryDepth.At(tx, ty)[0]
				if still(tx, ty) && behind > 1.05*own && own > 0 {
					tried[side]++
					found[side] += count(before < (own+behind)/2)
				}
			}
		}
	}
	share := func(side int) float64 { return float64(found[side]) / float64(max(tried[side], 1)) }
	if min(tried[0], tried[1]) >= 2*minVotes && share(1) > 0.6 && share(0) < 0.3 {
		return Finding{Fault: fmt.Sprintf("the sign is flipped: at %d pixels an object's motion points away from where it was", found[1])}
	}
	return Finding{Sound: found[0] >= minVotes && share(0) > 0.6}
}

func (f *Frame) motionAt(x, y int) mgl64.Vec2 {
	m := f.Motion.At(x, y)
	return mgl64.Vec2{float64(m[0]), float64(m[1])}
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}
