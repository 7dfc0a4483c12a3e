package job

import (
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/scene"
)

// prop is one object of the demo, with a material of its own.
type prop struct {
	name, shape         string
	position, scale     mgl32.Vec3
	rotation            mgl32.Quat
	color               mgl32.Vec4
	metallic, roughness float32
}

// demoProps returns a still life on a round table, inside a ring of beads.
func demoProps() []prop {
	type v3 = mgl32.Vec3
	type v4 = mgl32.Vec4
	upright := mgl32.QuatIdent()
	props := []prop{
		{"table", "cylinder", v3{0, -0.1, 0}, v3{5.2, 0.2, 5.2}, upright, v4{0.1, 0.12, 0.16, 1}, 0, 0.7},
		{"plinth", "cylinder", v3{0, 0.15, 0}, v3{1.5, 0.3, 1.5}, upright, v4{0.75, 0.73, 0.68, 1}, 0, 0.6},
		{"ring", "torus", v3{0, 1.3, 0}, v3{2, 2, 2}, mgl32.QuatRotate(math.Pi/2, v3{1, 0, 0}), v4{1, 0.7, 0.25, 1}, 0.8, 0.35},
		{"pearl", "sphere", v3{0, 1.3, 0}, v3{0.7, 0.7, 0.7}, upright, v4{0.9, 0.9, 0.95, 1}, 0, 0.15},
		{"ball", "sphere", v3{-1.4, 0.45, 0.4}, v3{0.9, 0.9, 0.9}, upright, v4{0.7, 0.04, 0.03, 1}, 0, 0.25},
		{"block", "cube", v3{1.35, 0.35, -0.5}, v3{0.7, 0.7, 0.7}, mgl32.QuatRotate(0.2, v3{0, 1, 0}), v4{0.03, 0.25, 0.7, 1}, 0, 0.4},
		{"bubble", "sphere", v3{0.4, 0.35, 1.4}, v3{0.7, 0.7, 0.7}, upright, v4{0.2, 0.9, 0.7, 0.45}, 0, 0.1},
	}
	const beads = 24
	for i := range beads {
		angle := 2 * math.Pi * float64(i) / beads
		wave := func(phase float64) float32 { return float32(math.Cos(angle - 2*math.Pi*phase)) }
		hue := func(phase float64) float32 { v := 0.55 + 0.4*wave(phase); return v * v }
		props = append(props, prop{
			fmt.Sprint("bead ", i), "sphere", v3{2.3 * wave(0), 0.12, 2.3 * wave(0.25)}, v3{0.24, 0.24, 0.24},
			upright, v4{hue(0), hue(1.0 / 3), hue(2.0 / 3), 1}, 0, 0.3,
		})
	}
	return props
}

func loadDemo(s Settings) (Content, error) {
	var ops []scene.Op
	var asset scene.AssetID
	meshes := map[string]scene.AssetID{}
	for i, p := range demoProps() {
		if meshes[p.shape] == 0 {
			mesh, err := scene.Shape(p.shape)
			if err != nil {
				return Content{}, err
			}
			asset++
			meshes[p.shape] = asset
			ops = append(ops, &scene.SetMesh{Asset: asset, Mesh: mesh})
		}
		m := scene.NewMaterial()
		m.Name, m.Color, m.Metallic, m.Roughness = p.name, p.color, p.metallic, p.roughness
		if p.color[3] < 1 {
			m.Alpha = scene.AlphaBlend
		}
		asset++
		ops = append(ops, &scene.SetMaterial{Asset: asset, Material: m}, &scene.Spawn{
			ID: scene.ObjectID(i + 1),
			Props: scene.Props{
				Name: &p.name, Mesh: new(meshes[p.shape]), Material: new(asset),
				Position: &p.position, Scale: &p.scale, Rotation: new(p.rotation.V.Vec4(p.rotation.W)),
			},
		})
	}
	source, err := stage(ops, nil, s)
	if err != nil {
		return Content{}, fmt.Errorf("the demo: %w", err)
	}
	return Content{Source: source}, nil
}
