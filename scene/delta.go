package scene

import (
	"cmp"
	"errors"
	"fmt"

	"rendercap/internal/limit"
)

// Op is one step of a delta. The scene keeps the assets that an op carries, so
// they must not change once applied; the op itself may be reused.
type Op interface {
	// Kind is the op's name in a scenario.
	Kind() string
	apply(*Scene) error
}

// Delta is a list of ops that apply together or not at all.
type Delta struct {
	// Index is the delta's place in its stream, from 0. Reports name it so.
	Index int
	// Base, if not nil, must equal the scene's version.
	Base *uint64
	// Derived marks a delta that follows from time or from a run's settings,
	// such as an animated pose. It leaves the version alone, so that the
	// author of the stream can predict Base.
	Derived bool
	// Expect, if not empty, declares that the delta will be rejected with this
	// code, or with any code if it is CodeAny. The scene only carries it along.
	Expect Code
	// Time is when the delta applies, in seconds. A renderer sets it to the time
	// of the next frame.
	Time float64
	Ops  []Op
}

// Code is the stable name of a reason to reject a delta.
type Code string

// The reasons to reject a delta.
const (
	CodeAny           Code = "any" // only for Delta.Expect
	CodeStaleBase     Code = "stale_base"
	CodeInvalidValue  Code = "invalid_value"
	CodeLimit         Code = "limit_exceeded"
	CodeDuplicateID   Code = "duplicate_id"
	CodeUnknownObject Code = "unknown_object"
	CodeObjectInUse   Code = "object_in_use"
	CodeParentCycle   Code = "parent_cycle"
	CodeUnknownAsset  Code = "unknown_asset"
	CodeAssetKind     Code = "wrong_asset_kind"
	CodeAssetInUse    Code = "asset_in_use"
	CodeAssetExists   Code = "asset_exists"
)

// Rejection is the error for a delta that changed nothing.
type Rejection struct {
	Delta   int
	Op      int // index in Delta.Ops; -1 if the fault is the delta's own
	Code    Code
	Message string
}

func (r *Rejection) Error() string {
	if r.Op < 0 {
		return fmt.Sprintf("delta %d rejected: %s (%s)", r.Delta, r.Message, r.Code)
	}
	return fmt.Sprintf("delta %d rejected at op %d: %s (%s)", r.Delta, r.Op, r.Message, r.Code)
}

func reject(code Code, format string, args ...any) error {
	return &Rejection{Code: code, Message: fmt.Sprintf(format, args...)}
}

// Commit describes an applied delta to an engine.
type Commit struct {
	Version uint64
	Delta   *Delta
	// Assets lists each asset that differs from before the delta, once.
	Assets []AssetChange
	// Slots is the bank in each glyph slot, NoAsset for an empty one. It is nil
	// unless the delta changed it.
	Slots []AssetID
	// Clock and Output each sum up the delta's ops of that kind. The scene only
	// checks them: it is for the run to follow them.
	Clock  SetClock
	Output SetOutput
	// Writes lists the fields written, in order, if the scene keeps a journal.
	Writes []Write
}

// AssetChange is an asset's state after a delta.
type AssetChange struct {
	ID    AssetID
	Asset Asset // nil if it was released
}

// Apply applies d. The Commit is valid until the next call. After an error the
// scene is as it was; a fault in the delta is reported as a *Rejection, and a
// tile scene bound without its banks as a *GlyphMiss.
func (s *Scene) Apply(d *Delta) (*Commit, error) {
	if d.Base != nil && *d.Base != s.version {
		return nil, &Rejection{d.Index, -1, CodeStaleBase,
			fmt.Sprintf("its base is %d but the scene is at version %d", *d.Base, s.version)}
	}
	s.begin(d)
	if err := s.run(d); err != nil {
		s.rollback()
		return nil, err
	}
	if !d.Derived {
		s.version++
	}
	return s.commit(d), nil
}

func (s *Scene) run(d *Delta) error {
	for i, op := range d.Ops {
		s.tx.at.Op = i
		if op == nil {
			return &Rejection{d.Index, i, CodeInvalidValue, "the op is nil"}
		}
		if err := s.do(op); err != nil {
			return rejection(d.Index, i, err, op.Kind())
		}
	}
	for _, p := range s.tx.pinChecks {
		if s.pins[p.id] > 0 && s.nodes[p.id] == nil {
			return &Rejection{d.Index, p.op, p.code,
				fmt.Sprintf("the camera or a skin needs object %d, which does not exist at the end of the delta", p.id)}
		}
	}
	if s.tx.binds {
		return s.checkBinding()
	}
	return nil
}

// rejection places an op's error. One without a code is about a value.
func rejection(delta, op int, err error, kind string) *Rejection {
	if r, ok := errors.AsType[*Rejection](err); ok {
		return &Rejection{delta, op, r.Code, kind + ": " + r.Message}
	}
	if _, ok := errors.AsType[*limit.Error](err); ok {
		return &Rejection{delta, op, CodeLimit, kind + ": " + err.Error()}
	}
	return &Rejection{delta, op, CodeInvalidValue, kind + ": " + err.Error()}
}

// Source feeds a run with deltas.
type Source interface {
	// Next returns the next delta to apply before frame is drawn, or nil when
	// the frame has no more. Frames are asked for in order. The delta need
	// only stay valid until the next call.
	Next(frame int) (*Delta, error)
}

// Group is several ops that count as one in reports, such as those that place
// a model.
type Group struct {
	// Name is the op's name in a scenario; it defaults to "group".
	Name string
	// ID and File say what the group stands for. They only describe it.
	ID   ObjectID
	File string
	// Fresh lists assets that must not exist yet, so that Ops cannot replace
	// another's by accident.
	Fresh []AssetID
	Ops   []Op
}

// Kind returns the group's name.
func (op *Group) Kind() string { return cmp.Or(op.Name, "group") }

func (op *Group) apply(s *Scene) error {
	for _, id := range op.Fresh {
		if a := s.assets[id]; a != nil {
			return reject(CodeAssetExists, "it needs asset id %d, which a %s already has", id, a.noun())
		}
	}
	for i, part := range op.Ops {
		if part == nil {
			return fmt.Errorf("its op %d is nil", i)
		}
		if err := s.do(part); err != nil {
			return rejection(0, i, err, part.Kind())
		}
	}
	return nil
}
