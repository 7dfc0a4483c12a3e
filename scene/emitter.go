package scene

import (
	"cmp"
	"errors"
	"iter"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/internal/floats"
	"rendercap/internal/limit"
)

// Emitter is a source of particles that an object carries. Start from
// [NewEmitter]. The particles themselves are no part of the scene: they follow
// from it and from time.
type Emitter struct {
	Seed uint32 `json:"seed"`
	// Rate is in particles a second, and Lifetime in seconds.
	Rate     float32 `json:"rate"`
	Lifetime float32 `json:"lifetime"`
	// Velocity is in metres a second, in the object's space. A particle leaves
	// at up to Spread degrees from it.
	Velocity mgl32.Vec3 `json:"velocity"`
	Spread   float32    `json:"spread"`
	// Gravity is in metres a second squared, in world space.
	Gravity mgl32.Vec3 `json:"gravity"`
	// Over its life a particle goes from Size to EndSize (diameters, in metres)
	// and from Color to EndColor (linear, with straight alpha).
	Size     float32    `json:"size"`
	EndSize  float32    `json:"end_size"`
	Color    mgl32.Vec4 `json:"color"`
	EndColor mgl32.Vec4 `json:"end_color"`
	// Additive particles add light and hide nothing.
	Additive bool `json:"additive,omitzero"`
	// Past MaxParticles, the oldest give way to the new.
	MaxParticles int `json:"max_particles"`

	history EmitterHistory
}

// NewEmitter returns a small white fountain that fades out.
func NewEmitter() Emitter {
	return Emitter{
		Rate: 60, Lifetime: 1, Velocity: mgl32.Vec3{0, 1, 0}, Spread: 20, Size: 0.1, EndSize: 0.1,
		Color: mgl32.Vec4{1, 1, 1, 1}, EndColor: mgl32.Vec4{1, 1, 1, 0}, MaxParticles: 4096,
	}
}

// History returns what ops have done to the emitter, its settings aside.
func (e *Emitter) History() *EmitterHistory { return &e.history }

// EmitterHistory lets a reader tell what has happened since it last looked.
// Only Stopped is content, which the hash and a snapshot cover.
type EmitterHistory struct {
	// Serial tells the emitter from all others that the scene has had.
	Serial uint64
	// Burst is the sum of the counts of its FXEmit ops.
	Burst   uint64
	Stopped bool
	// Ops counts the ops that have reached it, FXCreate included.
	Ops uint64

	recent [256]fxKind // a ring
}

type fxKind uint8

const (
	fxCreate fxKind = iota
	fxUpdate
	fxEmit
	fxStop
)

var fxNames = [...]string{"fx_create", "fx_update", "fx_emit", "fx_stop"}

// Since yields the kinds of the ops after the first n: the last 256 at most.
func (h *EmitterHistory) Since(n uint64) iter.Seq[string] {
	const kept = uint64(len(h.recent))
	return func(yield func(string) bool) {
		for i := max(n, max(h.Ops, kept)-kept); i < h.Ops; i++ {
			if !yield(fxNames[h.recent[i%kept]]) {
				return
			}
		}
	}
}

func (h *EmitterHistory) record(kind fxKind) {
	h.recent[h.Ops%uint64(len(h.recent))] = kind
	h.Ops++
}

func (e *Emitter) check() error {
	switch {
	case !(e.Rate >= 0 && e.Rate <= 1e6):
		return errors.New("rate must be from 0 to 1000000 particles a second")
	case !(e.Lifetime > 0 && e.Lifetime <= 1e6):
		return errors.New("lifetime must be above 0 and at most 1000000 seconds")
	case !floats.Finite(e.Velocity[:]) || !floats.Finite(e.Gravity[:]):
		return errors.New("velocity and gravity must be finite")
	case !(e.Spread >= 0 && e.Spread <= 180):
		return errors.New("spread must be from 0 to 180 degrees")
	case !nonNegative(e.Size, e.EndSize):
		return errors.New("size and end_size must be finite and not negative")
	case !nonNegative(e.Color[:]...) || !nonNegative(e.EndColor[:]...) || !unit(e.Color[3], e.EndColor[3]):
		return errors.New("color and end_color must be finite and not negative, with an alpha of at most 1")
	case e.MaxParticles < 1:
		return errors.New("max_particles must be at least 1")
	}
	return nil
}

func (h *hasher) emitter(e *Emitter) {
	h.tag('e').words(e.Seed, uint32(e.MaxParticles)).floats(e.Rate, e.Lifetime, e.Spread, e.Size, e.EndSize)
	h.floats(e.Velocity[:]...).floats(e.Gravity[:]...).floats(e.Color[:]...).floats(e.EndColor[:]...)
	if e.Additive {
		h.tag('+')
	}
	if e.history.Stopped {
		h.tag('.')
	}
}

