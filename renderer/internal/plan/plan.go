// Package plan turns a scene into the plain list of draws that an engine runs.
//
// What follows from the scene's layout (hierarchy, keys, the order of opaque
// draws) is worked out when that changes. A frame then costs two linear passes:
// one poses every object, the other culls and emits.
package plan

import (
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter"
	"rendercap/internal/floats"
	"rendercap/scene"
)

// Planner plans the successive frames of one scene, and remembers each frame's
// poses for the next. The zero value is ready to use.
type Planner struct {
	layout
	now, before poses
	camera      adapter.Camera // of the last frame
	started     bool

	used    []bool // for each of layout.assets, whether this frame draws it
	blended []adapter.Draw
	sorter  sorter
	layers  layers
	effects effects
	shadows shadows
	shaders userShaders
	history history
}

// Fill plans the next frame of s. It reads the plan's Output, Frame and Time,
// leaves Temporal alone, and overwrites the rest, reusing the slices. While the scene's
// layout stands still, it allocates only to grow those. Its error is a
// *scene.GlyphMiss or a *limit.Error.
func (p *Planner) Fill(plan *adapter.Plan, s *scene.Scene) error {
	plan.History.Reset = p.history.reset(&plan.Output, s.Breaks())
	if p.shaders.fill(plan, s) && plan.History.Reset == "" {
		plan.History.Reset = adapter.ResetMode
	}
	if err := p.layers.fill(plan, s); err != nil {
		return err
	}
	if err := p.pose(s); err != nil {
		return fmt.Errorf("frame %d: %w", plan.Frame, err)
	}
	if plan.History.Reset != "" {
		p.before.forget(&p.layout)
		copy(p.before.weights, p.now.weights)
	}
	p.fillCamera(plan, s.Camera())
	plan.Environment = s.Environment()
	p.fillLights(plan)
	plan.Draws = append(slices.Grow(plan.Draws[:0], p.drawn), p.layers.back...)
	p.fillDraws(plan)
	p.fillShadows(plan)
	p.fillEffects(plan)
	plan.Draws = append(plan.Draws, p.layers.front...)
	if plan.Isolate != 0 {
		plan.Draws = slices.DeleteFunc(plan.Draws, func(d adapter.Draw) bool { return d.Object != plan.Isolate })
	}
	plan.Batches = appendBatches(plan.Batches[:0], plan.Draws)
	plan.Resources = plan.Resources[:0]
	for i, id := range p.assets {
		if p.used[i] {
			plan.Resources = append(plan.Resources, id)
		}
	}
	p.layers.addResources(plan)
	p.shaders.listUsed(plan)
	p.history.finish(plan, s)
	plan.History.Still = plan.History.Still && (!p.shaders.timed || plan.Time == plan.PreviousTime)
	p.started = true
	return nil
}

func (p *Planner) fillDraws(plan *adapter.Plan) {
	plan.Joints, plan.Weights = plan.Joints[:0], plan.Weights[:0]
	p.blended, p.sorter.keys = p.blended[:0], p.sorter.keys[:0]
	p.used = resize(p.used, len(p.assets))
	clear(p.used)

	view := newFrustum(&plan.Camera, plan.Width, plan.Height)
	var marked *look
	for i := range p.drawn {
		joints := len(plan.Joints)
		box, ok := p.place(plan, i)
		if !ok || view.excludes(&box) && !p.items[i].look.key.Has(adapter.KeyDisplaced) {
			plan.Joints = plan.Joints[:joints]
			continue
		}
		look := p.items[i].look
		if look != marked {
			for _, asset := range look.assets {
				p.used[asset] = true
			}
			marked = look
		}
		if look.phase != adapter.PhaseTransparent {
			p.describe(extend(&plan.Draws), plan, i, joints)
			continue
		}
		d, order := extend(&p.blended), farToNear(&plan.Camera.View, box.Center())
		p.describe(d, plan, i, joints)
		d.Order = uint64(order)
		p.sorter.add(order)
	}
	for i := range p.sorter.sorted() {
		plan.Draws = append(plan.Draws, p.blended[i])
	}
}

