package meshopt

import (
	"encoding/binary"
	"errors"
	"fmt"
)

const (
	trianglesHeader, trianglesTail = 0xe1, 16
	indicesHeader, indicesTail     = 0xd1, 4
)

// cursor reads numbers from data. After an error, which it keeps, they mean nothing.
type cursor struct {
	data []byte
	err  error
}

func (c *cursor) byte() byte {
	if len(c.data) == 0 {
		c.err = errShort
		return 0
	}
	b := c.data[0]
	c.data = c.data[1:]
	return b
}

func (c *cursor) varint() (v uint32) {
	for shift := 0; shift < 32; shift += 7 {
		b := c.byte()
		v |= uint32(b&0x7f) << shift
		if b < 0x80 {
			return v
		}
	}
	c.err = errors.New("a number runs past five bytes")
	return 0
}

func (c *cursor) finish() error {
	if c.err == nil && len(c.data) > 0 {
		return errLeftOver(len(c.data))
	}
	return c.err
}

// putIndex writes an index of stride bytes, and returns the rest of out.
func putIndex(out []byte, stride int, index uint32) []byte {
	if stride == 2 {
		binary.LittleEndian.PutUint16(out, uint16(index))
	} else {
		binary.LittleEndian.PutUint32(out, index)
	}
	return out[stride:]
}

// decodeIndices reads each index as a step from one of two earlier ones.
func decodeIndices(out, data []byte, stride int) error {
	c := cursor{data: data[1 : len(data)-indicesTail]}
	var last [2]uint32
	for len(out) > 0 && c.err == nil {
		v := c.varint()
		last[v&1] += unzigzag(v >> 1)
		out = putIndex(out, stride, last[v&1])
	}
	return c.finish()
}

// recent holds the last 16 values that were pushed.
type recent[T uint32 | [2]uint32] struct {
	values [16]T
	pushed uint
	missed bool // whether a value was asked for that was never pushed
}

func (r *recent[T]) push(v T) {
	r.values[r.pushed%16] = v
	r.pushed++
}

// back returns the value that has had age pushes after it.
func (r *recent[T]) back(age byte) T {
	r.missed = r.missed || uint(age) >= r.pushed
	return r.values[(r.pushed-1-uint(age))%16]
}

// triangleDecoder turns a byte of code, and at times some data, into a triangle.
type triangleDecoder struct {
	cursor
	table    []byte // pairs of corner codes that are common in this stream
	edges    recent[[2]uint32]
	vertices recent[uint32]
	next     uint32 // the first vertex not yet used
	last     uint32 // the latest index that was spelt out
}

// The corner codes that do not name a recent vertex.
const (
	nextVertex = 0
	beforeLast = 13 // only across an edge
	afterLast  = 14 // only across an edge
	speltOut   = 15
)

func decodeTriangles(out, data []byte, stride int) error {
	start, end := 1+len(out)/stride/3, len(data)-trianglesTail
	d := triangleDecoder{cursor: cursor{data: data[start:end]}, table: data[end:]}
	for i, pair := range d.table {
		if pair>>4 == speltOut || pair&15 == speltOut || i >= 14 && pair != 0 {
			return fmt.Errorf("entry %d of the table at the end cannot be 0x%02x", i, pair)
		}
	}
	for i, code := range data[1:start] {
		var a, b, c uint32
		if code < 0xf0 {
			edge := d.edges.back(code >> 4)
			a, b, c = edge[0], edge[1], d.acrossEdge(code&15)
		} else {
			a, b, c = d.apart(code & 15)
			d.edges.push([2]uint32{b, a})
		}
		d.edges.push([2]uint32{c, b})
		d.edges.push([2]uint32{a, c})
		if d.edges.missed || d.vertices.missed {
			d.err = errors.New("it refers to an edge or a vertex before the first")
		}
		if d.err != nil {
			return fmt.Errorf("triangle %d: %w", i, d.err)
		}
		out = putIndex(putIndex(putIndex(out, stride, a), stride, b), stride, c)
	}
	return d.finish()
}

// acrossEdge returns the third corner of a triangle that shares a recent edge.
func (d *triangleDecoder) acrossEdge(code byte) (index uint32) {
	switch code {
	case nextVertex, speltOut:
		index = d.corner(code)
	case beforeLast:
		d.last--
		index = d.last
	case afterLast:
		d.last++
		index = d.last
	default:
		return d.vertices.back(code)
	}
	d.vertices.push(index)
	return index
}

// apart returns a triangle that shares no recent edge.
func (d *triangleDecoder) apart(code byte) (a, b, c uint32) {
	first, pair := byte(nextVertex), d.table[code]
	if code >= 14 {
		if pair = d.byte(); pair == 0 {
			d.next = 0
		}
		if code == speltOut {
			first = speltOut
		}
	}
	second, third := pair>>4, pair&15
	a, b, c = d.corner(first), d.corner(second), d.corner(third)
	d.vertices.push(a)
	if second == nextVertex || second == speltOut {
		d.vertices.push(b)
	}
	if third == nextVertex || third == speltOut {
		d.vertices.push(c)
	}
	return a, b, c
}

func (d *triangleDecoder) corner(code byte) uint32 {
	switch code {
	case nextVertex:
		d.next++
		return d.next - 1
	case speltOut:
		d.last += unzigzag(d.varint())
		return d.last
	}
	return d.vertices.back(code - 1)
}
