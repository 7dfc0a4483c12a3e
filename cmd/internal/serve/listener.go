package serve

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"path"
	"strconv"
	"strings"
	"sync"
	"time"

	"rendercap/adapter"
	"rendercap/internal/platform"
	"rendercap/renderer/wire"
)

// ListenOptions says where to listen, and for whom.
type ListenOptions struct {
	// Addr is HOST:PORT, :PORT or PORT. Without a host it is loopback, and
	// port 0, or none, is any free one.
	Addr string
	// Token is what a hello must carry. It is required.
	Token string
	// Origins are the web pages that may connect, each a [path.Match] pattern for
	// HOST[:PORT] or SCHEME://HOST[:PORT]. A peer that is no browser sends no Origin.
	Origins []string
	// Log gets a line for each refusal, with nothing that the peer sent. It may be nil.
	Log *slog.Logger

	helloTimeout, busyTimeout time.Duration // the defaults if 0
}

const (
	// helloTimeout bounds the HTTP request, and then the hello.
	helloTimeout = 5 * time.Second
	// busyTimeout lets a peer that reconnects at once outwait its own last session.
	busyTimeout = time.Second
)

// Listener admits WebSocket peers, one at a time.
type Listener struct {
	options ListenOptions     // without Token
	token   [sha256.Size]byte // a digest, so that comparing does not reveal the length
	url     string
	server  *http.Server

	open     context.Context // ends with the listener, and says why
	shut     context.CancelCauseFunc
	seat     chan struct{} // full while a peer is admitted
	admitted chan admission
}

type admission struct {
	conn  wire.Conn
	hello wire.Hello
}

// Listen starts listening. An address that cannot be had is an *adapter.EnvironmentError.
func Listen(o ListenOptions) (*Listener, error) {
	if o.Token == "" {
		return nil, errors.New("listening needs a token")
	}
	for _, pattern := range o.Origins {
		if _, err := path.Match(pattern, ""); err != nil {
			return nil, fmt.Errorf("the origin %q: %w", pattern, err)
		}
	}
	addr, err := listenAddress(o.Addr)
	if err != nil {
		return nil, err
	}
	socket, err := new(net.ListenConfig).Listen(context.Background(), "tcp", addr)
	if errors.Is(err, platform.ErrPortInUse) {
		return nil, adapter.Environmentf("cannot listen on %s: the port is in use; choose another, or 0 for any free one", addr)
	}
	if err != nil {
		return nil, adapter.Environmentf("cannot listen on %s: %w", addr, cmp.Or(errors.Unwrap(err), err))
	}

	l := &Listener{
		token: sha256.Sum256([]byte(o.Token)), url: "ws://" + socket.Addr().String(),
		seat: make(chan struct{}, 1), admitted: make(chan admission),
	}
	o.Token = ""
	o.Log = cmp.Or(o.Log, slog.New(slog.DiscardHandler))
	o.helloTimeout, o.busyTimeout = cmp.Or(o.helloTimeout, helloTimeout), cmp.Or(o.busyTimeout, busyTimeout)
	l.options = o
	l.open, l.shut = context.WithCancelCause(context.Background())
	l.server = &http.Server{
		Handler:        http.HandlerFunc(l.admit),
		ReadTimeout:    o.helloTimeout,
		MaxHeaderBytes: 64 << 10,
		ErrorLog:       slog.NewLogLogger(o.Log.Handler(), slog.LevelWarn),
	}
	go func() { l.shut(adapter.Environmentf("listening on %s: %w", addr, l.server.Serve(socket))) }()
	return l, nil
}

func listenAddress(addr string) (string, error) {
	host, port := "", addr
	var err error
	if strings.Contains(addr, ":") {
		host, port, err = net.SplitHostPort(addr)
	}
	port = cmp.Or(port, "0")
	if _, bad := strconv.ParseUint(port, 10, 16); err != nil || bad != nil {
		return "", fmt.Errorf("the address %q: want HOST:PORT or PORT, with a port from 0 to 65535", addr)
	}
	return net.JoinHostPort(cmp.Or(host, "127.0.0.1"), port), nil
}

// URL is what a peer dials.
func (l *Listener) URL() string { return l.url }

// Accept waits for a peer whose hello came in time with the right token, which is
// blank in the result. Others are told "busy" until the Conn is closed. After
// Close, the error is [net.ErrClosed].
func (l *Listener) Accept(ctx context.Context) (wire.Conn, wire.Hello, error) {
	select {
	case a := <-l.admitted:
		return a.conn, a.hello, nil
	case <-l.open.Done():
		return nil, wire.Hello{}, context.Cause(l.open)
	case <-ctx.Done():
		return nil, wire.Hello{}, ctx.Err()
	}
}

// Close stops listening, and drops the peers that Accept has not returned.
func (l *Listener) Close() error {
	l.shut(net.ErrClosed)
	return l.server.Close()
}

// seated is a Conn that holds the listener's one seat.
type seated struct {
	wire.Conn
	leave func()
}

func (l *Listener) seatPeer(conn wire.Conn) seated {
	return seated{conn, sync.OnceFunc(func() { <-l.seat })}
}

func (s seated) Close() error {
	s.leave()
	return s.Conn.Close()
}
