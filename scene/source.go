package scene

// Source feeds a run with deltas.
type Source interface {
	// Next returns the next delta to apply before frame is drawn, or nil when
	// the frame has no more. Frames are asked for in order. The delta need
	// only stay valid until the next call.
	Next(frame int) (*Delta, error)
}
