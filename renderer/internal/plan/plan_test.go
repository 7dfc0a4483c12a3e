package plan

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter"
	"rendercap/scene"
)

func TestKeys(t *testing.T) {
	const write, cull = adapter.KeyDepthWrite, adapter.KeyCullBack
	normals, tangents, use := []vec{{}}, []mgl32.Vec4{{}}, &scene.Map{UV: 1}
	for name, c := range map[string]struct {
		mesh     *scene.Mesh
		material *scene.Material
		want     adapter.PipelineKey
	}{
		"plain":           {&scene.Mesh{Normals: normals, Tangents: tangents}, &scene.Material{}, write | cull},
		"blend":           {&scene.Mesh{Normals: normals}, &scene.Material{Alpha: scene.AlphaBlend, DoubleSided: true}, adapter.KeyBlend | adapter.KeyDepthRead},
		"flat mask":       {&scene.Mesh{}, &scene.Material{Alpha: scene.AlphaMask}, write | cull | adapter.KeyAlphaTest | adapter.KeyFlat},
		"bare lines":      {&scene.Mesh{Topology: scene.Lines}, &scene.Material{NormalMap: use}, write | adapter.KeyLines | adapter.KeyFlat | adapter.KeyUnlit},
		"lit points":      {&scene.Mesh{Topology: scene.Points, Normals: normals, Colors: tangents}, &scene.Material{}, write | adapter.KeyPoints | adapter.KeyVertexColor},
		"map without uvs": {&scene.Mesh{Normals: normals, Tangents: tangents}, &scene.Material{NormalMap: use}, write | cull | adapter.KeyNormalMap | adapter.KeyTangents},
		"unlit": {
			&scene.Mesh{Normals: normals, Tangents: tangents}, &scene.Material{Unlit: true, ColorMap: use, NormalMap: use, EmissiveMap: use},
			write | cull | adapter.KeyUnlit | adapter.KeyColorMap,
		},
	} {
		if got := keyOf(c.mesh, c.material); got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got.State(), c.want.State())
		}
	}
}

func TestOrderBatchesAndResources(t *testing.T) {
	r := newRig(t)
	p := r.frame(
		&scene.SetMaterial{Asset: spare, Material: &scene.Material{EmissiveMap: &scene.Map{Texture: texture}}},
		spawn(1, quad, glass, vec{0, 0, 1}), spawn(2, quad, glass, vec{0, 0, -1}), spawn(3, cube, masked, vec{}),
		spawn(9, cube, solid, vec{}), spawn(5, quad, solid, vec{}), spawn(6, cube, solid, vec{}),
		spawn(7, cube, spare, vec{0, 0, 50}), spawn(8, cube, scene.NoAsset, vec{}))
	if want := []scene.ObjectID{6, 9, 5, 8, 3, 2, 1}; !slices.Equal(drawn(p), want) {
		t.Errorf("drew %v, want %v", drawn(p), want)
	}
	var counts []int
	for _, b := range p.Batches {
		counts = append(counts, b.First, b.Count)
	}
	if !slices.Equal(counts, []int{0, 2, 2, 1, 3, 1, 4, 1, 5, 2}) {
		t.Errorf("batches are %v", p.Batches)
	}
	if !slices.Equal(p.Resources, []scene.AssetID{cube, quad, solid, masked, glass}) {
		t.Errorf("resources are %v", p.Resources)
	}
	if p = r.frame(move(7, vec{})); !slices.Equal(p.Resources, []scene.AssetID{cube, quad, solid, masked, glass, texture, spare}) {
		t.Errorf("with the textured cube in view, resources are %v", p.Resources)
	}
}

func TestCulling(t *testing.T) {
	r := newRig(t)
	// The view is 8 by 4 metres, from z = 4 to z = -5.
	r.apply(&scene.SetCamera{Height: new(float32(4)), Near: new(float32(1)), Far: new(float32(10))}, spawn(1, cube, solid, vec{}))
	for _, edge := range []vec{{4.5, 0, 0}, {-4.5, 0, 0}, {0, 2.5, 0}, {0, -2.5, 0}, {0, 0, 4.5}, {0, 0, -5.5}} {
		inside, outside := len(r.frame(move(1, edge.Mul(0.99))).Draws), len(r.frame(move(1, edge.Mul(1.03))).Draws)
		if inside != 1 || outside != 0 {
			t.Errorf("at %v: %d draws just inside, %d just outside", edge, inside, outside)
		}
	}
}

