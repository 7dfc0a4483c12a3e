package rendertest

import "testing"

// For returns a rig on the same renderer that fails a subtest instead.
func (r *Rig) For(t testing.TB) *Rig {
	return &Rig{Renderer: r.Renderer, t: t, deltas: r.deltas}
}
