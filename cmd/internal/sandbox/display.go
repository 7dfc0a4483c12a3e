package sandbox

import (
	"fmt"
	"time"

	"rendercap/adapter"
	"rendercap/adapter/screen"
	"rendercap/cmd/internal/hud"
	"rendercap/cmd/internal/probe"
	"rendercap/internal/platform"
)

const (
	noticeTime = 4 * time.Second
	// A picture that the window refuses is offered again after a wait that doubles between these.
	firstRetry, lastRetry = 4 * time.Millisecond, 250 * time.Millisecond
)

// display is what the window shows of the frame, and over it.
type display struct {
	view        screen.View
	quiet, help bool
	inspector
	notice, fault string
	noticeEnds    time.Time // zero without a notice

	stale   bool          // the window does not show all of this yet
	retry   time.Time     // before which the window is not offered a picture
	backoff time.Duration // the last wait; 0 while the window takes pictures
	resumed bool          // frames went unseen, so the next to be seen starts afresh
}

// notify shows a line for a while; an empty one ends that.
func (d *display) notify(text string) {
	d.notice, d.noticeEnds, d.stale = text, time.Time{}, true
	if text != "" {
		d.noticeEnds = platform.Now().Add(noticeTime)
	}
}

// show switches the view, and has the frame drawn again if it lacks a buffer for that.
func (s *sandbox) show(view screen.View) {
	s.display.view, s.display.stale = view, true
	if s.result != nil && view.Needs()&^s.result.Plan.Buffers != 0 {
		s.pace.dirty = true
	}
}

// presentDue returns when the window is to be given a picture; zero if it is not.
func (s *sandbox) presentDue() time.Time {
	d := &s.display
	if !d.stale || s.hidden() || s.result == nil || s.playback.passing || d.view.Needs()&^s.result.Plan.Buffers != 0 {
		return time.Time{}
	}
	if d.backoff > 0 {
		return d.retry
	}
	return s.pace.began
}

func (s *sandbox) present() error {
	d, state := &s.display, s.window.State()
	overlay, err := s.hud.Overlay(s.content(), state)
	if err != nil {
		return err
	}
	picture := screen.Picture{Width: state.Width, Height: state.Height, View: d.view, Overlay: overlay}
	if d.view == screen.Depth {
		picture.Near, picture.Far = probe.DepthRange(s.result.Frame.Pixels[adapter.Depth])
	}
	d.picture(&picture, state)
	shown, err := s.presenter.Present(picture)
	s.live.Note(shown.Messages)
	if !shown.OK {
		d.backoff = min(max(2*d.backoff, firstRetry), lastRetry)
		d.retry = platform.Now().Add(d.backoff)
		return err
	}
	// One refusal is an ordinary change of swapchain. A paused frame is kept even after more.
	d.resumed = d.resumed || d.backoff > firstRetry && s.playing()
	d.stale, d.backoff = false, 0
	return err
}

func (s *sandbox) content() hud.Content {
	d, plan := &s.display, s.result.Plan
	c := hud.Content{
		Result: s.result, Validating: s.live.Renderer.Device().Validating,
		Detail: s.detail(), Notice: d.notice, Fault: d.fault, Quiet: d.quiet,
		Status: fmt.Sprintf("frame %d  %.3f s  %s  aa %s", s.playback.head-1, plan.Time, d.view, plan.AA),
	}
	c.Errors, c.Warnings = s.live.Validation()
	c.Status += d.status()
	if s.playback.paused {
		c.Status += "  paused"
	}
	if g := s.playback.goal; s.loader.running != nil && s.loader.running.why != toLoop && (g == nil || !g.quiet) {
		c.Status += "  loading"
	} else if s.playback.passing {
		c.Status += fmt.Sprintf("  seeking %d", s.position())
	}
	if s.Record != "" {
		c.Status += "  rec"
	}
	if d.view == screen.History && plan.AA != adapter.AATAA {
		c.Notice = "only taa has a history: press T"
	}
	if c.Timeline, c.Offer = s.timeline(), "H: help and statistics"; d.help {
		c.Keys = keyHelp()
	}
	return c
}
