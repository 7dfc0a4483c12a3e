// Package rgbe reads Radiance pictures (.hdr).
package rgbe

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"rendercap/internal/limit"
)

// Magic starts every Radiance picture.
const Magic = "#?"

// Image is linear RGB, top row first.
type Image struct {
	Width, Height int
	Pixels        []float32
}

// Decode reads an RGB picture with flat or run-length rows. Like other graphics
// programs, it takes the values as stored, whatever EXPOSURE the header records.
// Errors do not name the file.
func Decode(data []byte) (*Image, error) {
	h, data, err := readHeader(data)
	if err != nil {
		return nil, err
	}
	if len(data) < 4*h.height {
		return nil, fmt.Errorf("%d bytes are too few for %d rows", len(data), h.height)
	}
	var scale [256]float32 // by exponent; 0 is black
	for e := 1; e < len(scale); e++ {
		scale[e] = float32(math.Ldexp(1, e-128-8))
	}
	m := &Image{h.width, h.height, make([]float32, 3*h.width*h.height)}
	row := make([][4]byte, h.width)
	for y := range h.height {
		if data, err = readRow(row, data); err != nil {
			return nil, fmt.Errorf("row %d: %w", y, err)
		}
		out := m.Pixels[3*h.width*place(y, h.height, h.bottomUp):]
		for x, p := range row {
			i, s := 3*place(x, h.width, h.rightToLeft), scale[p[3]]
			out[i], out[i+1], out[i+2] = float32(p[0])*s, float32(p[1])*s, float32(p[2])*s
		}
	}
	return m, nil
}

func place(i, n int, reversed bool) int {
	if reversed {
		return n - 1 - i
	}
	return i
}

type header struct {
	width, height         int
	bottomUp, rightToLeft bool
}

var sizeLine = regexp.MustCompile(`^([-+])Y\s+(\d{1,9})\s+([-+])X\s+(\d{1,9})$`)

// readHeader also returns the bytes after the header.
func readHeader(data []byte) (header, []byte, error) {
	if !bytes.HasPrefix(data, []byte(Magic)) {
		return header{}, nil, errors.New("not a Radiance picture")
	}
	for line := Magic; line != ""; {
		line, data = cutLine(data)
		if format, ok := strings.CutPrefix(line, "FORMAT="); ok && strings.TrimSpace(format) != "32-bit_rle_rgbe" {
			return header{}, nil, fmt.Errorf("header: the format %.40q is not supported, only 32-bit_rle_rgbe", format)
		}
	}
	line, data := cutLine(data)
	size := sizeLine.FindStringSubmatch(line)
	if size == nil {
		return header{}, nil, fmt.Errorf(`header: the size line is %.40q, but must be like "-Y 256 +X 512"`, line)
	}
	h := header{bottomUp: size[1] == "+", rightToLeft: size[3] == "-"}
	h.height, _ = strconv.Atoi(size[2]) // nine digits always fit
	h.width, _ = strconv.Atoi(size[4])
	return h, data, limit.Image(h.width, h.height)
}

func cutLine(data []byte) (string, []byte) {
	line, rest, _ := bytes.Cut(data, []byte{'\n'})
	return string(bytes.TrimSpace(line)), rest
}

// Size returns the size in pixels, from the header alone.
func Size(data []byte) (width, height int, err error) {
	h, _, err := readHeader(data)
	return h.width, h.height, err
}

var (
	errShort = errors.New("the file ends early")
	errRun   = errors.New("a run does not fit in the row")
)

// readRow fills row and returns the bytes after it.
func readRow(row [][4]byte, data []byte) ([]byte, error) {
	if len(row) < 8 || len(data) < 4 || data[0] != 2 || data[1] != 2 || data[2] >= 128 {
		return readPixels(row, data)
	}
	if n := int(data[2])<<8 | int(data[3]); n != len(row) {
		return nil, fmt.Errorf("it has %d pixels, but the picture is %d wide", n, len(row))
	}
	return readChannels(row, data[4:])
}

// readChannels reads a row stored channel by channel, in runs and literals.
func readChannels(row [][4]byte, data []byte) ([]byte, error) {
	for c := range 4 {
		for rest := row; len(rest) > 0; {
			if len(data) == 0 {
				return nil, errShort
			}
			n, stored, step := int(data[0]), int(data[0]), 1
			if n > 128 {
				n, stored, step = n-128, 1, 0
			}
			if n == 0 || n > len(rest) {
				return nil, errRun
			}
			if len(data) <= stored {
				return nil, errShort
			}
			for i := range n {
				rest[i][c] = data[1+i*step]
			}
			rest, data = rest[n:], data[1+stored:]
		}
	}
	return data, nil
}

// readPixels reads a row of whole pixels. The mantissas 1, 1, 1 mark a repeat of
// the last pixel; marks in a row hold ever higher bytes of the count.
func readPixels(row [][4]byte, data []byte) ([]byte, error) {
	for x, shift := 0, 0; x < len(row); data = data[4:] {
		if len(data) < 4 {
			return nil, errShort
		}
		p := [4]byte(data)
		if [3]byte(data) != [3]byte{1, 1, 1} {
			row[x] = p
			x, shift = x+1, 0
			continue
		}
		n := int(p[3]) << shift
		if x == 0 || shift > 8 || n > len(row)-x {
			return nil, errRun
		}
		for range n {
			row[x] = row[x-1]
			x++
		}
		shift += 8
	}
	return data, nil
}
