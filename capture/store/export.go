package store

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strconv"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter"
	"rendercap/capture/enginenative"
	"rendercap/capture/layout"
)

const nothingExported = "no frame was exported, so there is no " + layout.ManifestPath +
	": a frame needs history, which the first of a run lacks, or to be named by --export-frames"

// exportIndex holds the frames of an export that are whole.
type exportIndex struct {
	frames   []enginenative.Written
	listed   int    // by the manifest on disk
	checksum string // of that manifest
}

func (w *Writer) exports(res *adapter.Result) bool {
	return w.run.Settings.Export == enginenative.Name && res.Frame.Temporal != nil
}

// writeExport writes a frame's images, then its metadata.
func (w *Writer) writeExport(enc *encoder, res *adapter.Result) error {
	if err := enginenative.Exportable(res); err != nil {
		return err
	}
	dir := layout.ExportDir(res.Plan.Frame)
	if err := w.dir.MkdirAll(dir, 0o777); err != nil {
		return w.dir.writeError(dir, err)
	}
	for m := range enginenative.Images(res.Reference != nil) {
		name := path.Join(dir, m.File)
		var fault error
		sum, err := enc.put(w.dir, name, func(file timedFile) (layout.Checksum, error) {
			fault = m.Encode(file, &enc.export, res)
			return layout.NewChecksum(), fault
		})
		if errors.Is(fault, enginenative.ErrNotFinite) {
			return fault // the scene's, not the disk's
		} else if err != nil {
			return err
		}
		enc.checksums[name] = sum
	}
	name := path.Join(dir, enginenative.MetadataFile)
	checksum, err := w.dir.putIndented(name, exportMetadata(w.run.Mission, res))
	enc.checksums[name] = checksum
	return err
}

// listExport notes a whole frame; w.mu is held. So that a killed run leaves a
// manifest, it is rewritten each time that the frames have grown by an eighth,
// which costs the same for each frame however long the run.
func (w *Writer) listExport(res *adapter.Result) {
	x := &w.export
	x.frames = append(x.frames, enginenative.Written{Frame: res.Plan.Frame, Reference: res.Reference != nil, Scaled: w.run.Settings.ReferenceScale > 1})
	if len(x.frames) > x.listed+x.listed/8 {
		_ = w.putManifest() // Close tries again, and reports
	}
}

// putManifest brings the manifest up to date. Without a frame there is none, as
// the consumer refuses an empty one.
func (w *Writer) putManifest() error {
	x := &w.export
	if x.listed == len(x.frames) {
		return nil
	}
	slices.SortFunc(x.frames, func(a, b enginenative.Written) int { return cmp.Compare(a.Frame, b.Frame) })
	checksum, err := w.dir.putIndented(layout.ManifestPath, enginenative.NewManifest(w.run.Mission, w.run.ToolVersion, x.frames))
	if err == nil {
		x.listed, x.checksum = len(x.frames), checksum
	}
	return err
}

// clearExport deletes the exported frames that are not to be kept, and the
// folders that this empties.
func (f folder) clearExport(keep func(frame int) bool) error {
	if info, err := f.Lstat(enginenative.Dir); err == nil && info.Mode().IsRegular() {
		return nil
	}
	names, err := f.List(enginenative.Dir)
	if err != nil {
		return f.writeError(enginenative.Dir, err)
	}
	for _, name := range names {
		if frame, err := strconv.Atoi(name); err == nil && frame >= 0 && name == enginenative.FrameDir(frame) && !keep(frame) {
			if err := f.removeExport(frame); err != nil {
				return err
			}
		}
	}
	f.removeIfEmpty(enginenative.Dir)
	return nil
}

// removeExport deletes one frame of an export.
func (f folder) removeExport(frame int) (err error) {
	for _, name := range layout.ExportPaths(frame, true) {
		err = cmp.Or(err, f.removeWhole(name))
	}
	f.removeIfEmpty(layout.ExportDir(frame))
	return err
}

// removeWhole deletes a file and its unfinished form, where they exist.
func (f folder) removeWhole(name string) error {
	for _, name := range []string{name, name + layout.Partial} {
		if err := f.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return f.writeError(name, err)
		}
	}
	return nil
}

