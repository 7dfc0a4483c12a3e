package sandbox

import (
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"

	"rendercap/adapter"
	"rendercap/internal/assetfs"
	"rendercap/internal/platform"
)

// quietTime is how long files must be left alone before they are read, since a save may take several writes.
const quietTime = 40 * time.Millisecond

// watch notices changes to the files that an input has read, or tried to. It watches
// their folders, so it also sees a file that is replaced by a rename, or made later.
type watch struct {
	folders *fsnotify.Watcher
	files   *assetfs.Reads // nil for the demo
	paths   []string       // those of files, as of the last follow

	mu    sync.Mutex
	names map[string]bool // absolute: the files, their links' targets, and their folders; for a missing folder, its first missing part
	due   time.Time       // when to look at the files; zero if nothing has happened
}

// start has wake called after each event, until folders is closed.
func (w *watch) start(wake func()) (err error) {
	if w.folders, err = fsnotify.NewWatcher(); err != nil {
		return adapter.Environmentf("cannot watch the input's files: %w", err)
	}
	go func() {
		for {
			select {
			case event, open := <-w.folders.Events:
				if !open {
					return
				}
				if !w.concerns(event.Name) {
					continue
				}
			case <-w.folders.Errors: //nolint:errcheck // whatever the cause, events were lost
			}
			w.lookAt(platform.Now().Add(quietTime))
			wake()
		}
	}()
	return nil
}

func (w *watch) concerns(name string) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.names[filepath.Clean(name)]
}

func (w *watch) lookAt(t time.Time) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.due = t
}

func (w *watch) nextLook() time.Time {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.due
}

// follow takes up the files that have been read since the last call. One of them
// may have changed before its folder was watched.
func (w *watch) follow() {
	if w.files != nil && !slices.Equal(w.files.Paths(), w.paths) && w.changed() {
		w.lookAt(platform.Now().Add(quietTime))
	}
}

// changed watches the folders as they are now, and reports whether a file is no longer as it was read.
func (w *watch) changed() bool {
	w.lookAt(time.Time{})
	if w.files == nil {
		return false
	}
	w.paths = w.files.Paths()
	names, folders := map[string]bool{}, map[string]bool{}
	for _, path := range w.paths {
		path, _ = filepath.Abs(path) // without a working folder it was not read either
		target, _ := filepath.EvalSymlinks(path)
		for _, name := range [...]string{path, target} {
			for dir := filepath.Dir(name); name != "" && dir != name; name, dir = dir, filepath.Dir(dir) {
				// A folder has one name here, or its events would come under only one of several.
				if resolved, err := filepath.EvalSymlinks(dir); err == nil {
					folders[resolved], names[resolved], names[filepath.Join(resolved, filepath.Base(name))] = true, true, true
					break
				}
			}
		}
	}
	w.mu.Lock()
	w.names = names
	w.mu.Unlock()
	for _, old := range w.folders.WatchList() {
		if !folders[old] {
			_ = w.folders.Remove(old) // it may have gone
		}
	}
	for dir := range folders {
		if err := w.folders.Add(dir); err != nil && !os.IsNotExist(err) {
			slog.Warn(dir + " cannot be watched, so press R after you change a file there: " + err.Error())
		}
	}
	return len(w.files.Changed()) > 0
}
