// Package store writes a capture folder, in the formats of package capture, and
// resumes one that was cut short.
package store

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/go-json-experiment/json"

	"rendercap/adapter"
	"rendercap/capture"
	"rendercap/capture/enginenative"
	"rendercap/capture/layout"
	"rendercap/internal/platform"
	"rendercap/scene"
)

// Options configure [Create].
type Options struct {
	// Overwrite allows a folder that holds a capture, and deletes that capture.
	Overwrite bool
	// Resume, if not nil, continues the capture that the folder holds, if any.
	Resume *Resume
	Run    capture.Run
	// Timed, if not nil, is told at the end of each [Writer.Frame] how long the
	// file system took over the images and records, and how long the rest did.
	Timed func(frame int, encode, write time.Duration)
}

// End says how a run ended.
type End struct {
	// Shutdown holds the messages that the engine's Stop returned.
	Shutdown []adapter.Message
	// Warnings, unless nil, replace those that the run began with.
	Warnings []string
	// Err is why the run ended early, or nil.
	Err error
}

// Summary counts what a run recorded.
type Summary struct {
	Frames int
	// Kept counts those of Frames that an earlier run wrote.
	Kept int
	// Exported counts the frames that the export's manifest lists.
	Exported int
	// The validation counts include start-up and shutdown.
	ValidationErrors, ValidationWarnings int
	// UnexpectedRejections counts rejected deltas that did not declare it.
	UnexpectedRejections int
	// MissedRejections counts deltas that declared a rejection, but applied.
	MissedRejections int
}

// Writer records a run in a folder. Whenever the process stops, every record
// there has its images and deltas, and run.json says whether the run finished.
// A failure to write is an *adapter.EnvironmentError.
type Writer struct {
	dir     folder
	unlock  func()
	log     *os.File
	timed   func(frame int, encode, write time.Duration)
	line    []byte          // room for the text of the log
	logSum  layout.Checksum // of what has been written to it
	earlier earlier

	mu      sync.Mutex
	run     capture.Run // only Frames changes before Close
	summary Summary
	export  exportIndex
	failure error // the first error of Delta or Frame
	// idle holds the encoders not in use. A sync.Pool would give their large
	// buffers up at each collection.
	idle []*encoder
}

var _ adapter.Sink = (*Writer)(nil)

// Create starts a capture in dir, which it makes if need be. It refuses a
// folder that another run is writing to, and one that is not empty unless it
// holds a capture and o.Overwrite or o.Resume is set.
func Create(dir string, o Options) (*Writer, error) {
	kinds, err := layout.ParseKinds(strings.Join(o.Run.Settings.Kinds, ","))
	if err != nil {
		return nil, err
	}
	o.Run.Settings.Kinds = kinds
	if export := o.Run.Settings.Export; export != "" && export != enginenative.Name {
		return nil, fmt.Errorf("unknown export %q; want %s", export, enginenative.Name)
	}
	if err := os.MkdirAll(dir, 0o777); errors.Is(err, syscall.ENOTDIR) {
		return nil, fmt.Errorf("%s: not a folder", dir)
	} else if err != nil {
		return nil, adapter.Environmentf("cannot make the capture's folder: %w", err)
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, adapter.Environmentf("cannot open the capture's folder: %w", err)
	}
	w := &Writer{dir: folder{layout.Folder{Root: root}}, run: beginRun(o.Run), timed: o.Timed, logSum: layout.NewChecksum()}
	w.summary.count(o.Run.Device.Startup)
	if err := w.start(o); err != nil {
		w.release()
		return nil, err
	}
	return w, nil
}

func beginRun(r capture.Run) capture.Run {
	scrub(&r)
	r.Format, r.Frames, r.Complete, r.Cause, r.GlyphMiss, r.Checksums = capture.FormatVersion, nil, false, "", nil, nil
	r.GamePart, r.Mission = cmp.Or(r.GamePart, "part1"), cmp.Or(r.Mission, r.Settings.Input)
	r.ModuleHashes, r.LogsIgnored = maps.Clone(r.ModuleHashes), true
	r.Validation = capture.RunValidation{Startup: summarize(r.Device.Validating, r.Device.Startup)}
	return r
}

