package scene

import (
	"errors"
	"iter"

	"github.com/go-gl/mathgl/mgl32"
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
	case !finite(e.Velocity[:]) || !finite(e.Gravity[:]):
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
