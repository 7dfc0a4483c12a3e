// Package within tells whether a path lies in a folder.
package within

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
)

// Escapes reports whether path is known to lie outside dir.
func Escapes(path, dir string) bool {
	inside, err := Folder(path, dir)
	return err == nil && !inside
}

// Folder reports whether path is dir or lies below it, once links are followed.
func Folder(path, dir string) (bool, error) {
	path, pathErr := realPath(path)
	dir, dirErr := realPath(dir)
	if err := cmp.Or(pathErr, dirErr); err != nil {
		return false, err
	}
	rel, err := filepath.Rel(dir, path)
	return filepath.IsLocal(rel), err
}

// realPath returns an absolute path with the links in its existing part followed.
func realPath(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	resolved, err := filepath.EvalSymlinks(path)
	if errors.Is(err, fs.ErrNotExist) {
		resolved, err = realPath(filepath.Dir(path))
		resolved = filepath.Join(resolved, filepath.Base(path))
	}
	return resolved, err
}
