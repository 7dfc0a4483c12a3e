package serve

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/go-json-experiment/json"

	"rendercap/adapter"
	"rendercap/internal/testkit"
	"rendercap/renderer/wire"
)

const (
	listenerToken = "open-sesame"
	listenerHello = `{"type": "hello", "protocol": 1, "token": "` + listenerToken + `", "frame": 5, "from_the_future": 1}`
)

func newTestListener(t *testing.T, o ListenOptions) *Listener {
	t.Helper()
	o.Token = listenerToken
	l, err := Listen(o)
	testkit.Must(t, err)
	t.Cleanup(func() { testkit.Must(t, l.Close()) })
	return l
}

// knock connects, and sends first unless it is empty.
func knock(t *testing.T, l *Listener, first string) wire.Conn {
	t.Helper()
	peer, err := wire.Dial(t.Context(), l.URL())
	testkit.Must(t, err)
	if first != "" {
		testkit.Must(t, peer.Write(t.Context(), []byte(first)))
	}
	return peer
}

func mustBeTurnedAway(t *testing.T, peer wire.Conn, code, words string) {
	t.Helper()
	message, err := peer.Read(t.Context())
	testkit.Must(t, err)
	var got wire.Error
	testkit.Must(t, json.Unmarshal(message, &got))
	if got.Type != wire.TypeError || got.Code != code || !got.Fatal || !strings.Contains(got.Message, words) {
		t.Errorf("got %s, want %s with %q", message, code, words)
	}
	if _, err := peer.Read(t.Context()); !errors.Is(err, io.EOF) {
		t.Errorf("after the refusal: %v", err)
	}
}

func mustBeAdmitted(t *testing.T, l *Listener) wire.Conn {
	t.Helper()
	peer := knock(t, l, listenerHello)
	conn, hello, err := l.Accept(t.Context())
	testkit.Must(t, err)
	if hello.Frame != 5 || hello.Token != "" {
		t.Errorf("hello: %+v", hello)
	}
	go peer.Read(t.Context()) //nolint:errcheck // answers the goodbye
	return conn
}

func TestListenerAdmitsOnlyAHelloWithTheToken(t *testing.T) {
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	testkit.Must(t, err)
	l := newTestListener(t, ListenOptions{Log: slog.New(slog.NewTextHandler(log, nil))})
	knock(t, l, "") // a silent peer keeps nobody out
	cases := []struct{ first, code, words string }{
		{`{"type": "hello"}`, wire.ErrorUnauthorized, "token"},
		{`{"type": "hello", "token": "open-sesam"}`, wire.ErrorUnauthorized, "token"},
		{`{"type": "hello", "token": "open-sesame "}`, wire.ErrorUnauthorized, "token"},
		{`{"ops": [], "token": "open-sesame"}`, wire.ErrorBadMessage, "must be a hello"},
		{`{"open-sesame"}`, wire.ErrorBadMessage, "1:15"},
		{"\xff\x00", wire.ErrorBadMessage, "1:1"},
		{listenerHello + strings.Repeat(" ", 1<<16), wire.ErrorBadMessage, "bytes in a hello"},
	}
	for _, c := range cases {
		mustBeTurnedAway(t, knock(t, l, c.first), c.code, c.words)
	}
	testkit.Must(t, mustBeAdmitted(t, l).Close())

	logged, err := os.ReadFile(log.Name())
	testkit.Must(t, errors.Join(err, log.Close()))
	if text := string(logged); strings.Count(text, "refused a peer") < len(cases) || strings.Contains(text, "sesam") {
		t.Errorf("want each refusal and no token in:\n%s", text)
	}
}

