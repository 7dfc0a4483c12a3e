package store

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"

	"rendercap/adapter"
	"rendercap/capture"
	"rendercap/internal/buildinfo"
	"rendercap/internal/words"
	"rendercap/scene"
)

// MaxFrames is as many frames as six-digit file names can number.
const MaxFrames = 1_000_000

// NewRun returns what run.json says of this program and an engine.
func NewRun(engine adapter.Info) (capture.Run, error) {
	self, err := buildinfo.Hash()
	if err != nil {
		return capture.Run{}, adapter.Environmentf("cannot hash the executable: %w", err)
	}
	hashes := map[string]string{"rendercap": self}
	maps.Copy(hashes, engine.Modules)
	return capture.Run{
		ToolVersion: buildinfo.Version(), ModuleHashes: hashes,
		Adapter: capture.Adapter{Name: engine.Name, Version: engine.Version},
	}, nil
}

// ErrInterrupted is [context.Canceled], which it wraps, in a user's words.
var ErrInterrupted error = interrupted{}

type interrupted struct{}

func (interrupted) Error() string { return "interrupted" }
func (interrupted) Unwrap() error { return context.Canceled }

// Cause returns err, but [ErrInterrupted] for a cancellation.
func Cause(err error) error {
	if errors.Is(err, context.Canceled) {
		return ErrInterrupted
	}
	return err
}

// Audit is a sink that keeps the first surprise among a run's deltas.
type Audit struct {
	// Surprise describes the first delta that did not do as it declared.
	Surprise string
}

// Delta implements [adapter.Sink].
func (a *Audit) Delta(frame int, d *scene.Delta, _ uint64, rejected *adapter.Rejected) error {
	switch {
	case a.Surprise != "":
	case rejected != nil && d.Derived:
		a.Surprise = fmt.Sprintf("at frame %d, the flags do not fit the scenario: %s", frame, rejected.Message)
	case rejected != nil && !rejected.Expected:
		a.Surprise = fmt.Sprintf("at frame %d, %s", frame, rejected.Error())
	case rejected == nil && d.Expect != "":
		a.Surprise = fmt.Sprintf("at frame %d, delta %d applied, but expects rejection (%s)", frame, d.Index, d.Expect)
	}
	return nil
}

// Frame implements [adapter.Sink].
func (*Audit) Frame(*adapter.Result) error { return nil }

// Faults words those of a finished capture in dir. It is empty if there are none.
func (a *Audit) Faults(s Summary, dir string) string {
	var faults []string
	if s.ValidationErrors > 0 {
		faults = append(faults, words.Count(s.ValidationErrors, "validation error"))
	}
	if s.UnexpectedRejections > 0 {
		faults = append(faults, words.Count(s.UnexpectedRejections, "rejected delta"))
	}
	if s.MissedRejections > 0 {
		faults = append(faults, words.Count(s.MissedRejections, "missed rejection"))
	}
	if faults == nil {
		return ""
	}
	reason := fmt.Sprintf("the capture in %s records %s", dir, strings.Join(faults, " and "))
	if a.Surprise != "" {
		reason += "; " + a.Surprise
	}
	return reason
}

// Sinks gives a run to each of several sinks in turn, up to the first error.
type Sinks []adapter.Sink

// Delta implements [adapter.Sink].
func (sinks Sinks) Delta(frame int, d *scene.Delta, version uint64, rejected *adapter.Rejected) error {
	for _, s := range sinks {
		if err := s.Delta(frame, d, version, rejected); err != nil {
			return err
		}
	}
	return nil
}

// Frame implements [adapter.Sink].
func (sinks Sinks) Frame(r *adapter.Result) error {
	for _, s := range sinks {
		if err := s.Frame(r); err != nil {
			return err
		}
	}
	return nil
}
