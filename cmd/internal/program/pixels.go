package program

import (
	"encoding/binary"
	"math"
	"sync"

	"rendercap/internal/srgb"
)

// format is a swapchain's.
type format struct {
	name  string
	bytes int
	// deep is true if a channel has more than 8 bits.
	deep bool
	// channels gives the lowest bit and the width of red, green and blue in a pixel.
	channels [3][2]uint
	half     bool
}

var (
	rgba8 = [3][2]uint{{0, 8}, {8, 8}, {16, 8}}
	bgra8 = [3][2]uint{{16, 8}, {8, 8}, {0, 8}}
	rgb16 = [3][2]uint{{0, 16}, {16, 16}, {32, 16}}
)

// formats is indexed by VkFormat.
var formats = map[uint32]format{
	4:  {name: "R5G6B5_UNORM_PACK16", bytes: 2, channels: [3][2]uint{{11, 5}, {5, 6}, {0, 5}}},
	5:  {name: "B5G6R5_UNORM_PACK16", bytes: 2, channels: [3][2]uint{{0, 5}, {5, 6}, {11, 5}}},
	8:  {name: "A1R5G5B5_UNORM_PACK16", bytes: 2, channels: [3][2]uint{{10, 5}, {5, 5}, {0, 5}}},
	37: {name: "R8G8B8A8_UNORM", bytes: 4, channels: rgba8},
	43: {name: "R8G8B8A8_SRGB", bytes: 4, channels: rgba8},
	44: {name: "B8G8R8A8_UNORM", bytes: 4, channels: bgra8},
	50: {name: "B8G8R8A8_SRGB", bytes: 4, channels: bgra8},
	51: {name: "A8B8G8R8_UNORM_PACK32", bytes: 4, channels: rgba8},
	57: {name: "A8B8G8R8_SRGB_PACK32", bytes: 4, channels: rgba8},
	58: {name: "A2R10G10B10_UNORM_PACK32", bytes: 4, deep: true, channels: [3][2]uint{{20, 10}, {10, 10}, {0, 10}}},
	64: {name: "A2B10G10R10_UNORM_PACK32", bytes: 4, deep: true, channels: [3][2]uint{{0, 10}, {10, 10}, {20, 10}}},
	91: {name: "R16G16B16A16_UNORM", bytes: 8, deep: true, channels: rgb16},
	97: {name: "R16G16B16A16_SFLOAT", bytes: 8, deep: true, channels: rgb16, half: true},
}

// extendedLinear is VK_COLOR_SPACE_EXTENDED_SRGB_LINEAR_EXT.
const extendedLinear = 1000104002

// toColor returns opaque 8-bit RGBA, as a window shows it. It may write over pixels.
func (f format) toColor(pixels []byte, space uint32) []byte {
	le := binary.LittleEndian
	switch f.channels {
	case rgba8:
		for i := 3; i < len(pixels); i += 4 {
			pixels[i] = 0xff
		}
		return pixels
	case bgra8:
		const low, green, opaque = 0x000000ff000000ff, 0x0000ff000000ff00, 0xff000000ff000000
		rest := pixels
		for ; len(rest) >= 8; rest = rest[8:] {
			v := le.Uint64(rest)
			le.PutUint64(rest, v&low<<16|v>>16&low|v&green|opaque)
		}
		if len(rest) == 4 {
			rest[0], rest[2], rest[3] = rest[2], rest[0], 0xff
		}
		return pixels
	}
	out := make([]byte, 0, len(pixels)/f.bytes*4)
	for ; len(pixels) > 0; pixels = pixels[f.bytes:] {
		var word [8]byte
		copy(word[:], pixels[:f.bytes])
		for _, c := range f.channels {
			most := uint64(1)<<c[1] - 1
			switch v := le.Uint64(word[:]) >> c[0] & most; {
			case !f.half:
				out = append(out, byte((v*255+most/2)/most))
			case space == extendedLinear:
				out = append(out, halfBytes()[v].encoded)
			default:
				out = append(out, halfBytes()[v].plain)
			}
		}
		out = append(out, 0xff)
	}
	return out
}

// halfBytes has each half float, clamped to 0 to 1: as it is, and encoded as sRGB.
var halfBytes = sync.OnceValue(func() *[1 << 16]struct{ plain, encoded byte } {
	table := new([1 << 16]struct{ plain, encoded byte })
	const smallestNormal, infinity = 0x0400, 0x7c00 // what lies outside gives 0
	for half := smallestNormal; half <= infinity; half++ {
		v := min(math.Ldexp(float64(1024+half&1023), half>>10-25), 1)
		table[half].plain, table[half].encoded = byte(v*255+0.5), byte(srgb.Encode(v)*255+0.5)
	}
	return table
})
