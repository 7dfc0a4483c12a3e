package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"rendercap/adapter"
	"rendercap/capture/check"
	"rendercap/cmd/internal/conformance"
	"rendercap/cmd/internal/job"
)

// adapterCheck holds the flags of check that concern an adapter.
type adapterCheck struct {
	name         string
	isPath       bool
	rule, answer string
	timeout      time.Duration
}

// spec returns the name as --adapter takes it.
func (c *adapterCheck) spec() string {
	if c.isPath && filepath.Base(c.name) == c.name {
		return "./" + c.name
	}
	return c.name
}

func (c *adapterCheck) open() (adapter.Engine, error) { return job.NewEngine(c.spec()) }

// judge runs the one rule asked for here, or else each rule in a child process.
func (c *adapterCheck) judge(ctx context.Context) (*check.Report, error) {
	if c.rule != "" {
		return conformance.Report(c.name, []string{c.rule}, func(rule string) (check.Result, error) {
			return conformance.Judge(rule, c.open)
		})
	}
	if c.timeout <= 0 {
		return nil, fmt.Errorf("--timeout is %v; want more than 0", c.timeout)
	}
	self, err := os.Executable()
	if err != nil {
		return nil, &adapter.EnvironmentError{Err: err}
	}
	apart := conformance.Isolation{Timeout: c.timeout, Command: func(rule, answerFile string) []string {
		return []string{self, "check", "--adapter", c.spec(), "--rule", rule, "--answer", answerFile}
	}}
	return conformance.Report(c.name, conformance.Rules(), func(rule string) (check.Result, error) {
		return apart.Judge(ctx, rule)
	})
}
