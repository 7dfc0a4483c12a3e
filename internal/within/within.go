// Package within tells whether a path lies in a folder.
package within

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
)

// Escapes reports whether path is known to lie outside dir.
func Escapes(path, dir string) bool {
	inside, err := Folder(path, dir)
	return err == nil && !inside
}

// Folder reports whether path is dir or lies below it, once links are followed.
func Folder(path, dir string) (bool, error) {
	rel, err := Rel(path, dir)
	return filepath.IsLocal(rel), err
}

// Rel returns path relative to dir, with the links in as much of each as exists followed.
func Rel(path, dir string) (string, error) {
	path, pathErr := realPath(path)
	dir, dirErr := realPath(dir)
	if err := cmp.Or(pathErr, dirErr); err != nil {
		return "", err
	}
	return filepath.Rel(dir, path)
}

func realPath(path string) (string, error) {
	if filepath.IsAbs(path) {
		return follow(path), nil
	}
	// The working folder may be named through a link, which ".." does not undo.
	wd, err := os.Getwd()
	return follow(follow(wd) + "/" + path), err
}

// follow follows the links in as much of an absolute path as can be reached.
func follow(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	dir, name := filepath.Split(strings.TrimRight(path, "/"))
	if dir == "" {
		return path
	}
	return filepath.Join(follow(dir), name)
}
