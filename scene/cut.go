package scene

// Cut says that the next frame does not follow from the last: it shows no
// motion, and TAA starts afresh. It leaves the hash alone.
type Cut struct{}

// Kind returns "cut".
func (*Cut) Kind() string { return "cut" }

func (*Cut) apply(s *Scene) error {
	s.breaks.Cuts++
	s.onRollback(func() { s.breaks.Cuts-- })
	return nil
}

// Breaks counts the [Cut] and [Clear] ops that a scene has accepted.
type Breaks struct{ Cuts, Clears uint64 }

// Breaks returns the counts so far.
func (s *Scene) Breaks() Breaks { return s.breaks }
