// Package layout names the files of a capture folder, and reads them. The
// public reader, the writer, diff and check share it.
package layout

import (
	"fmt"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"rendercap/adapter"
	"rendercap/capture/enginenative"
	"rendercap/internal/codec/exr"
	"rendercap/internal/jsonx"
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

// Channels lists what the file of an EXR buffer holds, in pixel order.
func Channels(b adapter.Buffer) []exr.Channel {
	spec := b.Spec()
	t := [...]exr.Type{adapter.SampleHalf: exr.Half, adapter.SampleFloat: exr.Float, adapter.SampleUint: exr.Uint}[spec.Sample]
	list := make([]exr.Channel, len(spec.Channels))
	for i, name := range spec.Channels {
		list[i] = exr.Channel{Name: name, Type: t, Offset: i * t.Size()}
	}
	return list
}

// Partial ends the name of a file that is still being written.
const Partial = ".partial"

// IsCapture reports whether dir holds a capture of ours, whole or not.
func IsCapture(dir string) bool {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return false
	}
	defer root.Close()
	data, err := Folder{root}.Read(RunPath)
	return err == nil && IsRun(data)
}

// IsRun reports whether data is a capture's run.json. Other programs write a
// file of that name too, so it asks for keys that every release writes.
func IsRun(data []byte) bool {
	var run struct {
		Format       int               `json:"capture"`
		Settings     *struct{}         `json:"settings"`
		GamePart     *string           `json:"game_part"`
		ModuleHashes map[string]string `json:"module_hashes"`
		Complete     *bool             `json:"complete"`
	}
	return jsonx.Unmarshal(data, &run) == nil &&
		run.Format >= 1 && run.Settings != nil && run.GamePart != nil && run.ModuleHashes != nil && run.Complete != nil
}

// Owns reports whether a capture can have a file of this name, finished or not.
// The name is relative to the capture's folder, with slashes.
func Owns(name string) bool {
	name = strings.TrimSuffix(name, Partial)
	_, ofFrame := frameOfPath(name)
	return ofFrame || name == RunPath || name == DeltasPath || name == ManifestPath || inBundle(name)
}

// frameOfPath is [FrameOf] for a name relative to the capture's folder. It also
// knows the files of the export.
func frameOfPath(name string) (frame int, ok bool) {
	dir, file := path.Dir(name), path.Base(name)
	if dir == FramesDir {
		return FrameOf(file)
	}
	frame, err := strconv.Atoi(path.Base(dir))
	return frame, err == nil && frame >= 0 && slices.Contains(ExportPaths(frame, true), name)
}

// ExportDir returns the folder of a frame's export, relative to the capture's.
func ExportDir(frame int) string { return path.Join(enginenative.Dir, enginenative.FrameDir(frame)) }

// ExportPaths returns the files in that folder, for a frame with or without a reference.
func ExportPaths(frame int, reference bool) []string {
	dir := ExportDir(frame)
	names := []string{path.Join(dir, enginenative.MetadataFile)}
	for m := range enginenative.Images(reference) {
		names = append(names, path.Join(dir, m.File))
	}
	return names
}
