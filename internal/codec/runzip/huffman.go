package runzip

import (
	"math/bits"
	"slices"
)

// maxCodeBits lets four codes and seven pending bits share a 64-bit word.
const maxCodeBits = 14

// code holds a Huffman code, reversed for writing, in its high 16 bits, and
// its size in bits in the low 8.
type code uint32

func (c code) bits() uint64 { return uint64(c >> 16) }
func (c code) size() uint   { return uint(c & 63) }

// huffman is the memory for building one code after another.
type huffman struct {
	codes  [symbols]code
	leaves [symbols]uint64 // count<<16 | symbol
	weight [2 * symbols]uint64
	parent [2 * symbols]int
	depth  [2 * symbols]uint8
}

// build returns canonical codes for counts, of which two or more are not zero.
func (h *huffman) build(counts *[symbols]uint32) *[symbols]code {
	leaves, total := h.leaves[:0], uint64(0)
	for symbol, n := range counts {
		if n > 0 {
			leaves = append(leaves, uint64(n)<<16|uint64(symbol))
			total += uint64(n)
		}
	}
	slices.Sort(leaves)
	// Counting rare symbols as less rare flattens a tree that is too deep.
	for floor := 1 + total>>maxCodeBits; h.grow(leaves, floor) > maxCodeBits; {
		floor *= 2
	}

	clear(h.codes[:])
	var next [maxCodeBits + 2]uint16
	for i, leaf := range leaves {
		h.codes[uint16(leaf)] = code(h.depth[i])
		next[h.depth[i]+1]++
	}
	for size := 1; size <= maxCodeBits; size++ {
		next[size] = (next[size-1] + next[size]) << 1
	}
	for symbol, size := range &h.codes {
		if size > 0 {
			h.codes[symbol] |= code(bits.Reverse16(next[size])>>(16-size)) << 16
			next[size]++
		}
	}
	return &h.codes
}

// grow sets each sorted leaf's depth in a Huffman tree where no leaf weighs
// less than floor, and returns the greatest.
func (h *huffman) grow(leaves []uint64, floor uint64) uint8 {
	n := len(leaves)
	for i, leaf := range leaves {
		h.weight[i] = max(leaf>>16, floor)
	}
	root := 2*n - 2
	leaf, branch := 0, n // the heads of two sorted queues
	for node := n; node <= root; node++ {
		h.weight[node] = 0
		for range 2 {
			head := &branch
			if leaf < n && (branch == node || h.weight[leaf] <= h.weight[branch]) {
				head = &leaf
			}
			h.weight[node] += h.weight[*head]
			h.parent[*head] = node
			*head++
		}
	}
	h.depth[root] = 0
	for node := root - 1; node >= 0; node-- {
		h.depth[node] = h.depth[h.parent[node]] + 1
	}
	return slices.Max(h.depth[:n])
}
