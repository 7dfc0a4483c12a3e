// Package check judges a scenario, a model, a capture or an export by small named rules,
// without a GPU. docs/check.md lists the rules.
package check

import (
	"fmt"
	"io"
	"strings"

	"rendercap/internal/jsonx"
)

// Status is a rule's outcome.
type Status string

// The outcomes. A rule that found a fault fails, whatever else it could not judge.
const (
	Pass Status = "pass"
	Fail Status = "fail"
	Skip Status = "skip"
)

// Result is what one rule found.
type Result struct {
	Rule    string `json:"rule"`
	Status  Status `json:"status"`
	Message string `json:"message"`
	// Details names the first few faults, and Faults counts them all.
	Details []string `json:"details"`
	Faults  int      `json:"faults"`
	// Advisory marks a result whose failure fails only a strict run.
	Advisory bool `json:"advisory"`
}

// Report holds a result for each rule of its kind, in a fixed order.
type Report struct {
	// Subject is the path as it was given.
	Subject string `json:"subject"`
	// Kind is "scenario", "model", "capture" or "export".
	Kind    string   `json:"kind"`
	Results []Result `json:"results"`
}

// OK reports whether some rule passed and none that counts failed.
func (r *Report) OK(strict bool) bool { return r.Objection(strict) == "" }

// Objection says in a line why the report is not OK; it is empty if it is.
func (r *Report) Objection(strict bool) string {
	var failed []string
	passed := false
	for _, res := range r.Results {
		passed = passed || res.Status == Pass
		if res.fails(strict) {
			failed = append(failed, res.Rule)
		}
	}
	switch {
	case failed != nil:
		return fmt.Sprintf("%s fails: %s", r.Subject, strings.Join(failed, ", "))
	case !passed:
		return r.Subject + ": no rule passed, so nothing is known to be right"
	}
	return ""
}

func (r *Result) fails(strict bool) bool { return r.Status == Fail && (strict || !r.Advisory) }

// Format says how to write a report.
type Format struct {
	JSON bool
	// Quiet leaves out all but the failures that count. JSON is always whole.
	Quiet  bool
	Strict bool
}

// Write writes the report for people or, as one JSON object, for programs.
func (r *Report) Write(w io.Writer, f Format) error {
	if !f.JSON {
		_, err := io.WriteString(w, r.text(f))
		return err
	}
	return jsonx.WriteIndented(w, struct {
		OK     bool `json:"ok"`
		Strict bool `json:"strict"`
		*Report
	}{r.OK(f.Strict), f.Strict, r})
}

func (r *Report) text(f Format) string {
	var b strings.Builder
	width, counts, advisories := 0, map[Status]int{}, 0
	for _, res := range r.Results {
		width = max(width, len(res.Rule))
	}
	for _, res := range r.Results {
		if f.Quiet && !res.fails(f.Strict) {
			continue
		}
		counts[res.Status]++
		label, note := string(res.Status), ""
		if res.fails(f.Strict) {
			label = "FAIL"
		} else if res.Status == Fail {
			note = " (advisory)"
			advisories++
		}
		fmt.Fprintf(&b, "%s  %-*s  %s%s\n", label, width, res.Rule, res.Message, note)
		for _, detail := range res.Details {
			fmt.Fprintf(&b, "        %s\n", detail)
		}
		if more := res.Faults - len(res.Details); more > 0 {
			fmt.Fprintf(&b, "        and %d more\n", more)
		}
	}
	if f.Quiet {
		return b.String()
	}
	fmt.Fprintf(&b, "%s: %d passed, %d failed, %d skipped", r.Subject, counts[Pass], counts[Fail], counts[Skip])
	if advisories > 0 {
		fmt.Fprintf(&b, "; %d advisory, which only --strict counts", advisories)
	}
	return b.String() + "\n"
}
