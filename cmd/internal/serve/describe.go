package serve

import (
	"cmp"
	"context"
	"slices"

	"rendercap/renderer"
	"rendercap/renderer/wire"
	"rendercap/scene"
)

func (s *session) describe(ctx context.Context) error {
	world := s.live.Renderer.Scene()
	d := &wire.Description{Type: wire.TypeDescribe, Version: world.Version()}
	if box := renderer.Bounds(world); !box.Empty() {
		d.Bounds = &wire.Bounds{Min: box.Min, Max: box.Max}
	}
	for o := range world.Objects() {
		object := wire.Object{ID: o.ID, Name: o.Name, Parent: o.Parent}
		if o.Mesh != scene.NoAsset {
			object.Mesh = new(o.Mesh)
		}
		d.Objects = append(d.Objects, object)
	}
	slices.SortFunc(d.Objects, func(a, b wire.Object) int { return cmp.Compare(a.ID, b.ID) })
	for id, c := range world.Clips() {
		d.Clips = append(d.Clips, wire.Clip{Asset: id, Name: c.Name, Duration: c.Duration(), Playing: c.Playback != nil})
	}
	return s.send(ctx, d)
}
