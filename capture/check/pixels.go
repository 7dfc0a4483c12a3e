package check

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter"
	"rendercap/capture"
	"rendercap/internal/srgb"
	"rendercap/scene"
)

func isMissing(err error) bool { return errors.Is(err, fs.ErrNotExist) }

func hashesMatch(f *folder, t *tally) {
	for b := range adapter.BufferCount {
		if p := f.images[b]; p.err != nil {
			t.failf("%v", p.err)
		} else if a, ok := f.record.Artifact(b); ok {
			got := p.SHA256()
			t.require(got == a.SHA256, "frame %d: %s hashes to %.12s, not %.12s", f.frame, a.Path, got, a.SHA256)
		}
	}
}

// exponents gives the exponent's bits in the top two bytes of a float sample.
// All are set in a NaN or an infinity.
var exponents = map[adapter.Sample]uint16{adapter.SampleHalf: 0x7c00, adapter.SampleFloat: 0x7f80}

func floatBuffers() (set adapter.BufferSet) {
	for b := range adapter.BufferCount {
		if exponents[b.Spec().Sample] != 0 {
			set |= adapter.Buffers(b)
		}
	}
	return set
}

func isFinite(f *folder, t *tally) {
	for b := range floatBuffers().All() {
		m, size, exponent := f.pixels(b, t), b.Spec().Sample.Bytes(), exponents[b.Spec().Sample]
		if m == nil {
			continue
		}
		t.judged = true
		count, first := 0, 0
		for i := size - 2; i < len(m.Pixels); i += size {
			if binary.LittleEndian.Uint16(m.Pixels[i:])&exponent == exponent {
				if count++; count == 1 {
					first = i / (len(m.Pixels) / (m.Width * m.Height))
				}
			}
		}
		if count > 0 {
			t.failf("frame %d: %s: first at pixel %d,%d; %d in all", f.frame, b, first%m.Width, first/m.Width, count)
		}
	}
}

// writesID is false for a blended draw, which leaves no id where it is faint.
func writesID(d *capture.Draw) bool {
	return d.PipelineKey.Has(adapter.KeyLayer) || !d.PipelineKey.Has(adapter.KeyBlend)
}

func showsSomething(f *folder, t *tally) {
	draws := f.record.Draws
	color, ids := f.pixels(adapter.Color, t), f.pixels(adapter.ID, t)
	if f.record.Output.Skybox && ids != nil {
		color = nil // it is never flat, so only ids tell whether the scene shows
	}
	covered := ids != nil && slices.ContainsFunc(ids.Pixels, func(b byte) bool { return b != 0 })
	blended := slices.ContainsFunc(draws, func(d capture.Draw) bool { return !writesID(&d) })
	switch {
	case color != nil && !isFlat(color.Pixels, f.background()), color == nil && covered:
		t.judged, f.shown = true, true
	case covered:
		t.failf("frame %d: objects cover pixels, but have the background's colour; check lights and materials", f.frame)
	case f.record.Program != nil && color != nil:
		t.failf("frame %d: the program presented a blank image", f.frame)
	case len(draws) == 0:
		t.failf("frame %d: nothing is drawn; the scene is empty, hidden or out of the camera's view", f.frame)
	case color != nil, ids != nil && !blended:
		t.failf("frame %d: no draw changes a pixel; check the camera, its near and far planes, and which way faces point", f.frame)
	default:
		t.missed(fmt.Sprintf("frame %d needs the color buffer", f.frame))
	}
}

// gradeBlanks lets a run that shows something have empty frames too.
func gradeBlanks(f *folder, t *tally) { t.advisory = f.shown && t.faults > 0 }

func (f *folder) background() mgl32.Vec4 {
	if f.record.Output.Width == 0 { // the key is optional
		return f.Run.Settings.Background
	}
	return f.record.Output.Background
}

// isFlat reports whether every sRGB pixel is a linear colour, give or take a
// device's rounding. A transparent pixel has no colour to compare.
func isFlat(pixels []byte, color mgl32.Vec4) bool {
	want := [4]float32{3: 255 * color[3]}
	for c := range 3 {
		want[c] = float32(srgb.Byte(color[c]))
	}
	for p := range slices.Chunk(pixels, 4) {
		for c, v := range p {
			if (c == 3 || p[3] != 0) && mgl32.Abs(float32(v)-want[c]) > 1 {
				return false
			}
		}
	}
	return true
}

// sighting is what the frames so far say of an object.
type sighting struct {
	first int // the first frame that draws it
	// excused is true if it has reached a pixel, or may have without a trace.
	excused bool
}

func noteSightings(f *folder, t *tally) {
	ids := f.pixels(adapter.ID, t)
	if ids == nil {
		t.missed("needs the id buffer")
	}
	for i := range f.record.Draws {
		d := &f.record.Draws[i]
		if d.ObjectID == 0 {
			continue
		}
		t.judged = t.judged || writesID(d)
		if ids == nil || !writesID(d) {
			f.objects[d.ObjectID] = sighting{excused: true}
		} else if _, known := f.objects[d.ObjectID]; !known {
			f.objects[d.ObjectID] = sighting{first: f.frame}
		}
	}
	if ids == nil {
		return
	}
	var last scene.ObjectID
	shown := map[scene.ObjectID]bool{}
	for p := range slices.Chunk(ids.Pixels, 4) {
		if id := scene.ObjectID(binary.LittleEndian.Uint32(p)); id != last {
			f.objects[id], shown[id], last = sighting{excused: true}, true, id
		}
	}
	// Any object may show through one that has taken its pixels' ids.
	if slices.ContainsFunc(f.record.Draws, func(d capture.Draw) bool { return d.PipelineKey.SeeThrough() && d.ObjectID != 0 && shown[d.ObjectID] }) {
		for i := range f.record.Draws {
			f.objects[f.record.Draws[i].ObjectID] = sighting{excused: true}
		}
	}
}

func allSeen(f *folder, t *tally) {
	for _, id := range slices.Sorted(maps.Keys(f.objects)) {
		if s := f.objects[id]; !s.excused {
			t.failf("object %d, first drawn in frame %d, is covered, facing away, too small or just out of view", id, s.first)
		}
	}
}
