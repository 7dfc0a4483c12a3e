package serve

import (
	"context"

	"rendercap/internal/jsonx"
	"rendercap/internal/platform"
	"rendercap/renderer/wire"
)

func (s *session) status(ctx context.Context) error {
	r := s.live.Renderer
	err := s.send(ctx, &wire.Status{
		Type: wire.TypeStatus, Engine: s.engine(),
		Version: r.Scene().Version(), SceneHash: r.Scene().Hash().String(), Frame: r.NextFrame(),
		FPS: s.rate.perSecond(), Latency: s.latency, Rejections: s.rejections,
	})
	if err != nil {
		return err
	}
	return s.sendPing(ctx)
}

func (s *session) sendPing(ctx context.Context) error {
	s.ping++
	s.pingSent = platform.Now()
	return s.send(ctx, &wire.Ping{Type: wire.TypePing, ID: s.ping})
}

// pong measures the round trip of the last ping, and ignores an older one's.
func (s *session) pong(ctx context.Context, m received) error {
	var pong wire.Ping
	if err := jsonx.Strict(m.data, &pong); err != nil {
		return s.refuse(ctx, err)
	}
	// A pong that was sent ahead of its ping measures nothing.
	if trip := m.at.Sub(s.pingSent); pong.ID == s.ping && trip > 0 {
		s.latency = new(trip.Seconds() * 1000)
	}
	return nil
}
