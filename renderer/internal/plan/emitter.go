package plan

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"rendercap/internal/floats"
	"rendercap/scene"
)

const (
	// tickRate is how many times a second particles are born and die.
	tickRate = 120
	// slack keeps rounding from moving an event that is on a tick to its neighbour.
	slack = 1e-4
	// maxAge, in seconds, keeps counts of particles exact in a float64.
	maxAge = 1e9
	// randomsEach is how many random numbers a particle takes.
	randomsEach = 2
)

// emitter runs one scene.Emitter. A particle's birth, random numbers and path
// all have a closed form, so no result depends on how time is cut into frames,
// and a step costs in proportion to the particles left, however long it is.
type emitter struct {
	settings *scene.Emitter // as of the last frame; the scene never changes one
	instance int            // how many emitters its object id has had
	start    float64        // the scene time at age 0, in seconds
	time     float64        // scene time of the last frame
	age      float64        // seconds
	tick     float64        // whole ticks since start
	origin   mgl64.Vec3     // in world space, at age
	flow     flow
	born     uint64
	alive    []particle // oldest first
}

// flow is a stretch of time at one rate.
type flow struct {
	since, rate float64 // a tick, and particles a second
	carry       float64 // the part of a particle that was due at since
}

func (f flow) due(tick float64) float64 { return f.carry + f.rate*(tick-f.since)/tickRate }

// count returns how many particles the flow has released by a tick.
func (f flow) count(tick float64) float64 { return math.Floor(f.due(tick) + slack) }

// birth returns the tick of the nth particle, from 1.
func (f flow) birth(n float64) float64 { return f.since + math.Ceil((n-slack-f.carry)*tickRate/f.rate) }

// particle is in world space, metres and seconds.
type particle struct {
	birth                     float64 // a tick
	origin, velocity, gravity mgl32.Vec3
	// Where and how large it was in the last frame, if seen.
	position mgl32.Vec3
	size     float32
	seen     bool
}

// advance runs to a scene time under the old settings, and then takes up the
// new. world is the object's transform at that time. A clock that is set back
// leaves the emitter as it is, to run on from there.
func (e *emitter) advance(time float64, settings *scene.Emitter, world *mgl32.Mat4) {
	if time < e.time {
		e.start = time - e.age
	}
	e.time = time
	age, origin, turn := min(max(time-e.start, e.age), maxAge), floats.Widen(world.Col(3).Vec3()), axes(world)
	tick := math.Floor(age*tickRate + slack)
	var burst uint64
	if old := e.settings; old != nil {
		burst = old.History().Burst
		done, due := e.flow.count(e.tick), e.flow.count(tick)
		// Those that would be gone by now are counted, but not made.
		skip := max(done, due-float64(old.MaxParticles), e.flow.count(tick-lifeTicks(old)))
		e.born += uint64(skip - done)
		for n := skip + 1; n <= due; n++ {
			birth := min(e.flow.birth(n), tick)
			along := mgl64.Clamp((birth/tickRate-e.age)/(age-e.age), 0, 1)
			e.release(birth, e.origin.Add(origin.Sub(e.origin).Mul(along)), &turn)
		}
		e.expire(tick)
	}
	e.settings, e.age, e.tick, e.origin = settings, age, tick, origin

	rate := float64(settings.Rate)
	if settings.History().Stopped {
		rate = 0
	}
	if rate != e.flow.rate {
		e.flow = flow{since: tick, rate: rate, carry: max(e.flow.due(tick)-e.flow.count(tick), 0)}
	}
	burst = settings.History().Burst - burst
	made := min(burst, uint64(settings.MaxParticles))
	e.born += burst - made
	for range made {
		e.release(tick, origin, &turn)
	}
	e.expire(tick)
}

func lifeTicks(s *scene.Emitter) float64 {
	return max(math.Round(float64(s.Lifetime)*tickRate), 1)
}

// expire drops the particles that are too old or too many.
func (e *emitter) expire(tick float64) {
	n, last := max(len(e.alive)-e.settings.MaxParticles, 0), tick-lifeTicks(e.settings)
	for n < len(e.alive) && e.alive[n].birth <= last {
		n++
	}
	if n > 0 {
		e.alive = e.alive[:copy(e.alive, e.alive[n:])]
	}
}

// release adds a particle whose direction is uniform over the emitter's cone.
func (e *emitter) release(birth float64, origin mgl64.Vec3, turn *mgl64.Mat3) {
	velocity := floats.Widen(e.settings.Velocity)
	axis := unitOr(velocity, mgl64.Vec3{0, 1, 0})
	u := unitOr(mgl64.Vec3{axis[1], -axis[0], 0}, mgl64.Vec3{1, 0, 0})
	cos := 1 - e.random(1)*(1-math.Cos(mgl64.DegToRad(float64(e.settings.Spread))))
	y, x := math.Sincos(2 * math.Pi * e.random(2))
	side := u.Mul(x).Add(axis.Cross(u).Mul(y)).Mul(math.Sqrt(max(1-cos*cos, 0)))
	velocity = turn.Mul3x1(axis.Mul(cos).Add(side).Mul(velocity.Len()))
	e.alive = append(e.alive, particle{birth: birth, origin: floats.Narrow(origin), velocity: floats.Narrow(velocity), gravity: e.settings.Gravity})
	e.born++
}

// randomState returns the state of a SplitMix64 generator that has given the
// numbers of every particle so far, and ahead more.
func (e *emitter) randomState(ahead uint64) uint64 {
	return uint64(e.settings.Seed) + (e.born*randomsEach+ahead)*0x9e3779b97f4a7c15
}

// random returns the next particle's nth number, which is in [0, 1).
func (e *emitter) random(n uint64) float64 {
	z := e.randomState(n)
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return float64((z^z>>31)>>11) / (1 << 53)
}
