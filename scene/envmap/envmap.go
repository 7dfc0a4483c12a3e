// Package envmap reads environment maps from image files.
package envmap

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"strings"

	"rendercap/internal/codec/exr"
	"rendercap/internal/codec/rgbe"
	"rendercap/scene"
)

const exrMagic = "\x76\x2f\x31\x01"

var errFormat = errors.New("an environment must be a Radiance .hdr or an OpenEXR image")

// Size returns the size in pixels that [Decode] would give, from the header alone.
func Size(data []byte) (width, height int, err error) {
	switch {
	case bytes.HasPrefix(data, []byte(rgbe.Magic)):
		return rgbe.Size(data)
	case bytes.HasPrefix(data, []byte(exrMagic)):
		return exr.Size(data)
	}
	return 0, 0, errFormat
}

// Decode reads an equirectangular Radiance .hdr or OpenEXR image. Errors do not
// name the file.
func Decode(data []byte) (*scene.EnvironmentMap, error) {
	switch {
	case bytes.HasPrefix(data, []byte(rgbe.Magic)):
		m, err := rgbe.Decode(data)
		if err != nil {
			return nil, err
		}
		return &scene.EnvironmentMap{Width: m.Width, Height: m.Height, Pixels: m.Pixels}, nil
	case bytes.HasPrefix(data, []byte(exrMagic)):
		m, err := exr.Decode(data)
		if err != nil {
			return nil, err
		}
		return fromEXR(m)
	}
	return nil, errFormat
}

// fromEXR takes R, G and B, or a lone Y as grey. Negative samples, which
// resampling and colour conversion leave in many real maps, become 0.
func fromEXR(m *exr.Image) (*scene.EnvironmentMap, error) {
	planes := [3]*exr.Plane{m.Plane("R"), m.Plane("G"), m.Plane("B")}
	if y := m.Plane("Y"); planes == [3]*exr.Plane{} && m.Plane("RY") == nil {
		planes = [3]*exr.Plane{y, y, y}
	}
	if planes[0] == nil || planes[1] == nil || planes[2] == nil {
		return nil, fmt.Errorf("an environment needs the channels R, G and B, or Y, but the image has %s", strings.Join(m.Names(), ", "))
	}
	pixels := make([]float32, 3*m.Width*m.Height)
	for c, plane := range planes {
		for i, v := range plane.Float32s() {
			if math.IsNaN(float64(v)) || math.IsInf(float64(v), 0) {
				return nil, fmt.Errorf("channel %s of pixel (%d, %d) is %v, but must be finite", plane.Name, i%m.Width, i/m.Width, v)
			}
			pixels[3*i+c] = max(v, 0)
		}
	}
	return &scene.EnvironmentMap{Width: m.Width, Height: m.Height, Pixels: pixels}, nil
}
