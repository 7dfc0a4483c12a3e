package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"

	"rendercap/internal/testkit"
	"rendercap/renderer/wire"
)

// spawnCubes is a delta that fills an empty scene with n objects, from id 1.
func spawnCubes(n int) string {
	var ops strings.Builder
	for id := 1; id <= n; id++ {
		fmt.Fprintf(&ops, `,{"op":"spawn","id":%d,"mesh":1}`, id)
	}
	return `{"ops":[{"op":"mesh","asset":1,"shape":"cube"}` + ops.String() + `]}`
}

const removeCube = `{"ops": [{"op": "remove", "id": 1}]}`

// withCubes starts a renderer, gives it a scene, and returns the peer that did.
func withCubes(t *testing.T, args ...string) (*listening, *socketPeer, wire.Status) {
	t.Helper()
	l := startListening(t, args...)
	p := l.join()
	p.applies(spawnCubes(3))
	return l, p, p.status()
}

func mustBeUnchanged(t *testing.T, before, after wire.Status) {
	t.Helper()
	if after.Version != before.Version || after.SceneHash != before.SceneHash || after.Frame != before.Frame {
		t.Errorf("the run went from %+v to %+v", before, after)
	}
}

func TestGarbageFromAPeerChangesNothing(t *testing.T) {
	l, p, before := withCubes(t)
	garbage := []string{
		"", "null", "[]", "7", "\xff\x00", "GET / HTTP/1.1", strings.Repeat("[", 1<<16),
		removeCube + removeCube, removeCube + "]",
		`{"type": 7}`, `{"type": "remove"}`, `{"type": "frame", "pixels": 7}`,
		`{"type": "snapshot", "ops": [{"op": "remove", "id": 1}]}`,
		`{"ops": [{"op": "remove", "id": 1}, {"op": "explode"}]}`,
		`{"ops": [{"op": "remove", "id": 1}, {"op": "update", "id": 2, "position": [1e99, 0, 0]}]}`,
	}
	random := rand.New(rand.NewPCG(7, 7))
	for cut := range len(removeCube) {
		noise := make([]byte, cut)
		for i := range noise {
			noise[i] = byte(random.Uint32())
		}
		garbage = append(garbage, removeCube[:cut], string(noise))
	}
	for _, text := range garbage {
		p.send(text)
		if got := nextAnswer[wire.Error](p); got.Fatal || got.Message == "" || got.Type != wire.TypeError && got.Type != wire.TypeReject {
			t.Fatalf("%.60q was answered with %+v", text, got)
		}
	}
	mustBeUnchanged(t, before, p.status())

	testkit.Must(t, p.ws.Write(p.ctx, websocket.MessageBinary, []byte(removeCube)))
	if got := nextAnswer[wire.Error](p); !got.Fatal || !strings.Contains(got.Message, "binary") {
		t.Errorf("a binary message was answered with %+v", got)
	}
	p.hangUp()
	mustBeUnchanged(t, before, l.join().status())
}

func TestAStallOrHangUpInMidDeltaChangesNothing(t *testing.T) {
	l, p, before := withCubes(t)
	for _, sent := range []string{removeCube[:20], removeCube} {
		w, err := p.ws.Writer(p.ctx, websocket.MessageText)
		testkit.Must(t, err)
		// The space pushes the text out of this side's buffer. The message never ends.
		_, err = io.WriteString(w, sent+strings.Repeat(" ", 10000))
		testkit.Must(t, err)
		if sent == removeCube {
			other := l.dial()
			other.send(helloWithToken(peerToken))
			if got := nextAnswer[wire.Error](other); got.Code != wire.ErrorBusy {
				t.Errorf("a second peer got %+v", got)
			}
			other.hangUp()
		}
		p.hangUp()
		p = l.join()
		mustBeUnchanged(t, before, p.status())
	}
	p.applies(removeCube)
}

func TestAStreamCutInMidDeltaAppliesNoneOfIt(t *testing.T) {
	record := filepath.Join(t.TempDir(), "run.jsonl")
	p := rendercap(t, "serve", "--adapter", "null", "--record", record)
	p.Stdin = strings.NewReader(helloWithToken("") + spawnCubes(3) + `{"type": "frame"}` + strings.TrimSuffix(removeCube, "]}"))
	p.exits(exitUsage)
	mustContain(t, p.stderr.String(), "message 4", "ends too soon")
	recorded := string(readFile(t, record))
	if strings.Count(p.stdout.String(), `"ack"`) != 1 || !strings.Contains(recorded, "spawn") || strings.Contains(recorded, "remove") {
		t.Errorf("answered:\n%s\nrecorded:\n%s", &p.stdout, recorded)
	}
}

func TestAFastSenderLosesNothing(t *testing.T) {
	const deltas = 3000
	_, p, _ := withCubes(t)
	sent := make(chan error, 1)
	go func() {
		var err error
		for i := 1; i <= deltas && err == nil; i++ {
			err = p.ws.Write(p.ctx, websocket.MessageText,
				fmt.Appendf(nil, `{"base": %d, "ops": [{"op": "update", "id": 1, "position": [%[1]d, 0, 0]}]}`, i))
		}
		sent <- err
	}()
	for i := 1; i <= deltas; i++ {
		if got := nextAnswer[wire.Ack](p); got.Type != wire.TypeAck || got.Delta != i || got.Version != uint64(i+1) {
			t.Fatalf("delta %d: %+v", i, got)
		}
	}
	testkit.Must(t, <-sent)
}

