package capture

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/sys/unix"

	"rendercap/adapter"
	"rendercap/internal/jsonx"
	"rendercap/internal/limit"
)

// The names in a capture folder.
const (
	runFile    = "run.json"
	deltasFile = "deltas.jsonl"
	framesDir  = "frames"
	// partial ends the name of a file that is still being written.
	partial = ".partial"
)

func recordName(frame int) string { return fmt.Sprintf("%06d.json", frame) }

// kindName names the file of an optional kind. A frame has one trace, but any
// number of poses and effects, which stand one to a line.
func kindName(frame int, kind string) string {
	if kind == KindFrameTrace {
		return fmt.Sprintf("%06d.%s.json", frame, kind)
	}
	return fmt.Sprintf("%06d.%s.jsonl", frame, kind)
}

func imageName(frame int, b adapter.Buffer) string {
	if b == adapter.Color {
		return fmt.Sprintf("%06d.color.png", frame)
	}
	return fmt.Sprintf("%06d.%s.exr", frame, b)
}

// frameOf returns the frame whose record or image has this name.
func frameOf(name string) (frame int, ok bool) {
	digits, _, _ := strings.Cut(name, ".")
	frame, err := strconv.Atoi(digits)
	if err != nil || frame < 0 {
		return 0, false
	}
	ok = name == recordName(frame) || slices.ContainsFunc(optionalKinds, func(kind string) bool { return name == kindName(frame, kind) })
	for b := adapter.Color; !ok && b < adapter.BufferCount; b++ {
		ok = name == imageName(frame, b)
	}
	return frame, ok
}

// folder is an open capture folder. No name or link leads out of it.
type folder struct{ *os.Root }

// fail names the file that err is about, once, as the user would write it.
func (f folder) fail(name string, err error) error {
	name = filepath.Join(f.Name(), name)
	if _, ok := errors.AsType[*jsonx.Error](err); ok {
		return fmt.Errorf("%s:%w", name, err)
	}
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		err = e.Err
	} else if e, ok := errors.AsType[*os.LinkError](err); ok {
		err = e.Err
	}
	return fmt.Errorf("%s: %w", name, err)
}

// writeError is fail for a write; it keeps nil.
func (f folder) writeError(name string, err error) error {
	if err == nil {
		return nil
	}
	return adapter.Environmentf("cannot write %w", f.fail(name, err))
}

// open opens a regular file. Anything else could block or never end.
func (f folder) open(name string) (*os.File, error) {
	info, err := f.Stat(name)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, errors.New("not a regular file")
	}
	return f.Open(name)
}

func (f folder) read(name string) ([]byte, error) {
	file, err := f.open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if err := limit.FileBytes.Check(int(info.Size())); err != nil {
		return nil, err
	}
	data := make([]byte, info.Size())
	_, err = io.ReadFull(file, data)
	return data, err
}