// appendOps appends the ops that give an object this emitter.
func (e *Emitter) appendOps(ops []Op, id ObjectID) []Op {
	create := &FXCreate{ID: id, Emitter: *e}
	create.history = EmitterHistory{}
	if e.history.Stopped {
		return append(ops, create, &FXStop{id})
	}
	return append(ops, create)
}

// FXCreate gives an object a new emitter, in place of any other and its
// particles. It spawns the object if there is none.
type FXCreate struct {
	ID ObjectID `json:"id"`
	Props
	Emitter
}

// FXUpdate changes the fields of an [Emitter] that are not nil.
type FXUpdate struct {
	ID           ObjectID    `json:"id"`
	Seed         *uint32     `json:"seed,omitzero"`
	Rate         *float32    `json:"rate,omitzero"`
	Lifetime     *float32    `json:"lifetime,omitzero"`
	Velocity     *mgl32.Vec3 `json:"velocity,omitzero"`
	Spread       *float32    `json:"spread,omitzero"`
	Gravity      *mgl32.Vec3 `json:"gravity,omitzero"`
	Size         *float32    `json:"size,omitzero"`
	EndSize      *float32    `json:"end_size,omitzero"`
	Color        *mgl32.Vec4 `json:"color,omitzero"`
	EndColor     *mgl32.Vec4 `json:"end_color,omitzero"`
	Additive     *bool       `json:"additive,omitzero"`
	MaxParticles *int        `json:"max_particles,omitzero"`
}

// FXEmit releases Count particles at once, even from a stopped emitter.
type FXEmit struct {
	ID    ObjectID `json:"id"`
	Count int      `json:"count"`
}

// FXStop ends an emitter's steady flow. Its live particles play out.
type FXStop struct {
	ID ObjectID `json:"id"`
}

// Kind returns "fx_create".
func (*FXCreate) Kind() string { return fxNames[fxCreate] }

// Kind returns "fx_update".
func (*FXUpdate) Kind() string { return fxNames[fxUpdate] }

// Kind returns "fx_emit".
func (*FXEmit) Kind() string { return fxNames[fxEmit] }

// Kind returns "fx_stop".
func (*FXStop) Kind() string { return fxNames[fxStop] }

func (op *FXCreate) apply(s *Scene) error {
	n, err := s.upsert(op.ID, &op.Props)
	if err != nil {
		return err
	}
	e := op.Emitter
	s.serial++
	e.history = EmitterHistory{Serial: s.serial}
	return s.putEmitter(n, &e, fxCreate)
}

func (op *FXUpdate) apply(s *Scene) error {
	return s.editEmitter(op.ID, fxUpdate, func(e *Emitter) {
		assign(&e.Seed, op.Seed)
		assign(&e.Rate, op.Rate)
		assign(&e.Lifetime, op.Lifetime)
		assign(&e.Velocity, op.Velocity)
		assign(&e.Spread, op.Spread)
		assign(&e.Gravity, op.Gravity)
		assign(&e.Size, op.Size)
		assign(&e.EndSize, op.EndSize)
		assign(&e.Color, op.Color)
		assign(&e.EndColor, op.EndColor)
		assign(&e.Additive, op.Additive)
		assign(&e.MaxParticles, op.MaxParticles)
	})
}

func (op *FXEmit) apply(s *Scene) error {
	if op.Count < 0 {
		return errors.New("count must not be negative")
	}
	if err := limit.Particles.Check(op.Count); err != nil {
		return err
	}
	return s.editEmitter(op.ID, fxEmit, func(e *Emitter) { e.history.Burst += uint64(op.Count) })
}

func (op *FXStop) apply(s *Scene) error {
	return s.editEmitter(op.ID, fxStop, func(e *Emitter) {
		if !e.history.Stopped {
			s.wrote(op.ID.Part(), EmitterStopped)
		}
		e.history.Stopped = true
	})
}

// editEmitter changes a copy: the undo log and readers hold the original.
func (s *Scene) editEmitter(id ObjectID, kind fxKind, edit func(*Emitter)) error {
	n, err := s.node(id)
	if err != nil {
		return err
	}
	if n.Emitter == nil {
		return reject(CodeUnknownObject, "object %d has no emitter", id)
	}
	e := *n.Emitter
	edit(&e)
	return s.putEmitter(n, &e, kind)
}

func (s *Scene) putEmitter(n *node, e *Emitter, kind fxKind) error {
	if err := cmp.Or(e.check(), limit.Particles.Check(e.MaxParticles)); err != nil {
		return err
	}
	e.history.record(kind)
	o := n.Object
	o.Emitter = e
	s.putObject(n, &o)
	return limit.Particles.Check(s.particles)
}
