package scenario

import (
	"bytes"
	"strconv"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/internal/jsonx"
	"rendercap/scene"
)

// moves decodes the bulk of most streams, updates that only move an object,
// without reflection and with one allocation for all those of a delta. In
// BenchmarkMoves one takes 1.6 µs with the check of its grammar, against 3.1 µs
// for the JSON library alone.
type moves struct{ free []move }

// move is an update and the memory that it points to.
type move struct {
	scene.Update
	position, scale mgl32.Vec3
	rotation        mgl32.Vec4
}

// shortestMove bounds the number of moves in a text.
const shortestMove = len(`{"op":"update","id":1}`)

// decode returns the move that text begins with, or nil if that is anything else
// or has any fault, which is then for the general decoder to explain. It leaves the
// check of JSON's grammar for numbers to the caller.
func (ms *moves) decode(text []byte) *scene.Update {
	s := scanner(text)
	if string(s.opName()) != "update" {
		return nil
	}
	if len(ms.free) == 0 {
		ms.free = make([]move, 1+min(bytes.Count(s, []byte(`"update"`)), len(s)/shortestMove))
	}
	m := &ms.free[0]
	*m = move{}
	for s.take(`,`) {
		var ok bool
		switch {
		case m.ID == 0 && s.take(`"id"`):
			m.ID, ok = s.id()
		case m.Position == nil && s.take(`"position"`):
			m.Position, ok = &m.position, s.floats(m.position[:])
		case m.Rotation == nil && s.take(`"rotation"`):
			m.Rotation, ok = &m.rotation, s.floats(m.rotation[:])
		case m.Scale == nil && s.take(`"scale"`):
			m.Scale, ok = &m.scale, s.floats(m.scale[:])
		}
		if !ok {
			return nil
		}
	}
	if m.ID == 0 || !s.take(`}`) {
		return nil
	}
	ms.free = ms.free[1:]
	return &m.Update
}

// appendMove appends op as a JSON object if it is a move with finite numbers. If
// not, it returns b as it was, and false. A live peer waits for it: in
// BenchmarkMoves it takes 0.34 µs, against 1.3 µs for the JSON library.
func appendMove(b []byte, op scene.Op) ([]byte, bool) {
	u, ok := op.(*scene.Update)
	if !ok || u == nil || !u.OnlyMoves() {
		return b, false
	}
	start := len(b)
	b = strconv.AppendUint(append(b, `{"op":"update","id":`...), uint64(u.ID), 10)
	if u.Position != nil {
		b, ok = jsonx.AppendFloats(append(b, `,"position":`...), u.Position[:])
	}
	if ok && u.Rotation != nil {
		b, ok = jsonx.AppendFloats(append(b, `,"rotation":`...), u.Rotation[:])
	}
	if ok && u.Scale != nil {
		b, ok = jsonx.AppendFloats(append(b, `,"scale":`...), u.Scale[:])
	}
	if !ok {
		return b[:start], false
	}
	return append(b, '}'), true
}
