package plan

import (
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter"
	"rendercap/scene"
)

func fountain(id scene.ObjectID, edit func(*scene.Emitter)) scene.Op {
	op := &scene.FXCreate{ID: id, Emitter: scene.NewEmitter()}
	edit(&op.Emitter)
	return op
}

func (r *rig) at(time float64, ops ...scene.Op) *adapter.Plan {
	r.plan.Time = time
	return r.frame(ops...)
}

func TestParticlesFollowSeedNotFrameRate(t *testing.T) {
	run := func(seed uint32, fps int) []adapter.Particle {
		r := newRig(t)
		r.at(0, fountain(1, func(e *scene.Emitter) { e.Seed, e.Rate, e.Lifetime, e.MaxParticles = seed, 77.7, 1.5, 200 }))
		for frame := 1; frame <= 2*fps; frame++ {
			if frame == fps {
				r.apply(&scene.FXEmit{ID: 1, Count: 20}, &scene.FXUpdate{ID: 1, Rate: new(float32(171))})
			}
			r.at(float64(frame) / float64(fps))
		}
		for i := range r.plan.Particles {
			r.plan.Particles[i].Previous = vec{}
		}
		return r.plan.Particles
	}
	want := run(1, 60)
	if len(want) != 200 || slices.Equal(run(2, 60), want) {
		t.Errorf("%d particles, or the seed has no effect", len(want))
	}
	for _, fps := range []int{1, 30, 60, 144} {
		if !slices.Equal(run(1, fps), want) {
			t.Errorf("other particles at %d fps", fps)
		}
	}
	for i := 1; i < len(want); i++ {
		if want[i].Position[2] < want[i-1].Position[2]-1e-6 {
			t.Fatal("particles are not far to near")
		}
	}
}

func TestParticleCounts(t *testing.T) {
	r := newRig(t)
	create := fountain(1, func(e *scene.Emitter) { e.Rate, e.Lifetime = 40, 2 })
	for _, c := range []struct {
		time                     float64
		ops                      []scene.Op
		emitted, alive, instance int
	}{
		{0, []scene.Op{create}, 0, 0, 1},
		{1, nil, 40, 40, 1},
		{5, nil, 160, 80, 1},
		{1e8, nil, 40 * (1e8 - 5), 80, 1}, // would never end, tick by tick
		{1e8 + 1, []scene.Op{&scene.FXStop{ID: 1}, &scene.FXEmit{ID: 1, Count: 7}}, 47, 87, 1},
		{1e8 + 2, nil, 0, 47, 1},
		{1e8 + 3, nil, 0, 0, 1},
		{1e8 + 4, []scene.Op{create, &scene.FXEmit{ID: 1, Count: 5000}}, 5000, 4096, 2},
	} {
		var kinds []string
		for _, op := range c.ops {
			kinds = append(kinds, op.Kind())
		}
		p := r.at(c.time, c.ops...)
		if e := p.Effects[0]; e.Emitted != c.emitted || e.Alive != c.alive || e.Instance != c.instance ||
			len(p.Particles) != c.alive || !slices.Equal(e.Events, kinds) {
			t.Errorf("at %v s: %+v, want %+v", c.time, e, c)
		}
	}
	if p := r.frame(&scene.Remove{ID: 1}); len(p.Effects)+len(p.Particles)+len(p.Draws)+len(r.planner.effects.running) != 0 {
		t.Error("the emitter outlived its object")
	}
}

func TestParticlePath(t *testing.T) {
	r := newRig(t)
	p := r.at(3, fountain(1, func(e *scene.Emitter) {
		e.Rate, e.Spread, e.Velocity, e.Gravity, e.Size, e.EndSize = 0, 0, vec{0, 3, -2}, vec{0, -10, 0}, 1, 3
	}), update(1, scene.Props{Position: &vec{1, 0, 0}, Rotation: &quarterTurn}), &scene.FXEmit{ID: 1, Count: 1})
	path := func(t float32) vec { return vec{1 - 2*t, 3*t - 5*t*t, 0} }
	r.near("a new particle's previous position", p.Particles[0].Previous, path(0))
	r.at(3.25, move(1, vec{9, 9, 9}))
	got := r.at(3.5).Particles[0]
	r.near("position", got.Position, path(0.5))
	r.near("previous position", got.Previous, path(0.25))
	if got.Size != 2 || got.PreviousSize != 1.5 || got.Color != (mgl32.Vec4{0.5, 0.5, 0.5, 0.5}) {
		t.Errorf("half way, the particle is %+v", got)
	}
}

func TestParticleCone(t *testing.T) {
	r := newRig(t)
	r.at(0, fountain(1, func(e *scene.Emitter) { e.Rate, e.Spread, e.Lifetime = 0, 60, 2 }), &scene.FXEmit{ID: 1, Count: 4000})
	var mean vec
	for _, p := range r.at(1).Particles {
		if p.Position[1] < 0.4999 || math.Abs(float64(p.Position.Len())-1) > 1e-5 {
			t.Fatalf("%v is off the cone's cap", p.Position)
		}
		mean = mean.Add(p.Position.Mul(1.0 / 4000))
	}
	if mean.Sub(vec{0, 0.75, 0}).Len() > 0.03 {
		t.Errorf("the mean direction is %v", mean)
	}
}

func TestEmitterDraws(t *testing.T) {
	r := newRig(t)
	plain := func(*scene.Emitter) {}
	r.at(0, fountain(1, plain), fountain(2, plain), fountain(3, plain), move(2, vec{0, 0, -1}), update(3, scene.Props{Visible: new(false)}))
	p := r.at(2)
	if !slices.Equal(drawn(p), []scene.ObjectID{2, 1}) || len(p.Batches) != 2 || len(p.Effects) != 3 || r.draw(2).FirstParticle != 60 {
		t.Errorf("drew %v in batches %v", drawn(p), p.Batches)
	}
	step := func() {
		p.Time += 1.0 / 60
		if err := r.planner.Fill(p, r.scene); err != nil {
			t.Fatal(err)
		}
	}
	if n := testing.AllocsPerRun(100, step); n != 0 {
		t.Errorf("%v allocations a frame", n)
	}
}

func TestParticlesFollowTheClock(t *testing.T) {
	create := fountain(1, func(e *scene.Emitter) { e.Rate, e.Lifetime = 40, 9 })
	straight := newRig(t)
	straight.at(4, create)
	straight.at(5)
	want := straight.at(6).Particles

	r := newRig(t)
	r.at(4, create)
	if r.at(5).History.Still || !r.at(5).History.Still {
		t.Error("particles must be still while time stands, and only then")
	}
	if e := r.at(-3).Effects[0]; e.Time != 1 || e.Alive != 40 {
		t.Errorf("a clock set back left %+v", e)
	}
	if !slices.Equal(r.at(-2).Particles, want) {
		t.Error("the emitter does not run on from where it was")
	}
	if r.at(-2, &scene.FXEmit{ID: 1, Count: 1}).History.Still {
		t.Error("a burst in a pause is not still")
	}
}
