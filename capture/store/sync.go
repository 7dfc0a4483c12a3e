package store

import (
	"cmp"
	"errors"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"syscall"

	"rendercap/capture/enginenative"
	"rendercap/capture/layout"
	"rendercap/internal/platform"
)

// syncers is how many files are synced at once. A file system commits its
// journal once for all that wait, so one at a time would take far longer.
const syncers = 32

func (f folder) sync(name string) error {
	file, err := f.Open(name)
	if err == nil {
		err = cmp.Or(platform.Sync(file), file.Close())
	}
	return f.writeError(name, err)
}

// syncAll waits until the capture's files and folders are on the disk, those
// that an earlier run left too.
func (f folder) syncAll() error {
	names, failures := make(chan string), make([]error, syncers)
	var running sync.WaitGroup
	for i := range failures {
		running.Go(func() {
			for name := range names {
				failures[i] = cmp.Or(failures[i], f.sync(name))
			}
		})
	}
	names <- "."
	names <- layout.DeltasPath
	err := cmp.Or(f.send(layout.FramesDir, names), f.send(enginenative.Dir, names))
	close(names)
	running.Wait()
	// The folder's own name may be new. Its parent need not be readable.
	if parent, err := os.Open(filepath.Clean(f.Name()) + "/.."); err == nil {
		_, _ = parent.Sync(), parent.Close()
	}
	return cmp.Or(append(failures, err)...)
}

// send gives names a folder, if it exists, and what the capture has in it.
func (f folder) send(dir string, names chan<- string) error {
	list, err := f.List(dir)
	if errors.Is(err, syscall.ENOTDIR) || err == nil && len(list) == 0 {
		return nil
	} else if err != nil {
		return f.writeError(dir, err)
	}
	names <- dir
	for _, name := range list {
		switch name = path.Join(dir, name); {
		case strings.HasSuffix(name, layout.Partial):
		case layout.Owns(name):
			names <- name
		case layout.Owns(path.Join(name, enginenative.MetadataFile)):
			err = cmp.Or(err, f.send(name, names))
		}
	}
	return err
}
