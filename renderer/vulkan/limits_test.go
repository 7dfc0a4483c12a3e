package vulkan

import (
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter"
	"rendercap/internal/limit"
	rt "rendercap/renderer/rendertest"
	"rendercap/renderer/vulkan/internal/vk"
	"rendercap/scene"
	"rendercap/shaders"
)

func TestSizesPastTheDeviceAreRefused(t *testing.T) {
	textured := rt.Unlit(2, white, scene.AlphaOpaque)
	textured.ColorMap = &scene.Map{Texture: 1}
	wide := make([]byte, 4*65)
	morphed := func(vertices, targets int) *scene.SetMesh {
		return &scene.SetMesh{Asset: 1, Mesh: &scene.Mesh{Positions: make([]mgl32.Vec3, vertices), Targets: make([]scene.Target, targets)}}
	}
	side := func(d *vk.Device) { d.MaxImageSide = 64 }
	storage := func(d *vk.Device) { d.MaxStorageBytes = 1000 }
	allocation := func(d *vk.Device) { d.MaxAllocationBytes = 1 << 17 }
	for name, c := range map[string]struct {
		lower func(*vk.Device)
		ops   []scene.Op
		want  string
	}{
		"texture": {side, []scene.Op{&scene.SetTexture{Asset: 1, Texture: &scene.Texture{Width: 65, Height: 1, Pixels: wide}}, textured},
			"texture 1: an image of 65x1 is past this device's limit of 64"},
		"bank": {side, []scene.Op{&scene.SetGlyphBank{Asset: 1, GlyphBank: &scene.GlyphBank{Width: 1, Height: 65, Tile: [2]int{1, 1}, Pixels: wide}}},
			"glyph bank 1: an image of 1x65 is past"},
		"target":  {side, []scene.Op{&scene.SetOutput{Size: &[2]int{65, 1}}}, "frame 0: vulkan: an image of 65x1 is past"},
		"samples": {allocation, []scene.Op{&scene.SetOutput{Size: &[2]int{65, 64}, AA: new("msaa")}}, "takes 133120 bytes, past this device's limit of 131072"},
		"mesh":    {allocation, []scene.Op{morphed(12000, 0)}, "mesh 1: a buffer of 144000 bytes is past this device's limit of 131072"},
		"targets": {storage, []scene.Op{morphed(3, 7)}, "mesh 1: its influences and morph targets take 1040 bytes"},
		"cells": {storage, bound(scene.LayerData{Glyphs: 100, Columns: 16, Tiles: make([]int32, 256), LayerProps: scene.LayerProps{Zoom: new(float32(0.01))}}),
			"poses and tiles take 1024 bytes"},
		"heap": {func(d *vk.Device) { d.HeapBytes = slices.Repeat([]int{blockBytes}, len(d.HeapBytes)) },
			[]scene.Op{&scene.SetOutput{Size: &[2]int{4096, 4096}}}, "out of GPU memory (64 MiB more"},
	} {
		t.Run(name, func(t *testing.T) {
			e := New()
			r := rt.New(t, e, rt.Options(4, 4, adapter.Color))
			c.lower(e.gpu.Device)
			err := r.Apply(&scene.Delta{Ops: c.ops})
			if err == nil {
				_, err = r.Draw()
			}
			wantEnvironment(t, err, c.want)
		})
	}
}

func TestTheFrameBlockHoldsEveryLight(t *testing.T) {
	if limit.Lights.Max > shaders.MaxLights || sizeOf[shaders.Frame]() > 16<<10 {
		t.Errorf("a scene may have %d lights, and a block of %d bytes holds %d", limit.Lights.Max, sizeOf[shaders.Frame](), shaders.MaxLights)
	}
}

// Past 2^23, a float32 cannot tell the end of one row of tiles from the start of the next.
func TestTheLastTileOfAHugeBank(t *testing.T) {
	const width, height = 4096, 2049
	bank := &scene.GlyphBank{Width: width, Height: height, Tile: [2]int{1, 1}, Pixels: make([]byte, 4*width*height)}
	want := [4]byte{255, 0, 255, 255}
	copy(bank.Pixels[len(bank.Pixels)-4:], want[:])
	ops := bound(scene.LayerData{Glyphs: 100, Columns: 1, Tiles: []int32{width*height - 1}})
	ops[0] = &scene.SetGlyphBank{Asset: 100, GlyphBank: bank}
	if got := rt.New(t, New(), rt.Options(1, 1, adapter.Color)).Shoot(ops...).Color(0, 0); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}