func (w *Writer) start(o Options) (err error) {
	if w.unlock, err = w.dir.lock(); err != nil {
		return err
	}
	old, err := w.dir.held()
	if old != nil {
		defer old.Close()
	}
	switch {
	case old == nil:
	case o.Resume != nil && old.Run.Cause != causeOverwritten:
		err = w.resume(old, o.Resume)
	case o.Resume != nil, o.Overwrite:
		err = w.dir.discard(&old.Run)
	default:
		err = fmt.Errorf("%s: the folder is not empty; --overwrite replaces the capture in it", w.dir.Name())
	}
	if err != nil || w.Complete() {
		return err
	}
	if err := w.dir.putRun(&w.run); err != nil {
		return err
	}
	if err := w.dir.MkdirAll(layout.FramesDir, 0o777); err != nil {
		return w.dir.writeError(layout.FramesDir, err)
	}
	if w.log, err = w.dir.OpenFile(layout.DeltasPath, os.O_WRONLY|os.O_CREATE, 0o666); err == nil {
		_, err = w.log.Seek(w.earlier.logBytes, io.SeekStart) // Windows does not truncate a file that is open for appending
		if err = cmp.Or(err, w.log.Truncate(w.earlier.logBytes)); err != nil {
			_ = w.log.Close() // nothing was written
		}
	}
	return w.dir.writeError(layout.DeltasPath, err)
}

// release unlocks and closes the folder.
func (w *Writer) release() {
	w.unlock()
	_ = w.dir.Close()
}

// Delta appends a line to the log. The line is in the file on return. Calls
// must not overlap each other.
func (w *Writer) Delta(frame int, d *scene.Delta, version uint64, rejected *adapter.Rejected) error {
	if w.earlier.logLines > 0 { // checked and counted when the run was resumed
		w.earlier.logLines--
		return nil
	}
	s := spool{text: w.line[:0], to: io.MultiWriter(w.log, w.logSum)}
	err := s.logLine(frame, d, version, rejected)
	if err == nil {
		err = w.dir.writeError(layout.DeltasPath, s.flush())
	}
	w.line = s.text
	w.mu.Lock()
	defer w.mu.Unlock()
	w.summary.countDelta(d, rejected)
	w.failure = cmp.Or(w.failure, err)
	return err
}

func (s *Summary) countDelta(d *scene.Delta, rejected *adapter.Rejected) {
	if rejected != nil && !rejected.Expected {
		s.UnexpectedRejections++
	} else if rejected == nil && d.Expect != "" {
		s.MissedRejections++
	}
}

// Frame writes a frame's images, its export, its optional records, and last its
// render-frame record. After an error the frame has no files. Frames may be
// written concurrently and in any order.
func (w *Writer) Frame(res *adapter.Result) error { return w.frame(res, nil) }

