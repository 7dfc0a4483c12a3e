package pixel

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"image/draw"
	_ "image/jpeg" // registers the format
	"math"
	"os"
	"slices"
	"sync"

	_ "golang.org/x/image/webp" // registers the format

	"rendercap/adapter"
	"rendercap/capture"
	"rendercap/internal/codec/exr"
	"rendercap/internal/codec/pngfast"
	"rendercap/internal/codec/rgbe"
	"rendercap/internal/limit"
)

const exrMagic = "\x76\x2f\x31\x01"

// File is a plain image and the buffer that it is compared as.
type File struct {
	*capture.Image
	Buffer adapter.Buffer
}

// LoadPair loads two files at once.
func LoadPair(pathA, pathB string) (a, b File, err error) {
	var errA, errB error
	var wg sync.WaitGroup
	wg.Go(func() { a.Image, a.Buffer, errA = Load(pathA) })
	b.Image, b.Buffer, errB = Load(pathB)
	wg.Wait()
	if errA != nil {
		return a, b, errA
	}
	return a, b, errB
}

// Load reads a PNG, JPEG or WebP file as Color, and an OpenEXR or Radiance file
// as HDR, with Floats set. An OpenEXR file of one integer channel is ID, and one
// of Z alone is Depth.
func Load(path string) (*capture.Image, adapter.Buffer, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, 0, err
	}
	if err := limit.FileBytes.Check(int(info.Size())); err != nil {
		return nil, 0, fmt.Errorf("%s: %w", path, err)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, 0, err
	}
	m, buffer, err := decode(data)
	if err != nil {
		return nil, 0, fmt.Errorf("%s: %w", path, err)
	}
	return m, buffer, nil
}

func decode(data []byte) (*capture.Image, adapter.Buffer, error) {
	switch {
	case bytes.HasPrefix(data, []byte(pngfast.Magic)):
		m, err := pngfast.Decode(data)
		return &capture.Image{Width: m.Width, Height: m.Height, Pixels: m.Pixels, Low: m.Low}, adapter.Color, err
	case bytes.HasPrefix(data, []byte(exrMagic)):
		return decodeEXR(data)
	case bytes.HasPrefix(data, []byte(rgbe.Magic)):
		file, err := rgbe.Decode(data)
		if err != nil {
			return nil, 0, err
		}
		m := newFloats(file.Width, file.Height, rgba)
		for c := range 3 {
			setChannel(m, c, file.Pixels[c:], 3)
		}
		setChannel(m, 3, []float32{1}, 0)
		return m, adapter.HDR, nil
	}
	m, err := decodePhoto(data)
	return m, adapter.Color, err
}

func decodePhoto(data []byte) (*capture.Image, error) {
	config, _, err := image.DecodeConfig(bytes.NewReader(data))
	if errors.Is(err, image.ErrFormat) {
		return nil, errors.New("not a PNG, JPEG, WebP, OpenEXR or Radiance image")
	}
	if err != nil {
		return nil, err
	}
	if err := limit.Image(config.Width, config.Height); err != nil {
		return nil, err
	}
	src, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	dst, ok := src.(*image.NRGBA)
	if !ok {
		dst = image.NewNRGBA(src.Bounds())
		draw.Draw(dst, dst.Rect, src, dst.Rect.Min, draw.Src)
	}
	return &capture.Image{Width: dst.Rect.Dx(), Height: dst.Rect.Dy(), Pixels: dst.Pix}, nil
}

var rgba = []string{"R", "G", "B", "A"}

func decodeEXR(data []byte) (*capture.Image, adapter.Buffer, error) {
	file, err := exr.Decode(data)
	if err != nil {
		return nil, 0, err
	}
	names, buffer := file.Names(), adapter.HDR
	switch {
	case len(names) == 1 && file.Planes[0].Type == exr.Uint:
		return &capture.Image{Width: file.Width, Height: file.Height, Pixels: file.Planes[0].Data}, adapter.ID, nil
	case slices.Equal(names, []string{"Z"}):
		buffer = adapter.Depth
	case slices.Equal(names, []string{"B", "G", "R"}), slices.Equal(names, []string{"A", "B", "G", "R"}):
		names = rgba
	}
	m := newFloats(file.Width, file.Height, names)
	for c, name := range names {
		plane := file.Plane(name)
		switch {
		case plane == nil: // alpha
			setChannel(m, c, []float32{1}, 0)
		case plane.Type == exr.Uint && slices.Max(plane.Uint32s()) > 1<<24:
			return nil, 0, fmt.Errorf("channel %s has integers past 2^24, which compare exactly only in a file of one channel", name)
		default:
			setChannel(m, c, plane.Float32s(), 1)
		}
	}
	return m, buffer, nil
}

func newFloats(width, height int, names []string) *capture.Image {
	return &capture.Image{Width: width, Height: height, Floats: names, Pixels: make([]byte, width*height*len(names)*4)}
}

// setChannel fills a channel from values that lie step apart.
func setChannel(m *capture.Image, channel int, values []float32, step int) {
	for i := range m.Width * m.Height {
		binary.LittleEndian.PutUint32(m.Pixels[(i*len(m.Floats)+channel)*4:], math.Float32bits(values[i*step]))
	}
}
