// Package layout names the files of a capture folder, and reads them. The
// public reader, the writer, diff and check share it.
package layout

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"rendercap/adapter"
	"rendercap/capture/enginenative"
)

// The names in a capture folder.
const (
	RunPath      = "run.json"
	DeltasPath   = "deltas.jsonl"
	FramesDir    = "frames"
	ManifestPath = enginenative.Dir + "/" + enginenative.ManifestFile
)

// RecordPath returns the name of a frame's record, relative to the folder.
func RecordPath(frame int) string { return path.Join(FramesDir, RecordName(frame)) }

// KindPath is [RecordPath] for one of [OptionalKinds].
func KindPath(frame int, kind string) string { return path.Join(FramesDir, kindName(frame, kind)) }

// RecordName is [RecordPath] within [FramesDir].
func RecordName(frame int) string { return fmt.Sprintf("%06d.json", frame) }

// kindName names the file of an optional kind. A frame has one trace, but any
// number of poses and effects, which stand one to a line.
func kindName(frame int, kind string) string {
	if kind == KindFrameTrace {
		return fmt.Sprintf("%06d.%s.json", frame, kind)
	}
	return fmt.Sprintf("%06d.%s.jsonl", frame, kind)
}

// ImagePath is [RecordPath] for the file of a buffer.
func ImagePath(frame int, b adapter.Buffer) string { return path.Join(FramesDir, ImageName(frame, b)) }

// ImageName names the file of a buffer within [FramesDir].
func ImageName(frame int, b adapter.Buffer) string {
	return fmt.Sprintf("%06d.%s.%s", frame, b, b.Spec().File)
}

// FrameOf returns the frame whose record or image has this name.
func FrameOf(name string) (frame int, ok bool) {
	digits, _, _ := strings.Cut(name, ".")
	frame, err := strconv.Atoi(digits)
	if err != nil || frame < 0 {
		return 0, false
	}
	ok = name == RecordName(frame) || slices.ContainsFunc(OptionalKinds, func(kind string) bool { return name == kindName(frame, kind) })
	for b := adapter.Color; !ok && b < adapter.BufferCount; b++ {
		ok = name == ImageName(frame, b)
	}
	return frame, ok
}
