package diff

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"rendercap/adapter"
	"rendercap/capture"
	"rendercap/capture/diff/internal/jsondiff"
	"rendercap/capture/diff/internal/pixel"
	"rendercap/capture/enginenative"
	"rendercap/capture/layout"
	"rendercap/internal/codec/exr"
	"rendercap/internal/jsonx"
)

// export is what a manifest says.
type export struct {
	// head holds the manifest's keys, less its captures.
	head jsondiff.Object
	// frames holds the entry of each file of each exported frame, by the manifest's key for it.
	frames map[int]jsondiff.Object
}

// referenceKeys name the files that only an export with a reference has.
var referenceKeys = []string{"optional_reference", "optional_variance", "scaled_reference", "scaled_variance"}

// object reads a file that holds one JSON object.
func (s *source) object(name string) (keys jsondiff.Object, err error) {
	data, err := s.read(name)
	if err != nil {
		return nil, err
	}
	if err := hollow(data); err != nil {
		return nil, fmt.Errorf("%s: %w", s.path(name), err)
	}
	if err := jsonx.Unmarshal(data, &keys); err != nil {
		return nil, jsonx.In(s.path(name), err)
	}
	if len(keys) == 0 {
		return nil, fmt.Errorf("%s: it has no keys", s.path(name))
	}
	return keys, nil
}

// exported reports whether run.json says that there is an export. A run that was
// asked for one, but had no frame to put in it, warns that it has no manifest.
func (s *source) exported() bool {
	return s.reader != nil && s.reader.Run.Settings.Export != "" &&
		!slices.ContainsFunc(s.reader.Run.Warnings, func(w string) bool { return strings.Contains(w, layout.ManifestPath) })
}

func (s *source) hasReference() bool {
	if s.reader != nil {
		return s.reader.Run.Settings.Reference > 0
	}
	for _, files := range s.export.frames {
		if slices.ContainsFunc(referenceKeys, func(key string) bool { return files[key] != nil }) {
			return true
		}
	}
	return false
}