// TestAgainstScene checks plans of a changing random hierarchy against the
// scene's own slow answers.
func TestAgainstScene(t *testing.T) {
	r, rng := newRig(t), rand.New(rand.NewPCG(1, 2))
	random := func(size float32) vec {
		return vec{rng.Float32() - 0.5, rng.Float32() - 0.5, rng.Float32() - 0.5}.Mul(size)
	}
	last, total := map[uint64]mgl32.Mat4{}, 0
	for range 600 {
		for range rng.IntN(4) {
			id := scene.ObjectID(1 + rng.IntN(60))
			ops := []scene.Op{
				spawn(id, cube+scene.AssetID(rng.IntN(2)), solid+scene.AssetID(rng.IntN(3)), random(12)),
				move(id, random(12)),
				update(id, scene.Props{Scale: new(random(3)), Rotation: new(random(2).Vec4(1)), Visible: new(rng.IntN(6) > 0)}),
				update(id, scene.Props{Parent: new(scene.ObjectID(rng.IntN(60)))}),
				&scene.Remove{ID: id},
			}
			_, _ = r.scene.Apply(&scene.Delta{Ops: ops[rng.IntN(5):][:1]}) // rejections are part of the mix
		}
		p := r.frame()
		total += len(p.Draws)
		if !slices.IsSortedFunc(p.Draws, func(a, b adapter.Draw) int {
			return cmp.Or(cmp.Compare(a.Phase, b.Phase), cmp.Compare(a.Order, b.Order), cmp.Compare(a.ID, b.ID))
		}) {
			t.Fatal("draws are out of order")
		}
		for o := range r.scene.Objects() {
			world := r.scene.World(o.ID)
			before, ok := last[o.Serial]
			if last[o.Serial] = world; !ok {
				before = world
			}
			r.checkObject(o, world, before)
		}
	}
	if total < 1000 {
		t.Errorf("only %d draws were checked", total)
	}
}

func (r *rig) checkObject(o *scene.Object, world, before mgl32.Mat4) {
	hidden := false
	for up := o; up != nil; up = r.scene.Object(up.Parent) {
		hidden = hidden || up.Hidden
	}
	if !slices.Contains(drawn(&r.plan), o.ID) {
		c := r.plan.Camera.Projection.Mul4(r.plan.Camera.View).Mul4x1(world.Col(3))
		if !hidden && max(mgl32.Abs(c[0]), mgl32.Abs(c[1]), c[2]) < c[3] && c[2] > 0 {
			r.Fatalf("object %d is in view, but not drawn", o.ID)
		}
		return
	}
	d := r.draw(o.ID)
	if hidden || d.Key.Has(adapter.KeyMirrored) != (world.Det() < 0) {
		r.Fatalf("object %d (hidden: %t, determinant %g) is drawn with key %+v", o.ID, hidden, world.Det(), d.Key.State())
	}
	for c := range 4 {
		r.near("transform", d.Transform.Col(c).Vec3(), world.Col(c).Vec3())
		r.near("previous", d.Previous.Col(c).Vec3(), before.Col(c).Vec3())
	}
}

func TestReusedIDHasNoHistory(t *testing.T) {
	r := newRig(t)
	r.frame(spawn(1, cube, solid, vec{1, 0, 0}))
	r.frame(&scene.Remove{ID: 1}, spawn(1, cube, solid, vec{0, 1, 0}))
	r.near("previous", origin(r.draw(1).Previous), vec{0, 1, 0})
}

func TestExtremeScales(t *testing.T) {
	r := newRig(t)
	child, huge := spawn(2, cube, solid, vec{}), &vec{1e30, 1e30, 1e30}
	child.Parent, child.Scale = new(scene.ObjectID(1)), huge
	if p := r.frame(&scene.Spawn{ID: 1, Props: scene.Props{Scale: huge}}, child); len(p.Draws) != 0 || !Bounds(r.scene).Empty() {
		t.Fatalf("an overflowed object is drawn or measured: %v", p.Draws)
	}
	r.frame(update(1, scene.Props{Scale: &vec{1, 1, 1}}), update(2, scene.Props{Scale: &vec{-1e-20, 1e-20, 1e-20}}))
	if d := r.draw(2); d.Previous != d.Transform || !d.Key.Has(adapter.KeyMirrored) {
		t.Errorf("a tiny mirrored object, after an overflow: %+v", d)
	}
}

