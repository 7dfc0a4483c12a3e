package meshopt

import (
	"encoding/binary"
	"fmt"
	"math/bits"
)

// A stream of attributes is a run of blocks of elements. A block stores a plane
// for each byte of the element, which holds that byte's deltas in groups of 16.
// Four planes make a channel, whose mode says how deltas become values.
const (
	attributesHeader = 0xa0 // plus the version, 0 or 1
	maxStride        = 256
	groupLength      = 16
	maxBlockLength   = 256
)

// The modes of a channel. The high four bits of xorDeltas are a rotation.
const (
	byteDeltas = iota
	shortDeltas
	xorDeltas
)

// The controls of a plane in version 1.
const (
	narrowGroups = iota
	wideGroups
	allZero
	literal
)

// groupWidths gives the bits for each delta of a group, by the group's header.
type groupWidths [4]uint

var (
	version0Widths = groupWidths{0, 2, 4, 8}
	version1Widths = [...]groupWidths{narrowGroups: {0, 1, 2, 4}, wideGroups: {1, 2, 4, 8}}
)

type plane [maxBlockLength]byte

func blockLength(stride int) int { return min(8192/stride&^(groupLength-1), maxBlockLength) }

func ceilDiv(a, b int) int { return (a + b - 1) / b }

// tailBytes returns the size of the first element and the channels' modes, without and with padding.
func tailBytes(version, stride int) (used, padded int) {
	if version == 0 {
		return stride, max(stride, 32)
	}
	used = stride + stride/4
	return used, max(used, 24)
}

// leastAttributeBytes is the size after the header if every delta is zero.
func leastAttributeBytes(version, count, stride int) int {
	_, tail := tailBytes(version, stride)
	if version == 0 {
		return tail + ceilDiv(count, 4*groupLength)*stride
	}
	return tail + ceilDiv(count, blockLength(stride))*stride/4
}

func decodeAttributes(out, data []byte, stride int) error {
	version := int(data[0] & 1)
	used, padded := tailBytes(version, stride)
	tail, body := data[len(data)-used:], data[1:len(data)-padded]
	previous, modes := tail[:stride], make([]byte, stride/4)
	copy(modes, tail[stride:])
	for c, mode := range modes {
		if mode > shortDeltas && mode&15 != xorDeltas {
			return fmt.Errorf("channel %d has the unknown mode 0x%02x", c, mode)
		}
	}
	var planes [4]plane
	for len(out) > 0 {
		n := min(len(out)/stride, blockLength(stride))
		var controls []byte
		if version == 1 {
			if len(body) < len(modes) {
				return errShort
			}
			controls, body = body[:len(modes)], body[len(modes):]
		}
		for c, mode := range modes {
			for k := range planes {
				var ok bool
				if version == 0 {
					body, ok = planes[k].readGroups(body, n, &version0Widths)
				} else {
					body, ok = planes[k].read(body, n, controls[c]>>(2*k)&3)
				}
				if !ok {
					return errShort
				}
			}
			accumulate(out[4*c:], stride, n, &planes, mode, binary.LittleEndian.Uint32(previous[4*c:]))
		}
		previous, out = out[(n-1)*stride:], out[n*stride:]
	}
	if len(body) > 0 {
		return errLeftOver(len(body))
	}
	return nil
}

// read takes n deltas of version 1 from data, if it has them.
func (p *plane) read(data []byte, n int, control byte) (rest []byte, ok bool) {
	switch control {
	case allZero:
		clear(p[:n])
		return data, true
	case literal:
		return data[copy(p[:n], data):], len(data) >= n
	}
	return p.readGroups(data, n, &version1Widths[control])
}

func (p *plane) readGroups(data []byte, n int, widths *groupWidths) (rest []byte, ok bool) {
	groups := ceilDiv(n, groupLength)
	headerBytes := ceilDiv(groups, 4)
	if len(data) < headerBytes {
		return nil, false
	}
	headers, data := data[:headerBytes], data[headerBytes:]
	for g := range groups {
		width := widths[headers[g/4]>>(g%4*2)&3]
		if data, ok = readGroup((*[groupLength]byte)(p[g*groupLength:]), data, width); !ok {
			return nil, false
		}
	}
	return data, true
}

// readGroup unpacks deltas of width bits. Below 8 bits, a delta of all ones
// stands for the next whole byte after the packed ones.
func readGroup(deltas *[groupLength]byte, data []byte, width uint) (rest []byte, ok bool) {
	size := int(width) * groupLength / 8
	if len(data) < size {
		return nil, false
	}
	var packed uint64 // the first delta is in the highest bits
	switch width {
	case 0:
		clear(deltas[:])
		return data, true
	case 1:
		packed = bits.Reverse64(uint64(binary.LittleEndian.Uint16(data)))
	case 2:
		packed = uint64(binary.BigEndian.Uint32(data)) << 32
	case 4:
		packed = binary.BigEndian.Uint64(data)
	default:
		return data[copy(deltas[:], data):], true
	}
	escape := byte(1)<<width - 1
	for i := range deltas {
		packed = bits.RotateLeft64(packed, int(width))
		delta := byte(packed) & escape
		if delta == escape {
			if size == len(data) {
				return nil, false
			}
			delta = data[size]
			size++
		}
		deltas[i] = delta
	}
	return data[size:], true
}

// accumulate writes n values of a channel, stride bytes apart, that follow value.
func accumulate(out []byte, stride, n int, p *[4]plane, mode byte, value uint32) {
	// Bytes and shorts are summed side by side in one word. low and high mark
	// each one's end bits, and ones fills one of them.
	low, high, ones := uint32(0x01010101), uint32(0x80808080), uint32(0xff)
	if mode == shortDeltas {
		low, high, ones = 0x00010001, 0x80008000, 0xffff
	}
	for i := range n {
		delta := uint32(p[0][i]) | uint32(p[1][i])<<8 | uint32(p[2][i])<<16 | uint32(p[3][i])<<24
		if mode&15 == xorDeltas {
			value ^= bits.RotateLeft32(delta, -int(mode>>4))
		} else {
			delta = (delta >> 1 &^ high) ^ (delta&low)*ones // undoes the zigzag
			value = (value&^high + delta&^high) ^ (value^delta)&high
		}
		binary.LittleEndian.PutUint32(out[i*stride:], value)
	}
}
