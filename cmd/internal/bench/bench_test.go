package bench

import (
	"context"
	"errors"
	"reflect"
	"testing"
	"time"

	"rendercap/capture/store"
	"rendercap/cmd/internal/job"
	"rendercap/internal/schemagen"
	"rendercap/internal/testkit"
	"rendercap/scene"
)

func TestSchemaIsCurrent(t *testing.T) {
	var g schemagen.Generator
	want, err := g.Document("rendercap bench", g.Object(reflect.TypeFor[Report]()))
	testkit.Must(t, err)
	testkit.Generated(t, "docs/schema/bench.schema.json", want)
}

// hook is a source with no deltas that calls itself once a frame.
type hook func(frame int)

func (h hook) Next(frame int) (*scene.Delta, error) {
	h(frame)
	return nil, nil
}

func (h hook) options(frames int) Options {
	return Options{
		Input: job.Generated("hook", func(job.Settings) scene.Source { return h }), Warmup: 4,
		Settings: job.Settings{Adapter: new("null"), Frames: &frames},
	}
}

func TestReadingTheInputIsNotLatency(t *testing.T) {
	const pause = 2 * time.Millisecond
	r, err := Measure(t.Context(), hook(func(int) { time.Sleep(pause) }).options(3))
	testkit.Must(t, err)
	for _, s := range r.runs[1].samples {
		if s.read < pause || s.latency() > s.done-s.asked-pause || s.latency() < s.host()+s.wait {
			t.Errorf("the latency is %v of %+v", s.latency(), s)
		}
	}
}

var garbage *[64]byte

func TestOnlyTimedFramesCountAllocations(t *testing.T) {
	measure := func(each int) float64 {
		r, err := Measure(t.Context(), hook(func(frame int) {
			n := each
			if frame < 4 {
				n *= 100
			}
			for range n {
				garbage = new([64]byte)
			}
		}).options(100))
		testkit.Must(t, err)
		return r.Allocations
	}
	if none, some := measure(0), measure(50); none > 3 || some-none < 49 || some-none > 51 {
		t.Errorf("0 and 50 allocations a frame are measured as %g and %g", none, some)
	}
}

func TestEveryRunCanBeInterrupted(t *testing.T) {
	for _, at := range []int{6, 20} {
		ctx, cancel := context.WithCancel(t.Context())
		frames := 0
		_, err := Measure(ctx, hook(func(int) {
			if frames++; frames == at {
				cancel()
			}
		}).options(10))
		if cancel(); !errors.Is(err, store.ErrInterrupted) || frames != at {
			t.Errorf("cancelled at frame %d, it drew %d and gave %v", at, frames, err)
		}
	}
}
