// Package meshopt decodes the buffer views of glTF's KHR_meshopt_compression,
// and so those of EXT_meshopt_compression, which are a subset.
package meshopt

import (
	"errors"
	"fmt"
)

// Mode is how a stream is coded, spelt as in glTF.
type Mode string

// The modes.
const (
	Attributes Mode = "ATTRIBUTES"
	Triangles  Mode = "TRIANGLES"
	Indices    Mode = "INDICES"
)

// Filter is what is done to attributes once decoded, spelt as in glTF.
type Filter string

// The filters. An empty Filter is None.
const (
	None        Filter = "NONE"
	Octahedral  Filter = "OCTAHEDRAL"
	Quaternion  Filter = "QUATERNION"
	Exponential Filter = "EXPONENTIAL"
	Color       Filter = "COLOR"
)

// Stream is compressed data that stands for Count elements of Stride bytes.
type Stream struct {
	Data          []byte
	Mode          Mode
	Filter        Filter
	Count, Stride int
}

var errShort = errors.New("the data ends too early")

func errLeftOver(n int) error { return fmt.Errorf("%d bytes are left after the last element", n) }

// Check refuses a stream whose fields do not fit each other, or whose data is
// too short for its count. It reads only the first byte. A stream that passes
// decodes to at most 1,024 times its own size.
func (s Stream) Check() error {
	if err := s.checkLayout(); err != nil {
		return err
	}
	if len(s.Data) == 0 {
		return errors.New("the data is empty")
	}
	var least int // bytes after the header
	switch header := s.Data[0]; {
	case s.Mode == Attributes && header&^1 == attributesHeader:
		least = leastAttributeBytes(int(header&1), s.Count, s.Stride)
	case s.Mode == Triangles && header == trianglesHeader:
		least = s.Count/3 + trianglesTail
	case s.Mode == Indices && header == indicesHeader:
		least = s.Count + indicesTail
	default:
		return fmt.Errorf("the data begins with 0x%02x, which is no header of the mode %s", header, s.Mode)
	}
	if len(s.Data) <= least {
		return fmt.Errorf("%d bytes are too few for a count of %d", len(s.Data), s.Count)
	}
	return nil
}

func (s Stream) checkLayout() error {
	const maxCount = 1<<32 - 1
	if s.Count < 0 || s.Count > maxCount {
		return fmt.Errorf("the count %d is not from 0 to %d", s.Count, maxCount)
	}
	switch s.Mode {
	case Attributes:
		if s.Stride < 4 || s.Stride > maxStride || s.Stride%4 != 0 {
			return fmt.Errorf("the byteStride %d is not a multiple of 4 from 4 to %d", s.Stride, maxStride)
		}
		return s.Filter.check(s.Stride)
	case Triangles, Indices:
		switch {
		case s.Stride != 2 && s.Stride != 4:
			return fmt.Errorf("the byteStride is %d, but the mode %s needs 2 or 4", s.Stride, s.Mode)
		case s.Filter != "" && s.Filter != None:
			return fmt.Errorf("the mode %s takes no filter", s.Mode)
		case s.Mode == Triangles && s.Count%3 != 0:
			return fmt.Errorf("the count is %d, but the mode %s needs a multiple of 3", s.Count, s.Mode)
		}
		return nil
	}
	return fmt.Errorf("the mode %.40q is not one of %s", s.Mode, []Mode{Attributes, Triangles, Indices})
}

// Decode checks the stream and returns its Count*Stride bytes. The caller
// decides beforehand whether there is room for them.
func (s Stream) Decode() ([]byte, error) {
	err := s.Check()
	if err != nil {
		return nil, err
	}
	out := make([]byte, s.Count*s.Stride)
	switch s.Mode {
	case Attributes:
		err = decodeAttributes(out, s.Data, s.Stride)
	case Triangles:
		err = decodeTriangles(out, s.Data, s.Stride)
	case Indices:
		err = decodeIndices(out, s.Data, s.Stride)
	}
	if err != nil {
		return nil, err
	}
	s.Filter.apply(out, s.Stride)
	return out, nil
}

// unzigzag maps 0, 1, 2, 3... to 0, -1, 1, -2...
func unzigzag(v uint32) uint32 { return v>>1 ^ -(v & 1) }
