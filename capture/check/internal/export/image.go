package export

import (
	"encoding/binary"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"rendercap/internal/codec/exr"
	"rendercap/internal/codec/imagefile"
)

// Image is interleaved samples, top row first.
type Image struct {
	Width, Height, Channels int
	Data                    []float32
}

func newImage(width, height, channels int) *Image {
	return &Image{width, height, channels, make([]float32, width*height*channels)}
}

// At returns a pixel's samples. Past an edge, it is the nearest pixel.
func (m *Image) At(x, y int) []float32 {
	i := (min(max(y, 0), m.Height-1)*m.Width + min(max(x, 0), m.Width-1)) * m.Channels
	return m.Data[i : i+m.Channels]
}

// kind is what a buffer holds, and the formats that may store it.
type kind struct {
	channels int
	formats  []string
}

var (
	colorKind  = kind{3, []string{"exr_rgb32f", "raw_rgb32f", "json_rgb_f32", "png_rgb8"}}
	motionKind = kind{2, []string{"exr_rg32f", "raw_rg32f", "json_vec2_f32"}}
	scalarKind = kind{1, []string{"exr_r32f", "raw_r32f", "json_scalar_f32"}}
	normalKind = kind{3, []string{"exr_rgb32f", "raw_rgb32f", "json_vec3_f32"}}
	maskKind   = kind{1, []string{"json_mask_bool", "raw_mask_u8"}}
)

func (m *Manifest) readEntry(e *Entry, formats ...string) ([]byte, error) {
	if faults := missing(key{"path", e.Path != nil}, key{"format", e.Format != nil}, key{"semantic", e.Semantic != nil}); faults != nil {
		return nil, faults[0]
	}
	if !slices.Contains(formats, *e.Format) {
		return nil, fmt.Errorf("format is %q, not one of %s", *e.Format, strings.Join(formats, ", "))
	}
	return m.read(*e.Path)
}

func (m *Manifest) loadImage(e *Entry, k kind, width, height int) (*Image, error) {
	data, err := m.readEntry(e, k.formats...)
	if err != nil {
		return nil, err
	}
	var img *Image
	switch encoding, _, _ := strings.Cut(*e.Format, "_"); {
	case encoding == "raw":
		img, err = fromRaw(data, e, k.channels, width, height)
	case encoding == "json":
		img, err = fromJSON(data, *e.Format, k.channels)
	case !strings.EqualFold(filepath.Ext(*e.Path), "."+encoding):
		err = fmt.Errorf("the name must end in .%s, since it picks the decoder in dsfb-computer-graphics", encoding)
	case encoding == "exr":
		img, err = fromEXR(data, k.channels)
	default:
		img, err = fromPNG(data)
	}
	if err == nil && (img.Width != width || img.Height != height) {
		err = wrongSize(img.Width, img.Height, width, height)
	}
	if err != nil {
		return nil, fmt.Errorf("%q: %w", *e.Path, err)
	}
	return img, nil
}

func wrongSize(w, h, width, height int) error {
	return fmt.Errorf("it is %dx%d, but the metadata says %dx%d", w, h, width, height)
}

func fromRaw(data []byte, e *Entry, channels, width, height int) (*Image, error) {
	or := func(given *uint32, usual int) int {
		if given == nil {
			return usual
		}
		return int(*given)
	}
	if w, h := or(e.Width, width), or(e.Height, height); w != width || h != height {
		return nil, wrongSize(w, h, width, height)
	}
	stored, size := or(e.Channels, channels), 4
	if *e.Format == "raw_mask_u8" {
		stored, size = 1, 1
	}
	if stored < channels || channels == 1 && stored != 1 {
		return nil, fmt.Errorf("channels is %d, but the buffer has %d", stored, channels)
	}
	if want := width * height * stored * size; len(data) != want {
		return nil, fmt.Errorf("it has %d bytes, but %dx%dx%d values need %d", len(data), width, height, stored, want)
	}
	if size == 1 {
		return &Image{Width: width, Height: height}, nil // a mask's values change nothing
	}
	img := newImage(width, height, channels)
	for i := range img.Data {
		img.Data[i] = math.Float32frombits(binary.LittleEndian.Uint32(data[4*(i/channels*stored+i%channels):]))
	}
	return img, nil
}

func fromJSON(data []byte, format string, channels int) (*Image, error) {
	switch {
	case format == "json_mask_bool":
		return fromItems(data, 0, func(v *bool) ([]*float32, bool) { return nil, v != nil })
	case channels == 1:
		return fromItems(data, 1, func(v *float32) ([]*float32, bool) { return []*float32{v}, true })
	}
	return fromItems(data, channels, func(v []*float32) ([]*float32, bool) { return v, len(v) == channels })
}

// fromItems reads a JSON image with an item of type T for each pixel.
func fromItems[T any](data []byte, channels int, samples func(T) ([]*float32, bool)) (*Image, error) {
	var file struct {
		Width  uint32 `json:"width"`
		Height uint32 `json:"height"`
		Data   []T    `json:"data"`
	}
	if err := decodeJSON("JSON", data, &file); err != nil {
		return nil, err
	}
	if uint64(len(file.Data)) != uint64(file.Width)*uint64(file.Height) {
		return nil, fmt.Errorf("data has %d items for %dx%d pixels", len(file.Data), file.Width, file.Height)
	}
	img := newImage(int(file.Width), int(file.Height), channels)
	for i, item := range file.Data {
		values, ok := samples(item)
		if !ok || slices.Contains(values, nil) {
			return nil, fmt.Errorf("data[%d] holds null or the wrong number of values", i)
		}
		for c, v := range values {
			img.Data[i*channels+c] = *v
		}
	}
	return img, nil
}

func fromEXR(data []byte, channels int) (*Image, error) {
	file, err := exr.Decode(data)
	if err != nil {
		return nil, err
	}
	if strings.HasPrefix(file.Compression, "DWA") {
		return nil, fmt.Errorf("dsfb-computer-graphics does not read %s compression; use another, such as ZIP", file.Compression)
	}
	planes := []*exr.Plane{file.Plane("R"), file.Plane("G"), file.Plane("B")}
	if slices.Contains(planes, nil) {
		return nil, fmt.Errorf("it has channels %q, but dsfb-computer-graphics needs R, G and B in every EXR", file.Names())
	}
	img := newImage(file.Width, file.Height, channels)
	for c, plane := range planes[:channels] {
		for i, v := range plane.Float32s() {
			img.Data[i*channels+c] = v
		}
	}
	return img, nil
}

// fromPNG leaves the values encoded, as the consumer does.
func fromPNG(data []byte) (*Image, error) {
	file, err := imagefile.Decode(data)
	if err != nil {
		return nil, err
	}
	img := newImage(file.Width, file.Height, 3)
	for i := range img.Data {
		img.Data[i] = float32(file.Pixels[i/3*4+i%3]) / 255
	}
	return img, nil
}
