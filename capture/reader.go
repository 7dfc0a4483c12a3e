package capture

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"path"
	"path/filepath"
	"slices"

	"rendercap/adapter"
	"rendercap/capture/layout"
	"rendercap/internal/assetfs"
	"rendercap/internal/jsonx"
)

// Reader reads a capture, finished or not. It is safe for concurrent use.
type Reader struct {
	Run Run
	// Frames lists the frames that have a record, ascending. It comes from the
	// folder, so it can differ from what Run.Frames claims.
	Frames []int

	dir          layout.Folder
	allowOutside bool
}

// ErrOutside is for a path or a link that a confined [Reader] will not follow.
var ErrOutside = errors.New("leads out of the capture; --allow-outside permits that")

// Open opens the capture in dir, and will read nothing outside that folder. The
// caller must close it.
func Open(dir string) (*Reader, error) { return openReader(dir, false) }

// OpenUnconfined is [Open] for a capture that is trusted: its records, images
// and log may lie anywhere.
func OpenUnconfined(dir string) (*Reader, error) { return openReader(dir, true) }

func openReader(dir string, allowOutside bool) (*Reader, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	r := &Reader{dir: layout.Folder{Root: root}, allowOutside: allowOutside}
	if err := r.load(); err != nil {
		_ = r.Close() // only read
		return nil, err
	}
	return r, nil
}

func (r *Reader) load() error {
	run, err := readRun(r.dir)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("%s: not a capture: it has no %s", r.dir.Name(), layout.RunPath)
	case err != nil && r.escapes(layout.RunPath):
		return r.dir.Fail(layout.RunPath, errors.New("a link leads out of the capture; put the file itself there"))
	case err != nil:
		return err
	}
	r.Run = *run
	names, err := reach(r, layout.FramesDir, layout.Folder.List)
	if err != nil {
		return err
	}
	for _, name := range names {
		if frame, ok := layout.FrameOf(name); ok && name == layout.RecordName(frame) {
			r.Frames = append(r.Frames, frame)
		}
	}
	slices.Sort(r.Frames)
	return nil
}

// Close releases the folder.
func (r *Reader) Close() error { return r.dir.Close() }

// Record reads a frame's record.
func (r *Reader) Record(frame int) (*Record, error) {
	return readRecord(r, layout.RecordPath(frame), ParseRecord)
}

// Trace reads a frame's frame-trace record. Like Poses and Effects, it fails
// with [fs.ErrNotExist] if the run did not write that kind.
func (r *Reader) Trace(frame int) (*Trace, error) {
	return readRecord(r, layout.KindPath(frame, layout.KindFrameTrace), ParseTrace)
}

// Poses reads a frame's animation-pose records.
func (r *Reader) Poses(frame int) ([]*Pose, error) {
	return readRecords(r, layout.KindPath(frame, layout.KindAnimationPose), ParsePose)
}

// Effects reads a frame's fx-lifecycle records.
func (r *Reader) Effects(frame int) ([]*Effect, error) {
	return readRecords(r, layout.KindPath(frame, layout.KindFXLifecycle), ParseEffect)
}

func readRecord[T any](r *Reader, name string, decode func([]byte) (*T, error)) (*T, error) {
	data, err := r.ReadFile(name)
	if err != nil {
		return nil, err
	}
	record, err := decode(data)
	if err != nil {
		return nil, r.dir.Fail(name, err)
	}
	return record, nil
}

// readRecords reads a file that has a record on each line.
func readRecords[T any](r *Reader, name string, decode func([]byte) (*T, error)) ([]*T, error) {
	data, err := r.ReadFile(name)
	if err != nil {
		return nil, err
	}
	var records []*T
	n := 0
	for line := range bytes.Lines(data) {
		if n++; len(bytes.TrimSpace(jsonx.TrimBOM(line))) == 0 {
			continue
		}
		record, err := decode(line)
		if err != nil {
			return nil, r.dir.Fail(name, jsonx.OnLine(n, err))
		}
		records = append(records, record)
	}
	return records, nil
}

// Image decodes one buffer of a record's frame. It checks the image's size
// against the record, but not its hash; see [Image.SHA256].
func (r *Reader) Image(record *Record, b adapter.Buffer) (*Image, error) {
	a, ok := record.Artifact(b)
	if !ok {
		return nil, fmt.Errorf("%s: frame %d has no %s buffer", r.dir.Name(), record.FrameID, b)
	}
	name := path.Join(layout.FramesDir, a.Path)
	if path.IsAbs(a.Path) {
		name = a.Path
	}
	if !fs.ValidPath(name) && !r.allowOutside {
		return nil, fmt.Errorf("%s: frame %d: the path %q %w", r.dir.Name(), record.FrameID, a.Path, ErrOutside)
	}
	data, err := r.ReadFile(name)
	if err != nil {
		return nil, err
	}
	img, err := DecodeImage(data, b)
	if err == nil && (img.Width != a.Width || img.Height != a.Height) {
		err = fmt.Errorf("the image is %dx%d, but its record says %dx%d", img.Width, img.Height, a.Width, a.Height)
	}
	if err != nil {
		return nil, r.dir.Fail(name, err)
	}
	return img, nil
}

// Deltas yields the log a line at a time, and stops after an error. If the run
// is not complete, a last line that was cut short is left out.
func (r *Reader) Deltas() iter.Seq2[*Delta, error] {
	return func(yield func(*Delta, error) bool) {
		if err := r.readLog(func(d *Delta) bool { return yield(d, nil) }); err != nil {
			yield(nil, r.dir.Fail(layout.DeltasPath, err))
		}
	}
}

func (r *Reader) readLog(yield func(*Delta) bool) error {
	file, err := follow(r, layout.DeltasPath, layout.Folder.OpenRegular)
	if errors.Is(err, fs.ErrNotExist) && !r.Run.Complete && len(r.Frames) == 0 {
		return nil
	} else if err != nil {
		return err
	}
	defer file.Close()
	var fault error
	err = layout.EachLine(file, r.Run.Complete, func(n int, line []byte) bool {
		d := new(Delta)
		fault = jsonx.OnLine(n, jsonx.Unmarshal(line, d))
		return fault == nil && yield(d)
	})
	return cmp.Or(fault, err)
}

// ReadFile returns a file of the capture as it is on disk.
func (r *Reader) ReadFile(name string) ([]byte, error) {
	return reach(r, name, layout.Folder.Read)
}

// OpenFile is ReadFile for a file that may be long. The caller must close it.
func (r *Reader) OpenFile(name string) (io.ReadCloser, error) {
	file, err := reach(r, name, layout.Folder.OpenRegular)
	if err != nil {
		return nil, err
	}
	return file, nil
}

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
