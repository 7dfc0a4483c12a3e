package ktx2

import "strings"

// mode is one of UASTC's block layouts. Its fields follow each other in the
// block: the code, hints for other formats, a pattern, the channel of a second
// plane of weights, endpoints, weights.
type mode struct {
	code               int
	codeBits, hintBits uint
	channels           int // 2 is grey and alpha, and 0 one solid colour
	planes             uint
	weightBits         uint
	endpoints          *quantization
	patterns           *patternSet
}

var modes = [...]mode{
	0:  {0x01, 4, 15, 3, 1, 4, levels192, whole},
	1:  {0x35, 6, 15, 3, 1, 2, levels256, whole},
	2:  {0x1d, 5, 15, 3, 1, 3, levels16, halves},
	3:  {0x03, 5, 15, 3, 1, 2, levels12, thirds},
	4:  {0x13, 5, 15, 3, 1, 2, levels40, halves},
	5:  {0x0b, 5, 15, 3, 1, 3, levels256, whole},
	6:  {0x1b, 5, 15, 3, 2, 2, levels160, whole},
	7:  {0x07, 5, 15, 3, 1, 2, levels40, mode7Halves},
	8:  {code: 0x17, codeBits: 5},
	9:  {0x0f, 5, 23, 4, 1, 2, levels16, halves},
	10: {0x02, 3, 17, 4, 1, 4, levels48, whole},
	11: {0x00, 2, 17, 4, 2, 2, levels48, whole},
	12: {0x06, 3, 17, 4, 1, 3, levels192, whole},
	13: {0x1f, 5, 23, 4, 2, 1, levels256, whole},
	14: {0x0d, 5, 23, 4, 1, 2, levels256, whole},
	15: {0x05, 7, 23, 2, 1, 4, levels256, whole},
	16: {0x15, 6, 23, 2, 1, 2, levels256, halves},
	17: {0x25, 6, 23, 2, 2, 2, levels256, whole},
	18: {0x09, 4, 15, 3, 1, 5, levels32, whole},
}

// modeOf has the mode for a block's low seven bits, or nil for the reserved code.
var modeOf = func() (table [128]*mode) {
	for i := range modes {
		for low := modes[i].code; low < len(table); low += 1 << modes[i].codeBits {
			table[low] = &modes[i]
		}
	}
	return table
}()

// weights has the share of the second endpoint, in 64ths, by a weight's bits and value.
var weights = [...][32]uint8{
	1: {0, 64},
	2: {0, 21, 43, 64},
	3: {0, 9, 18, 27, 37, 46, 55, 64},
	4: {0, 4, 8, 12, 17, 21, 25, 29, 35, 39, 43, 47, 52, 56, 60, 64},
	5: {0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30, 34, 36, 38, 40, 42, 44, 46, 48, 50, 52, 54, 56, 58, 60, 62, 64},
}

// quantization is an ASTC range of endpoint values: plain bits, perhaps below a
// digit of base 3 or 5. Digits are stored ahead of the bits, in bundles.
type quantization struct {
	bits       uint
	bundleBits []uint        // by the number of digits in a bundle; nil without digits
	digits     [256][5]uint8 // of a bundle
	values     [256]uint8
}

var (
	levels16, levels32, levels256 = plainRange(4), plainRange(5), plainRange(8)

	levels12  = digitRange(3, 2, "b000b0bb0", 93)
	levels40  = digitRange(5, 3, "cb0000cbc", 26)
	levels48  = digitRange(3, 4, "dcb000dcb", 22)
	levels160 = digitRange(5, 5, "edcb0000e", 6)
	levels192 = digitRange(3, 6, "fedcb000f", 5)
)

func plainRange(bits uint) *quantization {
	q := &quantization{bits: bits}
	for v := range 1 << bits {
		q.values[v] = uint8(v<<(8-bits) | v>>(2*bits-8))
	}
	return q
}

// digitRange takes B and C from ASTC's table of colour unquantization parameters.
func digitRange(base int, bits uint, b string, c int) *quantization {
	q := &quantization{bits: bits, bundleBits: []uint{0, 2, 4, 5, 7, 8}}
	if base == 5 {
		q.bundleBits = []uint{0, 3, 5, 7}
	}
	for bundle := range q.digits {
		for i, rest := 0, bundle; i < len(q.digits[bundle]); i, rest = i+1, rest/base {
			q.digits[bundle][i] = uint8(rest % base)
		}
	}
	for v := range base << bits {
		t := v >> bits * c
		for i, letter := range b {
			if letter != '0' {
				t += v >> (letter - 'a') & 1 << (8 - i)
			}
		}
		a := v & 1 * 0x1ff
		q.values[v] = uint8(a&0x80 | (t^a)>>2)
	}
	return q
}

// patternSet lists the ways in which a mode splits a block into subsets.
type patternSet struct {
	subsets   int
	indexBits uint
	list      []pattern
}

type pattern struct {
	subset [16]uint8
	// anchor is 1 for the first texel of each subset, whose weight lacks its top bit.
	anchor [16]uint8
}

var (
	whole  = patterns(1, 0, "0000000000000000")
	halves = patterns(2, 5, `
		0011001100110011 0001000100010001 1000100010001000 0001001100110111 1111111011101100 0011011101111111
		1110110010000000 1111111011001000 0000000000010011 1100100000000000 0000000101111111 1111111111101000
		1110100000000000 1111111100000000 0000111111111111 1111111111110000 1000111011111111 1111111101110001
		0111001100010000 0011000100000000 0000100011001110 1111111101110011 1000110011001110 0011000100010000
		1111011101110011 0110011001100110 1111000000001111 1010101010101010 1111000011110000 1001001101101100`)
	thirds = patterns(3, 4, `
		0000000011221122 1111111100002222 1111000000002222 1111222200000000 1120112011201120 0112011201120112
		0211021102110211 2000200021112111 2012201220122012 1111000022221111 0022001100110022`)
	mode7Halves = patterns(2, 5, `
		0000111100000000 0010001000100010 1100110010000000 0000000100110011 1111111100001111 0100010001000100
		0001001111111111 0111001100110011 1100000000111100 0111011100000000 0000000011101110 1100000000001100
		0111001100000000 0000000111111111 1111111111110110 1100110011001000 1111111110001000 0011011011001000
		1111011100000000`)
)

func patterns(subsets int, indexBits uint, text string) *patternSet {
	set := &patternSet{subsets: subsets, indexBits: indexBits}
	for texels := range strings.FieldsSeq(text) {
		var p pattern
		for i, digit := range texels {
			p.subset[i] = uint8(digit - '0')
			p.anchor[strings.IndexRune(texels, digit)] = 1
		}
		set.list = append(set.list, p)
	}
	return set
}