func TestSkinAndMorph(t *testing.T) {
	mesh := func(joint uint16) scene.Op {
		return &scene.SetMesh{Asset: quad, Mesh: &scene.Mesh{
			Topology: scene.Points, Positions: []vec{{100, 0, 0}},
			Influences: []scene.Influences{{Joints: [][4]uint16{{0, joint}}, Weights: []mgl32.Vec4{{0.5, 0.5}}}},
			Targets:    []scene.Target{{Positions: []vec{{0, 100, 0}}}, {}},
		}}
	}
	r := newRig(t)
	skinned := spawn(1, quad, solid, vec{0, 0, 900})
	skinned.Skin = new(spare)
	skin := &scene.Skin{Joints: []scene.ObjectID{2}, InverseBind: []mgl32.Mat4{mgl32.Translate3D(-100, 0, 0)}}
	r.frame(mesh(0), &scene.Spawn{ID: 2}, &scene.SetSkin{Asset: spare, Skin: skin}, skinned)
	if d := r.draw(1); d.Transform != mgl32.Ident4() || !d.Key.Has(adapter.KeySkinned) || !d.Key.Has(adapter.KeyMorphed) {
		t.Errorf("the draw is %+v", d)
	}
	if p := r.frame(update(1, scene.Props{Weights: []float32{1}})); len(p.Draws)+len(p.Joints)+len(p.Weights) != 0 {
		t.Errorf("morphed out of view, the plan holds %+v", p)
	}
	r.near("the centre", Bounds(r.scene).Center(), vec{0, 100, 0})

	p := r.frame(mesh(1), move(2, vec{1, 0, 0}), update(1, scene.Props{Weights: []float32{0, 2, 3}}))
	if want := []mgl32.Mat4{mgl32.Translate3D(-99, 0, 0), mgl32.Ident4(), mgl32.Translate3D(-100, 0, 0), mgl32.Ident4()}; !slices.Equal(p.Joints, want) {
		t.Errorf("joints are %v, want %v", p.Joints, want)
	}
	if !slices.Equal(p.Weights, []float32{0, 2, 1, 0}) || !slices.Contains(p.Resources, spare) {
		t.Errorf("weights are %v, resources %v", p.Weights, p.Resources)
	}
	if r.frame(update(2, scene.Props{Scale: &vec{1, -1, 1}}), mesh(0)); !r.draw(1).Key.Has(adapter.KeyMirrored) {
		t.Error("mirrored joints do not mirror the draw")
	}
}

func TestProjection(t *testing.T) {
	r := newRig(t)
	project := func(p vec) vec {
		return mgl32.TransformCoordinate(p, r.plan.Camera.Projection.Mul4(r.plan.Camera.View))
	}
	first := r.frame(&scene.SetCamera{FOV: new(float32(90)), Near: new(float32(1)), Far: new(float32(10))}).Camera
	r.near("the near top right", project(vec{2, 1, 4}), vec{1, 1, 1})
	r.near("the far bottom left", project(vec{-20, -10, -5}), vec{-1, -1, 0})
	second := r.frame(&scene.SetCamera{Height: new(float32(4)), Eye: &vec{0, 0, 6}}).Camera
	r.near("the orthographic near top right", project(vec{4, 2, 5}), vec{1, 1, 1})
	r.near("the orthographic far bottom left", project(vec{-4, -2, -4}), vec{-1, -1, 0})
	if first.PreviousView != first.View || second.PreviousView != first.View || second.PreviousProjection != first.Projection {
		t.Errorf("the previous camera is not carried: %v, then %v", first, second)
	}
}

