package sandbox

import (
	"log/slog"
	"os"
	"slices"
	"time"

	"rendercap/cmd/internal/job"
)

// watchInterval is the time between looks at the input's file.
const watchInterval = 200 * time.Millisecond

// watch notices changes to a file. It polls by name, so it also sees a file that
// is replaced, or that lies on a network share.
type watch struct {
	path         string
	loaded, seen stamp
	due          time.Time
	warnings     []string // those of the input that have been logged
}

// stamp tells the states of a file apart. It is zero for a missing one.
type stamp struct{ modified, size int64 }

func stampOf(path string) stamp {
	info, err := os.Stat(path)
	if err != nil {
		return stamp{}
	}
	return stamp{info.ModTime().UnixNano(), info.Size()}
}

// start watches path from its present state. Call it before reading the file.
func (w *watch) start(path string) {
	w.path, w.loaded = path, stampOf(path)
	w.seen = w.loaded
}

// changed reports, once, that the file has changed and then stood still between two looks.
func (w *watch) changed(now time.Time) bool {
	if now.Before(w.due) {
		return false
	}
	before := w.seen
	w.seen, w.due = stampOf(w.path), now.Add(watchInterval)
	return w.seen == before && w.seen != w.loaded
}

// unseen returns the warnings that no earlier input has given.
func (s *sandbox) unseen(warnings []string) []string {
	warnings = slices.DeleteFunc(warnings, func(w string) bool { return slices.Contains(s.watch.warnings, w) })
	s.watch.warnings = append(s.watch.warnings, warnings...)
	return warnings
}

// restart reads the watched input anew, and plays it from its start.
func (s *sandbox) restart() { s.load(s.watch.path) }

func (s *sandbox) reload() {
	if s.load(s.watch.path) {
		s.display.notify("reloaded " + s.watch.path)
		slog.Info("reloaded", "input", s.watch.path)
	}
}

// preload reads the input at path, and watches it from now on.
func (s *sandbox) preload(path string, given job.Settings) (*job.Preloaded, error) {
	run := job.Options{Settings: given, Record: s.Record, Overwrite: s.Overwrite}
	if err := run.CheckOutputs([]string{path}); err != nil {
		return nil, err
	}
	s.watch.start(path)
	if path == "" {
		return job.Demo().Preload(given, Defaults())
	}
	return job.Open(path).Preload(given, Defaults())
}

// load has the input at path follow the present one, unless it is broken. Either
// way that file is the one watched, so mending it shows it.
func (s *sandbox) load(path string) bool {
	p, given := &s.playback, s.Settings
	other := path != s.Path
	if other { // these flags were about the first input
		given = given.Without(job.OneInput)
	}
	if s.variant.path == path && path != "" {
		given.Variant = s.variant.name
	}
	o := s.live.Renderer.Options()
	given.Size, given.GlyphSlots = &job.Size{o.Width, o.Height}, &o.GlyphSlots
	s.display.fault, s.display.stale = "", true

	content, err := s.preload(path, given)
	if err == nil && content.Flaw != nil && p.content != nil && p.content.Flaw == nil {
		err = content.Flaw
		content.Close()
	}
	if err != nil {
		s.failed(err)
		return false
	}
	if p.content == nil || p.content.Input.Path != path {
		s.pilot.camera, s.display.picked = nil, 0
	}
	if p.next != nil {
		p.next.Close()
	}
	p.next = content
	return true
}
