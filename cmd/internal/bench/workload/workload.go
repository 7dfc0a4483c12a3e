// Package workload makes scenes of any size, each to load one part of the
// renderer. After frame 0, making a frame's delta allocates nothing.
package workload

import (
	"fmt"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/internal/limit"
	"rendercap/renderer"
	"rendercap/scene"
)

// Workload is a kind of scene at one size.
type Workload struct {
	Name string
	// Scale counts objects, triangles, figures, or the cells of each layer.
	Scale int

	most  int64
	build func(scale int) script
}

var all = []Workload{
	{"objects", 10_000, limit.Objects.Max, objects},
	{"triangles", 500_000, limit.Vertices.Max, triangles},
	{"crowd", 200, limit.Objects.Max / (joints + 1), crowd},
	{"tiles", 1 << 20, limit.LayerCells.Max, tiles},
}

// Names lists the workloads, between commas.
func Names() string {
	names := make([]string, len(all))
	for i, w := range all {
		names[i] = w.Name
	}
	return strings.Join(names, ", ")
}

// Find returns the named workload at a scale, or at its default one if that is nil.
func Find(name string, scale *int) (Workload, error) {
	for _, w := range all {
		if w.Name != name {
			continue
		}
		if scale != nil {
			w.Scale = *scale
		}
		if w.Scale < 1 || int64(w.Scale) > w.most {
			return Workload{}, fmt.Errorf("the workload %s takes a scale from 1 to %d, not %d", name, w.most, w.Scale)
		}
		return w, nil
	}
	return Workload{}, fmt.Errorf("unknown workload %q; want one of %s", name, Names())
}

// script is a built workload.
type script struct {
	setup []scene.Op
	// box is what the camera frames, in world space.
	box scene.Box
	// step is each later frame's delta, and advance rewrites it in place for a
	// time in seconds. Both are nil where a clip does the moving.
	step    []scene.Op
	advance func(time float64)
}

// Source builds the scene, for a picture whose width over its height is aspect.
func (w Workload) Source(aspect float32, fps float64) scene.Source {
	s := w.build(w.Scale)
	s.setup = append(s.setup, renderer.Frame(s.box, aspect, scene.DefaultCamera().FOV).Op())
	return &source{script: s, fps: fps}
}

type source struct {
	script
	fps   float64
	next  int // the first frame that has not had its delta
	delta scene.Delta
}

func (s *source) Next(frame int) (*scene.Delta, error) {
	ops := s.step
	if s.setup != nil {
		ops, s.setup = s.setup, nil
	}
	if frame < s.next || ops == nil {
		return nil, nil
	}
	if s.advance != nil {
		s.advance(float64(frame) / s.fps)
	}
	s.next, s.delta = frame+1, scene.Delta{Index: frame, Ops: ops}
	return &s.delta, nil
}

// The assets of the mesh workloads. The materials run on from firstMaterial.
const (
	meshAsset scene.AssetID = 1 + iota
	firstMaterial
)

// palette holds the materials' colours, in linear RGBA.
var palette = [...]mgl32.Vec4{{0.8, 0.25, 0.1, 1}, {0.1, 0.45, 0.8, 1}, {0.2, 0.65, 0.25, 1}, {0.85, 0.7, 0.2, 1}}

// assets returns the ops that add a mesh and the palette.
func assets(mesh *scene.Mesh) []scene.Op {
	ops := []scene.Op{&scene.SetMesh{Asset: meshAsset, Mesh: mesh}}
	for i, color := range palette {
		m := scene.NewMaterial()
		m.Color = color
		ops = append(ops, &scene.SetMaterial{Asset: firstMaterial + scene.AssetID(i), Material: m})
	}
	return ops
}

// drawn returns the props of the i-th object that shows the mesh.
func drawn(i int) scene.Props {
	return scene.Props{Mesh: new(meshAsset), Material: new(firstMaterial + scene.AssetID(i%len(palette)))}
}

// spin returns the quaternion x, y, z, w that turns about a unit axis.
func spin(radians float64, axis mgl32.Vec3) mgl32.Vec4 {
	q := mgl32.QuatRotate(float32(radians), axis)
	return q.V.Vec4(q.W)
}
