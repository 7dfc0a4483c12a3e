package wire

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"

	"rendercap/internal/limit"
	"rendercap/internal/testkit"
)

// socketPair returns the server's end, and the peer's as the bare library has it.
func socketPair(t *testing.T) (*Socket, *websocket.Conn) {
	t.Helper()
	accepted := make(chan *websocket.Conn, 1)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if ws, err := websocket.Accept(w, r, nil); err == nil {
			accepted <- ws
		}
	}))
	defer server.Close()
	peer, _, err := websocket.Dial(t.Context(), server.URL, nil) //nolint:bodyclose // the library owns the body
	testkit.Must(t, err)
	ws := <-accepted
	t.Cleanup(func() { _, _ = peer.CloseNow(), ws.CloseNow() })
	return NewSocket(ws), peer
}

func TestSocketCarriesTextAndBinary(t *testing.T) {
	s, peer := socketPair(t)
	mustCarry(t, s, NewSocket(peer))
}

func TestSocketNeverReturnsPartOfAMessage(t *testing.T) {
	for name, c := range map[string]struct {
		then func(*websocket.Conn) error
		want func(error) bool
	}{
		"hang-up": {(*websocket.Conn).CloseNow, func(err error) bool { return errors.Is(err, io.ErrUnexpectedEOF) }},
		"goodbye": {
			func(ws *websocket.Conn) error { return ws.Close(websocket.StatusNormalClosure, "") },
			func(err error) bool { return err != nil },
		},
		"stall": {func(*websocket.Conn) error { return nil }, func(err error) bool { return errors.Is(err, ErrStalled) }},
	} {
		t.Run(name, func(t *testing.T) {
			s, peer := socketPair(t)
			if name == "stall" {
				s.Stall = 20 * time.Millisecond
			}
			w, err := peer.Writer(t.Context(), websocket.MessageText)
			testkit.Must(t, err)
			// Whole JSON, and enough space to push it out of the peer's buffer.
			_, err = io.WriteString(w, "{}"+strings.Repeat(" ", 10000))
			testkit.Must(t, err)
			done := make(chan error)
			go func() { done <- c.then(peer) }()
			if got, err := s.Read(t.Context()); got != nil || !c.want(err) || errors.Is(err, io.EOF) {
				t.Errorf("%d bytes, %v", len(got), err)
			}
			testkit.Must(t, <-done)
		})
	}
}

func TestSilenceBetweenMessagesIsNoStall(t *testing.T) {
	s, peer := socketPair(t)
	s.Stall = 100 * time.Millisecond
	for range 2 {
		sent := make(chan error)
		time.AfterFunc(2*s.Stall, func() { sent <- NewSocket(peer).Write(t.Context(), []byte("{}")) })
		_, err := s.Read(t.Context())
		testkit.Must(t, errors.Join(err, <-sent))
	}
}

func TestSocketGivesUpOnAPeerThatDoesNotRead(t *testing.T) {
	s, _ := socketPair(t)
	s.Stall = 20 * time.Millisecond
	var err error
	for data := make([]byte, 1<<20); err == nil; {
		err = s.WriteBinary(t.Context(), data)
	}
	if !errors.Is(err, ErrStalled) {
		t.Error(err)
	}
}

func TestSocketRefusesTheWrongSizeOrKind(t *testing.T) {
	for _, c := range []struct {
		kind       websocket.MessageType
		size       int
		readBinary bool
		want       string
	}{
		{websocket.MessageText, 1000, false, ""},
		{websocket.MessageText, 1001, false, "past the limit of 1000 for test bytes"},
		{websocket.MessageBinary, 2, false, "want a text message, got a binary one"},
		{websocket.MessageText, 10, true, "want a binary message, got a text one"},
		{websocket.MessageBinary, 9, true, "got 9 bytes of the 10 announced"},
		{websocket.MessageBinary, 11, true, "past the limit of 10"},
	} {
		s, peer := socketPair(t)
		s.Size = limit.Limit{Name: "test bytes", Max: 1000}
		err := peer.Write(t.Context(), c.kind, make([]byte, c.size))
		testkit.Must(t, err)
		if c.readBinary {
			err = s.ReadBinary(t.Context(), make([]byte, 10))
		} else {
			_, err = s.Read(t.Context())
		}
		if (err == nil) != (c.want == "") || err != nil && (!errors.As(err, new(*FramingError)) || !strings.Contains(err.Error(), c.want)) {
			t.Errorf("%+v: %v", c, err)
		}
		testkit.Must(t, s.Write(t.Context(), []byte("{}"))) // the peer can be told why
	}
}
