package bisect

import (
	"cmp"
	"context"
	"crypto/sha256"
	"slices"

	"rendercap/adapter"
	"rendercap/cmd/internal/job"
	"rendercap/scene"
)

// picture stands for a frame's pixels.
type picture struct {
	drawn   bool
	size    job.Size
	buffers [adapter.BufferCount]scene.Hash
}

// differing returns the buffers in which two pictures differ, among those given.
func (p picture) differing(q picture, among adapter.BufferSet) (set adapter.BufferSet) {
	for b := range among.All() {
		if p.size != q.size || p.buffers[b] != q.buffers[b] {
			set |= adapter.Buffers(b)
		}
	}
	return set
}

// film is the last filter and the sink of a replay.
type film struct {
	source   scene.Source
	first    int
	pictures []picture // from frame first
	flags    []step    // the deltas that the flags asked for
}

func (f *film) Next(frame int) (*scene.Delta, error) {
	d, err := f.source.Next(frame)
	if d != nil && d.Derived {
		for _, o := range d.Ops {
			f.flags = append(f.flags, step{frame: frame, ops: []*op{{Op: o}}})
		}
	}
	return d, err
}

func (f *film) Delta(int, *scene.Delta, uint64, *adapter.Rejected) error { return nil }

func (f *film) Frame(r *adapter.Result) error {
	p := &f.pictures[r.Plan.Frame-f.first]
	p.drawn, p.size = true, job.Size{r.Plan.Width, r.Plan.Height}
	for b := range r.Plan.Buffers.All() {
		p.buffers[b] = sha256.Sum256(r.Frame.Pixels[b])
	}
	return nil
}

// replay draws frames first to last of m. After an error, the film holds the
// frames that came before it.
func (s *search) replay(ctx context.Context, m *mix, first, last int) (*film, error) {
	s.report.Replays++
	f := &film{first: first, pictures: make([]picture, last-first+1)}
	run, err := job.Start(job.Generated("", func(job.Settings) scene.Source { return &playback{steps: m.steps} }), job.Options{
		Settings: m.settings, Host: &s.host, Sinks: []adapter.Sink{f},
		Filters: []job.Filter{func(source scene.Source) scene.Source { f.source = source; return f }},
	})
	if err != nil {
		return f, err
	}
	if err = run.Skip(ctx, first); err == nil {
		err = run.Play(ctx, last+1-first)
	}
	_, stopErr := run.Stop()
	return f, cmp.Or(err, stopErr)
}

// whole returns a side as it is written.
func (s *search) whole(side *script) *mix {
	return &mix{settings: s.shared(side), steps: mapped(side.deltas, func(d *delta) step {
		return step{frame: d.frame, ops: d.ops, base: d.base}
	})}
}

// locate finds the first of frames first to last whose pixels differ, reports
// it, and returns BAD's picture of it. That is not drawn if there is none.
func (s *search) locate(ctx context.Context, first, last int) (picture, error) {
	// The window grows, so an early difference does not cost a long run.
	for span := 4; first <= last; first, span = first+span, span*4 {
		end := min(first+span-1, last)
		good, goodErr := s.replay(ctx, s.whole(s.good), first, end)
		bad, badErr := s.replay(ctx, s.whole(s.bad), first, end)
		for i, p := range bad.pictures {
			if !p.drawn || !good.pictures[i].drawn {
				break
			}
			if set := p.differing(good.pictures[i], s.buffers); set != 0 {
				s.report.Frame = new(first + i)
				s.report.Buffers = mapped(slices.Collect(set.All()), adapter.Buffer.String)
				return p, nil
			}
		}
		if err := cmp.Or(s.good.blame(goodErr), s.bad.blame(badErr)); err != nil {
			return picture{}, err
		}
	}
	return picture{}, nil
}