func TestListenerBoundsOnlyTheHello(t *testing.T) {
	l := newTestListener(t, ListenOptions{helloTimeout: 300 * time.Millisecond})
	peer := knock(t, l, listenerHello)
	conn, _, err := l.Accept(t.Context())
	testkit.Must(t, err)

	mute, err := new(net.Dialer).DialContext(t.Context(), "tcp", strings.TrimPrefix(l.URL(), "ws://"))
	testkit.Must(t, err)
	if _, err := knock(t, l, "").Read(t.Context()); err == nil {
		t.Error("a peer with no hello got an answer")
	}
	_, err = io.ReadAll(mute) // ends when the listener hangs up
	testkit.Must(t, errors.Join(err, mute.Close()))

	// The admitted peer has outlived both the hello's time and its size.
	go peer.Write(t.Context(), make([]byte, 1<<17)) //nolint:errcheck // Read tells
	if got, err := conn.Read(t.Context()); len(got) != 1<<17 {
		t.Errorf("%d bytes, %v", len(got), err)
	}
}

func TestListenerSeatsOnePeer(t *testing.T) {
	l := newTestListener(t, ListenOptions{busyTimeout: 50 * time.Millisecond})
	for range 2 {
		conn := mustBeAdmitted(t, l)
		mustBeTurnedAway(t, knock(t, l, listenerHello), wire.ErrorBusy, "another peer")
		mustBeTurnedAway(t, knock(t, l, `{"type": "hello"}`), wire.ErrorUnauthorized, "token")
		testkit.Must(t, errors.Join(conn.Close(), conn.Close()))
	}
}

func TestListenerChecksOrigin(t *testing.T) {
	l := newTestListener(t, ListenOptions{Origins: []string{"localhost:*", "https://Tools.test"}})
	own := "http" + strings.TrimPrefix(l.URL(), "ws")
	for origin, allowed := range map[string]bool{
		"http://localhost:8000":         true,
		"https://tools.test":            true,
		"http://tools.test":             false,
		"https://tools.test.other.test": false,
		"null":                          false,
		own:                             false,
	} {
		ws, response, err := websocket.Dial(t.Context(), l.URL(), //nolint:bodyclose // the library owns the body
			&websocket.DialOptions{HTTPHeader: http.Header{"Origin": {origin}}})
		if (err == nil) != allowed || !allowed && response.StatusCode != http.StatusForbidden {
			t.Errorf("%s: %v", origin, err)
		}
		if err == nil {
			testkit.Must(t, ws.CloseNow())
		}
	}
}

func TestListenAddressIsLoopbackUnlessAHostIsNamed(t *testing.T) {
	for addr, want := range map[string]string{
		"": "127.0.0.1:0", "7000": "127.0.0.1:7000", ":7000": "127.0.0.1:7000",
		"[::1]:7000": "[::1]:7000", "0.0.0.0:7000": "0.0.0.0:7000",
		"localhost": "", "70000": "", "ws://localhost:7000": "",
	} {
		if got, err := listenAddress(addr); got != want || (err != nil) != (want == "") {
			t.Errorf("%q: got %q, %v; want %q", addr, got, err, want)
		}
	}
}

func TestListenRefusals(t *testing.T) {
	taken := strings.TrimPrefix(newTestListener(t, ListenOptions{}).URL(), "ws://")
	for words, o := range map[string]ListenOptions{
		"needs a token":                 {},
		`the origin "["`:                {Token: "t", Origins: []string{"["}},
		taken + ": the port is in use;": {Token: "t", Addr: taken},
	} {
		_, err := Listen(o)
		if err == nil || !strings.Contains(err.Error(), words) || errors.As(err, new(*adapter.EnvironmentError)) != (o.Addr != "") {
			t.Errorf("got %v, want %q", err, words)
		}
	}
}

func TestAcceptEnds(t *testing.T) {
	l := newTestListener(t, ListenOptions{})
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, _, err := l.Accept(ctx); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
	waiting := knock(t, l, listenerHello)
	testkit.Must(t, l.Close())
	if _, err := waiting.Read(t.Context()); err == nil {
		t.Error("a peer outlived the listener")
	}
	if _, _, err := l.Accept(t.Context()); !errors.Is(err, net.ErrClosed) {
		t.Error(err)
	}
}
