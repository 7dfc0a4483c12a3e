package store

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"rendercap/adapter"
	"rendercap/capture"
	"rendercap/internal/enginenative"
	"rendercap/internal/layout"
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
	// ExportFrames picks the frames of an export; nil is all that have history.
	ExportFrames func(frame int) bool
}

// earlier is what a Writer takes over from the run that it resumes.
type earlier struct {
	frames   []int // whole, ascending
	logLines int   // that the caller has yet to repeat
	logBytes int64 // up to the last line end
	complete bool
}

// decodedFrames is how many of the last frames have their images decoded before
// they are kept. A power cut damages those; to decode all costs as much as drawing.
const decodedFrames = 16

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
	logged, err := w.checkLog(r.Frames, o)
	if err != nil {
		return fmt.Errorf("cannot resume %s: %w", w.dir.Name(), err)
	}
	for i, frame := range r.Frames {
		if frame < logged {
			w.keep(r, frame, o, i >= len(r.Frames)-decodedFrames)
		}
	}
	w.summary.Kept = len(w.earlier.frames)
	listed := len(w.export.frames) == 0 || w.dir.filled(layout.ManifestPath)
	if old.Complete && listed && w.summary.Kept == old.Settings.Frames {
		if shutdown := old.Validation.Shutdown; shutdown != nil {
			w.summary.count(shutdown.Messages)
		}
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

// keep takes over a frame, unless one of its files is absent or damaged.
func (w *Writer) keep(r *capture.Reader, frame int, o *Resume, decode bool) {
	record, err := r.Record(frame)
	if err != nil {
		return
	}
	whole, s := true, &w.run.Settings
	for b := range adapter.BufferCount {
		a, ok := record.Artifact(b)
		if ok && decode {
			img, err := r.Image(record, b)
			whole = whole && err == nil && img.SHA256() == a.SHA256
		} else if ok {
			whole = whole && w.dir.filled(path.Join(layout.FramesDir, layout.ImageName(frame, b)))
		}
	}
	for _, kind := range s.Kinds {
		_, err := w.dir.Stat(layout.KindPath(frame, kind)) // it may be empty
		whole = whole && err == nil
	}
	exported := s.Export != "" && record.History.Reset == ""
	if o.ExportFrames != nil {
		exported = s.Export != "" && o.ExportFrames(frame)
	}
	if !whole || exported && !w.dir.hasExport(frame, s.Reference > 0) {
		return
	}
	w.earlier.frames = append(w.earlier.frames, frame)
	w.summary.count(record.Validation.Messages)
	if exported {
		w.export.frames = append(w.export.frames, enginenative.Written{Frame: frame, Reference: s.Reference > 0})
	}
}

func (f folder) hasExport(frame int, reference bool) bool {
	for m := range enginenative.Images(reference) {
		if !f.filled(path.Join(exportDir(frame), m.File)) {
			return false
		}
	}
	return f.filled(path.Join(exportDir(frame), enginenative.MetadataFile))
}

// filled reports whether name is a file that is not empty.
func (f folder) filled(name string) bool {
	info, err := f.Stat(name)
	return err == nil && info.Mode().IsRegular() && info.Size() > 0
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
