package ktx2

import (
	"cmp"
	"encoding/binary"
	"errors"
)

// codebooks is the BasisLZ global data, which all levels share.
type codebooks struct {
	images    []imageEntry // one for each level
	palettes  [][4]uint32  // the colours of each endpoint, darkest first
	selectors []uint32     // two bits for each texel of a block

	predictions, endpointDeltas, selectorSymbols, selectorRuns huffman
	historySize                                                int
}

type globalHeader struct {
	Endpoints, Selectors                                    uint16
	EndpointBytes, SelectorBytes, TableBytes, ExtendedBytes uint32
}

// imageEntry places the slices of an image in its level's data.
type imageEntry struct {
	Flags  uint32
	Slices [2]struct{ Offset, Size uint32 }
}

func readCodebooks(data []byte, levels int) (*codebooks, error) {
	var h globalHeader
	c := &codebooks{images: make([]imageEntry, levels)}
	at := binary.Size(h) + binary.Size(c.images)
	if len(data) < at {
		return nil, errors.New("the header is cut short")
	}
	n, err := binary.Decode(data, binary.LittleEndian, &h)
	if err == nil {
		_, err = binary.Decode(data[n:], binary.LittleEndian, c.images)
	}
	if err != nil {
		return nil, err
	}
	if h.Endpoints == 0 || h.Selectors == 0 {
		return nil, errors.New("one is empty")
	}
	var endpoints, selectors, tables bitReader
	sizes := [...]uint32{h.EndpointBytes, h.SelectorBytes, h.TableBytes}
	for i, r := range []*bitReader{&endpoints, &selectors, &tables} {
		if r.data, err = section(data, uint64(at), uint64(sizes[i]), "one"); err != nil {
			return nil, err
		}
		at += len(r.data)
	}
	c.palettes = readPalettes(&endpoints, int(h.Endpoints))
	c.selectors = readSelectors(&selectors, int(h.Selectors))
	for _, table := range []*huffman{&c.predictions, &c.endpointDeltas, &c.selectorSymbols, &c.selectorRuns} {
		*table = tables.readHuffman()
	}
	if c.historySize = tables.read(13); c.historySize == 0 {
		tables.fail("the selector history has no room")
	}
	return c, cmp.Or(endpoints.err(), selectors.err(), tables.err())
}

// intensities are ETC1's small and large steps from a block's base colour.
var intensities = [8][2]int{{2, 8}, {5, 17}, {9, 29}, {13, 42}, {18, 60}, {24, 80}, {33, 106}, {47, 183}}

func readPalettes(r *bitReader, count int) [][4]uint32 {
	afterDark, afterMiddle, afterBright, intensityDeltas := r.readHuffman(), r.readHuffman(), r.readHuffman(), r.readHuffman()
	grey := r.read(1) == 1
	palettes := make([][4]uint32, count)
	base, intensity := [3]int{16, 16, 16}, 0 // five bits for each channel
	for i := range palettes {
		intensity = (intensity + r.symbol(intensityDeltas)) & 7
		for c, last := range base {
			switch {
			case grey && c > 0:
				base[c] = base[0]
			case last <= 9:
				base[c] = (last + r.symbol(afterDark)) & 31
			case last <= 21:
				base[c] = (last + r.symbol(afterMiddle)) & 31
			default:
				base[c] = (last + r.symbol(afterBright)) & 31
			}
		}
		small, large := intensities[intensity][0], intensities[intensity][1]
		for j, step := range [4]int{-large, -small, small, large} {
			palettes[i][j] = opaque
			for c, v := range base {
				palettes[i][j] |= uint32(min(max((v<<3|v>>2)+step, 0), 255)) << (8 * c)
			}
		}
	}
	return palettes
}

func readSelectors(r *bitReader, count int) []uint32 {
	if r.read(2) != 0 {
		r.fail("global selector codebooks are not supported")
	}
	var deltas huffman
	raw := r.read(1) == 1
	if !raw {
		deltas = r.readHuffman()
	}
	selectors := make([]uint32, count)
	for i := range selectors {
		if raw || i == 0 {
			selectors[i] = uint32(r.read(32))
			continue
		}
		selectors[i] = selectors[i-1]
		for row := range 4 {
			selectors[i] ^= uint32(r.symbol(deltas)&0xff) << (8 * row)
		}
	}
	return selectors
}