// readExport returns nil if the side has no export, and should have none.
func (s *source) readExport() (*export, error) {
	if s.named != "" {
		return nil, nil
	}
	head, err := s.object(layout.ManifestPath)
	if errors.Is(err, fs.ErrNotExist) && !s.exported() {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	x := &export{head, map[int]jsondiff.Object{}}
	for _, c := range jsondiff.As[[]struct {
		Label string          `json:"label"`
		Files jsondiff.Object `json:"buffers"`
	}](head["captures"]) {
		frame, _ := strconv.Atoi(c.Label)
		_, drawn := slices.BinarySearch(s.frames, frame)
		if !drawn || c.Label != enginenative.FrameDir(frame) || x.frames[frame] != nil || len(c.Files) == 0 {
			return nil, fmt.Errorf("%s: %q is not a frame of the capture, listed once with its files", s.path(layout.ManifestPath), c.Label)
		}
		x.frames[frame] = c.Files
	}
	if len(x.frames) == 0 {
		return nil, fmt.Errorf("%s: it lists no frame", s.path(layout.ManifestPath))
	}
	delete(head, "captures")
	return x, nil
}

// compareManifests reads each side's manifest, and compares what they say of the whole export.
func (c *comparison) compareManifests() error {
	r := c.report
	var errs [2]error
	for i, s := range []*source{c.a, c.b} {
		if s.export, errs[i] = s.readExport(); errs[i] != nil {
			r.Problems = append(r.Problems, fmt.Sprintf("the export of %s is unreadable: %v", s.side, errs[i]))
		}
	}
	for i, p := range c.pairs() {
		switch s, other := p[0], p[1]; {
		case s.export == nil:
		case other.export != nil:
			r.only(s).Reference = s.hasReference() && !other.hasReference()
		default:
			r.only(s).Export = true
			if other.reader != nil && errs[1-i] == nil { // loose records are not expected to have one
				r.Problems = append(r.Problems, other.side+" has no "+enginenative.Dir+" export")
			}
		}
	}
	if c.a.export != nil && c.b.export != nil {
		a, b := c.a.export.head, c.b.export.head
		x, y := jsondiff.As[jsondiff.Object](a["source"]), jsondiff.As[jsondiff.Object](b["source"])
		if d := cmp.Or(c.compareExported(a, b, "source"), c.compareExported(x, y)); d != nil {
			r.Problems = append(r.Problems, "the export's manifest changed "+d.String())
		}
	}
	return outside(errs[:]...)
}

// compareExported compares two objects of the exports, but for the keys given
// and those that only repeat a difference of context.
func (c *comparison) compareExported(a, b jsondiff.Object, but ...string) *jsondiff.Difference {
	x, y := c.a.reader, c.b.reader
	if x == nil || y == nil || x.Run.Mission != y.Run.Mission {
		but = append(but, "description", "scene_name")
	}
	if x == nil || y == nil || x.Run.ToolVersion != y.Run.ToolVersion {
		but = append(but, "engine_version")
	}
	if c.report.OnlyInA.Reference || c.report.OnlyInB.Reference {
		but = append(but, "reference_samples", "reference_scale")
	}
	return jsondiff.Rules{Numeric: c.options.Numeric}.Except(a, b, but...)
}

// metadataKey is the manifest's key for the one file of a frame that is no image.
const metadataKey = "metadata"

// compareExports compares every file that the manifests list for a frame.
func (c *comparison) compareExports(e *evidence, ids idBuffers) error {
	if c.a.export == nil || c.b.export == nil {
		return nil
	}
	a, b := c.a.export.frames[e.frame], c.b.export.frames[e.frame]
	if a == nil || b == nil {
		for _, p := range c.pairs() {
			if p[0].export.frames[e.frame] != nil {
				e.find(LayerPixels, Different, "export", "the frame is exported only in %s", p[0].side)
			}
		}
		return nil
	}
	depthRange, err := c.compareMetadata(e)
	oneReference := c.report.OnlyInA.Reference || c.report.OnlyInB.Reference
	for _, key := range jsondiff.Keys(a, b) {
		if err != nil || oneReference && slices.Contains(referenceKeys, key) {
			continue
		}
		if d := (jsondiff.Rules{}).Member(key, a, b); d != nil {
			e.find(LayerPixels, Different, "export", "the export's manifest changed %s", d)
		} else if key != metadataKey {
			err = c.compareExportedImage(e, key, depthRange, ids)
		}
	}
	return err
}

// exportedFile returns the name of a frame's file, relative to the side's folder.
func (s *source) exportedFile(frame int, key string) string {
	name := jsondiff.As[enginenative.Entry](s.export.frames[frame][key]).Path
	if path.IsAbs(name) {
		return name
	}
	return path.Join(enginenative.Dir, name)
}

func (e *evidence) unreadableExport(s *source, key string, err error) {
	if err != nil {
		e.find(LayerPixels, Different, "unreadable", "the export's %s in %s is unreadable: %v", key, s.side, err)
	}
}

// compareMetadata also returns the metres that an exported depth of 1 stands for, past the near plane.
func (c *comparison) compareMetadata(e *evidence) (depthRange float32, err error) {
	a, errA := c.a.object(c.a.exportedFile(e.frame, metadataKey))
	b, errB := c.b.object(c.b.exportedFile(e.frame, metadataKey))
	e.unreadableExport(c.a, metadataKey, errA)
	e.unreadableExport(c.b, metadataKey, errB)
	// Most of it repeats the record, whose differences say more.
	if d := c.compareExported(a, b); d != nil && errA == nil && errB == nil && e.verdict.rank() < verdictOf(d).rank() {
		e.find(LayerCommands, verdictOf(d), "export", "the export's metadata changed %s", d)
	}
	return jsondiff.As[float32](a["far"]) - jsondiff.As[float32](a["near"]), outside(errA, errB)
}

// compareExportedImage decodes even equal files, once: no record vouches for them.
func (c *comparison) compareExportedImage(e *evidence, key string, depthRange float32, ids idBuffers) error {
	var data [2][]byte
	var files [2]*exr.Image
	for i, s := range []*source{c.a, c.b} {
		name := s.exportedFile(e.frame, key)
		var err error
		if data[i], err = s.read(name); outside(err) != nil {
			return err
		}
		if err == nil && files[0] != nil && bytes.Equal(data[0], data[1]) {
			return nil
		}
		if err == nil {
			if files[i], err = exr.Decode(data[i]); err != nil {
				err = fmt.Errorf("%s: %w", s.path(name), cmp.Or(hollow(data[i]), err))
			}
		}
		e.unreadableExport(s, key, err)
	}
	if files[0] == nil || files[1] == nil {
		return nil
	}
	if a, b := files[0].Names(), files[1].Names(); !slices.Equal(a, b) {
		e.find(LayerPixels, Different, "export", "the export's %s has other channels: %s", key, setChange(a, b))
		return nil
	}
	buffer, before := exportedBuffer(key), len(e.buffers)
	measure := func(scale float32) Verdict {
		return e.compareBuffer(&c.options, ids.into(pixel.Input{Buffer: buffer, A: floats(files[0], scale), B: floats(files[1], scale)}))
	}
	verdict := Identical
	if buffer == adapter.Depth && depthRange > 1 {
		verdict = measure(depthRange) // in metres, as tolerances of the depth buffer are
	}
	if verdict == Identical { // scaling may round a last bit away
		verdict = measure(1)
	}
	if len(e.buffers) > before {
		e.buffers[before].Name = enginenative.Dir + "/" + key
		e.find(LayerPixels, verdict, "export", "the export's %s differs", key)
	}
	return nil
}

// exportedBuffer returns the buffer whose tolerances suit an exported image.
func exportedBuffer(key string) adapter.Buffer {
	for _, b := range []adapter.Buffer{adapter.Depth, adapter.Normal, adapter.Motion} {
		if strings.Contains(key, b.String()) {
			return b
		}
	}
	return adapter.HDR
}

// floats interleaves a file's channels, each times scale.
func floats(file *exr.Image, scale float32) *capture.Image {
	n := len(file.Planes)
	m := &capture.Image{Width: file.Width, Height: file.Height, Floats: file.Names(), Pixels: make([]byte, file.Width*file.Height*n*4)}
	for channel := range file.Planes {
		for i, v := range file.Planes[channel].Float32s() {
			binary.LittleEndian.PutUint32(m.Pixels[(i*n+channel)*4:], math.Float32bits(v*scale))
		}
	}
	return m
}
