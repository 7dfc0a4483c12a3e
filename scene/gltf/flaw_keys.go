package gltf

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/scene"
)

// mendTimes makes a channel's times rise strictly from 0 or later, and keeps what
// it plays from 0 on. It leaves the slices that it was given alone.
func (l *loader) mendTimes(c *scene.Channel, at pointer) error {
	repeat := 0
	for k := 1; k < len(c.Times); k++ {
		if c.Times[k] < c.Times[k-1] {
			return at.errorf("the keyframes are out of order: keyframe %d is at %v s, which is before %v s", k, c.Times[k], c.Times[k-1])
		}
		if repeat == 0 && c.Times[k] == c.Times[k-1] {
			repeat = k
		}
	}
	if repeat > 0 {
		l.flaw(at, "keyframe %d repeats the time %v s; the value jumps there", repeat, c.Times[repeat])
	}
	if c.Times[0] < 0 {
		l.flaw(at, "the first keyframe is at the negative time %v s; what comes before 0 is not played", c.Times[0])
		cutAtZero(c)
	}
	if repeat > 0 {
		separateRepeats(c)
	}
	return nil
}

// separateRepeats keeps the last keyframe of each time, and moves the first to
// the instant before.
func separateRepeats(c *scene.Channel) {
	size := len(c.Values) / len(c.Times)
	var times, values []float32
	for k, t := range c.Times {
		if k+1 < len(c.Times) && c.Times[k+1] == t {
			t = math.Nextafter32(t, -1)
		}
		if t >= 0 && (len(times) == 0 || t > times[len(times)-1]) {
			times, values = append(times, t), append(values, c.Values[k*size:][:size]...)
		}
	}
	c.Times, c.Values = times, values
}

// cutAtZero replaces the keyframes before 0 by one at 0 that lies on the curve.
func cutAtZero(c *scene.Channel) {
	size := len(c.Values) / len(c.Times)
	next, found := slices.BinarySearch(c.Times, 0)
	if found {
		c.Times, c.Values = c.Times[next:], c.Values[next*size:]
		return
	}
	key := slices.Clone(c.Values[(next-1)*size:][:size])
	if next < len(c.Times) {
		span := c.Times[next] - c.Times[next-1]
		advance(c, key, c.Values[next*size:][:size], -c.Times[next-1]/span, span)
	}
	c.Times, c.Values = slices.Concat([]float32{0}, c.Times[next:]), slices.Concat(key, c.Values[next*size:])
}

// advance moves key the fraction u of the way to next, which is span seconds later.
func advance(c *scene.Channel, key, next []float32, u, span float32) {
	switch {
	case c.Interpolation == scene.Step:
	case c.Interpolation == scene.CubicSpline:
		n := len(key) / 3
		for i := range n {
			p, m := key[n+i], key[2*n+i]*span
			rise, end := next[n+i]-p, next[i]*span
			square, cube := 3*rise-2*m-end, m+end-2*rise
			slope := (m + u*(2*square+3*u*cube)) / span
			key[i], key[n+i], key[2*n+i] = slope, p+u*(m+u*(square+u*cube)), slope
		}
	case c.Path == scene.PathRotation:
		from, to := quaternion(mgl32.Vec4(key)), quaternion(mgl32.Vec4(next))
		if from.Dot(to) < 0 {
			to = to.Scale(-1)
		}
		q := mgl32.QuatSlerp(from, to, u)
		copy(key, q.V[:])
		key[3] = q.W
	default:
		for i := range key {
			key[i] += u * (next[i] - key[i])
		}
	}
}