func TestAPeerThatDoesNotReadHasToWait(t *testing.T) {
	l, p, _ := withCubes(t, "--adapter", "debug", "--size", "512x512")
	for range 64 { // more pixels than the network holds
		p.send(`{"type": "frame", "pixels": ["color"]}`)
	}
	delta := append([]byte(removeCube), bytes.Repeat([]byte(" "), 1<<20)...)
	var err error
	for i := 0; i < 128 && err == nil; i++ {
		ctx, cancel := context.WithTimeout(p.ctx, time.Second)
		err = p.ws.Write(ctx, websocket.MessageText, delta)
		cancel()
	}
	if !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("the renderer queued 128 MiB of deltas (error %v)", err)
	}
	if got := l.join().status(); got.Version != 1 {
		t.Errorf("after the peer was dropped: %+v", got)
	}
}

func TestTheTokenIsNeededAndNeverWritten(t *testing.T) {
	out := newFolder(t)
	record := filepath.Join(t.TempDir(), "run.jsonl")
	l := startListening(t, "--adapter", "debug", "-o", string(out), "--record", record)
	for first, code := range map[string]string{
		helloWithToken(""):              wire.ErrorUnauthorized,
		helloWithToken(peerToken + "x"): wire.ErrorUnauthorized,
		`{"` + peerToken + `"}`:         wire.ErrorBadMessage,
		spawnCubes(1):                   wire.ErrorBadMessage,
	} {
		p := l.dial()
		p.send(first)
		if got := nextAnswer[wire.Error](p); got.Code != code || !got.Fatal {
			t.Errorf("%s: %+v", first, got)
		}
		p.hangUp()
	}
	p := l.join()
	p.send(helloWithToken(peerToken))
	nextAnswer[wire.Error](p)
	p.applies(spawnCubes(1))
	p.send(`{"type": "frame", "capture": true}`)
	if got := nextAnswer[wire.Frame](p); got.Version != 1 || got.Record == "" {
		t.Errorf("the frame: %+v", got)
	}
	p.hangUp()

	log := l.stop()
	mustContain(t, log, "refused a peer", wire.ErrorUnauthorized)
	written := out.files(t)
	written["the log"], written["the recording"] = []byte(log), readFile(t, record)
	for name, data := range written {
		if bytes.Contains(data, []byte(peerToken)) {
			t.Errorf("%s holds the token", name)
		}
	}
}

func TestOnlyAllowedPagesMayConnect(t *testing.T) {
	l := startListening(t, "--allow-origin", "localhost:8000")
	for origin, want := range map[string]int{
		"http://localhost:8000": http.StatusSwitchingProtocols,
		"http://localhost:8001": http.StatusForbidden,
	} {
		ws, response, err := websocket.Dial(t.Context(), l.url, //nolint:bodyclose // the library owns the body
			&websocket.DialOptions{HTTPHeader: http.Header{"Origin": {origin}}})
		if response == nil || response.StatusCode != want {
			t.Errorf("%s: got %v, want status %d", origin, err, want)
		}
		if err == nil {
			testkit.Must(t, ws.CloseNow())
		}
	}
}

func TestAPortInUseIsTheEnvironments(t *testing.T) {
	addr := strings.TrimPrefix(startListening(t).url, "ws://")
	rendercap(t, "serve", "--adapter", "null", "--listen="+addr).with("RENDERCAP_TOKEN="+peerToken).
		fails(exitEnvironment, addr, "in use")
}

func TestAPeerReadsOnlyUnderTheAssetRoot(t *testing.T) {
	const model = `{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{}]}`
	outside := writeFile(t, "outside.gltf", model)
	picture := string(readFile(t, filepath.Join(testkit.Root(t), "docs", "diff-report.png")))
	writeBeside(t, outside, "outside.png", picture)
	root := filepath.Join(filepath.Dir(outside), "root")
	testkit.Must(t, os.Mkdir(root, 0o700))
	inside := writeBeside(t, filepath.Join(root, "x"), "inside.gltf", model)
	writeBeside(t, inside, "inside.png", picture)
	testkit.Must(t, os.Symlink("../outside.png", filepath.Join(root, "link.png")))
	testkit.Must(t, os.Symlink("..", filepath.Join(root, "up")))

	load := func(path string) string {
		if strings.HasSuffix(path, ".gltf") {
			return fmt.Sprintf(`{"ops": [{"op": "model", "id": 9, "file": %q}]}`, path)
		}
		return fmt.Sprintf(`{"ops": [{"op": "texture", "asset": 9, "image": %q}]}`, path)
	}
	refuses := func(p *socketPeer, paths ...string) {
		t.Helper()
		for _, path := range paths {
			p.send(load(path))
			if got := nextAnswer[wire.Reject](p); got.Type != wire.TypeReject || got.Code != wire.CodeUnreadable {
				t.Errorf("%s: %+v", path, got)
			}
		}
	}
	p := startListening(t, "--asset-root", root).join()
	refuses(p, "../outside.png", `..\outside.png`, "link.png", "up/outside.png", "../outside.gltf", "up/outside.gltf",
		outside, filepath.Join(filepath.Dir(outside), "outside.png"))
	p.applies(load("inside.png"))
	p.applies(load("inside.gltf"))
	refuses(startListening(t).join(), inside, filepath.Join(root, "inside.png"))
}
