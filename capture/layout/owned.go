package layout

import (
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"rendercap/capture/enginenative"
	"rendercap/internal/jsonx"
)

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
	_, ofFrame := FrameOfPath(name)
	return ofFrame || name == RunPath || name == DeltasPath || name == ManifestPath
}

// FrameOfPath is [FrameOf] for a name relative to the capture's folder. It also
// knows the files of the export.
func FrameOfPath(name string) (frame int, ok bool) {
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