// list returns the names in a sub-folder, and none if it is absent.
func (f folder) list(dir string) ([]string, error) {
	file, err := f.OpenFile(dir, os.O_RDONLY|unix.O_DIRECTORY, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	return file.Readdirnames(0)
}

// put makes a file appear whole, or leaves what was there.
func (f folder) put(name string, write func(*os.File) error) error {
	file, err := f.Create(name + partial)
	if err != nil {
		return f.writeError(name, err)
	}
	err = write(file)
	if closeErr := file.Close(); err == nil {
		err = closeErr
	}
	if err == nil {
		err = f.Rename(name+partial, name)
	}
	if err != nil {
		_ = f.Remove(name + partial) // the first error is the one to report
	}
	return f.writeError(name, err)
}

func (f folder) putBytes(name string, data []byte) error {
	return f.put(name, func(w *os.File) error {
		_, err := w.Write(data)
		return err
	})
}

// putIndented writes a JSON document that people read too.
func (f folder) putIndented(name string, document any) error {
	data, err := json.Marshal(document, encoding, jsontext.WithIndent("  "))
	if err != nil {
		return f.fail(name, err)
	}
	return f.putBytes(name, append(data, '\n'))
}

func (f folder) putRun(run *Run) error { return f.putIndented(runFile, run) }

func (f folder) readRun() (*Run, error) {
	data, err := f.read(runFile)
	if err != nil {
		return nil, f.fail(runFile, err)
	}
	// The version comes first: another version's keys may not fit a Run.
	var head struct {
		Format int `json:"capture"`
	}
	run := new(Run)
	switch err = jsonx.Unmarshal(data, &head); {
	case err != nil:
	case head.Format < 1:
		err = errors.New("not the run.json of a capture")
	case head.Format > FormatVersion:
		err = fmt.Errorf("the capture has format %d; this program knows up to %d", head.Format, FormatVersion)
	default:
		err = jsonx.Unmarshal(data, run)
	}
	if err != nil {
		return nil, f.fail(runFile, err)
	}
	return run, nil
}

// lock keeps other runs out until the file is closed or the process ends.
func (f folder) lock() (*os.File, error) {
	dir, err := f.Open(".")
	if err != nil {
		return nil, f.writeError(".", err)
	}
	if err = unix.Flock(int(dir.Fd()), unix.LOCK_EX|unix.LOCK_NB); err == nil {
		return dir, nil
	}
	_ = dir.Close() // only read
	if errors.Is(err, unix.EWOULDBLOCK) {
		return nil, fmt.Errorf("%s: another run is writing to this folder", f.Name())
	}
	return nil, f.writeError(".", err)
}

// held returns the run.json of the capture in the folder, or nil if the folder is
// empty. It refuses any other folder.
func (f folder) held() (*Run, error) {
	names, err := f.list(".")
	if err != nil {
		return nil, f.writeError(".", err)
	}
	if len(names) == 0 || slices.Equal(names, []string{runFile + partial}) {
		return nil, nil
	}
	old, err := f.readRun()
	switch {
	case err != nil && slices.Contains(names, runFile):
		return nil, fmt.Errorf("the folder is not empty, and holds no capture to overwrite or resume: %w", err)
	case err != nil:
		return nil, fmt.Errorf("%s: the folder is not empty, and holds no capture to overwrite or resume", f.Name())
	}
	return old, nil
}

// causeOverwritten marks a capture that is given up, and may be partly deleted.
const causeOverwritten = "another run began to overwrite this one"

// discard deletes the frames, log and export of the capture old, and nothing else.
func (f folder) discard(old *Run) error {
	// If this is cut short, what remains must not claim to be complete.
	old.Complete, old.Frames, old.Cause, old.GlyphMiss = false, nil, causeOverwritten, nil
	if err := f.putRun(old); err != nil {
		return err
	}
	if err := f.clear(func(int) bool { return false }); err != nil {
		return err
	}
	return f.removeWhole(deltasFile)
}

// clear deletes the export's manifest, and the files of every frame that is not
// to be kept. The manifest and the records go first, so that none outlives what it names.
func (f folder) clear(keep func(frame int) bool) error {
	names, err := f.list(framesDir)
	if err != nil {
		return f.writeError(framesDir, err)
	}
	var records, rest []string
	for _, name := range names {
		switch frame, ok := frameOf(strings.TrimSuffix(name, partial)); {
		case !ok, keep(frame) && !strings.HasSuffix(name, partial):
		case name == recordName(frame):
			records = append(records, path.Join(framesDir, name))
		default:
			rest = append(rest, path.Join(framesDir, name))
		}
	}
	if err := f.removeWhole(ManifestPath); err != nil && !errors.Is(err, unix.ENOTDIR) {
		return err
	}
	for _, name := range slices.Concat(records, rest) {
		if err := f.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return f.writeError(name, err)
		}
	}
	return f.clearExport(keep)
}
