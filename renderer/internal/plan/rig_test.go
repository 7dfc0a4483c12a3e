package plan

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter"
	"rendercap/scene"
)

// The assets that every rig starts with.
const (
	cube scene.AssetID = iota + 1
	quad
	solid
	masked
	glass
	texture
	spare
)

type vec = mgl32.Vec3

// rig is a scene with its planner, seen by the default camera at z = 5.
type rig struct {
	testing.TB
	scene   *scene.Scene
	planner Planner
	plan    adapter.Plan
}

func newRig(t testing.TB) *rig {
	r := &rig{TB: t, scene: scene.New()}
	r.plan.Width, r.plan.Height = 200, 100
	for id, name := range map[scene.AssetID]string{cube: "cube", quad: "quad"} {
		mesh, err := scene.Shape(name)
		if err != nil {
			t.Fatal(err)
		}
		r.apply(&scene.SetMesh{Asset: id, Mesh: mesh})
	}
	for id, alpha := range map[scene.AssetID]scene.AlphaMode{solid: scene.AlphaOpaque, masked: scene.AlphaMask, glass: scene.AlphaBlend} {
		r.apply(&scene.SetMaterial{Asset: id, Material: &scene.Material{Alpha: alpha}})
	}
	r.apply(&scene.SetTexture{Asset: texture, Texture: &scene.Texture{Width: 1, Height: 1, Pixels: make([]byte, 4)}})
	return r
}

func (r *rig) apply(ops ...scene.Op) {
	r.Helper()
	if _, err := r.scene.Apply(&scene.Delta{Ops: ops}); err != nil {
		r.Fatal(err)
	}
}

// frame applies ops and plans a frame.
func (r *rig) frame(ops ...scene.Op) *adapter.Plan {
	r.Helper()
	r.apply(ops...)
	if err := r.planner.Fill(&r.plan, r.scene); err != nil {
		panic(err)
	}
	return &r.plan
}

func (r *rig) draw(id scene.ObjectID) *adapter.Draw {
	r.Helper()
	for i := range r.plan.Draws {
		if r.plan.Draws[i].Object == id {
			return &r.plan.Draws[i]
		}
	}
	r.Fatalf("object %d is not drawn", id)
	return nil
}

func (r *rig) near(what string, got, want vec) {
	r.Helper()
	if !(got.Sub(want).Len() < 1e-4) {
		r.Errorf("%s is %v, want %v", what, got, want)
	}
}

func drawn(p *adapter.Plan) (ids []scene.ObjectID) {
	for _, d := range p.Draws {
		ids = append(ids, d.Object)
	}
	return ids
}

func spawn(id scene.ObjectID, mesh, material scene.AssetID, at vec) *scene.Spawn {
	return &scene.Spawn{ID: id, Props: scene.Props{Mesh: &mesh, Material: &material, Position: &at}}
}

func update(id scene.ObjectID, p scene.Props) scene.Op { return &scene.Update{ID: id, Props: p} }

func move(id scene.ObjectID, to vec) scene.Op { return update(id, scene.Props{Position: &to}) }

func origin(m mgl32.Mat4) vec { return m.Col(3).Vec3() }

// quarterTurn about y takes -z to -x.
var quarterTurn = mgl32.Vec4{0, math.Sqrt2 / 2, 0, math.Sqrt2 / 2}
