package vulkan

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter"
	rt "rendercap/renderer/rendertest"
	"rendercap/scene"
)

// Each case is drawn with culling and without. Rounding may decide a silhouette's
// pixel for either face, so a few may differ.
func TestCullingBackFacesChangesNoPicture(t *testing.T) {
	e := New()
	r := rt.New(t, e, rt.Options(96, 96, adapter.Color, adapter.ID))
	r.Do(rt.Shape(t, 1, "sphere"), rt.Shape(t, 2, "torus"))
	for name, c := range map[string]struct {
		mesh        scene.AssetID
		doubleSided bool
		scale       mgl32.Vec3
		camera      scene.SetCamera
		culls       bool
	}{
		"one-sided":         {2, false, mgl32.Vec3{3, 3, 3}, scene.SetCamera{Eye: &mgl32.Vec3{1, 2, 4}}, true},
		"double-sided":      {1, true, mgl32.Vec3{3, 2, 1}, scene.SetCamera{Eye: &mgl32.Vec3{1, 2, 4}}, true},
		"mirrored":          {1, true, mgl32.Vec3{-3, 2, 1}, scene.SetCamera{Eye: &mgl32.Vec3{-2, 1, 3}}, true},
		"orthographic":      {1, true, mgl32.Vec3{3, 3, 3}, scene.SetCamera{Height: new(float32(4))}, true},
		"from inside":       {1, true, mgl32.Vec3{20, 20, 20}, scene.SetCamera{}, false},
		"cut by near plane": {1, true, mgl32.Vec3{3, 3, 3}, scene.SetCamera{Near: new(float32(4))}, false},
		"not a solid":       {2, true, mgl32.Vec3{3, 3, 3}, scene.SetCamera{Eye: &mgl32.Vec3{1, 2, 4}}, false},
	} {
		material := scene.NewMaterial()
		material.DoubleSided, material.Metallic = c.doubleSided, 0
		spawn := rt.Spawn(7, c.mesh, 3, origin, 1)
		spawn.Scale = &c.scale
		culled := r.Shoot(scene.DefaultCamera().Op(), &c.camera, &scene.SetMaterial{Asset: 3, Material: material}, spawn)
		m := e.meshes[c.mesh]
		if got := e.recorder.hidesBackFaces(m, culled.Result.Plan.Draws); got != c.culls {
			t.Errorf("%s: culling is %t", name, got)
		}
		facing := m.facing
		m.facing = nil
		whole := r.Shoot()
		m.facing = facing
		covered, differing := 0, 0
		for i := range 96 * 96 {
			x, y := i%96, i/96
			covered += int(whole.ID(x, y)) / 7
			if culled.Color(x, y) != whole.Color(x, y) || culled.ID(x, y) != whole.ID(x, y) {
				differing++
			}
		}
		if covered < 500 || differing > 2 {
			t.Errorf("%s: %d of %d pixels differ", name, differing, covered)
		}
		r.Do(&scene.Remove{ID: 7})
	}
}

func TestEqualMeshesShareOneCopyUntilTheLastGoes(t *testing.T) {
	e := New()
	r := rt.New(t, e, rt.Options(8, 8, adapter.ID))
	r.Do(rt.Shape(t, 1, "cube"), rt.Shape(t, 2, "cube"), rt.Unlit(3, white, scene.AlphaOpaque))
	if len(e.geometry) != 1 {
		t.Fatalf("the device has %d meshes", len(e.geometry))
	}
	r.Shoot(&scene.Release{Asset: 1})
	r.Shoot()
	if id := r.Shoot(rt.Spawn(7, 2, 3, origin, 2)).ID(4, 4); id != 7 {
		t.Errorf("the centre has id %d", id)
	}
	if r.Do(&scene.Remove{ID: 7}, &scene.Release{Asset: 2}); len(e.geometry) != 0 {
		t.Errorf("the device keeps %d meshes", len(e.geometry))
	}
}
