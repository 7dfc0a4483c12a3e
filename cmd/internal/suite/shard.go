package suite

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"rendercap/internal/words"
)

// Shard is part Index of Count, counted from 1. The zero value is the whole
// suite. It is a flag's value.
type Shard struct {
	Index int `json:"index"`
	Count int `json:"count"`
}

// Set reads I/N.
func (s *Shard) Set(text string) error {
	i, n, _ := strings.Cut(text, "/")
	index, indexErr := strconv.Atoi(i)
	count, countErr := strconv.Atoi(n)
	if *s = (Shard{index, count}); indexErr != nil || countErr != nil || !s.valid() {
		return errors.New("want I/N, with I from 1 to N")
	}
	return nil
}

func (s Shard) valid() bool { return s.Index >= 1 && s.Index <= s.Count }

func (s Shard) String() string {
	if s == (Shard{}) {
		return ""
	}
	return fmt.Sprintf("%d/%d", s.Index, s.Count)
}

// Type names the flag's value in help.
func (Shard) Type() string { return "I/N" }

// deal returns the shard's share of cases, which are dealt in turn. As they are
// sorted by name, the split depends on the names alone.
func (s Shard) deal(cases []testCase) []testCase {
	if s == (Shard{}) {
		return cases
	}
	var share []testCase
	for i, c := range cases {
		if i%s.Count == s.Index-1 {
			share = append(share, c)
		}
	}
	return share
}

// choose returns the cases that a run takes: never none.
func (s *Suite) choose(patterns []string, shard Shard) ([]testCase, error) {
	if shard.Count > len(s.cases) {
		return nil, fmt.Errorf("--shard %s: the suite has only %s, so a shard would check nothing", shard, words.Count(len(s.cases), "case"))
	}
	if len(patterns) == 0 {
		return shard.deal(s.cases), nil
	}
	if shard != (Shard{}) {
		return nil, errors.New("--case cannot go with --shard")
	}
	wanted := map[string]bool{}
	for _, pattern := range patterns {
		found := false
		for _, c := range s.cases {
			match, err := path.Match(pattern, c.name)
			if err != nil {
				return nil, fmt.Errorf("--case %s: %w", pattern, err)
			}
			if match {
				found, wanted[c.name] = true, true
			}
		}
		if !found {
			return nil, fmt.Errorf("--case %s: no case matches, so it would check nothing", pattern)
		}
	}
	return slices.DeleteFunc(slices.Clone(s.cases), func(c testCase) bool { return !wanted[c.name] }), nil
}

// part is one shard's results.
type part struct {
	*Report
	dir string
}

// Merge joins the results of the suite's shards, one in each of dirs, and writes
// them to the folder output. A shard that is missing, given twice, unfinished or
// from another run fails the report, and is no error. Done is told of each case.
func (s *Suite) Merge(dirs []string, output string, done func(Result)) (*Report, error) {
	report := s.newReport()
	out, err := s.claim(output, *report, dirs...)
	if err != nil {
		return nil, err
	}
	defer out.close()

	var first part
	parts := map[int]part{}
	for _, dir := range dirs {
		r, err := readReport(dir)
		if err != nil {
			report.problem("%v", err)
			continue
		}
		p := part{r, dir}
		if err := s.fits(p, first); err != nil {
			report.problem("%s %v", dir, err)
			continue
		}
		if other, twice := parts[p.Shard.Index]; twice {
			report.problem("shard %s is given twice, in %s and %s", p.Shard, other.dir, dir)
			continue
		}
		if parts[p.Shard.Index] = p; first.Report == nil {
			first, report.Update, report.ToolVersion = p, p.Update, p.ToolVersion
		}
		for _, problem := range p.Problems {
			report.problem("shard %s: %s", p.Shard, problem)
		}
	}
	if first.Report == nil {
		report.problem("there is no shard to merge")
		return report, out.save(report)
	}

	count := first.Shard.Count
	for index := 1; index <= count; index++ {
		if _, ok := parts[index]; !ok {
			report.problem("shard %s is missing", Shard{index, count})
		}
	}
	for i, c := range s.cases {
		shard := Shard{i%count + 1, count}
		result := Result{Name: c.name, Status: Errored, Message: fmt.Sprintf("not run: shard %s is missing", shard)}
		if p, ok := parts[shard.Index]; ok {
			result = p.Cases[i/count]
			if err := s.copyCase(p, c.name, output); err != nil {
				report.problem("the captures of %s were not copied: %v", c.name, err)
			}
		}
		report.Cases = append(report.Cases, result)
		done(result)
	}
	return report, out.save(report)
}

// fits says why p cannot be merged with first, which is zero if p is the first.
func (s *Suite) fits(p, first part) error {
	switch {
	case p.SuiteSHA256 != s.sha256:
		return errors.New("is from another suite, or another version of this one")
	case !p.Shard.valid() || p.Shard.Count > len(s.cases):
		return errors.New("is not from a run with --shard")
	case len(p.Cases) == 0:
		return fmt.Errorf("is from shard %s, which did not finish", p.Shard)
	case !slices.EqualFunc(p.Cases, p.Shard.deal(s.cases), func(r Result, c testCase) bool { return r.Name == c.name }):
		return fmt.Errorf("does not have the cases of shard %s", p.Shard)
	case first.Report == nil:
		return nil
	case p.Shard.Count != first.Shard.Count:
		return fmt.Errorf("is shard %s, but %s is shard %s", p.Shard, first.dir, first.Shard)
	case p.ToolVersion != first.ToolVersion:
		return fmt.Errorf("is from rendercap %s, but %s is from %s", p.ToolVersion, first.dir, first.ToolVersion)
	case p.Update != first.Update:
		return fmt.Errorf("and %s disagree on --update", first.dir)
	}
	return nil
}

// copyCase copies the captures that a shard kept of a case, if it kept any.
func (s *Suite) copyCase(p part, name, output string) error {
	for _, side := range []string{baselineDir, actualDir} {
		if err := s.copyCapture(casePath(output, name, side), casePath(p.dir, name, side), p.dir); err != nil {
			return err
		}
	}
	return nil
}
