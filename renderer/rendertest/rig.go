// Package rendertest draws small scenes for tests and reads their pixels.
package rendertest

import (
	"encoding/binary"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter"
	"rendercap/internal/codec/half"
	"rendercap/internal/testkit"
	"rendercap/renderer"
	"rendercap/scene"
)

// Rig is a renderer that fails its test on any error or validation message.
type Rig struct {
	*renderer.Renderer
	t      testing.TB
	deltas int
}

// Options returns a size with an opaque black background and no tone curve.
func Options(width, height int, buffers ...adapter.Buffer) renderer.Options {
	return renderer.Options{Validation: adapter.ValidationOn, Output: adapter.Output{
		Width: width, Height: height, Buffers: adapter.Buffers(buffers...),
		Background: mgl32.Vec4{0, 0, 0, 1}, Tonemap: adapter.TonemapNone,
	}}
}

// New starts an engine, which is stopped when the test ends.
func New(t testing.TB, engine adapter.Engine, o renderer.Options) *Rig {
	t.Helper()
	r, err := renderer.New(engine, o)
	testkit.Must(t, err)
	t.Cleanup(func() {
		messages, err := r.Close()
		if messages = append(r.Device().Startup, messages...); err != nil || len(messages) > 0 {
			t.Errorf("start-up or shutdown: %v %v", err, messages)
		}
	})
	return &Rig{Renderer: r, t: t}
}

// Coarse reports whether the driver snaps vertices to 1/16 of a pixel, the
// coarsest that Vulkan allows, where others snap to 1/256.
func (r *Rig) Coarse() bool { return strings.Contains(r.Device().Name, "SwiftShader") }

// Do applies ops as one delta.
func (r *Rig) Do(ops ...scene.Op) {
	r.t.Helper()
	testkit.Must(r.t, r.Apply(&scene.Delta{Index: r.deltas, Ops: ops}))
	r.deltas++
}

// Shoot applies ops, if any, and draws a frame.
func (r *Rig) Shoot(ops ...scene.Op) *Shot {
	r.t.Helper()
	if len(ops) > 0 {
		r.Do(ops...)
	}
	result, err := r.Draw()
	testkit.Must(r.t, err)
	if len(result.Frame.Messages) > 0 {
		r.t.Fatalf("validation: %v", result.Frame.Messages)
	}
	s := &Shot{Result: result, Width: result.Plan.Width, Height: result.Plan.Height}
	for b, pixels := range result.Frame.Pixels {
		s.Pixels[b] = slices.Clone(pixels)
	}
	return s
}

// Shot is a drawn frame. Its pixels are copies; Result lasts until the next one.
type Shot struct {
	Result        *adapter.Result
	Width, Height int
	Pixels        [adapter.BufferCount][]byte
}

func (s *Shot) at(b adapter.Buffer, x, y int) []byte {
	return s.Pixels[b][(y*s.Width+x)*b.PixelBytes():]
}

// Color returns a pixel of the colour buffer.
func (s *Shot) Color(x, y int) [4]byte { return [4]byte(s.at(adapter.Color, x, y)) }

// ID returns a pixel of the id buffer.
func (s *Shot) ID(x, y int) scene.ObjectID {
	return scene.ObjectID(binary.LittleEndian.Uint32(s.at(adapter.ID, x, y)))
}

// Float returns a channel of a buffer of 32-bit floats, such as depth or motion.
func (s *Shot) Float(b adapter.Buffer, x, y, channel int) float32 {
	return math.Float32frombits(binary.LittleEndian.Uint32(s.at(b, x, y)[4*channel:]))
}

// Halves returns a pixel of a buffer of half floats, such as hdr or normal.
func (s *Shot) Halves(b adapter.Buffer, x, y int) (v mgl32.Vec4) {
	for i := range v {
		v[i] = half.ToFloat32(binary.LittleEndian.Uint16(s.at(b, x, y)[2*i:]))
	}
	return v
}

// Shape returns the op that stores one of the built-in shapes.
func Shape(t testing.TB, id scene.AssetID, name string) *scene.SetMesh {
	t.Helper()
	mesh, err := scene.Shape(name)
	testkit.Must(t, err)
	return &scene.SetMesh{Asset: id, Mesh: mesh}
}

// Unlit returns the op that stores an unlit material.
func Unlit(id scene.AssetID, color mgl32.Vec4, alpha scene.AlphaMode) *scene.SetMaterial {
	m := scene.NewMaterial()
	m.Color, m.Alpha, m.Unlit = color, alpha, true
	return &scene.SetMaterial{Asset: id, Material: m}
}

// Spawn returns the op that places a mesh at a uniform scale.
func Spawn(id scene.ObjectID, mesh, material scene.AssetID, position mgl32.Vec3, scale float32) *scene.Spawn {
	return &scene.Spawn{ID: id, Props: scene.Props{
		Mesh: &mesh, Material: &material, Position: &position, Scale: &mgl32.Vec3{scale, scale, scale},
	}}
}

// Near fails the test if any component of got is further than tolerance from want.
func Near(t testing.TB, what string, got, want mgl32.Vec4, tolerance float32) {
	t.Helper()
	for i := range got {
		if !(mgl32.Abs(got[i]-want[i]) <= tolerance) {
			t.Fatalf("%s is %v, want %v within %v", what, got, want, tolerance)
		}
	}
}

// For returns a rig on the same renderer that fails a subtest instead.
func (r *Rig) For(t testing.TB) *Rig {
	return &Rig{Renderer: r.Renderer, t: t, deltas: r.deltas}
}
