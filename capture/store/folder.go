package store

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"rendercap/adapter"
	"rendercap/capture"
	"rendercap/capture/enginenative"
	"rendercap/capture/layout"
	"rendercap/internal/platform"
)

// folder is a capture folder that is open for writing.
type folder struct{ layout.Folder }

// writeError is Fail for a write; it keeps nil.
func (f folder) writeError(name string, err error) error {
	if err == nil {
		return nil
	}
	return adapter.Environmentf("cannot write %w", f.Fail(name, err))
}

// put makes a file appear whole, or leaves what was there.
func (f folder) put(name string, write func(*os.File) error) error {
	file, err := f.Create(name + layout.Partial)
	if err != nil {
		return f.writeError(name, err)
	}
	if err = write(file); err == nil {
		platform.StartWriteback(file) // the disk works while later frames are drawn
	}
	if closeErr := file.Close(); err == nil {
		err = closeErr
	}
	if err == nil {
		err = platform.Insist(func() error { return f.Rename(name+layout.Partial, name) })
	}
	if err != nil {
		_ = f.Remove(name + layout.Partial) // the first error is the one to report
	}
	return f.writeError(name, err)
}

func (f folder) putBytes(name string, data []byte) error {
	return f.put(name, func(w *os.File) error {
		_, err := w.Write(data)
		return err
	})
}

// indented returns a JSON document that people read too.
func indented(document any) ([]byte, error) {
	data, err := json.Marshal(document, layout.Encoding, jsontext.WithIndent("  "))
	return append(data, '\n'), err
}

// putIndented writes such a document, and returns its checksum.
func (f folder) putIndented(name string, document any) (checksum string, err error) {
	data, err := indented(document)
	if err == nil {
		checksum, err = layout.FileChecksum(name, bytes.NewReader(data))
	}
	if err != nil {
		return "", f.Fail(name, err)
	}
	return checksum, f.putBytes(name, data)
}

// putRun returns once run.json is on the disk. A power cut must neither empty it,
// nor bring back one that calls the capture complete.
func (f folder) putRun(run *capture.Run) error {
	data, err := indented(run)
	if err != nil {
		return f.Fail(layout.RunPath, err)
	}
	err = f.put(layout.RunPath, func(file *os.File) error {
		_, err := file.Write(data)
		return cmp.Or(err, platform.Sync(file))
	})
	return cmp.Or(err, f.sync("."))
}

// lock keeps other runs out until unlock is called or the process ends.
func (f folder) lock() (unlock func(), err error) {
	if unlock, err = platform.Lock(f.Name()); errors.Is(err, platform.ErrLocked) {
		return unlock, fmt.Errorf("%s: %w", f.Name(), err)
	}
	return unlock, f.writeError(".", err)
}

// held opens the capture in the folder, or returns nil if the folder is
// empty. It refuses any other folder.
func (f folder) held() (*capture.Reader, error) {
	names, err := f.List(".")
	if err != nil {
		return nil, f.writeError(".", err)
	}
	if len(names) == 0 || slices.Equal(names, []string{layout.RunPath + layout.Partial}) {
		return nil, nil
	}
	old, err := capture.Open(f.Name())
	if err == nil && !layout.IsCapture(f.Name()) {
		_ = old.Close() // only read
		err = f.Fail(layout.RunPath, errors.New("not the run.json of a capture"))
	}
	switch {
	case err != nil && slices.Contains(names, layout.RunPath):
		return nil, fmt.Errorf("the folder is not empty, and holds no capture to overwrite or resume: %w", err)
	case err != nil:
		return nil, fmt.Errorf("%s: the folder is not empty, and holds no capture to overwrite or resume", f.Name())
	}
	return old, nil
}

// causeOverwritten marks a capture that is given up, and may be partly deleted.
const causeOverwritten = "another run began to overwrite this one"

// discard deletes the frames, log, export and bundle of the capture old, and nothing else.
func (f folder) discard(old *capture.Run) error {
	// If this is cut short, what remains must not claim to be complete.
	old.Complete, old.Frames, old.Cause, old.GlyphMiss, old.Checksums = false, nil, causeOverwritten, nil, nil
	if err := f.putRun(old); err != nil {
		return err
	}
	if err := f.clear(func(int) bool { return false }); err != nil {
		return err
	}
	return cmp.Or(f.clearBundle(nil), f.removeWhole(layout.DeltasPath))
}

// clear deletes the export's manifest, and the files of every frame that is not
// to be kept. The manifest and the records go first, so that none outlives what it names.
func (f folder) clear(keep func(frame int) bool) error {
	names, err := f.List(layout.FramesDir)
	if err != nil {
		return f.writeError(layout.FramesDir, err)
	}
	var records, rest []string
	for _, name := range names {
		switch frame, ok := layout.FrameOf(strings.TrimSuffix(name, layout.Partial)); {
		case !ok, keep(frame) && !strings.HasSuffix(name, layout.Partial):
		case name == layout.RecordName(frame):
			records = append(records, path.Join(layout.FramesDir, name))
		default:
			rest = append(rest, path.Join(layout.FramesDir, name))
		}
	}
	if err := f.removeWhole(layout.ManifestPath); err != nil && !errors.Is(err, syscall.ENOTDIR) {
		return err
	}
	for _, name := range slices.Concat(records, rest) {
		if err := f.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return f.writeError(name, err)
		}
	}
	return f.clearExport(keep)
}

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
	err := cmp.Or(f.send(layout.FramesDir, names), f.send(enginenative.Dir, names), f.send(layout.BundleDir, names))
	close(names)
	running.Wait()
	// The folder's own name may be new. Its parent need not be readable.
	if parent, err := os.Open(filepath.Clean(f.Name()) + "/.."); err == nil {
		_, _ = parent.Sync(), parent.Close()
	}
	return cmp.Or(cmp.Or(failures...), err)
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
