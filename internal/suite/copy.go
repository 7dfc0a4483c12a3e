package suite

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"rendercap/capture"
	"rendercap/internal/assetfs"
	"rendercap/internal/within"
)

// copyCaptures copies a folder, with the content of each link in place of the
// link. Unless the user allows it, nothing is read from outside root.
func (s *Suite) copyCaptures(to, from, root string) error {
	if s.AllowOutside {
		root = ""
	}
	return fs.WalkDir(os.DirFS(from), ".", func(name string, entry fs.DirEntry, err error) error {
		path := filepath.Join(from, name)
		switch {
		case err != nil:
			return err
		case root != "" && within.Escapes(path, root):
			return fmt.Errorf("%s %w", path, capture.ErrOutside)
		case entry.IsDir():
			return cannotWrite(os.MkdirAll(filepath.Join(to, name), 0o777))
		}
		data, err := assetfs.ReadFile(path, root)
		if err != nil {
			return err
		}
		return cannotWrite(os.WriteFile(filepath.Join(to, name), data, 0o666))
	})
}
