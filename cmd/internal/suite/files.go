package suite

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"

	"rendercap/capture"
	"rendercap/capture/enginenative"
	"rendercap/capture/layout"
	"rendercap/internal/assetfs"
	"rendercap/internal/platform"
)

// captureFolder reports whether a capture can have a sub-folder of this name.
func captureFolder(name string) bool {
	frame, err := strconv.Atoi(path.Base(name))
	return name == layout.FramesDir || name == enginenative.Dir || name == layout.BundleDir || err == nil && name == layout.ExportDir(frame)
}

// captureFile reports whether an entry is one of a capture's files, or a link in
// place of one of its folders. Any other file is the user's.
func captureFile(name string, entry fs.DirEntry) bool {
	return !entry.IsDir() && layout.Owns(name) || entry.Type() == fs.ModeSymlink && captureFolder(name)
}

// contents names what a capture has in a folder, with slashes.
type contents struct {
	files   []string // run.json first, as it is what marks the others as ours
	folders []string // each before its parent
}

// listCapture lists the capture in dir, which may be absent. With follow, a link
// in place of a folder is entered; without, it is a file.
func listCapture(dir string, follow bool) (c contents, err error) {
	var list func(folder string) error
	list = func(folder string) error {
		entries, err := os.ReadDir(filepath.Join(dir, folder))
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		for _, entry := range entries {
			switch name := path.Join(folder, entry.Name()); {
			case captureFolder(name) && (entry.IsDir() || follow && entry.Type() == fs.ModeSymlink):
				err = errors.Join(err, list(name))
			case !captureFile(name, entry):
			case name == layout.RunPath:
				c.files = slices.Insert(c.files, 0, name)
			default:
				c.files = append(c.files, name)
			}
		}
		c.folders = append(c.folders, folder)
		return err
	}
	err = list(".")
	return c, err
}

// removeCapture deletes a capture's files, and the folders that this empties.
func removeCapture(dir string) error {
	c, err := listCapture(dir, false)
	if err != nil {
		return err
	}
	for _, name := range slices.Backward(c.files) {
		if err := os.Remove(filepath.Join(dir, name)); err != nil {
			return err
		}
	}
	for _, name := range c.folders {
		removeIfEmpty(filepath.Join(dir, name))
	}
	return nil
}

func removeIfEmpty(dir string) { _ = os.Remove(dir) } // fails if the user keeps files there

// moveCapture moves a capture into a folder that holds other files.
func moveCapture(to, from string) error {
	c, err := listCapture(from, false)
	if err != nil {
		return err
	}
	for _, name := range c.files {
		if err := os.MkdirAll(filepath.Join(to, path.Dir(name)), 0o777); err != nil {
			return err
		}
		if err := platform.Rename(filepath.Join(from, name), filepath.Join(to, name)); err != nil {
			return err
		}
	}
	return removeCapture(from)
}

// copyCapture copies a capture's files, if from exists, with the content of each
// link in place of the link. Unless the user allows it, nothing is read from outside root.
func (s *Suite) copyCapture(to, from, root string) error {
	c, err := listCapture(from, true)
	if err != nil {
		return err
	}
	for _, name := range c.files {
		data, err := s.read(filepath.Join(from, name), root)
		if err != nil {
			return err
		}
		if err := os.MkdirAll(filepath.Join(to, path.Dir(name)), 0o777); err != nil {
			return cannotWrite(err)
		}
		if err := os.WriteFile(filepath.Join(to, name), data, 0o666); err != nil {
			return cannotWrite(err)
		}
	}
	return nil
}

// read reads a file of a baseline or a shard, whose folder is root.
func (s *Suite) read(file, root string) ([]byte, error) {
	if s.AllowOutside {
		root = ""
	} else if assetfs.Escapes(file, root) {
		return nil, fmt.Errorf("%s %w", file, capture.ErrOutside)
	}
	return assetfs.ReadFile(file, root)
}

func exists(name string) bool {
	_, err := os.Lstat(name)
	return !errors.Is(err, fs.ErrNotExist)
}
