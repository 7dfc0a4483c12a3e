package ktx2

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math/bits"
	"strings"

	"rendercap/internal/limit"
)

// File is a texture whose structure is sound and whose size is within the limits.
type File struct {
	// Width and Height are those of the first level, in pixels.
	Width, Height int

	levels         []level
	scheme         uint32
	model          byte    // 0 for an uncompressed format
	texelBytes     int     // of an uncompressed format
	hasSecondSlice bool    // ETC1S keeps alpha or green in one
	global         []byte  // the ETC1S codebooks
	layout         swizzle // from decoded channels to those that the descriptor names
	swizzle        swizzle // from the metadata
}

type level struct {
	index, width, height int
	data                 []byte
	plainBytes           int // without supercompression; unused for ETC1S
}

type header struct {
	Magic                            [len(Magic)]byte
	Format, TypeSize                 uint32
	Width, Height, Depth             uint32
	Layers, Faces, Levels, Scheme    uint32
	DescriptorOffset, DescriptorSize uint32
	MetadataOffset, MetadataSize     uint32
	GlobalOffset, GlobalSize         uint64
}

type levelEntry struct{ Offset, Size, PlainSize uint64 }

// Supercompression schemes.
const (
	schemeNone = iota
	schemeBasisLZ
	schemeZstandard
)

// Colour models of the data format descriptor.
const (
	modelETC1S = 163
	modelUASTC = 166
)

// texelBytes has the UNORM and SRGB forms of VK_FORMAT_R8G8B8 and VK_FORMAT_R8G8B8A8.
var texelBytes = map[uint32]int{23: 3, 29: 3, 37: 4, 43: 4}

// channels is a colour model with the channel ids of its samples.
type channels struct {
	model byte
	ids   string
}

// layouts has the channels that Basis Universal defines. Two channels read as
// they would from a red-green format, and one as grey.
var layouts = map[channels]swizzle{
	{modelETC1S, "\x00"}:     unchanged, // RGB
	{modelETC1S, "\x00\x0f"}: unchanged, // RGB, AAA
	{modelETC1S, "\x03"}:     "rrr1",    // RRR
	{modelETC1S, "\x03\x0f"}: "rrra",    // RRR, AAA
	{modelETC1S, "\x03\x04"}: "ra01",    // RRR, GGG
	{modelUASTC, "\x00"}:     "rgb1",    // RGB
	{modelUASTC, "\x03"}:     unchanged, // RGBA
	{modelUASTC, "\x04"}:     "rrr1",    // RRR
	{modelUASTC, "\x05"}:     "ra01",    // RRRG
	{modelUASTC, "\x06"}:     "rg01",    // RG
}

// Parse reads all but the texels. The File refers to data.
func Parse(data []byte) (*File, error) {
	var h header
	n, err := binary.Decode(data, binary.LittleEndian, &h)
	switch {
	case err != nil:
		return nil, errors.New("the header is cut short")
	case string(h.Magic[:]) != Magic:
		return nil, errors.New("not a KTX2 file")
	case h.Depth > 0 || h.Layers > 1 || h.Faces != 1:
		return nil, fmt.Errorf("only 2D textures are supported, not depth %d, %d layers and %d faces", h.Depth, h.Layers, h.Faces)
	}
	f := &File{Width: int(h.Width), Height: int(h.Height), scheme: h.Scheme, layout: unchanged, swizzle: unchanged}
	if err := limit.Image(f.Width, f.Height); err != nil {
		return nil, err
	}
	if err := f.readFormat(&h, data); err != nil {
		return nil, err
	}
	if err := f.readMetadata(&h, data); err != nil {
		return nil, err
	}
	if f.global, err = section(data, h.GlobalOffset, h.GlobalSize, "the global data"); err != nil {
		return nil, err
	}
	if err := f.readLevels(max(int(h.Levels), 1), data[n:], data); err != nil {
		return nil, err
	}
	return f, nil
}

// Pixels returns the number of pixels in all the stored levels.
func (f *File) Pixels() (n int) {
	for _, l := range f.levels {
		n += l.width * l.height
	}
	return n
}

func section(data []byte, offset, size uint64, what string) ([]byte, error) {
	if n := uint64(len(data)); offset > n || size > n-offset {
		return nil, fmt.Errorf("%s is cut short: it needs %d bytes at %d, of %d", what, size, offset, n)
	}
	return data[offset:][:size], nil
}

