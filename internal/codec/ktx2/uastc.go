package ktx2

import (
	"encoding/binary"
	"fmt"
)

const (
	uastcBlockBytes = 16
	// bandRows is how many rows of blocks are one job.
	bandRows = 32
)

func (f *File) decodeUASTC(l *level, out canvas) error {
	data, err := f.inflate(l)
	if err != nil {
		return err
	}
	columns, rows := blocksIn(l.width), blocksIn(l.height)
	return inParallel((rows+bandRows-1)/bandRows, func(band int) error {
		var texels block
		var last blockBits
		for y := band * bandRows; y < min((band+1)*bandRows, rows); y++ {
			for x := range columns {
				b := data[(y*columns+x)*uastcBlockBytes:]
				next := blockBits{binary.LittleEndian.Uint64(b), binary.LittleEndian.Uint64(b[8:])}
				// Flat areas repeat one block.
				if (x == 0 || next != last) && !texels.unpackUASTC(next) {
					return fmt.Errorf("the UASTC block at pixel (%d, %d) is invalid", 4*x, 4*y)
				}
				last = next
				out.put(x, y, &texels)
			}
		}
		return nil
	})
}

// blockBits is what is left to read of a block.
type blockBits struct{ low, high uint64 }

// take returns the next n bits, fewer than 64, and the rest. The masks spare the
// compiler its checks for long shifts.
func (b blockBits) take(n uint) (uint64, blockBits) {
	n &= 63
	return b.low & (1<<n - 1), blockBits{b.low>>n | b.high<<1<<((63-n)&63), b.high >> n}
}

// unpackUASTC decodes a block, and reports whether it is valid.
func (texels *block) unpackUASTC(b blockBits) bool {
	m := modeOf[b.low&127]
	if m == nil {
		return false
	}
	_, b = b.take(m.codeBits + m.hintBits)
	if m.channels == 0 {
		for i := range texels {
			texels[i] = uint32(b.low)
		}
		return true
	}
	index, b := b.take(m.patterns.indexBits)
	if index >= uint64(len(m.patterns.list)) {
		return false
	}
	p := &m.patterns.list[index]
	second := uint64(3) // the channel of the second plane
	if m.planes == 2 && m.channels > 2 {
		second, b = b.take(2)
	}
	var ramps [4]ramp
	b = m.readEndpoints(b, &ramps)
	weight := &weights[m.weightBits]
	var w uint64
	if m.planes == 2 {
		mask := uint32(0xff) << (8 * second)
		var colors [4]uint32
		for i := range 1 << m.weightBits {
			colors[i] = ramps[0].at(weight[i])
		}
		for i := range texels {
			n := (m.weightBits - uint(p.anchor[i])) & 63
			w, b = b.take(2 * n)
			texels[i] = colors[w&(1<<n-1)&3]&^mask | colors[w>>n&3]&mask
		}
		return true
	}
	for i := range texels {
		w, b = b.take(m.weightBits - uint(p.anchor[i]))
		texels[i] = ramps[p.subset[i]&3].at(weight[w&31])
	}
	return true
}

// ramp is the two endpoints of a subset, with a channel in every 16 bits.
type ramp [2]uint64

// at interpolates the four channels at once. ASTC widens an endpoint to 16 bits,
// which makes a channel (257*sum + 32) >> 14; that is taken in two shifts, so
// that it stays within its 16 bits.
func (r *ramp) at(weight uint8) uint32 {
	const ones = 0x0001_0001_0001_0001
	sum := r[0]*uint64(64-weight) + r[1]*uint64(weight)
	v := (sum + (sum+32*ones)>>8&(0xff*ones)) >> 6 & (0xff * ones)
	v |= v >> 8
	return uint32(v&0xffff | v>>16&0xffff0000)
}

// readEndpoints fills the ramp of each subset, and returns the rest of the block.
func (m *mode) readEndpoints(b blockBits, ramps *[4]ramp) blockBits {
	q, count := m.endpoints, 2*m.channels*m.patterns.subsets
	var values [24]uint8 // digits at first; a bundle may write past count
	var v uint64
	if full := len(q.bundleBits) - 1; full > 0 {
		for i := 0; i < count; i += full {
			v, b = b.take(q.bundleBits[min(full, count-i)])
			*(*[5]uint8)(values[i:]) = q.digits[uint8(v)]
		}
	}
	for i, digit := range values[:count] {
		v, b = b.take(q.bits)
		values[i] = q.values[digit<<(q.bits&7)|uint8(v)]
	}
	for s := range m.patterns.subsets {
		for end := range 2 {
			e := values[2*m.channels*s+end:]
			switch m.channels {
			case 2:
				ramps[s][end] = uint64(e[0])*0x1_0001_0001 | uint64(e[2])<<48
			case 3:
				ramps[s][end] = uint64(e[0]) | uint64(e[2])<<16 | uint64(e[4])<<32 | 0xff<<48
			default:
				ramps[s][end] = uint64(e[0]) | uint64(e[2])<<16 | uint64(e[4])<<32 | uint64(e[6])<<48
			}
		}
	}
	return b
}
