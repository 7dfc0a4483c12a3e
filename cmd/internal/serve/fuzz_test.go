package serve

import (
	"bytes"
	"context"
	"errors"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"rendercap/cmd/internal/job"
	"rendercap/internal/testkit"
	"rendercap/renderer/wire"
)

// FuzzSession takes a peer's bytes through framing, decoding, the scene and the plan.
func FuzzSession(f *testing.F) {
	const frame = `{"type":"frame"}`
	f.Add([]byte(`{"scenario":1,"fps":30,"time":0,"glyph_slots":4}`+testkit.EveryOp), []byte{})
	f.Add([]byte(`{"type":"hello","protocol":1,"mode":"lockstep","frame":0,"header":{"scenario":1,"time":0}}`+
		strings.ReplaceAll(testkit.EveryOp, `{"frame"`, frame+`{"frame"`)+frame), []byte{})
	f.Add([]byte(`{"type":"hello","protocol":1,"mode":"free","require":[]}{"type":"pong","id":1}{"type":"status"}
		{"type":"snapshot","ops":[{"op":"spawn","id":1}]}{"type":"frame","capture":false,"pixels":[]}{"type":"bye"}`), []byte{})
	f.Fuzz(func(t *testing.T, text, edits []byte) {
		var o Options
		o.Settings = job.Settings{Adapter: new("null"), Size: &job.Size{4, 4}, Frames: new(6)}
		ctx, cancel := context.WithTimeout(t.Context(), time.Second) // a peer may ask for a frame a day
		defer cancel()
		answers, out := io.Pipe()
		verdict := make(chan error)
		go func() {
			var err error
			for dec := jsontext.NewDecoder(answers); err == nil; {
				_, err = dec.ReadValue()
			}
			answers.Close()
			verdict <- err
		}()
		_ = Stream(ctx, wire.NewStream(bytes.NewReader(testkit.Mutate(text, edits)), out), o)
		if err := <-verdict; !errors.Is(err, io.EOF) {
			t.Errorf("the answers are not JSON: %v", err)
		}
	})
}
