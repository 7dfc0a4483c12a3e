package store

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"rendercap/adapter"
	"rendercap/capture"
	"rendercap/capture/enginenative"
	"rendercap/capture/layout"
	"rendercap/internal/limit"
	"rendercap/scene"
)

// Resume has [Create] continue a capture. Create refuses, and changes nothing, if
// the capture has other settings, modules, device or deltas than this run.
//
// The caller then gives the Writer every delta from frame 0, and each frame that
// is not [Writer.Kept]; or nothing at all, if it is [Writer.Complete].
type Resume struct {
	// Replay gives sink the deltas of the run's first frames, and returns any
	// error from it. They are compared with the log, which holds each asset's hash.
	Replay func(frames int, sink adapter.DeltaSink) error
}

// earlier is what a Writer takes over from the run that it resumes.
type earlier struct {
	frames   []int // whole, ascending
	logLines int   // that the caller has yet to repeat
	logBytes int64 // of those lines
	complete bool
}

// Kept reports whether the run that w resumes has written a frame.
func (w *Writer) Kept(frame int) bool {
	_, found := slices.BinarySearch(w.earlier.frames, frame)
	return found
}

// Complete reports whether the run that w resumes left nothing to do. Close then
// returns its Summary and writes nothing.
func (w *Writer) Complete() bool { return w.earlier.complete }

// resume takes over the whole frames of the capture in r, and deletes the rest.
func (w *Writer) resume(r *capture.Reader, o *Resume) error {
	old := &r.Run
	if err := sameRun(old, &w.run); err != nil {
		return fmt.Errorf("cannot resume %s: %w", w.dir.Name(), err)
	}
	logged, err := w.checkLog(r, o)
	if err != nil {
		return fmt.Errorf("cannot resume %s: %w", w.dir.Name(), err)
	}
	for _, frame := range r.Frames {
		if frame < logged {
			w.keep(frame)
		}
	}
	w.summary.Kept = len(w.earlier.frames)
	if w.isWhole(r) {
		w.summary.count(old.Validation.Shutdown.Messages)
		w.earlier.complete = true
		return nil
	}
	if err := w.dir.putRun(&w.run); err != nil { // no longer complete, if it was
		return err
	}
	if err := w.dir.clear(w.Kept); err != nil {
		return err
	}
	return w.putManifest()
}

// isWhole reports whether the capture in r is complete, and has nothing but what w has taken over.
func (w *Writer) isWhole(r *capture.Reader) bool {
	old := &r.Run
	log, err := w.dir.Stat(layout.DeltasPath)
	return old.Complete && old.Cause == "" && old.Validation.Shutdown != nil &&
		w.summary.Kept == old.Settings.Frames && slices.Equal(r.Frames, w.earlier.frames) && slices.Equal(old.Frames, w.earlier.frames) &&
		err == nil && log.Size() == w.earlier.logBytes && old.Checksums[layout.DeltasPath] == w.logSum.String() &&
		(len(w.export.frames) == 0 || w.dir.Intact(layout.ManifestPath, old.Checksums[layout.ManifestPath]))
}

// keep takes over a frame, unless one of its files is absent or damaged.
func (w *Writer) keep(frame int) {
	own := layout.RecordPath(frame)
	text, err := w.dir.Read(own)
	if err != nil {
		return
	}
	record, err := capture.ParseRecord(text)
	if err != nil {
		return
	}
	sums := record.Diagnostics.Checksums
	if sums[own] != layout.RecordChecksum(text) {
		return
	}
	for b := range adapter.BufferCount {
		if a, ok := record.Artifact(b); ok && !w.dir.sealed(layout.ImagePath(frame, b), &a) {
			return
		}
	}
	s := &w.run.Settings
	exported := enginenative.Exports(s.Export, s.ExportFrames, frame, record.History.Reset)
	for _, name := range w.filesBeside(frame, exported) {
		if !w.dir.Intact(name, sums[name]) {
			return
		}
	}
	w.earlier.frames = append(w.earlier.frames, frame)
	w.summary.count(record.Validation.Messages)
	if exported {
		w.export.frames = append(w.export.frames, enginenative.Written{Frame: frame, Reference: s.Reference > 0, Scaled: s.ReferenceScale > 1})
	}
}

// sealed reports whether an image's file is the one that its record was written for.
func (f folder) sealed(name string, a *capture.Artifact) bool {
	file, err := f.OpenRegular(name)
	if err != nil {
		return false
	}
	defer file.Close()
	seal := layout.NewSeal(a.SHA256, a.Width, a.Height)
	_, err = io.Copy(seal, file)
	return err == nil && seal.String() == a.Seal
}

// filesBeside names the files that a frame's record has checksums of.
func (w *Writer) filesBeside(frame int, exported bool) (names []string) {
	for _, kind := range w.run.Settings.Kinds {
		names = append(names, layout.KindPath(frame, kind))
	}
	if exported {
		names = append(names, layout.ExportPaths(frame, w.run.Settings.Reference > 0)...)
	}
	return names
}

// sameRun returns an error that names each difference between what two runs set
// out to do, by its key in run.json.
func sameRun(old, now *capture.Run) error {
	was, errOld := identity(old)
	is, errNow := identity(now)
	if err := cmp.Or(errOld, errNow); err != nil {
		return err
	}
	keys := sortedSet(slices.AppendSeq(slices.Collect(maps.Keys(was)), maps.Keys(is)))
	var changes []string
	for _, key := range keys {
		switch a, b := cmp.Or(was[key], "not set"), cmp.Or(is[key], "not set"); {
		case a == b:
		case key == "settings.input_sha256":
			changes = append(changes, "the input has changed")
		case key == "settings.shaders_sha256":
			changes = append(changes, "a shader has changed")
		case key == "settings.environment_sha256":
			changes = append(changes, "the environment map has changed")
		case strings.HasPrefix(key, "module_hashes."):
			changes = append(changes, "the module "+strings.TrimPrefix(key, "module_hashes.")+" has changed")
		default:
			changes = append(changes, fmt.Sprintf("%s was %s and is %s", key, a, b))
		}
	}
	if changes == nil {
		return nil
	}
	return fmt.Errorf("%s; %s", strings.Join(changes, "; "), startAnew)
}

