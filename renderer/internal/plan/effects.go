package plan

import (
	"cmp"
	"maps"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter"
	"rendercap/internal/floats"
	"rendercap/scene"
)

// firstEffectDraw plus an object's id is the ID of its emitter's draw.
const firstEffectDraw = 2 << 32

// effects is what the planner keeps of the scene's emitters.
type effects struct {
	running   map[scene.ObjectID]*emitter
	instances tally
	unsorted  []adapter.Particle
}

// fillEffects advances every emitter, and draws those that are shown.
func (p *Planner) fillEffects(plan *adapter.Plan) {
	plan.Particles, plan.Effects = plan.Particles[:0], resize(plan.Effects, len(p.emitters))
	first := len(plan.Draws)
	for n, i := range p.emitters {
		o, world := p.items[i].object, &p.now.world[i]
		e := p.effects.advance(&plan.Effects[n], o, plan.Time, world)
		p.effects.unsorted = e.appendParticles(p.effects.unsorted[:0])
		if !p.now.state[i].shown() || len(p.effects.unsorted) == 0 {
			continue
		}
		plan.Draws = append(plan.Draws, adapter.Draw{
			ID: firstEffectDraw + uint64(o.ID), Order: uint64(farToNear(&plan.Camera.View, world.Col(3).Vec3())),
			Phase: adapter.PhaseEffects, Key: adapter.KeyParticles | adapter.KeyBlend | adapter.KeyDepthRead,
			Object: o.ID, Mesh: scene.NoAsset, Material: scene.NoAsset, Count: 6,
			Transform: *world, Previous: *p.previous(int(i)),
			FirstParticle: uint32(len(plan.Particles)), Particles: uint32(len(p.effects.unsorted)),
		})
		p.sorter.keys = p.sorter.keys[:0]
		for j := range p.effects.unsorted {
			p.sorter.add(farToNear(&plan.Camera.View, p.effects.unsorted[j].Position))
		}
		for j := range p.sorter.sorted() {
			plan.Particles = append(plan.Particles, p.effects.unsorted[j])
		}
	}
	slices.SortFunc(plan.Draws[first:], func(a, b adapter.Draw) int {
		return cmp.Or(cmp.Compare(a.Order, b.Order), cmp.Compare(a.ID, b.ID))
	})
	if len(p.effects.running) > len(p.emitters) {
		maps.DeleteFunc(p.effects.running, func(id scene.ObjectID, _ *emitter) bool {
			i := p.find(id)
			return i == none || p.items[i].object.Emitter == nil
		})
	}
}

// advance brings an object's emitter to a time, and says in out what it did.
func (fx *effects) advance(out *adapter.Effect, o *scene.Object, time float64, world *mgl32.Mat4) *emitter {
	e, history := fx.running[o.ID], o.Emitter.History()
	var ops uint64
	if e != nil && e.settings.History().Serial == history.Serial {
		ops = e.settings.History().Ops
	} else {
		if fx.running == nil {
			fx.running = map[scene.ObjectID]*emitter{}
		}
		e = &emitter{instance: fx.instances.add(o.ID), start: time, time: time}
		fx.running[o.ID] = e
	}
	before, events := e.born, out.Events[:0]
	e.advance(time, o.Emitter, world)
	for kind := range history.Since(ops) {
		events = append(events, kind)
	}
	emitted := int(e.born - before)
	*out = adapter.Effect{
		Object: o.ID, Instance: e.instance, Time: e.age, Events: events,
		Emitted: emitted, RandomCalls: emitted * randomsEach, Alive: len(e.alive), RandomState: e.randomState(0),
	}
	return e
}

// appendParticles poses the live particles, and appends those that are finite.
// They move at the frame's exact time, so that no frame rate makes them judder.
func (e *emitter) appendParticles(out []adapter.Particle) []adapter.Particle {
	s := e.settings
	for i := range e.alive {
		p := &e.alive[i]
		t := float32(max(e.age-p.birth/tickRate, 0))
		life := min(t/s.Lifetime, 1)
		position, size := p.origin.Add(p.velocity.Mul(t)).Add(p.gravity.Mul(t*t/2)), s.Size+(s.EndSize-s.Size)*life
		if !floats.Finite(position[:]) {
			continue
		}
		if !p.seen {
			p.position, p.size, p.seen = position, size, true
		}
		color := floats.Premultiplied(s.Color.Add(s.EndColor.Sub(s.Color).Mul(life)))
		if s.Additive {
			color[3] = 0
		}
		out = append(out, adapter.Particle{Position: position, Size: size, Previous: p.position, PreviousSize: p.size, Color: color})
		p.position, p.size = position, size
	}
	return out
}

// tally counts by object id, and can never forget one. A long run that numbers
// its objects upwards counts most ids once, which here takes about a bit each.
type tally struct {
	once  map[scene.ObjectID]uint64 // a bit for each id, by id/64
	again map[scene.ObjectID]int
}

// add counts id, and returns its count.
func (t *tally) add(id scene.ObjectID) int {
	if t.once == nil {
		t.once, t.again = map[scene.ObjectID]uint64{}, map[scene.ObjectID]int{}
	}
	if bit := uint64(1) << (id % 64); t.once[id/64]&bit == 0 {
		t.once[id/64] |= bit
		return 1
	}
	t.again[id]++
	return 1 + t.again[id]
}
