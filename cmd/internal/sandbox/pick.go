package sandbox

import (
	"encoding/binary"
	"fmt"
	"image"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter"
	"rendercap/adapter/screen"
	"rendercap/cmd/internal/probe"
	"rendercap/scene"
)

// pick chooses the pixel at a point of the window, and its object.
func (s *sandbox) pick(point mgl32.Vec2) {
	if s.result == nil || !s.result.Plan.Buffers.Has(adapter.ID) {
		return
	}
	plan := s.result.Plan
	at, ok := probe.Pixel(point, image.Pt(plan.Width, plan.Height), s.window.State())
	if !ok {
		s.forgetPick()
		return
	}
	id := s.result.Frame.Pixels[adapter.ID][(at.Y*plan.Width+at.X)*adapter.ID.PixelBytes():]
	s.setPick(&at, scene.ObjectID(binary.LittleEndian.Uint32(id)))
	s.printPick()
	s.pace.dirty = s.pace.dirty || s.display.unprinted
}

// printPick prints a new pick, once the frame on show has every buffer.
func (s *sandbox) printPick() {
	if i := &s.display.inspector; i.unprinted && s.result.Plan.Buffers == adapter.AllBuffers {
		i.unprinted = false
		fmt.Fprintf(s.Out, "%d,%d: %s\n", i.pixel.X, i.pixel.Y, strings.Join(append(s.describe(i.picked), probe.Line(s.values())), "; "))
	}
}

// detail describes the pick in the frame on show; nil if there is none.
func (s *sandbox) detail() []string {
	i := &s.display.inspector
	if i.pixel == nil {
		return nil
	}
	return slices.Concat(s.describe(i.picked), []string{fmt.Sprintf("pixel %d,%d", i.pixel.X, i.pixel.Y)}, s.values())
}

// values returns a line for each buffer at the picked pixel.
func (s *sandbox) values() (lines []string) {
	plan, at := s.result.Plan, *s.display.pixel
	if at.X >= plan.Width || at.Y >= plan.Height {
		return nil
	}
	for b := range plan.Buffers.All() {
		lines = append(lines, probe.Values(b, &screen.Image{Width: plan.Width, Height: plan.Height, Pixels: s.result.Frame.Pixels[b]}, at))
	}
	return lines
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
