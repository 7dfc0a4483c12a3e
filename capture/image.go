package capture

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"time"

	"rendercap/adapter"
	"rendercap/capture/enginenative"
	"rendercap/internal/codec/exr"
	"rendercap/internal/codec/pngfast"
	"rendercap/scene"
)

// Image is a decoded buffer.
type Image struct {
	Width, Height int
	// Pixels are laid out as [adapter.Buffer] says, except that a normal is
	// three halves, without the unused fourth.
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

// channels lists what the file of each EXR buffer holds, in pixel order.
var channels = [adapter.BufferCount][]exr.Channel{
	adapter.HDR:    packed(exr.Half, "R", "G", "B", "A"),
	adapter.Depth:  packed(exr.Float, "Z"),
	adapter.Normal: packed(exr.Half, "R", "G", "B"),
	adapter.Motion: packed(exr.Float, "R", "G"),
	adapter.ID:     packed(exr.Uint, "id"),
}

func packed(t exr.Type, names ...string) []exr.Channel {
	list := make([]exr.Channel, len(names))
	for i, name := range names {
		list[i] = exr.Channel{Name: name, Type: t, Offset: i * t.Size()}
	}
	return list
}

// encoder holds the buffers that writing one frame needs.
type encoder struct {
	png    pngfast.Encoder
	exr    exr.Encoder
	export enginenative.Encoder
	text   bytes.Buffer
	// writing is the time that the frame has spent in the file system.
	writing time.Duration
	record  []byte
	// normals takes 4096 packed normals, and the last one's unused channel.
	normals [4096*6 + 2]byte
}

// encode writes an engine's pixels as the buffer's file.
func (e *encoder) encode(w timedFile, b adapter.Buffer, width, height int, pixels []byte) error {
	if b == adapter.Color {
		return e.png.Encode(w, width, height, pixels)
	}
	return e.exr.EncodeAt(w, width, height, b.PixelBytes(), pixels, channels[b])
}

// hash returns the hash that an engine's pixels will have once decoded.
func (e *encoder) hash(b adapter.Buffer, pixels []byte) SHA256 {
	if b != adapter.Normal {
		return (&Image{Pixels: pixels}).SHA256()
	}
	h := sha256.New()
	for len(pixels) > 0 {
		n := 0
		for ; len(pixels) > 0 && n+8 <= len(e.normals); n, pixels = n+6, pixels[8:] {
			binary.LittleEndian.PutUint64(e.normals[n:], binary.LittleEndian.Uint64(pixels))
		}
		h.Write(e.normals[:n])
	}
	return scene.Hash(h.Sum(nil)).String()
}

func decodeImage(data []byte, b adapter.Buffer) (*Image, error) {
	if b == adapter.Color {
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
	size := channels[b][0].Type.Size()
	stride := size * len(channels[b])
	m := &Image{Width: file.Width, Height: file.Height}
	for _, c := range channels[b] {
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
