package main

import (
	"context"
	"errors"

	"rendercap/adapter"
	"rendercap/cmd/internal/job"
	"rendercap/cmd/internal/program"
	"rendercap/scene"
	"rendercap/scene/shader"
)

// The exit codes of a failure. Scripts rely on them.
const (
	exitVerdict     = 1
	exitUsage       = 2
	exitGlyphMiss   = 3
	exitEnvironment = 4
	exitInterrupted = 130
)

// exitCode classifies an error. One of no known kind is the usage's or the input's.
func exitCode(err error) int {
	switch {
	case is[*adapter.EnvironmentError](err), errors.Is(err, shader.ErrNoCompiler):
		return exitEnvironment
	case is[*scene.GlyphMiss](err):
		return exitGlyphMiss
	case errors.Is(err, context.Canceled):
		return exitInterrupted
	case is[*job.VerdictError](err), is[*program.FaultError](err):
		return exitVerdict
	}
	return exitUsage
}

func is[E error](err error) bool { return errors.As(err, new(E)) }
