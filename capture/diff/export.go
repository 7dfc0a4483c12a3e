package diff

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"path"
	"slices"
	"strings"

	"rendercap/adapter"
	"rendercap/capture"
	"rendercap/capture/diff/internal/jsondiff"
	"rendercap/capture/diff/internal/pixel"
	"rendercap/capture/enginenative"
	"rendercap/internal/codec/exr"
)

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
