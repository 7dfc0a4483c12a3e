package assetfs

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"rendercap/internal/platform"
)

// Escapes reports whether path is known to lie outside dir.
func Escapes(path, dir string) bool {
	inside, err := Within(path, dir)
	return err == nil && !inside
}

// Within reports whether path is dir or lies below it, once links are followed.
func Within(path, dir string) (bool, error) {
	rel, err := relative(path, dir)
	return filepath.IsLocal(rel), err
}

// relative returns where path leads, as seen from where dir leads.
func relative(path, dir string) (string, error) {
	given, givenErr := platform.Absolute(dir)
	dir, dirErr := Resolve(dir, "")
	// Windows sends the user's credentials to a host as soon as a path on it is looked at.
	path, pathErr := resolve(path, func(folder string) bool {
		volume := filepath.VolumeName(folder)
		return len(volume) > len("C:") && !strings.EqualFold(volume, filepath.VolumeName(given)) && !strings.EqualFold(volume, filepath.VolumeName(dir))
	})
	if err := cmp.Or(givenErr, pathErr, dirErr); err != nil {
		return "", err
	}
	if rel, err := filepath.Rel(dir, path); err == nil {
		return rel, nil
	}
	return path, nil // it is on another drive
}

// Resolve returns the absolute path that name leads to, whether or not a file is
// there. As in the system, ".." comes after the link before it. Links that stand
// in the folder keep are not followed.
func Resolve(name, keep string) (string, error) {
	return resolve(name, func(folder string) bool { return folder == keep })
}

// resolve does not look into the folders that keep picks.
func resolve(name string, keep func(folder string) bool) (path string, err error) {
	path, err = platform.Absolute(name)
	links := 40 // as many as Linux follows
	return follow(path, keep, &links), err
}

const separator = string(filepath.Separator)

func follow(path string, keep func(string) bool, links *int) string {
	dir, base := filepath.Split(strings.TrimRight(filepath.FromSlash(path), separator))
	if base == "" {
		return filepath.VolumeName(path) + separator
	}
	dir = follow(dir, keep, links)
	path = filepath.Join(dir, base)
	if keep(dir) || *links == 0 {
		return path
	}
	target, err := os.Readlink(path)
	if err != nil {
		return path
	}
	if *links--; !filepath.IsAbs(target) {
		target = dir + separator + target
	}
	return follow(target, keep, links)
}
