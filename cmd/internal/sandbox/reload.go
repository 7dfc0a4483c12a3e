package sandbox

import (
	"cmp"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"time"

	"rendercap/cmd/internal/job"
	"rendercap/internal/assetfs"
	"rendercap/scene"
)

// loadInterval is the time between looks at a load that is under way.
const loadInterval = 5 * time.Millisecond

// reason is why an input is read.
type reason int

const (
	toReload reason = iota // its files have changed; the frame stays
	toRewind               // to come to the playback's goal
	toStart                // to play it from its start
	toLoop                 // likewise, at its end
)

// loader reads inputs beside the window's loop, one at a time.
type loader struct {
	path     string   // of the input that was asked for last, broken or not
	running  *load    // nil at rest
	waiting  *load    // it makes running out of date
	warnings []string // those that have been logged
}

// load is one reading of an input.
type load struct {
	path   string
	why    reason
	notice string // to show if it goes well
	done   chan struct{}

	// The outcome: an error, new content, or else the shaders that alone have changed.
	files   *assetfs.Reads
	err     error
	content *job.Preloaded
	shaders []scene.Op
}

// rewinding reports whether the scene is about to go back to an input's start.
func (l *loader) rewinding() bool {
	last := cmp.Or(l.waiting, l.running)
	return last != nil && last.why != toReload
}

// close abandons what is being read.
func (l *loader) close() {
	if running := l.running; running != nil {
		go running.discard()
	}
}

func (l *load) discard() {
	if <-l.done; l.content != nil {
		l.content.Close()
	}
}

// read loads the input, under the settings given.
func (l *load) read(run job.Options) {
	in := job.Demo()
	if l.path != "" {
		in = job.Open(l.path)
	}
	if l.files, l.err = in.Files, run.CheckOutputs([]string{l.path}); l.err == nil {
		l.content, l.err = in.Preload(run.Settings, Defaults())
	}
}

// unseen returns the warnings that no earlier input has given.
func (s *sandbox) unseen(warnings []string) []string {
	warnings = slices.DeleteFunc(warnings, func(w string) bool { return slices.Contains(s.loader.warnings, w) })
	s.loader.warnings = append(s.loader.warnings, warnings...)
	return warnings
}

// restart reads the watched input anew, and plays it from its start.
func (s *sandbox) restart() { s.load(s.loader.path) }

// load has the input at path play from its start, unless it is broken. Either
// way its files are the ones watched, so mending it shows it.
func (s *sandbox) load(path string) { s.request(&load{path: path, why: toStart}) }

// request begins a load, or has it follow the one that is under way.
func (s *sandbox) request(l *load) {
	if l.why >= toStart {
		s.playback.goal, s.playback.steps = nil, 0
	}
	s.loader.path, s.display.stale = l.path, true
	if s.loader.running != nil {
		s.loader.waiting = l
		return
	}
	run := s.run()
	if l.path != s.Path { // these flags were about the first input
		run.Settings = run.Settings.Without(job.OneInput)
	}
	if s.variant.path == l.path && l.path != "" {
		run.Settings.Variant = s.variant.name
	}
	o := s.live.Renderer.Options()
	run.Settings.Size, run.Settings.GlyphSlots = &job.Size{o.Width, o.Height}, &o.GlyphSlots

	var shaders map[scene.AssetID]*scene.Shader
	p := &s.playback
	if l.why == toReload && p.next == nil && p.content.Flaw == nil && s.watch.files == p.content.Input.Files {
		l.files, shaders = s.watch.files, maps.Collect(s.live.Renderer.Scene().Shaders())
	}
	s.loader.running, l.done = l, make(chan struct{})
	go func() {
		defer close(l.done)
		var enough bool
		if l.shaders, enough, l.err = job.Reshade(l.files, shaders); !enough {
			l.read(run)
		}
	}()
}

// tend takes up a load that has ended, and begins one if files have changed.
func (s *sandbox) tend(now time.Time) error {
	l := s.loader.running
	if l == nil {
		if due := s.watch.nextLook(); !due.IsZero() && !now.Before(due) && s.watch.changed() {
			s.request(&load{path: s.loader.path, notice: "reloaded " + strings.Join(s.watch.files.Changed(), ", ")})
		}
		return nil
	}
	select {
	case <-l.done:
	default:
		return nil
	}
	next := s.loader.waiting
	s.loader.running, s.loader.waiting, s.display.stale = nil, nil, true
	if next != nil {
		l.discard()
		s.request(next)
		return nil
	}
	s.watch.files = l.files
	s.watch.follow()
	return s.adopt(l)
}

// adopt puts the outcome of a load on show, or its error over the last good frame.
func (s *sandbox) adopt(l *load) error {
	p := &s.playback
	if l.content != nil && l.content.Flaw != nil && p.content != nil && p.content.Flaw == nil {
		l.err = l.content.Flaw
		l.content.Close()
	}
	if s.display.fault = ""; l.err != nil {
		if l.why != toReload {
			p.goal, s.pace.dirty = nil, s.pace.dirty || p.passing
		}
		s.display.notify("")
		s.failed(l.err)
		return nil
	}
	if l.notice != "" {
		s.display.notify(l.notice)
	}
	if l.why == toReload {
		slog.Info(l.notice)
	}
	switch {
	case l.content == nil:
		return s.reshade(l.shaders)
	case p.content == nil || p.content.Input.Path != l.path:
		s.pilot.camera, p.furthest = nil, 0
		s.forgetPick()
	case l.why == toReload:
		p.goal = s.here()
	}
	if p.next != nil {
		p.next.Close()
	}
	p.next, p.looped = l.content, l.why == toLoop
	return nil
}

// reshade replaces shaders under the frame on show.
func (s *sandbox) reshade(ops []scene.Op) error {
	if len(ops) == 0 {
		return nil
	}
	p := &s.playback
	if p.paused || p.goal != nil {
		p.goal = s.here()
		p.goal.rough = true
	}
	p.content.Reshaded(ops)
	p.astray, s.pace.dirty = true, true
	return s.derive(ops...)
}
