package capture

import (
	"crypto/sha256"
	"fmt"

	"rendercap/adapter"
	"rendercap/capture/layout"
	"rendercap/internal/codec/exr"
	"rendercap/internal/codec/pngfast"
	"rendercap/scene"
)

// Image is a decoded buffer.
type Image struct {
	Width, Height int
	// Pixels are laid out as [adapter.Buffer] says, except that three
	// channels, such as a normal's, come without the unused fourth.
	Pixels []byte
	// Low is nil unless colour came from a file of 16 bits a sample. Then it
	// holds the low byte of each, and Pixels the high.
	Low []byte
	// Floats is nil in a capture. For a float image from elsewhere it names the
	// channels of a pixel, each a float32.
	Floats []string
}

// SHA256 returns the hash that a record gives for these pixels.
func (m *Image) SHA256() SHA256 { return scene.Hash(sha256.Sum256(m.Pixels)).String() }

// DecodeImage decodes the file of a buffer.
func DecodeImage(data []byte, b adapter.Buffer) (*Image, error) {
	if b.Spec().File == adapter.FilePNG {
		m, err := pngfast.Decode(data)
		if err != nil {
			return nil, err
		}
		return &Image{Width: m.Width, Height: m.Height, Pixels: m.Pixels, Low: m.Low}, nil
	}
	file, err := exr.Decode(data)
	if err != nil {
		return nil, err
	}
	if !file.DataWindow.In(file.DisplayWindow) {
		return nil, fmt.Errorf("the %s buffer has pixels outside its display window", b)
	}
	size := b.Spec().Sample.Bytes()
	stride := size * len(b.Spec().Channels)
	m := &Image{Width: file.Width, Height: file.Height}
	for _, c := range layout.Channels(b) {
		plane := file.Plane(c.Name)
		if plane == nil || plane.Type != c.Type {
			return nil, fmt.Errorf("the %s buffer needs a channel %s of type %s", b, c.Name, c.Type)
		}
		if stride == size {
			m.Pixels = plane.Data
			break
		}
		if m.Pixels == nil {
			m.Pixels = make([]byte, m.Width*m.Height*stride)
		}
		for i := range m.Width * m.Height {
			copy(m.Pixels[i*stride+c.Offset:], plane.Data[i*size:][:size])
		}
	}
	return m, nil
}
