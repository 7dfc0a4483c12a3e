package scene

import (
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/internal/limit"
	"rendercap/internal/testkit"
)

func TestLimitsHoldAcrossDeltasAndFreeingGivesRoomBack(t *testing.T) {
	release := func(id AssetID) Op { return &Release{id} }
	for name, c := range map[string]struct {
		limit *limit.Limit
		two   int64 // room for two, and not for three
		add   func(AssetID) Op
		free  func(AssetID) Op
	}{
		"text": {&limit.SceneCells, 6, func(id AssetID) Op {
			return &SetTileScene{id, &TileScene{Layers: []LayerData{{Glyphs: 9, Text: new("abc")}}}}
		}, release},
		"banks": {&limit.SceneGlyphPixels, 2, func(id AssetID) Op {
			return &SetGlyphBank{Asset: id, GlyphBank: &GlyphBank{Width: 1, Height: 1, Pixels: make([]byte, 4), Tile: [2]int{1, 1}}}
		}, func(id AssetID) Op { return &EvictGlyphs{id} }},
		"textures": {&limit.ScenePixels, 2, func(id AssetID) Op {
			return &SetTexture{id, &Texture{Width: 1, Height: 1, Pixels: make([]byte, 4)}}
		}, release},
		"meshes": {&limit.SceneBytes, 30_000, func(id AssetID) Op {
			return &SetMesh{id, &Mesh{Topology: Points, Positions: make([]mgl32.Vec3, 1000)}}
		}, release},
		"keys": {&limit.SceneBytes, 30_000, func(id AssetID) Op {
			return &SetClip{id, &Clip{Channels: []Channel{{Object: 1, Path: PathWeights, Times: []float32{0}, Values: make([]float32, 3000)}}}}
		}, release},
	} {
		t.Run(name, func(t *testing.T) {
			testkit.Lower(t, c.limit, c.two)
			s := New()
			mustApply(t, s, c.add(1))
			mustApply(t, s, c.add(2))
			full := s.weight
			wantLimit(t, s, *c.limit, c.add(3))
			wantLimit(t, s, *c.limit, &Clear{}, c.add(4), c.add(5), c.add(6))
			mustApply(t, s, c.add(2))
			mustApply(t, s, c.free(1), c.add(3))
			if s.weight != full {
				t.Errorf("the weight is %+v, want %+v", s.weight, full)
			}
			if mustApply(t, s, c.free(2), c.free(3)); s.weight != (Weight{}) {
				t.Errorf("an empty scene weighs %+v", s.weight)
			}
		})
	}
}

func TestTextAndNamesThatGrowAreCounted(t *testing.T) {
	testkit.Lower(t, &limit.SceneCells, 6)
	testkit.Lower(t, &limit.SceneBytes, 2000)
	s, long := New(), Props{Name: new(strings.Repeat("n", 1000))}
	mustApply(t, s, &SetTileScene{1, &TileScene{Layers: slices.Repeat([]LayerData{{Glyphs: 9, Text: new("abc")}}, 2)}}, &Spawn{ID: 1, Props: long})
	wantLimit(t, s, limit.SceneCells, &UpdateLayer{Asset: 1, Text: new("abcd")})
	mustApply(t, s, &UpdateLayer{Asset: 1, Layer: 1, Text: new("ab")}, &UpdateLayer{Asset: 1, Text: new("abcd")})
	wantLimit(t, s, limit.SceneBytes, &Spawn{ID: 2, Props: long})
	mustApply(t, s, &Update{ID: 1, Props: Props{Name: new("")}}, &Spawn{ID: 2, Props: long})
}

func TestASharedMeshCountsOnce(t *testing.T) {
	testkit.Lower(t, &limit.SceneBytes, 20_000)
	s, m := New(), &Mesh{Topology: Points, Positions: make([]mgl32.Vec3, 1000)}
	mustApply(t, s, &SetMesh{1, m}, &SetMesh{2, m}, &SetMesh{3, m}, &Release{1})
	wantLimit(t, s, limit.SceneBytes, &SetMesh{4, &Mesh{Topology: Points, Positions: m.Positions}})
}

func TestSmallOpsDoNotCopyAnObjectsWeights(t *testing.T) {
	s, weights := New(), slices.Repeat([]float32{1}, 100_000)
	mustApply(t, s, &Spawn{ID: 1, Props: Props{Weights: weights}})
	ops := slices.Repeat([]Op{&Update{ID: 1, Props: Props{Visible: new(false)}}}, 200)
	ops = append(ops, &Update{ID: 1, Props: Props{Weights: make([]float32, 90_000)}}, &Update{ID: 1, Props: Props{Weights: []float32{2}}})
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	wantLimit(t, s, limit.Objects, append(ops, &Refused{limit.Objects.Name})...)
	if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > 8<<20 {
		t.Errorf("the delta took %d bytes", after.TotalAlloc-before.TotalAlloc)
	}
	if !slices.Equal(s.Object(1).Weights, weights) {
		t.Error("the weights were not restored")
	}
}
