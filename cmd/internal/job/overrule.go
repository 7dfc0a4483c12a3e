package job

import (
	"slices"

	"rendercap/scene"
)

// fixedBy returns the flags with which given settings overrule an output op. An
// export has one size, and needs TAA, as a resolve shader does.
func fixedBy(given Settings) []string {
	if given.fixed != nil {
		return given.fixed
	}
	flags := []string{}
	if given.Export != nil {
		flags = append(flags, "size", "aa")
	}
	if given.Resolve != nil && given.Export == nil && given.AA == nil {
		flags = append(flags, "aa")
	}
	for _, row := range table {
		if field(&row, &scene.SetOutput{}).IsValid() && !field(&row, &given).IsNil() {
			flags = append(flags, row.Flag)
		}
	}
	return flags
}

// Overrule returns op itself, unless it is an output op that sets what the flags
// of complete settings fix: then a copy without those keys. An invalid op stays,
// so that flags do not change which deltas are rejected.
func (s Settings) Overrule(op scene.Op) scene.Op {
	out, ok := op.(*scene.SetOutput)
	if !ok || out.Check() != nil {
		return op
	}
	rest := *out
	for _, flag := range s.fixed {
		field(&Setting{Flag: flag}, &rest).SetZero()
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
