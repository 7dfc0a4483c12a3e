package runzip

import (
	"encoding/binary"
	"math/bits"
)

// Numbers from RFC 1951.
const (
	endOfBlock    = 256
	longestSymbol = 285 // a match of longestMatch bytes
	symbols       = 286
	longestMatch  = 258
	zeroRunSymbol = 18 // in the header: 11 to 138 code lengths of zero
)

// bitWriter appends bits, least significant first.
type bitWriter struct {
	buf     []byte
	pending uint64
	count   uint // of pending bits; under 8 between calls
}

// put writes n bits, at most 56.
func (w *bitWriter) put(value uint64, n uint) {
	w.pending |= value << (w.count & 63)
	w.count += n
	end := len(w.buf) + int(w.count>>3)
	w.buf = binary.LittleEndian.AppendUint64(w.buf, w.pending)[:end]
	w.pending >>= w.count & 56
	w.count &= 7
}

// splitRun cuts a run into matches: full of the longest, then two of which
// either may be 0. None is under deflate's minimum of 3.
func splitRun(run int32) (full int32, rest [2]int32) {
	full, left := run/longestMatch, run%longestMatch
	if left == 1 || left == 2 {
		return full - 1, [2]int32{longestMatch - 3, left + 3}
	}
	return full, [2]int32{left}
}

// lengthSymbol codes a match length from 3 to 257.
func lengthSymbol(length int32) (symbol int, extra uint64, extraBits uint) {
	n := uint(length - 3)
	extraBits = uint(max(bits.Len(n)-3, 0))
	return int(257 + 4*extraBits + n>>extraBits), uint64(n & (1<<extraBits - 1)), extraBits
}

// countLiterals counts the bytes of p. Of many it counts a sample, and takes
// every value to occur.
func countLiterals(p []byte, counts *[symbols]uint32) {
	const many, taken = 1 << 13, 16
	scale, least := uint32(1), uint32(0)
	if len(p) >= many {
		scale, least = 5, uint32(len(p)>>(maxCodeBits-1))
	}
	// One table for each byte of a pixel, so that equal bytes in a row do not
	// wait on one counter.
	var lanes [4][256]uint32
	for ; len(p) >= taken; p = p[min(len(p), taken*int(scale)):] {
		sample := (*[taken]byte)(p)
		for i := 0; i <= taken-4; i += 4 {
			lanes[0][sample[i]]++
			lanes[1][sample[i+1]]++
			lanes[2][sample[i+2]]++
			lanes[3][sample[i+3]]++
		}
	}
	for _, c := range p {
		lanes[0][c]++
	}
	for c := range 256 {
		counts[c] = max(scale*(lanes[0][c]+lanes[1][c]+lanes[2][c]+lanes[3][c]), least)
	}
}

func (z *Writer) countSymbols() (counts [symbols]uint32) {
	countLiterals(z.literals, &counts)
	for _, s := range z.spans {
		full, rest := splitRun(s.run)
		counts[longestSymbol] += uint32(full)
		for _, length := range rest {
			if length > 0 {
				symbol, _, _ := lengthSymbol(length)
				counts[symbol]++
			}
		}
	}
	counts[endOfBlock] = 1
	counts[0] = max(counts[0], 1) // a code needs two symbols
	return counts
}

// writeBlock writes the open spans as one block with its own Huffman code.
func (z *Writer) writeBlock(final bool) {
	counts := z.countSymbols()
	codes := z.code.build(&counts)
	w := &z.out
	writeHeader(w, codes, final)
	p := z.literals
	for _, s := range z.spans {
		w.putLiterals(p[:s.literals], codes)
		p = p[s.literals:]
		// Each match ends with its distance: a single 0 bit.
		full, rest := splitRun(s.run)
		longest, size := codes[longestSymbol].bits(), codes[longestSymbol].size()+1
		for ; full >= 3; full -= 3 {
			w.put((longest<<size|longest)<<size|longest, 3*size)
		}
		for range full {
			w.put(longest, size)
		}
		for _, length := range rest {
			if length > 0 {
				symbol, extra, extraBits := lengthSymbol(length)
				c := codes[symbol]
				w.put(c.bits()|extra<<c.size(), c.size()+extraBits+1)
			}
		}
	}
	w.put(codes[endOfBlock].bits(), codes[endOfBlock].size())
	z.literals, z.spans = z.literals[:0], z.spans[:0]
}

// writeHeader describes the block's codes. The code for code lengths is always
// the same: four bits each for 0 to maxCodeBits and for zeroRunSymbol.
func writeHeader(w *bitWriter, codes *[symbols]code, final bool) {
	const dynamic = 2 << 1
	if final {
		w.put(dynamic|1, 3)
	} else {
		w.put(dynamic, 3)
	}
	distances := [...]uint{period - 1: 1, period: 1} // two, to be a complete code
	order := [...]int{16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1}
	w.put(symbols-257, 5)
	w.put(uint64(len(distances)-1), 5)
	w.put(uint64(len(order)-4), 4)
	for _, symbol := range order {
		if symbol <= maxCodeBits || symbol == zeroRunSymbol {
			w.put(4, 3)
		} else {
			w.put(0, 3)
		}
	}
	putLength := func(n uint) { w.put(uint64(bits.Reverse8(uint8(n))>>4), 4) }
	for i := 0; i < symbols; {
		zeros := 0
		for zeros < 138 && i+zeros < symbols && codes[i+zeros] == 0 {
			zeros++
		}
		if zeros >= 11 {
			putLength(maxCodeBits + 1) // the last code is zeroRunSymbol's
			w.put(uint64(zeros-11), 7)
			i += zeros
			continue
		}
		putLength(codes[i].size())
		i++
	}
	for _, n := range distances {
		putLength(n)
	}
}
