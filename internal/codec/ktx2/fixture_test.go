package ktx2

import (
	"encoding/binary"
	"math/bits"
	"math/rand/v2"

	"github.com/klauspost/compress/zstd"
)

// fixture is the content of a file.
type fixture struct {
	format, scheme uint32
	width, height  int
	channels
	metadata string
	global   []byte
	levels   [][]byte
}

func pack(values ...any) (out []byte) {
	for _, v := range values {
		var err error
		if out, err = binary.Append(out, binary.LittleEndian, v); err != nil {
			panic(err)
		}
	}
	return out
}

func (f fixture) bytes() []byte {
	descriptor := pack(uint32(28+16*len(f.ids)), uint32(0), uint16(2), uint16(24+16*len(f.ids)), [16]byte{f.model, 1, 1, 0, 3, 3})
	for _, id := range []byte(f.ids) {
		descriptor = pack(descriptor, [16]byte{3: id})
	}
	h := header{
		Magic: [12]byte([]byte(Magic)), Format: f.format, TypeSize: 1, Width: uint32(f.width), Height: uint32(f.height),
		Faces: 1, Levels: uint32(len(f.levels)), Scheme: f.scheme,
	}
	var body []byte
	place := func(data []byte) (offset, size uint64) {
		body = append(body, data...)
		return uint64(80 + 24*len(f.levels) + len(body) - len(data)), uint64(len(data))
	}
	offset, size := place(descriptor)
	h.DescriptorOffset, h.DescriptorSize = uint32(offset), uint32(size)
	if f.metadata != "" {
		offset, size = place(pack(uint32(len(f.metadata)), []byte(f.metadata)))
		h.MetadataOffset, h.MetadataSize = uint32(offset), uint32(size)
	}
	if f.global != nil {
		h.GlobalOffset, h.GlobalSize = place(f.global)
	}
	index := make([]levelEntry, len(f.levels))
	for i, data := range f.levels {
		if f.scheme != schemeBasisLZ {
			index[i].PlainSize = uint64(len(data))
		}
		if f.scheme == schemeZstandard {
			data = zstd.EncodeTo(nil, data)
		}
		index[i].Offset, index[i].Size = place(data)
	}
	return pack(h, index, body)
}

func (f fixture) blocks(level int) (columns, rows int) {
	return blocksIn(max(f.width>>level, 1)), blocksIn(max(f.height>>level, 1))
}

type bitWriter struct {
	data  []byte
	count int
}

func (w *bitWriter) write(v int, n uint) {
	for i := range n {
		if w.count%8 == 0 {
			w.data = append(w.data, 0)
		}
		w.data[w.count/8] |= byte(v>>i&1) << (w.count % 8)
		w.count++
	}
}

// table writes a Huffman table in which all 2^n symbols have n bits.
func (w *bitWriter) table(n uint) {
	w.write(1<<n, 14)
	w.write(len(lengthOrder), 5)
	for _, symbol := range lengthOrder {
		if symbol == 0 || uint(symbol) == n {
			w.write(1, 3)
		} else {
			w.write(0, 3)
		}
	}
	for range 1 << n {
		w.write(1, 1)
	}
}

func (w *bitWriter) symbol(v int, n uint) { w.write(int(bits.Reverse16(uint16(v))>>(16-n)), n) }

// noisyUASTC has random blocks that go through every mode and pattern.
func noisyUASTC(width, height, levels int, scheme uint32) fixture {
	random := rand.New(rand.NewPCG(1, 2))
	f := fixture{scheme: scheme, width: width, height: height, channels: channels{modelUASTC, "\x03"}}
	for level := range levels {
		var w bitWriter
		columns, rows := f.blocks(level)
		for i := range columns * rows {
			m := modes[i%len(modes)]
			w.write(m.code, m.codeBits)
			if w.write(0, m.hintBits); m.patterns != nil {
				w.write(i/len(modes)%len(m.patterns.list), m.patterns.indexBits)
			}
			for w.count%128 != 0 {
				w.write(random.IntN(2), 1)
			}
		}
		f.levels = append(f.levels, w.data)
	}
	return f
}

// noisyETC1S has random codebooks, with raw selectors, and a slice for each channel id.
func noisyETC1S(width, height, levels int, ids string, grey int) fixture {
	const endpointCount, selectorCount, historySize = 32, 24, 8
	random := rand.New(rand.NewPCG(3, 4))
	f := fixture{scheme: schemeBasisLZ, width: width, height: height, channels: channels{modelETC1S, ids}}
	var endpoints, selectors, tables bitWriter
	for _, n := range []uint{5, 5, 5, 3} {
		endpoints.table(n)
	}
	endpoints.write(grey, 1)
	for range endpointCount {
		endpoints.write(random.Int(), uint(18-10*grey))
	}
	selectors.write(4, 3)
	for range selectorCount {
		selectors.write(random.Int(), 32)
	}
	for _, n := range []uint{8, 5, 5, 6} {
		tables.table(n)
	}
	tables.write(historySize, 13)
	images := make([]imageEntry, levels)
	for level := range levels {
		var data []byte
		for s := range len(ids) {
			var w bitWriter
			columns, rows := f.blocks(level)
			groups := make([]int, columns)
			for i := range columns * rows {
				x, y := i%columns, i/columns
				if (x|y)&1 == 0 {
					if groups[x/2] = random.IntN(256); x == 0 || y == 0 {
						groups[x/2] |= 0x3f
					}
					w.symbol(groups[x/2], 8)
				}
				if groups[x/2]>>(y%2*4+x%2*2)&3 == fromDelta {
					w.symbol(random.IntN(endpointCount), 5)
				}
				w.symbol(random.IntN(selectorCount+historySize), 5)
			}
			images[level].Slices[s].Offset, images[level].Slices[s].Size = uint32(len(data)), uint32(len(w.data))
			data = append(data, w.data...)
		}
		f.levels = append(f.levels, data)
	}
	h := globalHeader{endpointCount, selectorCount, uint32(len(endpoints.data)), uint32(len(selectors.data)), uint32(len(tables.data)), 0}
	f.global = pack(h, images, endpoints.data, selectors.data, tables.data)
	return f
}
