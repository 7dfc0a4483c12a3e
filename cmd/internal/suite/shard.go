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
