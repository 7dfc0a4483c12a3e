// Package program runs another Vulkan program under a layer of ours, and
// receives what it draws and presents.
package program

import (
	"io"
	"time"

	"rendercap/adapter"
	"rendercap/capture"
)

// Options say what to run, and which of its frames to take.
type Options struct {
	// Command is the program and its arguments. Dir is where it runs, if not here.
	Command []string
	Dir     string
	// Env holds NAME=VALUE settings to add to this process's.
	Env []string
	// Output receives the program's standard output and error; nil drops them.
	Output io.Writer
	// Skip presents pass by, and the next Frames are taken. With Frames 0, the program may
	// exit when it likes, and is ended after DefaultFrames.
	Skip, Frames int
	// FixedClock steps the program's clock by 1/FPS at each present. FPS defaults to 60.
	FixedClock bool
	FPS        float64
	// TimesOnly leaves out pixels and commands, which costs the program least.
	TimesOnly bool
	// Validation is as for an engine: by default it runs if it is installed.
	Validation adapter.Validation
	// Timeout is the longest wait for a present, and defaults to DefaultTimeout.
	Timeout time.Duration
}

// DefaultFrames keeps a program that never exits from filling the disk.
const DefaultFrames = 600

// FaultError says that the program crashed, stalled, left early or did not repeat.
type FaultError struct{ Reason string }

func (e *FaultError) Error() string { return e.Reason }

// DefaultTimeout leaves a software driver time to compile a program's shaders.
const DefaultTimeout = time.Minute

// Frame is one present.
type Frame struct {
	// Index counts from 0, after those skipped.
	Index         int
	Width, Height int
	// Pixels are laid out as [adapter.Color] is, and valid only while the frame is being handled.
	Pixels   []byte
	Program  capture.Program
	Times    capture.ProgramTimes
	Messages []adapter.Message
	// Device.Startup holds the validation messages of the frames that were skipped.
	Device adapter.Device
}
