package sandbox

import (
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"rendercap/adapter"
	"rendercap/internal/codec/pngfast"
	"rendercap/internal/outfile"
)

// shootIfReady takes the shots once the frame shows the effect of every key before them.
func (s *sandbox) shootIfReady() {
	if !s.pace.dirty && s.playback.steps == 0 && s.playback.next == nil && s.playback.goal == nil && s.loader.running == nil {
		s.takeShots()
	}
}

// takeShots writes those that were asked for. A failure is shown, and the visit goes on.
func (s *sandbox) takeShots() {
	if s.result == nil || !s.result.Plan.Buffers.Has(adapter.Color) {
		return
	}
	for _, shoot := range s.shots {
		err := os.MkdirAll(s.Shots, 0o777)
		if err == nil {
			err = shoot(s)
		}
		if err != nil {
			slog.Error(err.Error())
			s.display.notify("not saved: " + err.Error())
		}
	}
	s.shots = nil
}

// screenshot writes the frame's colour.
func (s *sandbox) screenshot() error {
	path := s.freeName(".png") + ".png"
	if err := s.writeColor(path); err != nil {
		return err
	}
	s.display.notify("saved " + path)
	fmt.Fprintln(s.Out, "saved", path)
	return nil
}

func (s *sandbox) writeColor(path string) error {
	return outfile.Write(path, func(w io.Writer) error {
		return new(pngfast.Encoder).Encode(w, s.result.Plan.Width, s.result.Plan.Height, s.result.Frame.Pixels[adapter.Color])
	})
}

// capture writes the frame's colour, its scene as a scenario, and a capture of that. It says how to draw them again.
func (s *sandbox) capture() error {
	plan, dir := s.result.Plan, s.freeName("", ".json", ".png")
	if err := s.writeColor(dir + ".png"); err != nil {
		return err
	}
	if err := s.live.Excerpt(s.result, &s.playback.content.Content, dir); err != nil {
		return err
	}
	s.display.notify("captured " + dir)
	text := fmt.Sprintf("captured frame %d in %s\n  to draw its scene: rendercap capture %s -o DIR\n", plan.Frame, dir, dir+".json")
	var lacks []string
	if plan.AA == adapter.AATAA {
		lacks = append(lacks, "TAA history")
	}
	if s.feedsBack() {
		lacks = append(lacks, "post-process feedback")
	}
	if len(plan.Particles) > 0 {
		lacks = append(lacks, "live particles")
	}
	if s.live.Settings.Buffers.Has(adapter.Motion) {
		lacks = append(lacks, "motion")
	}
	if lacks != nil {
		cure := "run view with --record FILE"
		if s.Record != "" {
			cure = fmt.Sprintf("rendercap capture %s -o DIR --frames %d", s.Record, plan.Frame+1)
		}
		text += fmt.Sprintf("  neither has %s, unlike %s.png; for that frame: %s\n", strings.Join(lacks, " or "), dir, cure)
	}
	fmt.Fprint(s.Out, text)
	return nil
}

// freeName returns a path for the frame on show that is unused with each suffix.
func (s *sandbox) freeName(suffixes ...string) string {
	base := filepath.Join(s.Shots, fmt.Sprintf("frame-%06d", s.result.Plan.Frame))
	taken := func(path string) bool {
		return slices.ContainsFunc(suffixes, func(suffix string) bool {
			_, err := os.Lstat(path + suffix)
			return err == nil
		})
	}
	path := base
	for n := 2; taken(path); n++ {
		path = fmt.Sprintf("%s-%d", base, n)
	}
	return path
}
