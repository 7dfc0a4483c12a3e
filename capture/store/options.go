// Package store writes a capture folder, in the formats of package capture, and
// resumes one that was cut short.
package store

import (
	"time"

	"rendercap/adapter"
	"rendercap/capture"
)

// Options configure [Create].
type Options struct {
	// Overwrite allows a folder that holds a capture, and deletes that capture.
	Overwrite bool
	// Resume, if not nil, continues the capture that the folder holds, if any.
	Resume *Resume
	Run    capture.Run
	// Timed, if not nil, is told at the end of each [Writer.Frame] how long the
	// file system took over the images and records, and how long the rest did.
	Timed func(frame int, encode, write time.Duration)
}

// End says how a run ended.
type End struct {
	// Shutdown holds the messages that the engine's Stop returned.
	Shutdown []adapter.Message
	// Warnings, unless nil, replace those that the run began with.
	Warnings []string
	// Err is why the run ended early, or nil.
	Err error
}

// Summary counts what a run recorded.
type Summary struct {
	Frames int
	// Kept counts those of Frames that an earlier run wrote.
	Kept int
	// Exported counts the frames that the export's manifest lists.
	Exported int
	// The validation counts include start-up and shutdown.
	ValidationErrors, ValidationWarnings int
	// UnexpectedRejections counts rejected deltas that did not declare it.
	UnexpectedRejections int
	// MissedRejections counts deltas that declared a rejection, but applied.
	MissedRejections int
}
