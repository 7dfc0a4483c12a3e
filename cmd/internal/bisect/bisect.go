// Package bisect finds a minimal set of the differences between two scenarios
// that reproduces a frame of the second. docs/bisect.md describes it.
package bisect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"rendercap/adapter"
	"rendercap/cmd/internal/job"
)

// Options say how to render both scenarios, and which frame to explain.
type Options struct {
	// Settings override both headers.
	Settings job.Settings
	// At is the frame to explain. Nil is the first whose pixels differ.
	At *int
}

// search is the state of one Run.
type search struct {
	good, bad *script
	rows      []*row
	frames    int               // that both sides have
	buffers   adapter.BufferSet // that are compared
	host      job.Host
	report    Report
}

// Run bisects the scenarios at two paths. A difference is no error.
func Run(ctx context.Context, good, bad string, o Options) (_ *Report, err error) {
	s := &search{report: Report{Good: good, Bad: bad, Verdict: Identical}}
	if s.good, err = load(good, o.Settings); err != nil {
		return nil, err
	}
	if s.bad, err = load(bad, o.Settings); err != nil {
		return nil, err
	}
	s.frames = min(*s.good.settings.Frames, *s.bad.settings.Frames)
	s.buffers = cmp.Or(*s.good.settings.Buffers|*s.bad.settings.Buffers, adapter.Buffers(adapter.Color))
	if o.At != nil && (*o.At < 0 || *o.At >= s.frames) {
		return nil, fmt.Errorf("--at names frame %d, but the scenarios share frames 0 to %d", *o.At, s.frames-1)
	}
	s.report.Frames, s.report.At = s.frames, o.At
	if err := s.host.LoadEnvironment(o.Settings); err != nil {
		return nil, err
	}
	err = s.explain(ctx, s.differences(), o.At)
	_, closeErr := s.host.Close()
	if err := cmp.Or(err, closeErr); err != nil {
		return nil, err
	}
	return &s.report, nil
}

// shared returns a side's settings with the frames and buffers that are compared.
func (s *search) shared(side *script) job.Settings {
	return job.Settings{Frames: &s.frames, Buffers: &s.buffers}.Over(side.settings)
}

// differences aligns the sides, and returns their edits in order of frame: a
// group for each setting and for each delta.
func (s *search) differences() (groups [][]edit) {
	for _, trait := range []job.Trait{job.Pixels, job.Extent} {
		for _, key := range job.HeaderSettings() {
			if good, bad := key.Text(s.good.settings), key.Text(s.bad.settings); key.Traits&trait != 0 && good != bad {
				s.report.Headers = append(s.report.Headers, Setting{key.Key(), good, bad})
				if trait == job.Pixels {
					groups = append(groups, []edit{{setting: key}})
				}
			}
		}
	}
	s.rows = alignDeltas(s.good.deltas, s.bad.deltas)
	for _, r := range s.rows {
		if edits := r.edits(); edits != nil && r.frame < s.frames {
			groups = append(groups, edits)
			s.report.Deltas.count(r)
		}
	}
	if groups != nil || s.report.Headers != nil {
		s.report.Verdict = SamePixels
	}
	return groups
}

// explain finds the frame, and the edits that cause it.
func (s *search) explain(ctx context.Context, groups [][]edit, at *int) error {
	if groups == nil {
		return nil
	}
	first, last := groups[0][0].frame(), s.frames-1
	if at != nil {
		first, last = *at, *at
	}
	target, err := s.locate(ctx, first, last)
	if !target.drawn {
		return err
	}
	frame := *s.report.Frame
	// attempt returns nil unless edits give BAD's pixels.
	attempt := func(edits []edit) (*mix, *film, error) {
		m := s.mix(edits, frame)
		if !m.settle() {
			return nil, nil, nil
		}
		f, err := s.replay(ctx, m, frame, frame)
		if err != nil || f.pictures[0] != target {
			return nil, nil, err
		}
		return m, f, nil
	}
	edits, err := narrow(slices.DeleteFunc(groups, func(g []edit) bool { return g[0].frame() > frame }),
		func(edits []edit) (bool, error) {
			m, _, err := attempt(edits)
			return m != nil, err
		})
	if err != nil {
		return err
	}
	m, f, err := attempt(edits)
	if m == nil {
		return cmp.Or(err, adapter.Environmentf("frame %d of %s does not repeat; try capture --determinism on it", frame, s.bad.path))
	}
	s.conclude(edits, m, f.flags)
	return nil
}

// narrow minimizes whole groups, and then the edits of those that remain.
func narrow(groups [][]edit, test func([]edit) (bool, error)) ([]edit, error) {
	groups, err := minimize(groups, func(subset [][]edit) (bool, error) { return test(slices.Concat(subset...)) })
	edits := slices.Concat(groups...)
	if err != nil || len(edits) == len(groups) {
		return edits, err
	}
	return minimize(edits, test)
}

// conclude reports edits, whose mix is m, and keeps m with the flags' deltas in it.
func (s *search) conclude(edits []edit, m *mix, flags []step) {
	s.report.Verdict, s.report.Causes = Different, mapped(edits, s.describe)
	for _, step := range m.steps {
		if step.outcome != nil && !step.stale && !rejected(step.row.good) {
			s.report.Rejections = append(s.report.Rejections, describeRejection(step))
		}
	}
	m.steps = append(m.steps, flags...)
	slices.SortStableFunc(m.steps, func(a, b step) int { return a.frame - b.frame })
	m.settle() // for the bases: these very deltas have just been drawn
	s.report.found = m
}

// blame puts the script's path before an error from replaying it.
func (s *script) blame(err error) error {
	if err == nil || errors.Is(err, context.Canceled) {
		return err
	}
	return fmt.Errorf("%s: %w", s.path, err)
}
