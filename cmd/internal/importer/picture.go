package importer

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"rendercap/adapter"
	"rendercap/internal/assetfs"
	"rendercap/internal/codec/exr"
	"rendercap/internal/codec/half"
	"rendercap/internal/codec/imagefile"
	"rendercap/internal/codec/pngfast"
	"rendercap/internal/codec/rgbe"
	"rendercap/internal/srgb"
)

// picture is a decoded frame, or one file of it.
type picture struct {
	width, height int
	// pixels are laid out as [adapter.Buffer] says; nil for a buffer that it lacks.
	pixels [adapter.BufferCount][]byte
	// rounded is true if the colour buffer holds less than its file.
	rounded bool
}

// load decodes a frame's files, which must have one size.
func (f frame) load(assetRoot string) (*picture, error) {
	p, err := decodeFile(f.color, assetRoot, decodeColor)
	if err != nil {
		return nil, err
	}
	for _, file := range []struct {
		path   string
		buffer adapter.Buffer
		decode func([]byte) (*picture, error)
	}{{f.id, adapter.ID, decodeIDs}, {f.depth, adapter.Depth, decodeDepth}} {
		if file.path == "" {
			continue
		}
		more, err := decodeFile(file.path, assetRoot, file.decode)
		if err != nil {
			return nil, err
		}
		if err := p.fits(file.path, more.width, more.height, f.color); err != nil {
			return nil, err
		}
		p.pixels[file.buffer] = more.pixels[file.buffer]
	}
	return p, nil
}

func decodeFile(path, assetRoot string, decode func([]byte) (*picture, error)) (*picture, error) {
	data, err := assetfs.ReadFile(path, assetRoot)
	if err != nil {
		return nil, err
	}
	p, err := decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return p, nil
}

// fits refuses the file at path unless it has the size of p, which came from own.
func (p *picture) fits(path string, width, height int, own string) error {
	if width == p.width && height == p.height {
		return nil
	}
	return fmt.Errorf("%s: the image is %dx%d, but %s is %dx%d", path, width, height, own, p.width, p.height)
}

func isPNG(data []byte) bool { return bytes.HasPrefix(data, []byte(pngfast.Magic)) }
func isEXR(data []byte) bool { return bytes.HasPrefix(data, []byte(exr.Magic)) }

// pngBits returns the bits in a sample of a PNG file that has been decoded.
func pngBits(data []byte) int { return int(data[24]) }

func decodeColor(data []byte) (*picture, error) {
	switch {
	case isEXR(data):
		return decodeLinear(data)
	case bytes.HasPrefix(data, []byte(rgbe.Magic)):
		m, err := rgbe.Decode(data)
		if err != nil {
			return nil, err
		}
		return fromLinear(m.Width, m.Height, func(i int) [4]float32 { return [4]float32{m.Pixels[3*i], m.Pixels[3*i+1], m.Pixels[3*i+2], 1} }), nil
	}
	m, err := imagefile.Decode(data)
	if errors.Is(err, imagefile.ErrFormat) || err == nil && len(m.Mips) > 0 {
		return nil, errors.New("not a PNG, JPEG, WebP, OpenEXR or Radiance image")
	} else if err != nil {
		return nil, err
	}
	p := &picture{width: m.Width, height: m.Height, rounded: isPNG(data) && pngBits(data) == 16}
	p.pixels[adapter.Color] = m.Pixels
	return p, nil
}

// decodeLinear reads the colour of an OpenEXR file. A file of one channel is grey.
func decodeLinear(data []byte) (*picture, error) {
	m, err := exr.Decode(data)
	if err != nil {
		return nil, err
	}
	layer, found := "", m.Plane("R") != nil
	for _, name := range m.Names() {
		if in, base := exr.SplitName(name); base == "R" && (!found || layer != "" && strings.HasSuffix(in, "Combined")) {
			layer, found = in+".", true
		}
	}
	var rgba [4][]float32
	for c, name := range []string{"R", "G", "B", "A"} {
		if plane := m.Plane(layer + name); plane != nil {
			rgba[c] = plane.Float32s()
		}
	}
	if !found {
		grey, err := channel(m, "Y")
		if err != nil {
			return nil, err
		}
		v := grey.Float32s()
		rgba[0], rgba[1], rgba[2] = v, v, v
	}
	return fromLinear(m.Width, m.Height, func(i int) [4]float32 {
		v := [4]float32{3: 1}
		for c, plane := range rgba {
			if plane != nil {
				v[c] = plane[i]
			}
		}
		return v
	}), nil
}

// fromLinear makes the hdr buffer of premultiplied linear RGBA, and a colour buffer that is clamped.
func fromLinear(width, height int, at func(pixel int) [4]float32) *picture {
	hdr, color := make([]byte, 0, 8*width*height), make([]byte, 0, 4*width*height)
	for i := range width * height {
		v := at(i)
		alpha := min(max(v[3], 0), 1)
		for c, x := range v {
			if !math.IsInf(float64(x), 0) {
				x = min(max(x, -half.Max), half.Max)
			}
			hdr = binary.LittleEndian.AppendUint16(hdr, half.FromFloat32(x))
			switch {
			case math.IsNaN(float64(x)) || math.IsNaN(float64(alpha)):
				color = append(color, 0)
			case c == 3:
				color = append(color, uint8(255*alpha+0.5))
			default:
				color = append(color, srgb.Byte(x/cmp.Or(alpha, 1)))
			}
		}
	}
	p := &picture{width: width, height: height, rounded: true}
	p.pixels[adapter.HDR], p.pixels[adapter.Color] = hdr, color
	return p
}

// channel returns the plane that holds a file's one quantity: that whose name or
// layer is among names; or else the only one but alpha; or else R, where G and B add nothing.
func channel(m *exr.Image, names ...string) (*exr.Plane, error) {
	var rest []*exr.Plane
	for i := range m.Planes {
		if _, base := exr.SplitName(m.Planes[i].Name); base != "A" {
			rest = append(rest, &m.Planes[i])
		}
	}
	for _, name := range names {
		for _, p := range rest {
			if slices.ContainsFunc(strings.Split(p.Name, "."), func(part string) bool { return strings.EqualFold(part, name) }) {
				return p, nil
			}
		}
	}
	red := m.Plane("R")
	if len(rest) == 1 {
		return rest[0], nil
	} else if red != nil && !slices.ContainsFunc(rest, func(p *exr.Plane) bool {
		return !bytes.Equal(p.Data, red.Data) && slices.ContainsFunc(p.Data, func(b byte) bool { return b != 0 })
	}) {
		return red, nil
	}
	return nil, fmt.Errorf("it has the channels %s; want just one, or one named %s", strings.Join(m.Names(), ", "), names[0])
}
