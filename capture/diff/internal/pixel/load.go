package pixel

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"math"
	"os"
	"sync"

	"rendercap/adapter"
	"rendercap/capture"
	"rendercap/internal/codec/exr"
	"rendercap/internal/codec/imagefile"
	"rendercap/internal/codec/pngfast"
	"rendercap/internal/codec/rgbe"
	"rendercap/internal/limit"
)

// Files is two plain images, made ready to compare. Its arrays hold A's, then B's.
type Files struct {
	// Buffer is Color for PNG, JPEG and WebP. OpenEXR and Radiance are HDR, but
	// one integer channel is ID, and Z alone is Depth.
	Buffer adapter.Buffer
	// Sizes are of what the files show: in OpenEXR, the display window.
	Sizes [2]image.Point
	// A and B are nil if the sizes differ, or the files share no channel. Of
	// float files they hold the shared channels, overscan included.
	A, B *capture.Image
	// Only names the channels that the other side lacks.
	Only [2][]string
	// Opaque is true of a side that lacks the other's alpha, and is compared as if it were 1.
	Opaque [2]bool
	// Differing names the channels of float files that differ.
	Differing []string
	// Overscan counts the pixels that differ outside the display window.
	Overscan int
}

// file is a decoded image; one of its fields is set.
type file struct {
	color  *capture.Image
	floats *exr.Image
}

func (f file) size() image.Point {
	if f.color != nil {
		return image.Pt(f.color.Width, f.color.Height)
	}
	return f.floats.DisplayWindow.Size()
}

func (f file) buffer() adapter.Buffer {
	if f.color != nil {
		return adapter.Color
	}
	return bufferOf(f.floats)
}

// LoadPair loads two files at once.
func LoadPair(pathA, pathB string) (*Files, error) {
	var a file
	var errA error
	var wg sync.WaitGroup
	wg.Go(func() { a, errA = load(pathA) })
	b, errB := load(pathB)
	wg.Wait()
	if err := cmp.Or(errA, errB); err != nil {
		return nil, err
	}
	f := &Files{Buffer: a.buffer(), Sizes: [2]image.Point{a.size(), b.size()}}
	switch {
	case (a.color == nil) != (b.color == nil):
		return nil, fmt.Errorf("%s holds %s and %s holds %s, which cannot be compared", pathA, a.buffer(), pathB, b.buffer())
	case f.Sizes[0] != f.Sizes[1]:
	case a.color != nil:
		f.A, f.B = a.color, b.color
	default:
		return f, f.alignFloats([2]string{pathA, pathB}, [2]*exr.Image{a.floats, b.floats})
	}
	return f, nil
}

// LoadColor returns the image in a PNG, JPEG or WebP file, or nil for a float file.
func LoadColor(path string) (*capture.Image, error) {
	f, err := load(path)
	return f.color, err
}

func load(path string) (file, error) {
	info, err := os.Stat(path)
	if err != nil {
		return file{}, err
	}
	if err := limit.FileBytes.Check(int(info.Size())); err != nil {
		return file{}, fmt.Errorf("%s: %w", path, err)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return file{}, err
	}
	f, err := decode(data)
	if err != nil {
		return file{}, fmt.Errorf("%s: %w", path, err)
	}
	return f, nil
}

func decode(data []byte) (f file, err error) {
	switch {
	case bytes.HasPrefix(data, []byte(pngfast.Magic)):
		f.color, err = capture.DecodeImage(data, adapter.Color)
	case bytes.HasPrefix(data, []byte(exr.Magic)):
		f.floats, err = exr.DecodeWhole(data)
	case bytes.HasPrefix(data, []byte(rgbe.Magic)):
		f.floats, err = decodeRadiance(data)
	default:
		f.color, err = decodePhoto(data)
	}
	return f, err
}

// decodePhoto reads a JPEG or WebP file as a texture is read.
func decodePhoto(data []byte) (*capture.Image, error) {
	m, err := imagefile.Decode(data)
	if errors.Is(err, imagefile.ErrFormat) || err == nil && len(m.Mips) > 0 { // a change in those would pass unseen
		return nil, errors.New("not a PNG, JPEG, WebP, OpenEXR or Radiance image")
	}
	if err != nil {
		return nil, err
	}
	return &capture.Image{Width: m.Width, Height: m.Height, Pixels: m.Pixels}, nil
}

func decodeRadiance(data []byte) (*exr.Image, error) {
	src, err := rgbe.Decode(data)
	if err != nil {
		return nil, err
	}
	window := image.Rect(0, 0, src.Width, src.Height)
	m := &exr.Image{Width: src.Width, Height: src.Height, Window: window, DataWindow: window, DisplayWindow: window}
	for c, name := range rgba[:3] {
		samples := make([]byte, 0, 4*src.Width*src.Height)
		for i := c; i < len(src.Pixels); i += 3 {
			samples = binary.LittleEndian.AppendUint32(samples, math.Float32bits(src.Pixels[i]))
		}
		m.Planes = append(m.Planes, exr.Plane{Name: name, Type: exr.Float, Data: samples})
	}
	return m, nil
}
