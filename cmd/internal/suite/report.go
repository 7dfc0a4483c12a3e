package suite

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"rendercap/adapter"
	"rendercap/capture/diff"
	"rendercap/cmd/internal/job"
	"rendercap/internal/buildinfo"
	"rendercap/internal/jsonx"
	"rendercap/internal/words"
)

// Status is how a case ended.
type Status string

// The statuses. Only the first two are good.
const (
	Passed  Status = "passed"
	Updated Status = "updated"
	// Failed is a difference, a missing baseline, or a capture that records a fault.
	Failed Status = "failed"
	// Errored is a case that could not be captured or compared.
	Errored Status = "error"
)

// Report is the result of a run or a merge, and what report.json holds.
type Report struct {
	Version     int    `json:"suite_report" schema:"min=1 max=1" doc:"The format's version."`
	Suite       string `json:"suite"`
	SuiteSHA256 string `json:"suite_sha256" doc:"Covers what the suite file says, not its layout."`
	ToolVersion string `json:"tool_version"`
	Shard       Shard  `json:"shard,omitzero"`
	Update      bool   `json:"update" doc:"Whether --update was given."`

	Passed   bool     `json:"passed"`
	Summary  string   `json:"summary"`
	Problems []string `json:"problems" doc:"Faults of the whole run, such as a missing shard. Any fails it."`
	Cases    []Result `json:"cases" doc:"Sorted by name."`
}

// Result is the outcome of one case.
type Result struct {
	Name     string         `json:"name"`
	Status   Status         `json:"status" schema:"enum=passed|updated|failed|error"`
	Message  string         `json:"message"`
	Warnings []string       `json:"warnings,omitempty" schema:"optional" doc:"What the input holds that was not drawn as written, and the like. They do not fail the case."`
	Seconds  float64        `json:"seconds"`
	Device   adapter.Device `json:"device,omitzero"`
	Diff     *diff.Report   `json:"diff,omitzero" doc:"As diff --json gives it; a is the baseline. Unless they are identical, a and b are kept, relative to this file."`
}

func (r Result) good() bool { return r.Status == Passed || r.Status == Updated }

// String is the case's line in the text output.
func (r Result) String() string { return fmt.Sprintf("%-7s %s: %s", r.Status, r.Name, r.Message) }

func (s *Suite) newReport() *Report {
	return &Report{Version: formatVersion, Suite: s.name, SuiteSHA256: s.sha256, ToolVersion: buildinfo.Version()}
}

func (r *Report) problem(format string, args ...any) {
	r.Problems = append(r.Problems, fmt.Sprintf(format, args...))
}

func (r *Report) sound() bool {
	return len(r.Problems) == 0 && len(r.Cases) > 0 && !slices.ContainsFunc(r.Cases, func(c Result) bool { return !c.good() })
}

func (r *Report) title() string {
	if r.Shard != (Shard{}) {
		return fmt.Sprintf("%s, shard %s", r.Suite, r.Shard)
	}
	return r.Suite
}

// conclude sets Passed and Summary.
func (r *Report) conclude() {
	counts := map[Status]int{}
	for _, c := range r.Cases {
		counts[c.Status]++
	}
	parts := []string{words.Count(len(r.Cases), "case")}
	for _, status := range []Status{Passed, Updated, Failed} {
		if n := counts[status]; n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, status))
		}
	}
	if n := counts[Errored]; n > 0 {
		parts = append(parts, words.Count(n, "error"))
	}
	r.Passed = r.sound()
	r.Summary = strings.Join(append([]string{r.title() + ": " + strings.Join(parts, ", ")}, r.Problems...), "; ")
}

// Err returns a *job.VerdictError unless the run passed.
func (r *Report) Err() error {
	if r.Passed {
		return nil
	}
	return &job.VerdictError{Reason: r.Summary}
}

// WriteJSON writes the report as report.json holds it.
func (r *Report) WriteJSON(w io.Writer) error { return jsonx.WriteIndented(w, r) }
