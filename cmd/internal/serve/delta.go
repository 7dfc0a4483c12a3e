package serve

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"rendercap/internal/jsonx"
	"rendercap/renderer/wire"
	"rendercap/scene"
)

// delta applies a delta or a snapshot, and answers it.
func (s *session) delta(ctx context.Context, data []byte, snapshot bool) error {
	if s.decoder.Follow(s.live.Renderer.Scene()); snapshot {
		s.decoder.Follow(nil) // it replaces the scene
	}
	frame, d, err := s.decoder.Delta(data)
	warnings := s.decoder.Warnings()
	s.live.Warn(warnings[s.warned:])
	s.warned = len(warnings)
	if err != nil {
		return s.unreadable(ctx, data, err)
	}
	if s.scripted {
		if err := s.drawUntil(ctx, frame); err != nil || s.live.Done() {
			return err
		}
	}
	d.Index = s.applied
	s.applied++
	apply := s.live.Apply
	if snapshot {
		apply = s.live.Replace
	}
	err = apply(d)
	if r, ok := errors.AsType[*scene.Rejection](err); ok {
		if snapshot && r.Op > 0 {
			r.Op-- // the peer did not send the first
		}
		return s.reject(ctx, r)
	} else if err != nil {
		return err
	}
	r := s.live.Renderer
	s.deltas++
	ack := &wire.Ack{Type: wire.TypeAck, Delta: s.deltas - 1, Version: r.Scene().Version(), Frame: r.NextFrame(), Time: r.Time()}
	if rate := r.Rate(); rate != 1 {
		ack.Rate = &rate
	}
	return s.send(ctx, ack)
}

// unreadable answers a message without a type that did not decode.
func (s *session) unreadable(ctx context.Context, data []byte, cause error) error {
	if s.scripted {
		return &peerError{wire.ErrorBadMessage, fmt.Errorf("delta %d: %w", s.deltas, cause)}
	}
	if err := jsonx.Unmarshal(data, &struct{}{}); err != nil {
		return s.refuse(ctx, err) // not even an object
	}
	return s.reject(ctx, &scene.Rejection{Op: -1, Code: wire.CodeUnreadable, Message: cause.Error()})
}

func (s *session) reject(ctx context.Context, r *scene.Rejection) error {
	s.deltas++
	s.rejections++
	return s.send(ctx, &wire.Reject{
		Type: wire.TypeReject, Delta: s.deltas - 1, Version: s.live.Renderer.Scene().Version(),
		Op: r.Op, Code: r.Code, Message: r.Message, Resync: r.Code == scene.CodeStaleBase,
	})
}

// noFiles is the file system of a server that has no asset root.
type noFiles struct{}

func (noFiles) Open(name string) (fs.File, error) {
	return nil, fmt.Errorf("%q: %w: serve reads files only under --asset-root, and has none", name, fs.ErrPermission)
}
