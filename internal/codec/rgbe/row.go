package rgbe

import (
	"errors"
	"fmt"
)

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
