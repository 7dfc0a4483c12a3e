package layout

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"rendercap/internal/assetfs"
)

// ErrNotImages is the error of [ListImages] for a file, and for a folder that holds a capture or records.
var ErrNotImages = errors.New("not a folder of plain images")

var imageExtensions = []string{".png", ".jpg", ".jpeg", ".webp", ".exr", ".hdr"}

// ListImages names the images in dir and its sub-folders, sorted and with slashes.
// It passes over hidden names, and does not enter a link.
func ListImages(dir string) (names []string, err error) {
	if info, err := os.Stat(dir); err != nil {
		return nil, err
	} else if !info.IsDir() {
		return nil, fmt.Errorf("%s: %w", dir, ErrNotImages)
	}
	err = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch ext := strings.ToLower(path.Ext(name)); {
		case err != nil:
			return err
		case name != "." && strings.HasPrefix(entry.Name(), "."):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case entry.IsDir():
		case slices.Contains(imageExtensions, ext):
			names = append(names, name)
		case ext == ".json" || ext == ".jsonl":
			data, _ := assetfs.ReadFile(filepath.Join(dir, name), "") // what cannot be read is no record
			if IsRun(data) || bytes.Contains(data, []byte(`"capture_kind"`)) {
				return fmt.Errorf("%w: %s is part of a capture", ErrNotImages, name)
			}
		}
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", dir, err)
	}
	slices.Sort(names)
	return names, nil
}
