package live

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/go-json-experiment/json"

	"rendercap/adapter"
	"rendercap/renderer/wire"
	"rendercap/scene/scenario"
)

// Options configure a [Client]. The zero value is ready.
type Options struct {
	// Header gives the run's settings. The renderer's flags override it.
	Header scenario.Header
	// FreeRunning lets the renderer draw at its own rate. Otherwise it runs in
	// lockstep, and draws when [Client.Frame] is called.
	FreeRunning bool
	// Require lists what the engine must offer.
	Require []adapter.Capability
	// Slots is how many shared frames the caller can hold at once; the default is 4.
	Slots int

	// Timeout is how long the renderer may take to start, answer or stop before
	// it counts as hung, and is replaced. The default is a minute.
	Timeout time.Duration
	// Backoff is the wait before a restart. It doubles with each failure in a
	// row, up to MaxBackoff. The defaults are 50 ms and 5 s.
	Backoff, MaxBackoff time.Duration
	// MaxFailures is how many failures in a row end the client; the default is
	// 10. A renderer that reports a frame, or lasts for MaxBackoff before it
	// exits, starts the count afresh.
	MaxFailures int
}

func (o Options) resolve() (Options, error) {
	if min(o.Timeout, o.Backoff, o.MaxBackoff) < 0 || o.MaxFailures < 0 {
		return o, errors.New("the options Timeout, Backoff, MaxBackoff and MaxFailures may not be negative")
	}
	if o.Slots = cmp.Or(o.Slots, wire.DefaultSlots); o.Slots < 1 || o.Slots > wire.MaxSlots {
		return o, fmt.Errorf("the option Slots is %d; want 1 to %d", o.Slots, wire.MaxSlots)
	}
	o.Header.Version = cmp.Or(o.Header.Version, scenario.Version)
	o.Timeout = cmp.Or(o.Timeout, time.Minute)
	o.Backoff = cmp.Or(o.Backoff, 50*time.Millisecond)
	o.MaxBackoff = cmp.Or(o.MaxBackoff, max(5*time.Second, o.Backoff))
	o.MaxFailures = cmp.Or(o.MaxFailures, 10)
	return o, nil
}

// backoff returns the wait after a number of failures in a row.
func (o Options) backoff(failures int) time.Duration {
	if failures == 0 {
		return 0
	}
	wait := o.Backoff
	for ; failures > 1 && wait < o.MaxBackoff; failures-- {
		wait *= 2
	}
	return min(wait, o.MaxBackoff)
}

func (o Options) hello(token string) (wire.Hello, error) {
	header, err := json.Marshal(o.Header)
	if err != nil {
		return wire.Hello{}, fmt.Errorf("encoding the header: %w", err)
	}
	h := wire.Hello{Type: wire.TypeHello, Protocol: wire.Protocol, Token: token, Mode: wire.Lockstep, Require: o.Require, Header: header}
	if o.FreeRunning {
		h.Mode = wire.Free
	}
	return h, nil
}
