// Package envmap reads environment maps from image files.
package envmap

import (
	"bytes"
	"errors"

	"rendercap/internal/codec/exr"
	"rendercap/internal/codec/rgbe"
	"rendercap/scene"
)

var errFormat = errors.New("an environment must be a Radiance .hdr or an OpenEXR image")

// Size returns the size in pixels that [Decode] would give, from the header alone.
func Size(data []byte) (width, height int, err error) {
	switch {
	case bytes.HasPrefix(data, []byte(rgbe.Magic)):
		return rgbe.Size(data)
	case bytes.HasPrefix(data, []byte(exr.Magic)):
		c, err := findColor(data)
		return c.width, c.height, err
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
	case bytes.HasPrefix(data, []byte(exr.Magic)):
		return decodeEXR(data)
	}
	return nil, errFormat
}
