package job

import (
	"slices"

	"rendercap/scene"
)

// fixed says which keys of an output op the flags overrule. Complete settings
// carry it, since they no longer show what was given.
type fixed struct{ size, aa bool }

// fixedBy returns what given settings fix. An export has one size, and needs TAA.
func fixedBy(given Settings) *fixed {
	if given.fixed != nil {
		return given.fixed
	}
	return &fixed{size: given.Size != nil || given.Export != nil, aa: given.AA != nil || given.Export != nil}
}

// Overrule returns op itself, unless it is an output op that sets what the flags
// of complete settings fix: then a copy without those keys. An invalid op stays,
// so that flags do not change which deltas are rejected.
func (s Settings) Overrule(op scene.Op) scene.Op {
	out, ok := op.(*scene.SetOutput)
	if !ok || s.fixed == nil || out.Check() != nil {
		return op
	}
	rest := *out
	if s.fixed.size {
		rest.Size = nil
	}
	if s.fixed.aa {
		rest.AA = nil
	}
	if rest == *out {
		return op
	}
	return &rest
}

// overrule lays the flags over an input's delta, which may be nil. The list of
// ops is copied, since the input may play it again.
func (s Settings) overrule(d *scene.Delta) {
	if d == nil || d.Derived {
		return
	}
	shared := true
	for i, op := range d.Ops {
		if rest := s.Overrule(op); rest != op {
			if shared {
				d.Ops, shared = slices.Clone(d.Ops), false
			}
			d.Ops[i] = rest
		}
	}
}

// overruled is a source with the flags laid over its output ops.
type overruled struct {
	inner    scene.Source
	settings Settings
}

func (o *overruled) Next(frame int) (*scene.Delta, error) {
	d, err := o.inner.Next(frame)
	o.settings.overrule(d)
	return d, err
}
