package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"sync"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/go-json-experiment/json"

	"rendercap/internal/testkit"
	"rendercap/renderer/wire"
)

const peerToken = "f00d-c0de-7e57"

func helloWithToken(token string) string {
	return fmt.Sprintf(`{"type": "hello", "protocol": 1, "token": %q}`, token)
}

// listening is a run of serve --listen, on a free port.
type listening struct {
	t   testing.TB
	url string
	// stop interrupts the run, and returns all that it printed.
	stop func() string
}

var loopbackURL = regexp.MustCompile(`(ws://127\.0\.0\.1:\d+)\D`)

// startListening starts a small run of the null adapter. Args may override both.
func startListening(t testing.TB, args ...string) *listening {
	t.Helper()
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	testkit.Must(t, err)
	printed := func() string {
		text, err := os.ReadFile(log.Name())
		testkit.Must(t, err)
		return string(text)
	}
	ctx, interrupt := context.WithCancel(context.Background())
	cmd := exec.CommandContext(ctx, executable, append([]string{"serve", "--listen=:0", "--adapter", "null", "--size", "64x48"}, args...)...)
	cmd.Env = append(os.Environ(), "XDG_CACHE_HOME="+scratch, "RENDERCAP_TOKEN="+peerToken)
	cmd.Stdout, cmd.Stderr = log, log
	cmd.Cancel, cmd.WaitDelay = func() error { return cmd.Process.Signal(os.Interrupt) }, 20*time.Second
	l := &listening{t: t, stop: sync.OnceValue(func() string {
		interrupt()
		if err := cmd.Wait(); cmd.ProcessState.ExitCode() != 0 && cmd.ProcessState.ExitCode() != exitInterrupted {
			t.Errorf("serve: %v\n%s", err, printed())
		}
		testkit.Must(t, log.Close())
		return printed()
	})}
	testkit.Must(t, cmd.Start())
	t.Cleanup(func() { l.stop() })
	for range 2000 {
		if found := loopbackURL.FindStringSubmatch(printed()); found != nil {
			l.url = found[1]
			return l
		}
		time.Sleep(10 * time.Millisecond)
	}
	t.Fatalf("serve printed no loopback URL:\n%s", printed())
	return nil
}

// socketPeer speaks through the bare WebSocket library, so that it can misbehave.
type socketPeer struct {
	t   testing.TB
	ctx context.Context
	ws  *websocket.Conn
}

func dialPeer(t testing.TB, url string) *socketPeer {
	t.Helper()
	ws, _, err := websocket.Dial(t.Context(), url, nil) //nolint:bodyclose // the library owns the body
	testkit.Must(t, err)
	ws.SetReadLimit(-1)
	p := &socketPeer{t, t.Context(), ws}
	t.Cleanup(p.hangUp)
	return p
}

func (l *listening) dial() *socketPeer { return dialPeer(l.t, l.url) }

// join returns a peer that has been welcomed.
func (l *listening) join() *socketPeer {
	l.t.Helper()
	return l.joinIn(wire.Lockstep)
}

func (l *listening) joinIn(mode wire.Mode) *socketPeer {
	l.t.Helper()
	p := l.dial()
	p.send(fmt.Sprintf(`{"type": "hello", "protocol": 1, "token": %q, "mode": %q}`, peerToken, mode))
	if got := nextAnswer[wire.Error](p); got.Type != wire.TypeWelcome {
		l.t.Fatalf("want a welcome, got %+v", got)
	}
	return p
}

func (p *socketPeer) send(text string) {
	p.t.Helper()
	testkit.Must(p.t, p.ws.Write(p.ctx, websocket.MessageText, []byte(text)))
}

// nextAnswer decodes the next message that is not a ping.
func nextAnswer[T any](p *socketPeer) (answer T) {
	p.t.Helper()
	for {
		_, data, err := p.ws.Read(p.ctx)
		testkit.Must(p.t, err)
		if !bytes.HasPrefix(data, []byte(`{"type":"ping"`)) {
			testkit.Must(p.t, json.Unmarshal(data, &answer))
			return answer
		}
	}
}

// applies sends a delta that must be acknowledged.
func (p *socketPeer) applies(delta string) {
	p.t.Helper()
	p.send(delta)
	if got := nextAnswer[wire.Error](p); got.Type != wire.TypeAck {
		p.t.Fatalf("%.80s: %+v", delta, got)
	}
}

func (p *socketPeer) status() wire.Status {
	p.t.Helper()
	p.send(`{"type": "status"}`)
	status := nextAnswer[wire.Status](p)
	if status.Type != wire.TypeStatus || status.SceneHash == "" {
		p.t.Fatalf("want a status, got %+v", status)
	}
	return status
}

// hangUp drops the connection without a goodbye.
func (p *socketPeer) hangUp() { p.ws.CloseNow() } //nolint:errcheck // it may be closed already
