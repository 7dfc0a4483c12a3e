// Package pngfast writes 8-bit RGBA PNG files at the pace of a renderer,
// trading some file size for speed, and reads PNG files of every kind.
package pngfast

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"slices"

	"rendercap/internal/codec/runzip"
	"rendercap/internal/limit"
)

const (
	pixelBytes = 4
	bandBytes  = 1 << 14 // about how much Visit is given at once
)

// Encoder keeps its buffers between images, so it allocates nothing once they
// have grown. The zero value is ready; it serves one goroutine at a time.
type Encoder struct {
	// Visit, if set, is given all the pixels in order, a few rows at a time, so
	// that other work on them shares one trip from memory.
	Visit func(rows []byte)

	zip  runzip.Writer
	row  []byte
	file []byte
}

// Encode writes one file with one call of w.Write. rgba holds sRGB pixels with
// straight alpha, top row first, without padding. Equal pixels give equal bytes.
func (e *Encoder) Encode(w io.Writer, width, height int, rgba []byte) error {
	if err := limit.Image(width, height); err != nil {
		return err
	}
	pitch := width * pixelBytes
	if len(rgba) != pitch*height {
		return fmt.Errorf("%dx%d RGBA pixels take %d bytes, not %d", width, height, pitch*height, len(rgba))
	}

	file, start := beginChunk(append(e.file[:0], Magic...), "IHDR")
	file = binary.BigEndian.AppendUint32(file, uint32(width))
	file = binary.BigEndian.AppendUint32(file, uint32(height))
	file = endChunk(append(file, 8, 6, 0, 0, 0), start) // 8 bits, RGBA, not interlaced

	file, start = beginChunk(file, "sRGB")
	file = endChunk(append(file, 0), start) // perceptual intent

	file, start = beginChunk(file, "IDAT")
	e.zip.Begin(file)
	e.addRows(rgba, pitch)
	file = endChunk(e.zip.End(), start)

	e.file = endChunk(beginChunk(file, "IEND"))
	_, err := w.Write(e.file)
	return err
}

// addRows filters the first row against the left and the others against the
// row above.
func (e *Encoder) addRows(rgba []byte, pitch int) {
	e.row = slices.Grow(e.row[:0], 1+pitch)[:1+pitch]
	filtered := e.row[1:]

	band := max(bandBytes/pitch, 1) * pitch
	for at := 0; at < len(rgba); at += pitch {
		if e.Visit != nil && at%band == 0 {
			e.Visit(rgba[at:min(at+band, len(rgba))])
		}
		if at == 0 {
			e.row[0] = filterSub
			copy(filtered, rgba[:pixelBytes])
			runzip.Subtract(filtered[pixelBytes:], rgba[pixelBytes:], rgba, 0)
		} else {
			e.row[0] = filterUp
			runzip.Subtract(filtered, rgba[at:], rgba[at-pitch:], 0)
		}
		e.zip.Add(e.row)
	}
}

// beginChunk leaves room for a length, and returns where the chunk starts.
func beginChunk(file []byte, kind string) (grown []byte, start int) {
	return append(append(file, 0, 0, 0, 0), kind...), len(file)
}

func endChunk(file []byte, start int) []byte {
	binary.BigEndian.PutUint32(file[start:], uint32(len(file)-start-8))
	return binary.BigEndian.AppendUint32(file, crc32.ChecksumIEEE(file[start+4:]))
}
