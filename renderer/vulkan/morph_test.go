package vulkan

import (
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter"
	"rendercap/adapter/debug"
	rt "rendercap/renderer/rendertest"
	"rendercap/scene"
)

// A morphed surface is drawn as the mesh that has the morphed values written in.
func TestTargetsMoveTextureCoordinatesAndColours(t *testing.T) {
	quad := func(shift float32, color mgl32.Vec4, targets ...scene.Target) *scene.Mesh {
		return &scene.Mesh{
			Positions: []mgl32.Vec3{{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, 1, 0}}, Indices: []uint32{0, 1, 2, 0, 2, 3}, Targets: targets,
			UV0: make([]mgl32.Vec2, 4), UV1: []mgl32.Vec2{{shift, 1}, {1 + shift, 1}, {1 + shift, 0}, {shift, 0}}, Colors: slices.Repeat([]mgl32.Vec4{color}, 4),
		}
	}
	material := scene.NewMaterial()
	material.Unlit, material.ColorMap = true, &scene.Map{Texture: 3, UV: 1, Sampler: scene.Sampler{Mag: scene.FilterNearest}}
	for _, engine := range []adapter.Engine{New(), debug.New(debug.Options{})} {
		o := rt.Options(32, 32, adapter.Color)
		o.Validation = adapter.ValidationAuto
		r := rt.New(t, engine, o)
		r.Do(&scene.SetTexture{Asset: 3, Texture: &scene.Texture{Width: 2, Height: 1, Pixels: []byte{255, 255, 255, 255, 0, 0, 255, 255}}},
			&scene.SetMaterial{Asset: 2, Material: material}, &scene.SetMesh{Asset: 1, Mesh: quad(0.25, mgl32.Vec4{0.5, 0, 1, 1})}, rt.Spawn(1, 1, 2, origin, 1))
		want := r.Shoot()
		rest := r.Shoot(&scene.SetMesh{Asset: 1, Mesh: quad(0, mgl32.Vec4{1, 1, 1, 1},
			scene.Target{UV1: slices.Repeat([]mgl32.Vec2{{0.5, 0}}, 4)}, scene.Target{Colors: slices.Repeat([]mgl32.Vec4{{-0.25, -1, 1, 0}}, 4)})})
		got := r.Shoot(&scene.Update{ID: 1, Props: scene.Props{Weights: []float32{0.5, 2}}})
		if !slices.Equal(got.Pixels[adapter.Color], want.Pixels[adapter.Color]) || slices.Equal(rest.Pixels[adapter.Color], want.Pixels[adapter.Color]) {
			t.Errorf("%s does not morph the surface", engine.Describe().Name)
		}
	}
}
