package plan

import (
	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter"
	"rendercap/scene"
)

// fillLights lists the lights that are shown. A scene with no lights gets a
// sun. As a plan needs a light, one that has switched its own off, or that has
// an environment map, gets a dark one.
func (p *Planner) fillLights(plan *adapter.Plan) {
	plan.Lights = plan.Lights[:0]
	for _, i := range p.lights {
		if !p.now.state[i].shown() {
			continue
		}
		world := &p.now.world[i]
		light := adapter.Light{Light: *p.items[i].object.Light, Position: world.Col(3).Vec3()}
		local := widen(light.Direction).Normalize()
		light.Direction = narrow(unitOr(axes(world).Mul3x1(local), local))
		plan.Lights = append(plan.Lights, light)
	}
	if len(plan.Lights) > 0 {
		return
	}
	sun := scene.NewLight(scene.Directional)
	sun.Direction, sun.Intensity = mgl32.Vec3{-1, -2, -2}.Normalize(), 2
	if len(p.lights) > 0 || plan.Environment.Map != nil {
		sun.Intensity = 0
	}
	plan.Lights = append(plan.Lights, adapter.Light{Light: sun})
}