const startAnew = "--overwrite starts anew"

// identity returns the JSON of each key that decides what a run writes. Those
// within an object are named as in settings.size.
func identity(r *capture.Run) (map[string]string, error) {
	data, err := json.Marshal(&capture.Run{
		Settings: r.Settings, GamePart: r.GamePart, Mission: r.Mission, ToolVersion: r.ToolVersion,
		ModuleHashes: r.ModuleHashes, Adapter: r.Adapter, Device: r.Device, Notes: r.Notes,
	}, layout.Encoding)
	if err != nil {
		return nil, err
	}
	var top map[string]jsontext.Value
	if err := json.Unmarshal(data, &top); err != nil {
		return nil, err
	}
	values := map[string]string{}
	for key, value := range top {
		var members map[string]jsontext.Value
		if json.Unmarshal(value, &members) != nil { // not an object
			values[key] = string(value)
		}
		for name, member := range members {
			values[key+"."+name] = string(member)
		}
	}
	return values, nil
}

// errLogEnds stops a replay at the first delta that the log lacks, or has damaged.
var errLogEnds = errors.New("the log ends")

// checkLog replays the frames of the capture in r against its log, and takes over
// the lines up to the first that is absent or damaged. Those hold every delta of
// the frames below logged.
func (w *Writer) checkLog(r *capture.Reader, o *Resume) (logged int, err error) {
	var log io.Reader = strings.NewReader("")
	if file, err := w.dir.OpenRegular(layout.DeltasPath); err == nil {
		defer file.Close()
		log = file
	} else if !errors.Is(err, fs.ErrNotExist) {
		return 0, w.dir.Fail(layout.DeltasPath, err)
	}
	if n := len(r.Frames); n > 0 {
		logged = min(r.Frames[n-1]+1, w.run.Settings.Frames)
	}
	c := &logChecker{w: w, lines: wholeLines(log), checksum: r.Run.Checksums[layout.DeltasPath]}
	if err = o.Replay(logged, c); errors.Is(err, errLogEnds) {
		return c.frame, nil
	}
	return logged, err
}

// wholeLines scans lines with their ends, and so leaves out one that was cut short.
func wholeLines(r io.Reader) *bufio.Scanner {
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, int(limit.FileBytes.Max))
	lines.Split(func(data []byte, _ bool) (int, []byte, error) {
		if n := bytes.IndexByte(data, '\n') + 1; n > 0 {
			return n, data[:n], nil
		}
		return 0, nil, nil
	})
	return lines
}

// logChecker is a sink that compares each delta with the log's next line.
type logChecker struct {
	w        *Writer
	lines    *bufio.Scanner
	checksum string // of the whole log; empty if the run was killed
	frame    int    // of the last delta
}

func (c *logChecker) Delta(frame int, d *scene.Delta, version uint64, rejected *adapter.Rejected) error {
	w := c.w
	if c.frame = frame; !c.lines.Scan() {
		return errLogEnds
	}
	var err error
	if w.line, err = appendLogLine(w.line[:0], frame, d, version, rejected); err != nil {
		return err
	}
	if bytes.Equal(c.lines.Bytes(), w.line) {
		w.earlier.logLines++
		w.earlier.logBytes += int64(len(w.line))
		_, _ = w.logSum.Write(w.line) // never fails
		w.summary.countDelta(d, rejected)
		return nil
	}
	change, ofAFile := firstChange(c.lines.Bytes(), w.line)
	damaged := !ofAFile
	if c.checksum != "" {
		damaged = change == "" || !w.dir.Intact(layout.DeltasPath, c.checksum)
	}
	if damaged {
		return errLogEnds
	}
	return fmt.Errorf("a file that the input refers to has changed: at frame %d, %s differs from line %d of %s; %s",
		frame, change, w.earlier.logLines+1, layout.DeltasPath, startAnew)
}

// firstChange names the first op in which two lines differ, and says whether
// another content of a file explains that. It names none if a line is no delta,
// or the two differ in their spacing alone.
func firstChange(old, now []byte) (change string, ofAFile bool) {
	var was, is capture.Delta
	if json.Unmarshal(old, &was) != nil || json.Unmarshal(now, &is) != nil || reflect.DeepEqual(was, is) {
		return "", false
	}
	if was.Frame != is.Frame || was.Index != is.Index || len(was.Ops) != len(is.Ops) {
		return "the delta", false
	}
	for i, op := range is.Ops {
		if reflect.DeepEqual(op, was.Ops[i]) {
			continue
		}
		var names struct {
			Asset *scene.AssetID `json:"asset"`
			File  string         `json:"file"`
		}
		_ = json.Unmarshal(op.Fields, &names) // the kind alone will do
		switch ofAFile = op.SHA256 != was.Ops[i].SHA256; {
		case names.File != "":
			return fmt.Sprintf("the %s %s", op.Kind, names.File), true
		case names.Asset != nil:
			return fmt.Sprintf("the %s with asset id %d", op.Kind, *names.Asset), ofAFile
		}
		return fmt.Sprintf("op %d (%s)", i, op.Kind), ofAFile
	}
	return "the delta", false
}
