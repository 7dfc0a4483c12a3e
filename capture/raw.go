package capture

import (
	"io"
	"path"
)

// The names of a capture's documents, relative to its folder.
const (
	RunPath    = runFile
	DeltasPath = deltasFile
)

// RecordPath returns the name of a frame's record, relative to the folder.
func RecordPath(frame int) string { return path.Join(framesDir, recordName(frame)) }

// KindPath is [RecordPath] for one of [Settings].Kinds.
func KindPath(frame int, kind string) string { return path.Join(framesDir, kindName(frame, kind)) }

// ReadFile returns a file of the capture as it is on disk.
func (r *Reader) ReadFile(name string) ([]byte, error) {
	return reach(r, name, folder.read)
}

// OpenFile is ReadFile for a file that may be long. The caller must close it.
func (r *Reader) OpenFile(name string) (io.ReadCloser, error) {
	file, err := reach(r, name, folder.open)
	if err != nil {
		return nil, err
	}
	return file, nil
}

// HasHostPath reports whether text holds a path that a [Writer] would cut down.
func HasHostPath(text string) bool { return withoutPaths(text) != text }
