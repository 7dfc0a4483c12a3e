package ktx2

import (
	"errors"
	"math/bits"
)

// bitReader reads a BasisLZ stream, low bits first. After a fault it goes on
// returning values that are in range, so that a loop need ask err only at its end.
type bitReader struct {
	data  []byte
	next  int // may pass the end, where bytes read as 0
	held  uint64
	count uint
	fault error
}

func (r *bitReader) fail(reason string) {
	if r.err() == nil {
		r.fault = errors.New(reason)
	}
}

func (r *bitReader) err() error {
	if r.fault == nil && 8*r.next-int(r.count) > 8*len(r.data) {
		r.fault = errors.New("the data is cut short")
	}
	return r.fault
}

func (r *bitReader) refill() {
	for ; r.count <= 56; r.count, r.next = r.count+8, r.next+1 {
		if r.next < len(r.data) {
			r.held |= uint64(r.data[r.next]) << r.count
		}
	}
}

func (r *bitReader) read(n uint) int {
	if r.count < n {
		r.refill()
	}
	v := r.held & (1<<n - 1)
	r.held, r.count = r.held>>n, r.count-n
	return int(v)
}

// readChunked reads a number in chunks of n bits, each with a bit that says more follow.
func (r *bitReader) readChunked(n uint) (v int) {
	for shift := uint(0); shift < 32; shift += n {
		v |= r.read(n) << shift
		if r.read(1) == 0 {
			return v
		}
	}
	r.fail("a run is too long")
	return 0
}

const maxCodeBits = 16

// huffman maps the next bits of a stream to a symbol times 256 plus the length
// of its code, or to 0 where there is no code. Its length is a power of two.
type huffman []uint32

func (r *bitReader) symbol(h huffman) int {
	if r.count < maxCodeBits {
		r.refill()
	}
	entry := h[r.held&uint64(len(h)-1)]
	if entry == 0 {
		r.fail("a Huffman code is not in its table")
	}
	r.held, r.count = r.held>>(entry&31), r.count-uint(entry&31)
	return int(entry >> 8)
}

// lengthOrder is the order in which the codes for code lengths are stored.
var lengthOrder = [...]byte{17, 18, 19, 20, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15, 16}

// lengthRuns describes the symbols after maxCodeBits: runs of zeros, then of the last length.
var lengthRuns = [...]struct {
	bits    uint
	least   int
	repeats bool
}{{3, 3, false}, {7, 11, false}, {2, 3, true}, {7, 7, true}}

func (r *bitReader) readHuffman() huffman {
	lengths := make([]byte, r.read(14))
	if len(lengths) == 0 {
		return huffman{0}
	}
	var lengthLengths [len(lengthOrder)]byte
	stored := r.read(5)
	if stored > len(lengthOrder) {
		r.fail("a Huffman table has too many code lengths")
		return huffman{0}
	}
	for _, symbol := range lengthOrder[:stored] {
		lengthLengths[symbol] = byte(r.read(3))
	}
	lengthCode := r.canonical(lengthLengths[:])
	for i := 0; i < len(lengths); {
		symbol := r.symbol(lengthCode)
		length, n := byte(symbol), 1
		if symbol > maxCodeBits {
			run := lengthRuns[symbol-maxCodeBits-1]
			length, n = 0, run.least+r.read(run.bits)
			if run.repeats && i > 0 {
				length = lengths[i-1]
			}
			if run.repeats && length == 0 || i+n > len(lengths) {
				r.fail("a Huffman table has a wrong run of code lengths")
				return huffman{0}
			}
		}
		for end := i + n; i < end; i++ {
			lengths[i] = length
		}
	}
	return r.canonical(lengths)
}

// canonical assigns codes to lengths as Deflate does.
func (r *bitReader) canonical(lengths []byte) huffman {
	var counts, next [maxCodeBits + 1]int
	longest := byte(0)
	for _, n := range lengths {
		counts[n]++
		longest = max(longest, n)
	}
	for n, code := 1, 0; n <= maxCodeBits; n++ {
		next[n] = code
		if code += counts[n]; code > 1<<n {
			r.fail("a Huffman table has more codes than fit")
			return huffman{0}
		}
		code *= 2
	}
	h := make(huffman, 1<<longest)
	for symbol, n := range lengths {
		if n == 0 {
			continue
		}
		for i := int(bits.Reverse16(uint16(next[n])) >> (maxCodeBits - n)); i < len(h); i += 1 << n {
			h[i] = uint32(symbol)<<8 | uint32(n)
		}
		next[n]++
	}
	return h
}
