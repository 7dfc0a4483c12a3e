package program

import (
	"context"
	"errors"

	"rendercap/capture/store"
)

// Run starts the program, calls each with its frames in order, and ends it.
func Run(ctx context.Context, o Options, each func(*Frame) error) error {
	return errors.ErrUnsupported
}

// Capture is [Run] into a capture in dir. Written, if not nil, is called after each frame.
func Capture(ctx context.Context, o Options, dir string, overwrite bool, written func()) (store.Summary, error) {
	return store.Summary{}, errors.ErrUnsupported
}
