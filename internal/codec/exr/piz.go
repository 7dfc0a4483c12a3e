package exr

import (
	"image"
	"math/bits"
)

// pizDecoder undoes PIZ, which treats samples as 16-bit words, numbers the
// values in use, applies a wavelet to each channel and Huffman codes the result.
type pizDecoder struct {
	values  []uint16 // in use, ascending
	words   []uint16 // each channel in turn
	huffman pizHuffman
}

func (d *pizDecoder) decode(dst, src []byte, size image.Point, channels []channel) error {
	c := cursor{data: src}
	first, last := c.unsigned(2), c.unsigned(2)
	if last >= 1<<16/8 {
		return errDamaged
	}
	d.values = append(d.values[:0], 0)
	for i, used := range c.take(max(last-first+1, 0)) {
		for ; used != 0; used &= used - 1 {
			if v := (first+i)*8 + bits.TrailingZeros8(used); v != 0 {
				d.values = append(d.values, uint16(v))
			}
		}
	}
	d.words = resize(d.words, len(dst)/2)
	if err := d.huffman.decode(d.words, c.take(c.int32())); err != nil {
		return err
	}

	words, pitch, at := d.words, len(dst)/size.Y, 0
	for _, ch := range channels {
		parts := ch.kind.Size() / 2
		for part := range parts {
			inverseWavelet(words[part:], size, parts, len(d.values) <= 1<<14)
		}
		line := size.X * parts
		for y := range size.Y {
			for x, w := range words[y*line:][:line] {
				if int(w) >= len(d.values) {
					return errDamaged
				}
				le.PutUint16(dst[y*pitch+at+2*x:], d.values[w])
			}
		}
		words, at = words[line*size.Y:], at+2*line
	}
	return nil
}

// inverseWavelet turns means and differences back into words that lie stride
// apart, from the coarsest level down. Words of at most 14 bits, which narrow
// promises, are transformed with signs; wider ones modulo 2^16.
func inverseWavelet(w []uint16, size image.Point, stride int, narrow bool) {
	pair := func(i, j int) {
		mean, diff := w[i], w[j]
		if narrow {
			w[i] = mean + diff&1 + uint16(int16(diff)>>1)
			w[j] = w[i] - diff
		} else {
			w[j] = mean - diff>>1
			w[i] = w[j] + diff - 0x8000
		}
	}
	pitch := size.X * stride
	for step := 1 << bits.Len(uint(min(size.X, size.Y))) / 4; step > 0; step /= 2 {
		for y := 0; y+2*step <= size.Y; y += 2 * step {
			for x := 0; x+step <= size.X; x += step {
				pair(y*pitch+x*stride, (y+step)*pitch+x*stride)
			}
		}
		for y := 0; y+step <= size.Y; y += step {
			for x := 0; x+2*step <= size.X; x += 2 * step {
				pair(y*pitch+x*stride, y*pitch+(x+step)*stride)
			}
		}
	}
}

// bitReader reads bits, most significant first. Past the end it gives zeros.
type bitReader struct {
	data []byte
	at   int // in bits
}

func (r *bitReader) bit() int {
	at := r.at
	r.at++
	if at>>3 >= len(r.data) {
		return 0
	}
	return int(r.data[at>>3] >> (7 - at&7) & 1)
}

func (r *bitReader) bits(n int) (v int) {
	for range n {
		v = v<<1 | r.bit()
	}
	return v
}

const longestPIZCode = 58

// pizHuffman is a canonical code in which longer codes have lower values.
type pizHuffman struct {
	symbols [longestPIZCode + 1][]int32 // by code length, ascending
	first   [longestPIZCode + 1]int     // the lowest code of each length
}

func (h *pizHuffman) decode(dst []uint16, src []byte) error {
	c := cursor{data: src}
	low, high, _, dataBits, _ := c.unsigned(4), c.unsigned(4), c.int32(), c.unsigned(4), c.int32()
	if c.short || low > high || high > 1<<16 {
		return errDamaged
	}
	r := bitReader{data: c.data}
	h.readTable(&r, low, high)
	r.at = (r.at + 7) &^ 7
	end := r.at + dataBits
	if end > 8*len(r.data) {
		return errDamaged
	}
	for i := 0; i < len(dst); {
		symbol, ok := h.next(&r)
		if !ok || r.at > end {
			return errDamaged
		}
		if symbol != high {
			dst[i] = uint16(symbol)
			i++
			continue
		}
		// The highest symbol stands for repeats of the word before.
		n := r.bits(8)
		if i == 0 || n > len(dst)-i {
			return errDamaged
		}
		for range n {
			dst[i] = dst[i-1]
			i++
		}
	}
	if r.at != end {
		return errDamaged
	}
	return nil
}

// readTable reads each symbol's code length; values past the longest stand for
// runs of unused symbols.
func (h *pizHuffman) readTable(r *bitReader, low, high int) {
	for n := range h.symbols {
		h.symbols[n] = h.symbols[n][:0]
	}
	for symbol := low; symbol <= high; symbol++ {
		switch n := r.bits(6); {
		case n == 63:
			symbol += r.bits(8) + 5
		case n > longestPIZCode:
			symbol += n - longestPIZCode
		case n > 0:
			h.symbols[n] = append(h.symbols[n], int32(symbol))
		}
	}
	code := 0
	for n := longestPIZCode; n > 0; n-- {
		h.first[n] = code
		code = (code + len(h.symbols[n])) >> 1
	}
}

func (h *pizHuffman) next(r *bitReader) (symbol int, ok bool) {
	code := 0
	for n := 1; n <= longestPIZCode; n++ {
		code = code<<1 | r.bit()
		if i := code - h.first[n]; i >= 0 && i < len(h.symbols[n]) {
			return int(h.symbols[n][i]), true
		}
	}
	return 0, false
}
