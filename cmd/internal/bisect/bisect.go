// Package bisect finds a minimal set of the differences between two scenarios
// or models that reproduces a frame of the second. docs/bisect.md describes it.
package bisect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"rendercap/adapter"
	"rendercap/capture"
	"rendercap/cmd/internal/job"
)

// Options say how to render both sides, and which frame to explain.
type Options struct {
	// Settings override both headers.
	Settings job.Settings
	// At is the frame to explain. Nil is the first whose pixels differ.
	At *int
	// Budget ends the search early, with the best set so far.
	Budget Budget
	// Progress, unless nil, is told after each replay how many there have been, and
	// how many changes are left.
	Progress func(replays, changes int)
}

// search is the state of one Run.
type search struct {
	options   Options
	start     time.Time
	good, bad *script
	rows      []*row
	frames    int               // that both sides have
	buffers   adapter.BufferSet // that are compared
	host      job.Host
	report    Report
}

// Run bisects the scenarios, models or bundles at two paths. A difference is no error.
func Run(ctx context.Context, good, bad string, o Options) (_ *Report, err error) {
	s := &search{options: o, start: time.Now(), report: Report{Good: good, Bad: bad, Verdict: Identical}}
	if s.good, err = load(good, o.Settings); err != nil {
		return nil, err
	}
	if s.bad, err = load(bad, o.Settings); err != nil {
		return nil, err
	}
	if (s.good.model == nil) != (s.bad.model == nil) {
		return nil, fmt.Errorf("bisect takes two models or two scenarios, and %s and %s are one of each", good, bad)
	}
	s.frames = min(*s.good.settings.Frames, *s.bad.settings.Frames)
	s.buffers = *s.good.settings.Buffers | *s.bad.settings.Buffers
	if s.good.model != nil && o.Settings.Buffers == nil {
		s.buffers &^= adapter.Buffers(adapter.ID) // an exporter may number nodes as it likes
	}
	s.buffers = cmp.Or(s.buffers, adapter.Buffers(adapter.Color))
	if o.At != nil && (*o.At < 0 || *o.At >= s.frames) {
		return nil, fmt.Errorf("--at names frame %d, but the inputs share frames 0 to %d", *o.At, s.frames-1)
	}
	s.report.Frames, s.report.At = s.frames, o.At
	if err := s.host.LoadEnvironment(o.Settings); err != nil {
		return nil, err
	}
	groups, err := s.differences()
	if err != nil {
		return nil, err
	}
	err = s.explain(ctx, groups, o.At)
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
func (s *search) differences() (groups [][]edit, err error) {
	settings, err := s.compareSettings()
	if err != nil {
		return nil, err
	}
	for _, x := range settings {
		groups = append(groups, []edit{{setting: x}})
	}
	if s.good.model == nil {
		s.rows = alignDeltas(s.good.deltas, s.bad.deltas)
	} else {
		if s.rows, err = alignModels(s.good, s.bad); err != nil {
			return nil, err
		}
		if s.good.model.renumbered() || s.bad.model.renumbered() {
			groups = append(groups, []edit{{}})
		}
	}
	for _, r := range s.rows {
		if edits := r.edits(); edits != nil && r.frame < s.frames {
			groups = append(groups, edits)
			s.report.Deltas.count(r)
		}
	}
	if groups != nil || len(s.report.Headers) > 0 {
		s.report.Verdict = SamePixels
	}
	return groups, nil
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
	groups = slices.DeleteFunc(groups, func(g []edit) bool { return g[0].frame() > frame })
	// Each set that gives BAD's pixels is smaller than the one before.
	var best struct {
		edits []edit
		mix   *mix
		flags []step
	}
	test := func(edits []edit) (bool, error) {
		if best.mix != nil && s.options.Budget.spent(s.report.Replays, s.start) {
			return false, errSpent
		}
		m := s.mix(edits, frame)
		if !m.settle() {
			return false, ctx.Err()
		}
		f, err := s.replay(ctx, m, frame, frame)
		passed := err == nil && f.pictures[0] == target
		if passed {
			best.edits, best.mix, best.flags = edits, m, f.flags
		}
		if s.options.Progress != nil {
			s.options.Progress(s.report.Replays, len(best.edits))
		}
		return passed, err
	}
	if ok, err := test(slices.Concat(groups...)); !ok {
		if m := s.mix(slices.Concat(groups...), frame); !m.settle() && s.good.model != nil && m.steps[0].outcome != nil {
			return fmt.Errorf("the two models do not fit in one scene: %s", m.steps[0].outcome.Message)
		}
		return cmp.Or(err, adapter.Environmentf("frame %d of %s does not repeat; try capture --determinism on it", frame, s.bad.path))
	}
	err = narrow(groups, test)
	if s.report.BudgetSpent = errors.Is(err, errSpent); err != nil && !s.report.BudgetSpent {
		return err
	}
	s.conclude(best.edits, best.mix, best.flags)
	return nil
}

// narrow minimizes whole groups, and then the edits of those that remain.
func narrow(groups [][]edit, test func([]edit) (bool, error)) error {
	groups, err := minimize(groups, func(subset [][]edit) (bool, error) { return test(slices.Concat(subset...)) })
	edits := slices.Concat(groups...)
	if err != nil || len(edits) == len(groups) {
		return err
	}
	_, err = minimize(edits, test)
	return err
}

// conclude reports edits, whose mix is m, and keeps m with the flags' deltas in it.
func (s *search) conclude(edits []edit, m *mix, flags []step) {
	s.report.Verdict = Different
	own := slices.ContainsFunc(edits, func(e edit) bool { return !s.follows(e) })
	for _, e := range edits {
		if own && s.follows(e) {
			s.report.Consequences = append(s.report.Consequences, s.describe(e))
		} else {
			s.report.Causes = append(s.report.Causes, s.describe(e))
		}
	}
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

// follows reports whether an edit is to the framing or the exposure that each model's content chose.
func (s *search) follows(e edit) bool {
	if e.setting != nil {
		return e.setting.follows
	}
	return e.op != nil && cmp.Or(e.op.bad, e.op.good).Kind() == "camera" && s.bothChose(capture.ChoiceCamera)
}

// blame puts the script's path before an error from replaying it.
func (s *script) blame(err error) error {
	if err == nil || errors.Is(err, context.Canceled) {
		return err
	}
	return fmt.Errorf("%s: %w", s.path, err)
}
