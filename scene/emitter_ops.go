package scene

import (
	"errors"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/internal/limit"
)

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
	if err := firstError(e.check(), limit.Particles.Check(e.MaxParticles)); err != nil {
		return err
	}
	e.history.record(kind)
	o := n.Object
	o.Emitter = e
	s.putObject(n, &o)
	return limit.Particles.Check(s.particles)
}
