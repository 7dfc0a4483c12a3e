package sandbox

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter"
	"rendercap/scene"
)

// pick names the object at a point of the window, in pixels.
func (s *sandbox) pick(at mgl32.Vec2) {
	if s.result == nil || !s.result.Plan.Buffers.Has(adapter.ID) {
		return
	}
	plan, x, y := s.result.Plan, int(at[0]), int(at[1])
	s.display.picked, s.display.stale = 0, true
	if x >= 0 && y >= 0 && x < plan.Width && y < plan.Height {
		pixel := s.result.Frame.Pixels[adapter.ID][(y*plan.Width+x)*adapter.ID.PixelBytes():]
		s.display.picked = scene.ObjectID(binary.LittleEndian.Uint32(pixel))
	}
	if lines := s.describe(s.display.picked); lines != nil {
		fmt.Fprintf(s.Out, "%d,%d: %s\n", x, y, strings.Join(lines, "; "))
	}
}

// describe returns what is known of an object in the frame on show; nil if there is none.
func (s *sandbox) describe(id scene.ObjectID) []string {
	if id == 0 {
		return nil
	}
	world := s.live.Renderer.Scene()
	draws := s.result.Plan.Draws
	at := slices.IndexFunc(draws, func(d adapter.Draw) bool { return d.Object == id })
	pipeline := "not drawn in this frame"
	if at >= 0 {
		d := &draws[at]
		pipeline = strings.Join(append([]string{fmt.Sprintf("pipeline key %d: %s", d.Key, d.Phase)}, d.Key.State().Features...), " ")
	}
	o := world.Object(id)
	if o == nil {
		if at < 0 {
			return nil
		}
		d := &draws[at]
		return []string{fmt.Sprintf("layer with id %d, of tile scene %d", id, d.Mesh), fmt.Sprintf("glyph bank %d", d.Material), pipeline}
	}
	material := "the default material"
	if m, ok := world.Asset(o.Material).(*scene.Material); ok {
		material = named("material", int64(o.Material), m.Name)
	} else if o.Mesh == scene.NoAsset {
		material = "no material"
	}
	lines := []string{
		named("object", int64(id), o.Name), material, pipeline,
		fmt.Sprintf("last changed by delta %d, op %d", o.Changed.Delta, o.Changed.Op),
	}
	if i := slices.IndexFunc(s.result.Poses, func(p scene.Pose) bool { return p.Object == id }); i >= 0 {
		clip := s.result.Poses[i].Clip
		lines = append(lines, "posed by "+named("clip", int64(clip), world.Asset(clip).(*scene.Clip).Name))
	}
	return lines
}

func named(kind string, id int64, name string) string {
	if name == "" {
		return fmt.Sprintf("%s %d", kind, id)
	}
	return fmt.Sprintf("%s %d %q", kind, id, name)
}
