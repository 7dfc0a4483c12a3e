package importer

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"rendercap/adapter"
	"rendercap/internal/codec/exr"
	"rendercap/internal/codec/pngfast"
)

// This file reads ids and depth. They are numbers, so no gamma or profile applies.

var errNotExact = errors.New("not a PNG or OpenEXR image")

// fromWords makes a buffer of one 32-bit sample to a pixel.
func fromWords(b adapter.Buffer, width, height int, at func(pixel int) (uint32, error)) (*picture, error) {
	p := &picture{width: width, height: height}
	p.pixels[b] = make([]byte, 4*width*height)
	for i := range width * height {
		v, err := at(i)
		if err != nil {
			return nil, fmt.Errorf("pixel %d,%d: %w", i%width, i/width, err)
		}
		binary.LittleEndian.PutUint32(p.pixels[b][4*i:], v)
	}
	return p, nil
}

func decodeIDs(data []byte) (*picture, error) {
	if isPNG(data) {
		return decodePNGIDs(data)
	} else if !isEXR(data) {
		return nil, errNotExact
	}
	m, err := exr.Decode(data)
	if err != nil {
		return nil, err
	}
	plane, err := channel(m, "id", "IndexOB", "objectId")
	if err != nil {
		return nil, err
	}
	ids, floats := plane.Uint32s(), plane.Float32s()
	return fromWords(adapter.ID, m.Width, m.Height, func(i int) (uint32, error) {
		if plane.Type != exr.Uint && float64(ids[i]) != float64(floats[i]) {
			return 0, fmt.Errorf("%v is not an id; want whole numbers from 0, drawn without anti-aliasing", floats[i])
		}
		return ids[i], nil
	})
}

// wide returns a pixel's R, G and B in 16 bits each.
func wide(m *pngfast.Image, pixel int) (rgb [3]uint32) {
	low := m.Low
	if low == nil {
		low = m.Pixels
	}
	for c := range rgb {
		rgb[c] = uint32(m.Pixels[4*pixel+c])<<8 | uint32(low[4*pixel+c])
	}
	return rgb
}

func isGrey(m *pngfast.Image) bool {
	for i := range m.Width * m.Height {
		if v := wide(m, i); v[0] != v[1] || v[0] != v[2] {
			return false
		}
	}
	return true
}

func decodePNGIDs(data []byte) (*picture, error) {
	m, err := pngfast.Decode(data)
	if err != nil {
		return nil, err
	}
	const colorType, hasColor = 25, 2 // a place in the file, and a bit there
	grey := data[colorType]&hasColor == 0 || m.Low != nil && isGrey(&m)
	step := uint32(math.MaxUint16 / (1<<pngBits(data) - 1))
	return fromWords(adapter.ID, m.Width, m.Height, func(i int) (uint32, error) {
		v := wide(&m, i)
		if grey {
			return v[0] / step, nil
		}
		if v[0]%257+v[1]%257+v[2]%257 != 0 {
			return 0, fmt.Errorf("the 16-bit colour %d,%d,%d does not fit an id; want grey, or 8 bits a channel", v[0], v[1], v[2])
		}
		return v[0]>>8<<16 | v[1]>>8<<8 | v[2]>>8, nil
	})
}

func decodeDepth(data []byte) (*picture, error) {
	if isPNG(data) {
		m, err := pngfast.Decode(data)
		if err != nil {
			return nil, err
		}
		if !isGrey(&m) {
			return nil, errors.New("depth in a PNG image must be grey")
		}
		return fromWords(adapter.Depth, m.Width, m.Height, func(i int) (uint32, error) {
			return math.Float32bits(float32(wide(&m, i)[0]) / math.MaxUint16), nil
		})
	} else if !isEXR(data) {
		return nil, errNotExact
	}
	m, err := exr.Decode(data)
	if err != nil {
		return nil, err
	}
	plane, err := channel(m, "depth", "Z")
	if err != nil {
		return nil, err
	}
	depths := plane.Float32s()
	return fromWords(adapter.Depth, m.Width, m.Height, func(i int) (uint32, error) {
		if math.IsInf(float64(depths[i]), 0) { // no surface
			return 0, nil
		}
		return math.Float32bits(depths[i]), nil
	})
}
