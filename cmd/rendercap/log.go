package main

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"slices"
	"strings"

	"rendercap/internal/words"
)

// sentences is a log handler for people: each record is one line, such as
// "warning: the video exists". A message should be a whole sentence; any
// attributes follow it in brackets.
type sentences struct {
	w       io.Writer
	group   string // the open groups, each followed by a dot
	details []string
}

func (sentences) Enabled(_ context.Context, level slog.Level) bool { return level >= slog.LevelInfo }

func (s sentences) Handle(_ context.Context, r slog.Record) error {
	r.Attrs(func(a slog.Attr) bool {
		s = s.with(a)
		return true
	})
	line := "note: " + r.Message
	switch {
	case r.Level >= slog.LevelError:
		line = "error: " + r.Message
	case r.Level >= slog.LevelWarn:
		line = "warning: " + r.Message
	}
	if len(s.details) > 0 {
		line += " (" + strings.Join(s.details, ", ") + ")"
	}
	return printOverProgress(s.w, oneLine(line))
}

func (s sentences) WithAttrs(attrs []slog.Attr) slog.Handler { return s.with(attrs...) }

func (s sentences) WithGroup(name string) slog.Handler {
	s.group += name + "."
	return s
}

func (s sentences) with(attrs ...slog.Attr) sentences {
	s.details = slices.Clip(s.details)
	for _, a := range attrs {
		s.details = append(s.details, fmt.Sprintf("%s%s %v", s.group, a.Key, a.Value.Resolve()))
	}
	return s
}

// oneLine joins the lines of a message, and makes it safe to print.
func oneLine(text string) string {
	lines := strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '\r' || r == '\t' })
	return words.Printable(strings.Join(lines, " "))
}
