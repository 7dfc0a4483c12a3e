package pixel

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"math"
	"slices"

	"rendercap/adapter"
	"rendercap/capture"
	"rendercap/internal/codec/exr"
	"rendercap/internal/limit"
)

// alpha names the one channel that has a value, 1, in a colour image that lacks it.
const alpha = "A"

var rgba = []string{"R", "G", "B", alpha}

// isID reports whether a file is one channel of integers.
func isID(m *exr.Image) bool { return len(m.Planes) == 1 && m.Planes[0].Type == exr.Uint }

func bufferOf(m *exr.Image) adapter.Buffer {
	switch {
	case isID(m):
		return adapter.ID
	case slices.Equal(m.Names(), []string{"Z"}):
		return adapter.Depth
	}
	return adapter.HDR
}

// has reports whether a file gives a channel values.
func has(m *exr.Image, name string) bool {
	return m.Plane(name) != nil || name == alpha && has(m, "R") && has(m, "G") && has(m, "B")
}

// matchChannels returns the names that both files give values, and notes the others.
func (f *Files) matchChannels(files [2]*exr.Image) (common []string) {
	all := slices.Concat(files[0].Names(), files[1].Names())
	slices.Sort(all)
	for _, name := range slices.Concat(rgba, slices.DeleteFunc(slices.Compact(all), func(n string) bool { return slices.Contains(rgba, n) })) {
		if has(files[0], name) && has(files[1], name) {
			common = append(common, name)
		}
		for side, m := range files {
			other := files[1-side]
			switch {
			case m.Plane(name) == nil || other.Plane(name) != nil:
			case has(other, name):
				f.Opaque[1-side] = true
			default:
				f.Only[side] = append(f.Only[side], name)
			}
		}
	}
	return common
}

// alignFloats lays two files of one display size on one grid: the channels that
// they share, over every pixel that either stores or shows.
func (f *Files) alignFloats(paths [2]string, files [2]*exr.Image) error {
	var whole image.Rectangle // from the display window's corner
	for _, m := range files {
		whole = whole.Union(m.Window.Sub(m.DisplayWindow.Min))
	}
	names := f.matchChannels(files)
	if len(names) == 0 {
		return nil
	}
	if err := limit.Image(whole.Dx(), whole.Dy()); err != nil {
		return fmt.Errorf("%s and %s: their windows together: %w", paths[0], paths[1], err)
	}
	if f.Buffer = bufferOf(files[0]); f.Buffer != bufferOf(files[1]) {
		f.Buffer = adapter.HDR
	}
	var images [2]*capture.Image
	for side, m := range files {
		var err error
		if images[side], err = interleave(m, names, whole.Add(m.DisplayWindow.Min), f.Buffer); err != nil {
			return fmt.Errorf("%s: %w", paths[side], err)
		}
	}
	f.A, f.B = images[0], images[1]
	f.locate(names, image.Rectangle{Max: files[0].DisplayWindow.Size()}.Sub(whole.Min))
	return nil
}

// interleave returns some channels of a window that holds the file's own.
func interleave(m *exr.Image, names []string, window image.Rectangle, buffer adapter.Buffer) (*capture.Image, error) {
	out := &capture.Image{Width: window.Dx(), Height: window.Dy(), Pixels: make([]byte, window.Dx()*window.Dy()*len(names)*4)}
	if buffer != adapter.ID {
		out.Floats = names
	}
	corner := m.Window.Min.Sub(window.Min)
	for c, name := range names {
		bits, err := channelBits(m, name, buffer)
		if err != nil {
			return nil, err
		}
		for y := range m.Height {
			at := ((corner.Y+y)*out.Width+corner.X)*len(names) + c
			for x, v := range bits[y*m.Width:][:m.Width] {
				binary.LittleEndian.PutUint32(out.Pixels[4*(at+x*len(names)):], v)
			}
		}
	}
	return out, nil
}

// channelBits returns a channel as ids, or as the bits of float32s.
func channelBits(m *exr.Image, name string, buffer adapter.Buffer) ([]uint32, error) {
	plane := m.Plane(name)
	switch {
	case plane == nil: // opaque wherever the file stores a colour
		bits, stored := make([]uint32, m.Width*m.Height), m.DataWindow.Sub(m.Window.Min)
		for y := stored.Min.Y; y < stored.Max.Y; y++ {
			for x := stored.Min.X; x < stored.Max.X; x++ {
				bits[y*m.Width+x] = math.Float32bits(1)
			}
		}
		return bits, nil
	case buffer == adapter.ID:
		return plane.Uint32s(), nil
	case plane.Type == exr.Uint && slices.Max(plane.Uint32s()) > 1<<24:
		return nil, fmt.Errorf("channel %s has integers past 2^24, which compare exactly only in files of one channel", name)
	}
	bits := make([]uint32, m.Width*m.Height)
	for i, v := range plane.Float32s() {
		bits[i] = math.Float32bits(v)
	}
	return bits, nil
}

// locate notes the channels that differ, and the pixels that differ outside the display window.
func (f *Files) locate(names []string, display image.Rectangle) {
	differs, stride := make([]bool, len(names)), 4*len(names)
	for i := range f.A.Width * f.A.Height {
		p, q := f.A.Pixels[i*stride:][:stride], f.B.Pixels[i*stride:][:stride]
		if bytes.Equal(p, q) {
			continue
		}
		changed := false
		for c := range names {
			if f.Buffer == adapter.ID || !equal(sample(p[4*c:], 4), sample(q[4*c:], 4)) {
				differs[c], changed = true, true
			}
		}
		if changed && !image.Pt(i%f.A.Width, i/f.A.Width).In(display) {
			f.Overscan++
		}
	}
	for c, name := range names {
		if differs[c] {
			f.Differing = append(f.Differing, name)
		}
	}
}