func TestView(t *testing.T) {
	r := newRig(t)
	for _, c := range []struct{ eye, up, right vec }{
		{vec{0, 5, 0}, vec{0, 1, 0}, vec{1, 0, 0}}, {vec{0, -5, 0}, vec{0, 1, 0}, vec{1, 0, 0}},
		{vec{0, 0, 5}, vec{0, 0, 1}, vec{1, 0, 0}}, {vec{5, 0, 0}, vec{1, 0, 0}, vec{0, 0, -1}},
	} {
		view := r.frame(&scene.SetCamera{Eye: &c.eye, Up: &c.up}).Camera.View
		r.near("the target", origin(view), vec{0, 0, -5})
		r.near("right", view.Row(0).Vec3(), c.right)
	}
	camera := scene.DefaultCamera()
	camera.Parent = 1
	parent := scene.Props{Position: &vec{1, 2, 3}, Rotation: &quarterTurn, Scale: &vec{1e-7, 3, 1e-7}}
	view := r.frame(&scene.Spawn{ID: 1, Props: parent}, camera.Op()).Camera.View
	r.near("a point seen from a scaled parent", mgl32.TransformCoordinate(vec{1, 3, 2}, view), vec{1, 1, -5})
}

func TestLights(t *testing.T) {
	r := newRig(t)
	if l := r.frame().Lights; len(l) != 1 || l[0].Intensity != 2 || slices.Max(l[0].Direction[:]) >= 0 {
		t.Errorf("the default lights are %+v", l)
	}
	on := scene.Props{Parent: new(scene.ObjectID(1)), Position: &vec{0, 0, -1}}
	lights := r.frame(&scene.Spawn{ID: 1, Props: scene.Props{Rotation: &quarterTurn, Scale: &vec{3, 3, 3}}},
		&scene.SetLight{ID: 9, Props: on, Light: scene.NewLight(scene.Spot)},
		&scene.SetLight{ID: 4, Props: on, Light: scene.NewLight(scene.Point)}).Lights
	if len(lights) != 2 || lights[0].Type != scene.Point {
		t.Fatalf("the lights are %+v", lights)
	}
	r.near("position", lights[1].Position, vec{-3, 0, 0})
	r.near("direction", lights[1].Direction, vec{-1, 0, 0})
	if l := r.frame(update(1, scene.Props{Visible: new(false)})).Lights; len(l) != 1 || l[0].Intensity != 0 {
		t.Errorf("with all lights hidden, the plan has %+v", l)
	}
}

// crowd spawns n objects in view, a third of them transparent, and returns a
// function that moves them all.
func crowd(r *rig, n int) (step func()) {
	rng := rand.New(rand.NewPCG(3, 4))
	places, moves := make([]vec, n), &scene.Delta{}
	for i := range places {
		id := scene.ObjectID(i + 1)
		places[i] = vec{rng.Float32(), rng.Float32(), -50 * rng.Float32()}
		r.apply(spawn(id, cube+scene.AssetID(i%2), solid+scene.AssetID(i%3), places[i]))
		moves.Ops = append(moves.Ops, update(id, scene.Props{Position: &places[i]}))
	}
	return func() {
		for i := range places {
			places[i][0] = -places[i][0]
		}
		if _, err := r.scene.Apply(moves); err != nil {
			r.Fatal(err)
		}
	}
}

func TestSteadyStateAllocatesNothing(t *testing.T) {
	r := newRig(t)
	step := crowd(r, 500)
	if n := testing.AllocsPerRun(10, func() { step(); _ = r.planner.Fill(&r.plan, r.scene) }); n != 0 || len(r.plan.Draws) != 500 {
		t.Errorf("%g allocations a frame, for %d draws", n, len(r.plan.Draws))
	}
}

func BenchmarkFill(b *testing.B) {
	for _, n := range []int{10_000, 100_000} {
		for _, name := range []string{"moving", "relayout"} {
			b.Run(fmt.Sprintf("%s/%d", name, n), func(b *testing.B) {
				r := newRig(b)
				step := crowd(r, n)
				r.frame()
				b.ReportAllocs()
				for b.Loop() {
					b.StopTimer()
					if step(); name == "relayout" {
						r.apply(&scene.Remove{ID: 1}, &scene.Spawn{ID: 1})
					}
					b.StartTimer()
					_ = r.planner.Fill(&r.plan, r.scene)
				}
			})
		}
	}
}
