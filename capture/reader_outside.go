package capture

import (
	"fmt"
	"os"
	"path/filepath"

	"rendercap/capture/layout"
	"rendercap/internal/assetfs"
)

// reach is follow with an error that names the file.
func reach[T any](r *Reader, name string, use func(layout.Folder, string) (T, error)) (T, error) {
	v, err := follow(r, name, use)
	if err != nil {
		return v, r.dir.Fail(name, err)
	}
	return v, nil
}

// follow uses a file of the capture, or if that is allowed one that lies outside.
func follow[T any](r *Reader, name string, use func(layout.Folder, string) (T, error)) (T, error) {
	v, err := use(r.dir, name)
	switch {
	case err == nil:
		return v, nil
	case !r.allowOutside && r.escapes(name):
		return v, fmt.Errorf("it escapes by a link that %w", ErrOutside)
	case !r.allowOutside:
		return v, err
	}
	if !filepath.IsAbs(name) {
		name = filepath.Join(r.dir.Name(), name)
	}
	target, unresolved := filepath.EvalSymlinks(name)
	if unresolved != nil {
		return v, err
	}
	root, err := os.OpenRoot(filepath.Dir(target))
	if err != nil {
		return v, err
	}
	defer root.Close()
	return use(layout.Folder{Root: root}, filepath.Base(target))
}

// escapes only words an error: the folder does the confining.
func (r *Reader) escapes(name string) bool {
	return assetfs.Escapes(filepath.Join(r.dir.Name(), name), r.dir.Name())
}
