package scene

import (
	"errors"
	"testing"

	"rendercap/internal/limit"
)

func TestEmitterHashSnapshotAndRollback(t *testing.T) {
	s := New()
	seen := map[Hash]bool{s.Hash(): true}
	for _, op := range []Op{
		&Spawn{ID: 2}, &Spawn{ID: 1}, &FXCreate{ID: 1, Emitter: NewEmitter()},
		&FXUpdate{ID: 1, Seed: new(uint32(3))}, &FXUpdate{ID: 1, Additive: new(true)}, &FXStop{1},
	} {
		restored := New()
		_, err := s.Apply(&Delta{Ops: []Op{op}})
		_, restoreErr := restored.Apply(&Delta{Ops: s.Snapshot()})
		if err != nil || restoreErr != nil || seen[s.Hash()] || restored.Hash() != s.Hash() {
			t.Fatalf("%s: errors %v and %v, or a wrong hash", op.Kind(), err, restoreErr)
		}
		seen[s.Hash()] = true
	}
	hash, before := s.Hash(), *s.Object(1).Emitter
	full := NewEmitter()
	full.MaxParticles = int(limit.Particles.Max)
	for op, code := range map[Op]Code{
		&FXStop{2}:                        CodeUnknownObject,
		&FXStop{9}:                        CodeUnknownObject,
		&FXEmit{1, -1}:                    CodeInvalidValue,
		&FXEmit{1, full.MaxParticles + 1}: CodeLimit,
		&FXUpdate{ID: 1, Lifetime: new(float32(0))}: CodeInvalidValue,
		&FXCreate{ID: 3, Emitter: full}:             CodeLimit,
	} {
		_, err := s.Apply(&Delta{Ops: []Op{&FXEmit{1, 5}, &FXUpdate{ID: 1, Rate: new(float32(1))}, op}})
		if r, ok := errors.AsType[*Rejection](err); !ok || r.Code != code {
			t.Errorf("%+v: got %v, want %s", op, err, code)
		}
		if s.Hash() != hash || *s.Object(1).Emitter != before {
			t.Errorf("%+v was not rolled back", op)
		}
	}
}