// place returns the world box of item i, or false if it is not to be drawn. For
// a skinned item it may append this frame's matrices to plan.Joints.
func (p *Planner) place(plan *adapter.Plan, i int) (scene.Box, bool) {
	if !p.now.state[i].shown() {
		return scene.Box{}, false
	}
	it := &p.items[i]
	look, weights := it.look, it.weightsIn(&p.now)
	switch {
	case look.key.Has(adapter.KeySkinned):
		first := len(plan.Joints)
		plan.Joints = p.appendJoints(plan.Joints, look, false)
		joints := plan.Joints[first:]
		return look.mesh.SkinnedBounds(weights, joints), allFinite(joints)
	case len(weights) > 0:
		return look.mesh.Bounds(weights).Transform(&p.now.world[i]), true
	}
	return look.rest.Transform(&p.now.world[i]), true
}

// describe writes all of d for item i, and completes its pose in the plan. If it
// is skinned, this frame's matrices are the last of plan.Joints, from joints on.
func (p *Planner) describe(d *adapter.Draw, plan *adapter.Plan, i, joints int) {
	it := &p.items[i]
	look := it.look
	d.ID, d.Object = uint64(it.id), it.id
	d.Order, d.Phase, d.Key = look.order, look.phase, look.key
	d.Mesh, d.Material, d.Count = look.ids.mesh, look.ids.material, look.count
	d.Joints, d.Weights, d.Layer, d.FirstParticle, d.Particles = 0, 0, 0, 0, 0

	var mirrored bool
	if look.key.Has(adapter.KeySkinned) {
		d.Transform, d.Previous, d.Joints = mgl32.Ident4(), mgl32.Ident4(), uint32(joints)
		mirrored = mostlyMirror(plan.Joints[joints:])
		plan.Joints = p.appendJoints(plan.Joints, look, p.before.state[i].placed)
	} else {
		d.Transform, d.Previous = p.now.world[i], *p.previous(i)
		mirrored = mirrors(&d.Transform)
	}
	if mirrored {
		d.Key |= adapter.KeyMirrored
	}
	if p.now.state[i].unshadowed {
		d.Key |= adapter.KeyUnshadowed
	}
	if look.key.Has(adapter.KeyMorphed) {
		d.Weights = uint32(len(plan.Weights))
		plan.Weights = append(append(plan.Weights, it.weightsIn(&p.now)...), it.weightsIn(&p.before)...)
	}
}

func appendBatches(batches []adapter.Batch, draws []adapter.Draw) []adapter.Batch {
	var first *adapter.Draw
	for i := range draws {
		if d := &draws[i]; first == nil || d.Key != first.Key || d.Mesh != first.Mesh || d.Material != first.Material || d.Key.Has(adapter.KeyLayer|adapter.KeyParticles) {
			batches, first = append(batches, adapter.Batch{First: i}), d
		}
		batches[len(batches)-1].Count++
	}
	return batches
}

// resize returns s with length n. New elements may hold stale values.
func resize[T any](s []T, n int) []T { return slices.Grow(s, max(n-len(s), 0))[:n] }

// extend adds an element, which may hold a stale value, and returns it.
func extend[T any](s *[]T) *T {
	n := len(*s)
	*s = resize(*s, n+1)
	return &(*s)[n]
}

// Bounds returns the box in world space around the visible meshes of s, as
// posed. It is empty if there are none, or if Fill would refuse to pose them.
func Bounds(s *scene.Scene) scene.Box {
	var p Planner
	var scratch adapter.Plan
	all := scene.EmptyBox()
	if p.build(s) != nil {
		return all
	}
	p.now.fit(&p.layout)
	p.readPoses()
	for i := range p.drawn {
		scratch.Joints = scratch.Joints[:0]
		if box, ok := p.place(&scratch, i); ok && floats.Finite(box.Min[:]) && floats.Finite(box.Max[:]) {
			all = all.Union(box)
		}
	}
	return all
}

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
		local := floats.Widen(light.Direction).Normalize()
		light.Direction = floats.Narrow(unitOr(axes(world).Mul3x1(local), local))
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
