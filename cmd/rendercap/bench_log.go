package main

import (
	"context"
	"log/slog"
	"sync"
)

// once is a handler that drops repeats of a message. Bench loads its input for
// every run, and would otherwise warn as often.
type once struct {
	slog.Handler
	seen sync.Map
}

func (o *once) Handle(ctx context.Context, r slog.Record) error {
	if _, repeat := o.seen.LoadOrStore(r.Message, true); repeat {
		return nil
	}
	return o.Handler.Handle(ctx, r)
}
