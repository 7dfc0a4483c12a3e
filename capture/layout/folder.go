package layout

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"rendercap/internal/assetfs"
	"rendercap/internal/jsonx"
	"rendercap/internal/platform"
)

// Folder is an open capture folder. No name or link leads out of it.
type Folder struct{ *os.Root }

// Fail names the file that err is about, once, as the user would write it.
func (f Folder) Fail(name string, err error) error {
	name = filepath.Join(f.Name(), name)
	if _, ok := errors.AsType[*jsonx.Error](err); ok {
		return jsonx.In(name, err)
	}
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		err = e.Err
	} else if e, ok := errors.AsType[*os.LinkError](err); ok {
		err = e.Err
	}
	return fmt.Errorf("%s: %w", name, err)
}

// OpenRegular opens a regular file. Anything else could block or never end.
func (f Folder) OpenRegular(name string) (*os.File, error) {
	return assetfs.OpenRegular(f.Root, name)
}

// Read returns a regular file, unless it is past the limit.
func (f Folder) Read(name string) ([]byte, error) {
	file, err := f.OpenRegular(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return assetfs.ReadAll(file)
}

// List returns the names in a sub-folder, and none if it is absent.
func (f Folder) List(dir string) ([]string, error) {
	file, err := f.OpenFile(dir, os.O_RDONLY|platform.OnlyFolder, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	return file.Readdirnames(0)
}