func (f folder) removeIfEmpty(dir string) {
	if info, err := f.Lstat(dir); err == nil && info.IsDir() {
		_ = f.Remove(dir) // fails if the user keeps files there
	}
}

// exportMetadata describes an exported frame, so that it needs no record.
func exportMetadata(sceneName string, res *adapter.Result) *enginenative.Metadata {
	p, c := res.Plan, &res.Plan.Camera
	m := &enginenative.Metadata{
		FrameIndex: p.Frame, HistoryFrameIndex: max(p.Frame-1, 0), Width: p.Width, Height: p.Height,
		SourceKind: enginenative.SourceKind, RealExternalData: true, SceneName: sceneName,
		DataDescription: "the inputs of rendercap's TAA pass",
		JitterX:         &c.Jitter[0], JitterY: &c.Jitter[1],
		PreviousJitterX: &c.PreviousJitter[0], PreviousJitterY: &c.PreviousJitter[1],
		Camera:         &enginenative.Camera{View: rowMajor(&c.View), Projection: rowMajor(&c.Projection)},
		PreviousCamera: &enginenative.Camera{View: rowMajor(&c.PreviousView), Projection: rowMajor(&c.PreviousProjection)},
		Near:           &c.Near, Far: &c.Far, DepthEncoding: enginenative.DepthNormalized, Exposure: &p.Exposure,
		HistoryLength: &p.History.Length, MovingObjects: new(movingObjects(p)),
	}
	if reason := p.History.Reset; reason != "" {
		m.HistoryReset, m.HistoryFrameIndex = true, p.Frame
		m.Notes = []string{"History was reset (" + string(reason) + ") and equals the current frame."}
	}
	if res.Reference != nil {
		m.ReferenceSamples = res.Reference.Samples
		if res.Reference.Scale > 1 {
			m.ReferenceScale = res.Reference.Scale
		}
	}
	return m
}

// movingObjects reports whether some motion may not follow from depth and the
// cameras. Even a particle at rest counts, since it writes motion but no depth.
func movingObjects(p *adapter.Plan) bool {
	displaces := p.Time != p.PreviousTime &&
		slices.ContainsFunc(p.MaterialShaders, func(s adapter.Pass) bool { return s.Vertex != nil && s.Mentions("rc_time") })
	allJoints, allWeights := drawnPoses(p)
	var joints, weights []uint32
	for i := range p.Draws {
		switch d := &p.Draws[i]; {
		case d.Key.Has(adapter.KeyLayer):
			if l := &p.Layers[d.Layer]; l.MotionScale != 0 || l.MotionOffset != (mgl32.Vec2{}) {
				return true
			}
		case d.Particles > 0, d.Transform != d.Previous, displaces && d.Key.Has(adapter.KeyDisplaced):
			return true
		default:
			if d.Key.Has(adapter.KeySkinned) {
				joints = append(joints, d.Joints)
			}
			if d.Key.Has(adapter.KeyMorphed) {
				weights = append(weights, d.Weights)
			}
		}
	}
	return poseChanged(allJoints, joints) || poseChanged(allWeights, weights)
}

// drawnPoses returns a plan's poses without those of the shadow casters, which come last.
func drawnPoses(p *adapter.Plan) (joints []mgl32.Mat4, weights []float32) {
	joints, weights = p.Joints, p.Weights
	for i := range p.ShadowMaps.Casters {
		d := &p.ShadowMaps.Casters[i]
		if d.Key.Has(adapter.KeySkinned) {
			joints = joints[:min(len(joints), int(d.Joints))]
		}
		if d.Key.Has(adapter.KeyMorphed) {
			weights = weights[:min(len(weights), int(d.Weights))]
		}
	}
	return joints, weights
}

// poseChanged compares the halves, present and previous, of each run of values.
// A run reaches from one of starts to the next.
func poseChanged[T comparable](values []T, starts []uint32) bool {
	for _, start := range slices.Backward(sortedSet(starts)) {
		run := values[start:]
		if !slices.Equal(run[:len(run)/2], run[len(run)/2:]) {
			return true
		}
		values = values[:start]
	}
	return false
}
