package serve

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"net/http"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/coder/websocket"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"rendercap/internal/jsonx"
	"rendercap/internal/limit"
	"rendercap/renderer/wire"
)

// refusalCauses words each code for the log. A refusal's own message may quote the hello, and so a token.
var refusalCauses = map[string]string{
	wire.ErrorBadMessage:   "it did not begin with a hello",
	wire.ErrorUnauthorized: "its token is missing or wrong",
	wire.ErrorBusy:         "another peer is connected",
}

// admit takes a request through the guards in turn: origin, hello, token, seat.
// Each peer has its own goroutine, so a slow one keeps nobody out.
func (l *Listener) admit(w http.ResponseWriter, r *http.Request) {
	logRefusal := func(cause string) { l.options.Log.Warn(fmt.Sprintf("refused a peer at %s: %s", r.RemoteAddr, cause)) }
	if !l.allowsOrigin(r.Header.Get("Origin")) {
		logRefusal("its web page's origin is not allowed; see --allow-origin")
		http.Error(w, "this origin is not allowed; see --allow-origin", http.StatusForbidden)
		return
	}
	// The library's check trusts an Origin that equals Host, as a page gets by DNS rebinding.
	ws, err := websocket.Accept(w, r, &websocket.AcceptOptions{InsecureSkipVerify: true})
	if err != nil {
		return // Accept has answered
	}
	socket := wire.NewSocket(ws)
	hello, refusal := l.greet(socket)
	if refusal == nil {
		refusal = l.awaitSeat()
	}
	if refusal != nil {
		logRefusal(refusalCauses[refusal.Code] + " (" + refusal.Code + ")")
		l.turnAway(socket, refusal)
		return
	}
	conn := l.seatPeer(socket)
	select {
	case l.admitted <- admission{conn, hello}:
	case <-l.open.Done():
		conn.Close()
	}
}

func (l *Listener) allowsOrigin(origin string) bool {
	origin = strings.ToLower(origin)
	return origin == "" || slices.ContainsFunc(l.options.Origins, func(pattern string) bool {
		name := origin
		if _, host, ok := strings.Cut(origin, "://"); ok && !strings.Contains(pattern, "://") {
			name = host
		}
		ok, err := path.Match(strings.ToLower(pattern), name)
		return ok && err == nil
	})
}

func refuse(code, message string) *wire.Error {
	return &wire.Error{Type: wire.TypeError, Code: code, Message: message, Fatal: true}
}

// greet reads the hello and checks its token. Unknown keys pass: they may be a
// newer protocol's.
func (l *Listener) greet(socket *wire.Socket) (hello wire.Hello, refusal *wire.Error) {
	ctx, cancel := context.WithTimeout(l.open, l.options.helloTimeout)
	defer cancel()
	socket.Size = limit.HelloBytes
	message, err := socket.Read(ctx)
	socket.Size = limit.MessageBytes
	if err == nil {
		err = jsonx.Unmarshal(message, &hello)
	}
	if err == nil && hello.Type != wire.TypeHello {
		err = errors.New(`its "type" is not "hello"`)
	}
	if err != nil {
		return wire.Hello{}, refuse(wire.ErrorBadMessage, "the first message must be a hello: "+err.Error())
	}
	token := sha256.Sum256([]byte(hello.Token))
	if subtle.ConstantTimeCompare(token[:], l.token[:]) != 1 {
		return wire.Hello{}, refuse(wire.ErrorUnauthorized, `the hello's "token" is missing or wrong`)
	}
	hello.Token = ""
	return hello, nil
}

func (l *Listener) awaitSeat() (refusal *wire.Error) {
	select {
	case l.seat <- struct{}{}:
		return nil
	case <-time.After(l.options.busyTimeout):
		return refuse(wire.ErrorBusy, "another peer is connected")
	}
}

// turnAway says why, if the peer is still there to hear it.
func (l *Listener) turnAway(conn wire.Conn, refusal *wire.Error) {
	if message, err := json.Marshal(refusal, jsontext.AllowInvalidUTF8(true)); err == nil {
		conn.Write(l.open, message) //nolint:errcheck // it is dropped either way
	}
	conn.Close()
}
