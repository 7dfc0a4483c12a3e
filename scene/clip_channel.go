package scene

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/internal/floats"
)

// ChannelPath is the property that a channel drives.
type ChannelPath string

// The paths that drive an object's pose, in its parent's space.
const (
	PathTranslation ChannelPath = "translation"
	PathRotation    ChannelPath = "rotation"
	PathScale       ChannelPath = "scale"
	PathWeights     ChannelPath = "weights"
)

// Interpolation is how a channel gets from one keyframe to the next.
type Interpolation string

// The interpolations of glTF. Empty means Linear.
const (
	Step        Interpolation = "step"
	Linear      Interpolation = "linear"
	CubicSpline Interpolation = "cubic_spline"
)

// Channel drives one property of an object, its light, the camera that hangs from
// it, or a material. It rests while there is no such thing.
type Channel struct {
	// Give Material for a material's path, and Object for any other.
	Object   ObjectID `json:"object,omitzero"`
	Material *AssetID `json:"material,omitzero"`
	// Node is the glTF node's index, for reports.
	Node          int           `json:"node,omitzero"`
	Path          ChannelPath   `json:"path"`
	Interpolation Interpolation `json:"interpolation,omitzero"`
	// Times are the keyframes' in seconds, from 0 and strictly rising.
	Times []float32 `json:"times"`
	// Values holds each keyframe's value; for a cubic spline its in-tangent,
	// value and out-tangent. Rotations are quaternions x, y, z, w.
	Values []float32 `json:"values"`
	// A material's emission is a colour times a strength. For a channel of one, With
	// is the other while no channel drives that. It defaults to 1, or white.
	With []float32 `json:"with,omitzero"`
}

// parts is how many values a keyframe has, tangents included.
func (c *Channel) parts() int {
	if c.Interpolation == CubicSpline {
		return 3
	}
	return 1
}

// width is how many numbers make one value.
func (c *Channel) width() int {
	if c.Path == PathWeights {
		return max(1, len(c.Values)/(len(c.Times)*c.parts()))
	}
	return c.Path.Width()
}

// value returns a keyframe's value, of n numbers.
func (c *Channel) value(key, n int) []float32 {
	parts := c.parts()
	return c.Values[(key*parts+parts/2)*n:][:n]
}

func (c *Channel) check() error {
	if c.Object == 0 && c.Material == nil || c.Path == "" || len(c.Times) == 0 {
		return errors.New("it needs an object, a path and at least one keyframe")
	}
	if err := cmp.Or(c.checkTarget(), oneOf("interpolation", c.Interpolation, Step, Linear, CubicSpline)); err != nil {
		return err
	}
	n := c.width()
	switch want := len(c.Times) * c.parts() * n; {
	case c.Node < 0:
		return fmt.Errorf("node is %d; want an index from 0", c.Node)
	case len(c.Values) != want:
		return fmt.Errorf("it has %d values; %d keyframes of %s need %d", len(c.Values), len(c.Times), c.Path, want)
	case !floats.Finite(c.Values):
		return errors.New("values must be finite")
	}
	for i, t := range c.Times {
		switch {
		case !nonNegative(t):
			return fmt.Errorf("keyframe %d is at %g s; want a finite time from 0", i, t)
		case i > 0 && t <= c.Times[i-1]:
			return fmt.Errorf("keyframes are out of order: keyframe %d, at %g s, is not after %g s", i, t, c.Times[i-1])
		case c.Path == PathRotation && !rotates(mgl32.Vec4(c.value(i, n))):
			return fmt.Errorf("keyframe %d is not a quaternion of about unit length", i)
		}
	}
	return nil
}

// sample writes the value at t seconds to out, whose length is c.width().
// Outside the keyframes, the nearest one holds.
func (c *Channel) sample(t float64, out []float32) {
	// Times are float32: a frame at 0.1 s must reach the keyframe written as 0.1.
	key, exact := slices.BinarySearch(c.Times, float32(t))
	between := !exact && key > 0 && key < len(c.Times)
	if !exact {
		key = max(key-1, 0)
	}
	from := c.value(key, len(out))
	if between && c.Interpolation != Step && c.Path != PathVisible {
		c.interpolate(key, t, out)
	} else {
		copy(out, from)
	}
	if c.Path == PathRotation {
		q := (*mgl32.Vec4)(out)
		if !rotates(*q) { // a spline can pass through zero
			*q = mgl32.Vec4(from)
		}
		*q = q.Normalize()
	}
}

// interpolate writes the value at t seconds, between a keyframe and the next.
func (c *Channel) interpolate(key int, t float64, out []float32) {
	n := len(out)
	from, to := c.value(key, n), c.value(key+1, n)
	span := float64(c.Times[key+1]) - float64(c.Times[key])
	u := (t - float64(c.Times[key])) / span
	if c.Interpolation == CubicSpline {
		leaving, arriving := c.Values[(3*key+2)*n:], c.Values[(3*key+3)*n:]
		rise := u * u * (3 - 2*u)
		for i := range out {
			slopes := (1-u)*float64(leaving[i]) - u*float64(arriving[i])
			v := (1-rise)*float64(from[i]) + rise*float64(to[i]) + span*u*(1-u)*slopes
			out[i] = float32(max(-math.MaxFloat32, min(v, math.MaxFloat32)))
		}
		return
	}
	a, b := 1-u, u
	if c.Path == PathRotation {
		a, b = slerpWeights(mgl32.Vec4(from), mgl32.Vec4(to), u)
	}
	for i := range out {
		out[i] = float32(a*float64(from[i]) + b*float64(to[i]))
	}
}

// slerpWeights returns a and b such that a*p + b*q is the fraction u of the
// shorter way from rotation p to rotation q.
func slerpWeights(p, q mgl32.Vec4, u float64) (a, b float64) {
	lenP, lenQ := float64(p.Len()), float64(q.Len())
	cos := float64(p.Dot(q)) / (lenP * lenQ)
	a, b = 1-u, u
	if math.Abs(cos) < 1-1e-6 {
		angle := math.Acos(math.Abs(cos))
		sin := math.Sin(angle)
		a, b = math.Sin(a*angle)/sin, math.Sin(b*angle)/sin
	}
	if cos < 0 {
		b = -b
	}
	return a / lenP, b / lenQ
}
