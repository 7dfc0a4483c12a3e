package live

import (
	"bytes"
	"context"
	"io"
	"testing"
	"time"

	"rendercap/adapter"
	"rendercap/internal/testkit"
	"rendercap/renderer/wire"
	"rendercap/scene"
)

// FuzzRenderer has a client talk to a renderer that gives the next of some
// answers to each request. A zero byte stands between them.
func FuzzRenderer(f *testing.F) {
	f.Add([]byte(`{"type":"welcome","protocol":1,"fps":60,"glyph_slots":16,"size":[1,1]}`+"\x00"+
		`{"type":"ack","version":1,"frame":0,"time":0,"rate":2}`+"\x00"+
		`{"type":"reject","op":-1,"code":"stale_base","resync":true}`+"\x00"+
		`{"type":"ack","version":2}`+"\x00"+`{"type":"ack","version":3}`+"\x00"+
		`{"type":"input","actions":{"jump":1}}`+
		`{"type":"frame","frame":0,"pixels":[{"buffer":"color","width":1,"height":1,"bytes":4}]}`+"\nRGBA\x00"+
		`{"type":"ping","id":1}{"type":"status","latency_ms":1,"frame":1}`+"\x00"+
		`{"type":"error","code":"closed","fatal":true}`), []byte{})
	f.Fuzz(func(t *testing.T, text, edits []byte) {
		connect := func(context.Context, int) (wire.Conn, *process, error) {
			in, out := io.Pipe()
			return wire.NewStream(in, &script{bytes.Split(testkit.Mutate(text, edits), []byte{0}), out}), nil, nil
		}
		c, err := open(t.Context(), connect, "", Options{Timeout: 50 * time.Millisecond, MaxFailures: 1})
		if err != nil {
			return
		}
		defer c.Close()
		ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
		defer cancel()
		_ = c.Apply(ctx, &scene.Spawn{ID: 1})
		if frame, err := c.Frame(ctx, Request{Pixels: []adapter.Buffer{adapter.Color}}); err == nil {
			for b, pixels := range frame.Pixels {
				if pixels != nil && len(pixels) != frame.Width*frame.Height*adapter.Buffer(b).PixelBytes() {
					t.Errorf("%d bytes for %dx%d", len(pixels), frame.Width, frame.Height)
				}
			}
		}
		_, _ = c.Status(ctx)
	})
}

// script answers each write, and hangs up after its last answer.
type script struct {
	answers [][]byte
	out     *io.PipeWriter
}

func (s *script) Write(request []byte) (int, error) {
	if len(s.answers) > 0 {
		_, _ = s.out.Write(s.answers[0]) // the client may have left
		s.answers = s.answers[1:]
	}
	if len(s.answers) == 0 {
		s.out.Close()
	}
	return len(request), nil
}
