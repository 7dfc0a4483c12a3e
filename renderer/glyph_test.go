package renderer

import (
	"errors"
	"testing"

	"rendercap/internal/testkit"
	"rendercap/scene"
)

func TestAfterAGlyphMissAllWorkIsRefused(t *testing.T) {
	evict, bind := &scene.EvictGlyphs{Asset: 1}, &scene.BindScene{Asset: 2}
	for phase, ops := range map[string][]scene.Op{"bind": {evict, bind}, "draw": {evict}} {
		engine := &fakeEngine{}
		r, err := New(engine, tiny())
		testkit.Must(t, err)
		testkit.Must(t, r.Apply(&scene.Delta{Ops: []scene.Op{
			&scene.SetGlyphBank{Asset: 1, GlyphBank: &scene.GlyphBank{Width: 1, Height: 1, Pixels: make([]byte, 4), Tile: [2]int{1, 1}}},
			&scene.SetTileScene{Asset: 2, TileScene: &scene.TileScene{Layers: []scene.LayerData{{Glyphs: 1, Columns: 1, Tiles: []int32{0}}}}},
			bind,
		}}))
		testkit.Must(t, r.Run(t.Context(), nil, 2, nil))
		if err = r.Apply(&scene.Delta{Ops: ops}); err == nil {
			_, err = r.Draw()
		}
		if miss, ok := errors.AsType[*scene.GlyphMiss](err); !ok || miss.Phase != phase || miss.Frame != 2 {
			t.Fatalf("got %v, want a miss at %s in frame 2", err, phase)
		}
		_, drawErr := r.Draw()
		for _, later := range []error{drawErr, r.Apply(&scene.Delta{}), r.Run(t.Context(), nil, 1, nil)} {
			if !errors.Is(later, err) || engine.submits != 2 {
				t.Errorf("after a miss at %s, got %v and %d frames", phase, later, engine.submits)
			}
		}
	}
}
