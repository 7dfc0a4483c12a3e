package pngfast

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"image"
	"image/color"
	"image/png"
	"io"

	"github.com/klauspost/compress/flate"

	"rendercap/internal/limit"
)

// Magic starts every PNG file.
const Magic = "\x89PNG\r\n\x1a\n"

// Image is a decoded file.
type Image struct {
	Width, Height int
	// Pixels is RGBA with straight alpha, top row first, without padding.
	Pixels []byte
	// Low is nil unless the file has 16 bits a sample. Then it holds the low
	// byte of each, and Pixels the high.
	Low []byte
}

// Decode reads any PNG file, taking its values as stored. Plain 8-bit RGB and
// RGBA take a fast path, which checks each chunk's CRC but not zlib's second
// checksum of the same data. Errors do not name the file.
func Decode(data []byte) (Image, error) {
	config, err := png.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return Image{}, err
	}
	if err := limit.Image(config.Width, config.Height); err != nil {
		return Image{}, err
	}
	m := Image{Width: config.Width, Height: config.Height}
	stream, channels, err := plainStream(data)
	switch {
	case err != nil:
	case channels == 0:
		err = m.decodeAny(data)
	default:
		err = m.decodePlain(stream, channels)
	}
	if err != nil {
		return Image{}, fmt.Errorf("damaged PNG: %w", err)
	}
	return m, nil
}

// plainStream returns the zlib stream of a file with a valid header, and the
// bytes in its pixels; or no channels, if the file is not for the fast path.
func plainStream(data []byte) (stream []byte, channels int, err error) {
	var parts [][]byte
	for at := len(Magic); ; {
		if len(data)-at < 12 || int64(binary.BigEndian.Uint32(data[at:])) > int64(len(data)-at-12) {
			return nil, 0, fmt.Errorf("the file ends within the chunk at byte %d", at)
		}
		end := at + 8 + int(binary.BigEndian.Uint32(data[at:]))
		name, body := string(data[at+4:at+8]), data[at+8:end]
		if crc32.ChecksumIEEE(data[at+4:end]) != binary.BigEndian.Uint32(data[end:]) {
			return nil, 0, fmt.Errorf("chunk %q at byte %d fails its checksum", name, at)
		}
		switch name {
		case "IHDR":
			const rgb, rgba = 2, 6
			if at != len(Magic) {
				return nil, 0, fmt.Errorf("a misplaced header at byte %d", at)
			}
			depth, kind, interlaced := body[8], body[9], body[12] != 0
			if depth != 8 || interlaced || kind != rgb && kind != rgba {
				return nil, 0, nil
			}
			channels = 3
			if kind == rgba {
				channels = 4
			}
		case "tRNS":
			return nil, 0, nil
		case "IDAT":
			parts = append(parts, body)
		case "IEND":
			if len(parts) == 1 {
				return parts[0], channels, nil
			}
			return bytes.Join(parts, nil), channels, nil
		}
		at = end + 4
	}
}

func (m *Image) decodePlain(stream []byte, channels int) error {
	// Deflate, a window of at most 32 KiB, no dictionary, and the check bits.
	if len(stream) < 2 || stream[0]&0x8f != 8 || stream[1]&0x20 != 0 || binary.BigEndian.Uint16(stream)%31 != 0 {
		return errors.New("the pixels lack a zlib header")
	}
	rows := flate.NewReader(bytes.NewReader(stream[2:]))
	stride := m.Width * 4
	m.Pixels = make([]byte, m.Height*stride)
	// The spare byte lets a last pixel of three bytes be read as four.
	line, above := make([]byte, 1+m.Width*channels+1), make([]byte, stride)
	for y := range m.Height {
		if _, err := io.ReadFull(rows, line[:len(line)-1]); err != nil {
			return fmt.Errorf("row %d: %w", y, err)
		}
		row := m.Pixels[y*stride:][:stride]
		if !unfilter(line[0], row, above, line[1:], channels) {
			return fmt.Errorf("row %d has the unknown filter %d", y, line[0])
		}
		above = row
	}
	if n, err := io.ReadFull(rows, line[:1]); n > 0 {
		return errors.New("there are more pixels than the header states")
	} else if !errors.Is(err, io.EOF) {
		return fmt.Errorf("after the last row: %w", err)
	}
	return nil
}

func (m *Image) decodeAny(data []byte) error {
	decoded, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return err
	}
	if src, ok := decoded.(*image.NRGBA); ok {
		m.Pixels = src.Pix
		return nil
	}
	m.Pixels = make([]byte, 0, m.Width*m.Height*4)
	switch decoded.(type) {
	case *image.NRGBA64, *image.RGBA64, *image.Gray16:
		m.Low = make([]byte, 0, cap(m.Pixels))
	}
	at := straight(decoded)
	for y := range m.Height {
		for x := range m.Width {
			c := at(x, y)
			m.Pixels = append(m.Pixels, byte(c.R>>8), byte(c.G>>8), byte(c.B>>8), byte(c.A>>8))
			if m.Low != nil {
				m.Low = append(m.Low, byte(c.R), byte(c.G), byte(c.B), byte(c.A))
			}
		}
	}
	return nil
}

// straight reads what image/png decoded without premultiplying, which would
// lose the colour of translucent pixels.
func straight(decoded image.Image) func(x, y int) color.NRGBA64 {
	switch src := decoded.(type) {
	case *image.NRGBA64:
		return src.NRGBA64At
	case *image.Paletted:
		var palette [256]color.NRGBA64
		for i, entry := range src.Palette {
			c := color.NRGBAModel.Convert(entry).(color.NRGBA)
			palette[i] = color.NRGBA64{R: uint16(c.R) * 0x101, G: uint16(c.G) * 0x101, B: uint16(c.B) * 0x101, A: uint16(c.A) * 0x101}
		}
		return func(x, y int) color.NRGBA64 { return palette[src.ColorIndexAt(x, y)] }
	}
	opaque := decoded.(image.RGBA64Image)
	return func(x, y int) color.NRGBA64 { return color.NRGBA64(opaque.RGBA64At(x, y)) }
}
