package store

import (
	"bytes"
	"errors"
	"io/fs"
	"path"
	"syscall"

	"rendercap/capture/layout"
	"rendercap/internal/assetfs"
)

// Bundle is an input to store in its capture.
type Bundle struct {
	// Index lacks its Format and Files.
	Index layout.Bundle
	// Each gives every file to visit, and returns any error from it.
	Each func(visit func(name string, data []byte) error) error
}

// PutBundle stores b, and deletes what an earlier run stored beside that. The
// index comes last, so a bundle that has one is whole.
func (w *Writer) PutBundle(b Bundle) error {
	f, index := w.dir, b.Index
	if err := f.MkdirAll(layout.BundleDir, 0o777); err != nil {
		return f.writeError(layout.BundleDir, err)
	}
	index.Format, index.Files = layout.BundleVersion, map[string]string{}
	kept := map[string]bool{layout.BundlePath: true}
	err := b.Each(func(name string, data []byte) error {
		index.Files[name] = assetfs.Hash(data)
		stored := layout.StoredPath(index.Files[name])
		kept[stored] = true
		if old, err := f.Read(stored); err == nil && bytes.Equal(old, data) {
			return nil
		}
		return f.putBytes(stored, data)
	})
	if err == nil {
		_, err = f.putIndented(layout.BundlePath, &index)
	}
	if err != nil {
		return err
	}
	return f.clearBundle(kept)
}

// clearBundle deletes the bundle's files, the index first, but for those to keep.
func (f folder) clearBundle(keep map[string]bool) error {
	names, err := f.List(layout.BundleDir)
	if errors.Is(err, syscall.ENOTDIR) || err == nil && names == nil {
		return nil
	} else if err != nil {
		return f.writeError(layout.BundleDir, err)
	}
	for _, name := range append([]string{path.Base(layout.BundlePath)}, names...) {
		if name = path.Join(layout.BundleDir, name); !layout.Owns(name) || keep[name] {
			continue
		}
		if err := f.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return f.writeError(name, err)
		}
	}
	f.removeIfEmpty(layout.BundleDir)
	return nil
}