// frame writes a frame whose record is begun in r, or else is made from res alone.
func (w *Writer) frame(res *adapter.Result, r *capture.Record) error {
	enc, began := w.takeEncoder(), platform.Now()
	enc.writing = 0
	clear(enc.checksums)
	if r == nil {
		r = describe(&w.run, res)
	}
	err := w.writeFrame(enc, res, r)
	if w.timed != nil {
		w.timed(res.Plan.Frame, platform.Since(began)-enc.writing, enc.writing)
	}
	if err != nil {
		for b := range res.Plan.Buffers.All() {
			_ = w.dir.Remove(layout.ImagePath(res.Plan.Frame, b)) // most were never written
		}
		for _, kind := range w.run.Settings.Kinds {
			_ = w.dir.Remove(layout.KindPath(res.Plan.Frame, kind))
		}
		if w.exports(res) {
			_ = w.dir.removeExport(res.Plan.Frame)
		}
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.idle = append(w.idle, enc)
	w.summary.count(res.Frame.Messages)
	w.failure = cmp.Or(w.failure, err)
	if err == nil {
		w.run.Frames = append(w.run.Frames, res.Plan.Frame)
		if w.exports(res) {
			w.listExport(res)
		}
	}
	return err
}

func (w *Writer) takeEncoder() *encoder {
	w.mu.Lock()
	defer w.mu.Unlock()
	last := len(w.idle) - 1
	if last < 0 {
		return &encoder{checksums: map[string]string{}, hashers: map[adapter.Buffer]*hasher{}}
	}
	enc := w.idle[last]
	w.idle = w.idle[:last]
	return enc
}

func (w *Writer) writeFrame(enc *encoder, res *adapter.Result, r *capture.Record) error {
	p, began := res.Plan, platform.Now()
	for b := range p.Buffers.All() {
		pixels := res.Frame.Pixels[b]
		if want := p.Width * p.Height * b.PixelBytes(); len(pixels) != want {
			return adapter.Environmentf("frame %d: the engine gave %d bytes of %s; %dx%d takes %d",
				p.Frame, len(pixels), b, p.Width, p.Height, want)
		}
		a := capture.Artifact{FrameID: p.Frame, Path: layout.ImageName(p.Frame, b), Width: p.Width, Height: p.Height}
		var err error
		a.Seal, err = enc.put(w.dir, layout.ImagePath(p.Frame, b), func(file timedFile) (_ layout.Checksum, err error) {
			a.SHA256, err = enc.encode(file, b, p.Width, p.Height, pixels)
			return layout.NewSeal(a.SHA256, a.Width, a.Height), err
		})
		if err != nil {
			return err
		}
		if b == adapter.Color {
			r.PixelArtifact = &a
		} else {
			r.Buffers[b.String()] = a
		}
	}
	if w.exports(res) {
		if err := w.writeExport(enc, res); err != nil {
			return err
		}
	}
	r.Diagnostics.Timings.Encode = millis(platform.Since(began))

	for _, kind := range w.run.Settings.Kinds {
		var err error
		switch e, name := envelope(&w.run, kind, p.Frame), layout.KindPath(p.Frame, kind); kind {
		case layout.KindFrameTrace:
			err = putRecords(w.dir, enc, p.Frame, name, 1, func(int) *capture.Trace { return trace(e, res, len(r.VisibleObjectIDs)) })
		case layout.KindAnimationPose:
			err = putRecords(w.dir, enc, p.Frame, name, len(res.Poses), func(i int) *capture.Pose { return pose(e, &res.Poses[i]) })
		case layout.KindFXLifecycle:
			err = putRecords(w.dir, enc, p.Frame, name, len(p.Effects), func(i int) *capture.Effect { return effect(e, &p.Effects[i]) })
		}
		if err != nil {
			return err
		}
	}
	return w.putRecord(enc, r, p.Draws)
}

// putRecords writes a file of n records, one to a line.
func putRecords[T any](dir folder, enc *encoder, frame int, name string, n int, record func(int) *T) error {
	enc.text.Reset()
	for i := range n {
		if err := json.MarshalWrite(&enc.text, record(i), layout.Encoding); err != nil {
			if e, ok := errors.AsType[*json.SemanticError](err); ok {
				return fmt.Errorf("frame %d cannot be recorded: %s is not finite", frame, e.JSONPointer)
			}
			return err
		}
		enc.text.WriteByte('\n')
	}
	enc.checksums[name] = layout.ChecksumOf(enc.text.Bytes())
	defer addSince(&enc.writing, platform.Now())
	return dir.putBytes(name, enc.text.Bytes())
}

// Close writes the final manifest and run.json, and frees the folder. Call it once,
// after every Delta and Frame has returned. The run is complete unless end.Err is set
// or a write failed, and is called so only once its files are on the disk. The error
// is Close's own, and the Summary holds even then.
func (w *Writer) Close(end End) (Summary, error) {
	defer w.release()
	w.run.Frames = append(w.run.Frames, w.earlier.frames...)
	w.summary.Frames = len(w.run.Frames)
	w.summary.Exported = len(w.export.frames)
	if w.Complete() {
		return w.summary, nil
	}
	ownErr := cmp.Or(w.dir.writeError(layout.DeltasPath, w.log.Close()), w.putManifest())
	if cmp.Or(end.Err, w.failure, ownErr) == nil {
		ownErr = w.dir.syncAll()
	}
	w.summary.count(end.Shutdown)

	w.run.Checksums = map[string]string{layout.DeltasPath: w.logSum.String()}
	if w.export.checksum != "" {
		w.run.Checksums[layout.ManifestPath] = w.export.checksum
	}
	slices.Sort(w.run.Frames)
	if end.Warnings != nil {
		w.run.Warnings = eachWithoutPaths(end.Warnings)
	}
	if w.run.Settings.Export != "" && w.summary.Exported == 0 {
		w.run.Warnings = append(slices.Clip(w.run.Warnings), nothingExported)
	}
	w.run.Validation.Shutdown = new(summarize(w.run.Device.Validating, end.Shutdown))
	if cause := cmp.Or(end.Err, w.failure, ownErr); cause != nil {
		w.run.Cause, w.run.GlyphMiss = layout.WithoutPaths(cause.Error()), glyphMiss(cause)
	} else {
		w.run.Complete = true
	}
	return w.summary, cmp.Or(ownErr, w.dir.putRun(&w.run))
}
