package wire

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"

	"rendercap/internal/limit"
	"rendercap/internal/testkit"
)

// readAll returns the messages that come before the first error, and that error.
func readAll(ctx context.Context, c Conn) (messages []string, err error) {
	for {
		message, err := c.Read(ctx)
		if err != nil {
			return messages, err
		}
		messages = append(messages, string(message))
	}
}

// sample is a JSON message and the binary ones that follow it.
type sample struct {
	text   string
	binary [][]byte
}

// samples have sizes about the edges of a chunk, and bytes that look like framing.
func samples() (all []sample) {
	random := rand.New(rand.NewPCG(1, 2))
	sizes := []int{0, 1, 2, 100, 5000, chunkBytes - 1, chunkBytes, chunkBytes + 1}
	for i := range 24 {
		s := sample{text: fmt.Sprintf(`{"pad":%q}`, strings.Repeat("}", sizes[i%len(sizes)]))}
		for range i % 3 {
			data := make([]byte, sizes[random.IntN(len(sizes))])
			for j := range data {
				data[j] = "\n {}\"\xff"[random.IntN(6)]
			}
			s.binary = append(s.binary, data)
		}
		all = append(all, s)
	}
	return all
}

// mustCarry sends the samples from one end and checks them at the other.
func mustCarry(t *testing.T, from, to Conn) {
	t.Helper()
	ctx, all, sent := t.Context(), samples(), make(chan error, 1)
	go func() {
		var err error
		for _, s := range all {
			err = errors.Join(err, from.Write(ctx, []byte(s.text)))
			for _, data := range s.binary {
				err = errors.Join(err, from.WriteBinary(ctx, data))
			}
		}
		sent <- errors.Join(err, from.Close())
	}()
	for i, s := range all {
		if got, err := to.Read(ctx); err != nil || string(got) != s.text {
			t.Fatalf("message %d: got %d bytes and %v, want %d bytes", i, len(got), err, len(s.text))
		}
		for _, want := range s.binary {
			got := make([]byte, len(want))
			if err := to.ReadBinary(ctx, got); err != nil || !bytes.Equal(got, want) {
				t.Fatalf("the %d bytes after message %d differ (error %v)", len(want), i, err)
			}
		}
	}
	if _, err := to.Read(ctx); !errors.Is(err, io.EOF) {
		t.Errorf("at the end: %v", err)
	}
	testkit.Must(t, <-sent)
}

func TestStreamCarriesTextAndBinary(t *testing.T) {
	r, w := io.Pipe()
	mustCarry(t, NewStream(strings.NewReader(""), w), NewStream(r, io.Discard))
}

func TestStreamIgnoresLayout(t *testing.T) {
	const text = "\ufeff {\"a\":\r\n1}{\"a\":1,\"a\":2}\n\n\t[\"}\"]\n"
	for _, in := range []io.Reader{strings.NewReader(text), iotest.OneByteReader(strings.NewReader(text))} {
		got, err := readAll(t.Context(), NewStream(in, io.Discard))
		if strings.Join(got, "|") != "{\"a\":\r\n1}|{\"a\":1,\"a\":2}|[\"}\"]" || !errors.Is(err, io.EOF) {
			t.Errorf("%q, %v", got, err)
		}
	}
}

func TestStreamNeverReturnsPartOfAMessage(t *testing.T) {
	const delta = `{"ops": [{"op": "remove", "id": 7}]}`
	for cut := 1; cut < len(delta); cut++ {
		got, err := readAll(t.Context(), NewStream(strings.NewReader("{}\n"+delta[:cut]), io.Discard))
		if len(got) != 1 || !errors.As(err, new(*FramingError)) || errors.Is(err, io.EOF) {
			t.Errorf("cut at %d: %q, %v", cut, got, err)
		}
	}
	for _, text := range []string{"{}", "{}\n", "{}\nab", "{} abc"} {
		c := NewStream(strings.NewReader(text), io.Discard)
		_, err := c.Read(t.Context())
		testkit.Must(t, err)
		if err := c.ReadBinary(t.Context(), make([]byte, 3)); err == nil || errors.Is(err, io.EOF) {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestStreamPlacesBrokenJSON(t *testing.T) {
	c := NewStream(strings.NewReader("{}\n\n{\"ops\": [\n {]} {}"), io.Discard)
	for range 2 { // the error is final
		if _, err := readAll(t.Context(), c); !strings.HasPrefix(err.Error(), "message 2: 2:3: /ops/0: invalid character ']'") {
			t.Error(err)
		}
	}
}

// endless is a peer that never stops sending.
type endless struct{ sent int }

func (e *endless) Read(p []byte) (int, error) {
	e.sent += len(p)
	return copy(p, bytes.Repeat([]byte("a"), len(p))), nil
}

func TestStreamLimitsEachMessage(t *testing.T) {
	size := limit.Limit{Name: "bytes", Max: 100}
	fits := `"` + strings.Repeat("a", 98) + `"`
	for name, last := range map[string]io.Reader{
		"by a byte": strings.NewReader(`"a` + fits[1:]),
		"endless":   io.MultiReader(strings.NewReader(`"`), new(endless)),
	} {
		c := newStream(io.MultiReader(strings.NewReader(strings.Repeat(fits+"\n", 50)), last), io.Discard, size)
		if got, err := readAll(t.Context(), c); len(got) != 50 || !errors.As(err, new(*limit.Error)) {
			t.Errorf("%s: %d messages, then %v", name, len(got), err)
		}
		testkit.Must(t, c.Close())
	}
}

func TestStreamPushesBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		peer := new(endless)
		c := NewStream(peer, io.Discard)
		synctest.Wait()
		if peer.sent > chunkBytes {
			t.Errorf("took %d bytes that nobody had asked for", peer.sent)
		}
		testkit.Must(t, c.Close())
	})
}

func TestStreamCallsCanBeAbandoned(t *testing.T) {
	for _, by := range []string{"Close", "context"} {
		synctest.Test(t, func(t *testing.T) {
			silent, a := io.Pipe()
			b, deaf := io.Pipe()
			// Like standard input and output, these cannot be interrupted.
			c := NewStream(struct{ io.Reader }{silent}, struct{ io.Writer }{deaf})
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			ended := make(chan error)
			go func() { _, err := c.Read(ctx); ended <- err }()
			go func() { ended <- c.Write(ctx, []byte("{}")) }()
			synctest.Wait()
			if by == "Close" {
				testkit.Must(t, c.Close())
			} else {
				cancel()
			}
			for range 2 {
				if err := <-ended; err == nil || errors.Is(err, io.EOF) || errors.Is(err, context.Canceled) != (by == "context") {
					t.Errorf("by %s: %v", by, err)
				}
			}
			testkit.Must(t, errors.Join(a.Close(), b.Close()))
		})
	}
}
