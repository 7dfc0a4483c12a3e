// Package movejson writes the commonest op, an update that only moves an object,
// without reflection. Scenarios and the delta log spell it alike, and a live
// peer waits for both to be written.
package movejson

import (
	"strconv"

	"rendercap/internal/jsonx"
	"rendercap/scene"
)

// Append appends op as a JSON object if it is a move with finite numbers. If
// not, it returns b as it was, and false.
func Append(b []byte, op scene.Op) ([]byte, bool) {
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