func (f *File) readFormat(h *header, data []byte) error {
	// Offsets into the descriptor, whose total size comes before its first block.
	const blockSizeAt, modelAt, flagsAt, samplesAt, sampleBytes, premultiplied = 10, 12, 15, 28, 16, 1
	d, err := section(data, uint64(h.DescriptorOffset), uint64(h.DescriptorSize), "the data format descriptor")
	switch {
	case err != nil:
		return err
	case len(d) < samplesAt+sampleBytes:
		return errors.New("the data format descriptor has no samples")
	case d[flagsAt]&premultiplied != 0:
		return errors.New("premultiplied alpha is not supported")
	}
	if f.texelBytes = texelBytes[h.Format]; f.texelBytes == 0 {
		if f.model = d[modelAt]; h.Format != 0 || f.model != modelETC1S && f.model != modelUASTC {
			return fmt.Errorf("vkFormat %d with colour model %d is not supported: only ETC1S, UASTC, RGB8 and RGBA8 are", h.Format, f.model)
		}
		var ids []byte
		end := min(len(d), 4+int(binary.LittleEndian.Uint16(d[blockSizeAt:])), samplesAt+3*sampleBytes)
		for at := samplesAt; at+sampleBytes <= end; at += sampleBytes {
			ids = append(ids, d[at+3]&0xf)
		}
		if f.layout = layouts[channels{f.model, string(ids)}]; f.layout == "" {
			return fmt.Errorf("colour model %d has no layout with the channels %d", f.model, ids)
		}
		f.hasSecondSlice = len(ids) == 2
	}
	if f.scheme > schemeZstandard || (f.scheme == schemeBasisLZ) != (f.model == modelETC1S) {
		return fmt.Errorf("supercompression scheme %d is not supported for this format", f.scheme)
	}
	return nil
}

func (f *File) readMetadata(h *header, data []byte) error {
	rest, err := section(data, uint64(h.MetadataOffset), uint64(h.MetadataSize), "the metadata")
	if err != nil {
		return err
	}
	for len(rest) >= 4 {
		entry, err := section(rest, 4, uint64(binary.LittleEndian.Uint32(rest)), "a metadata entry")
		if err != nil {
			return err
		}
		rest = rest[min(4+(len(entry)+3)&^3, len(rest)):]
		key, value, _ := bytes.Cut(entry, []byte{0})
		value = bytes.TrimRight(value, "\x00")
		switch string(key) {
		case "KTXorientation":
			if !bytes.HasPrefix(value, []byte("rd")) {
				return fmt.Errorf(`KTXorientation %.8q is not supported: it must be "rd"`, value)
			}
		case "KTXswizzle":
			if f.swizzle = swizzle(value); len(value) != 4 || strings.Trim(string(value), swizzleSources) != "" {
				return fmt.Errorf("KTXswizzle %.8q is not four of %q", value, swizzleSources)
			}
		}
	}
	return nil
}

func (f *File) readLevels(count int, index, data []byte) error {
	if most := bits.Len(uint(max(f.Width, f.Height))); count > most {
		return fmt.Errorf("there are %d levels, but %dx%d has at most %d", count, f.Width, f.Height, most)
	}
	entries := make([]levelEntry, count)
	if _, err := binary.Decode(index, binary.LittleEndian, entries); err != nil {
		return errors.New("the level index is cut short")
	}
	for i, e := range entries {
		stored, err := section(data, e.Offset, e.Size, fmt.Sprint("level ", i))
		if err != nil {
			return err
		}
		l := level{index: i, width: max(f.Width>>i, 1), height: max(f.Height>>i, 1), data: stored}
		l.plainBytes = l.width * l.height * f.texelBytes
		if f.model == modelUASTC {
			l.plainBytes = blocksIn(l.width) * blocksIn(l.height) * uastcBlockBytes
		}
		if f.scheme == schemeNone {
			e.PlainSize = e.Size
		}
		if f.model != modelETC1S && e.PlainSize != uint64(l.plainBytes) {
			return fmt.Errorf("level %d has %d bytes, but %dx%d takes %d", i, e.PlainSize, l.width, l.height, l.plainBytes)
		}
		f.levels = append(f.levels, l)
	}
	return nil
}
