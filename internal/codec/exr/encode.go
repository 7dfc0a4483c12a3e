package exr

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"rendercap/internal/codec/runzip"
	"rendercap/internal/limit"
)

// Zero is the Offset of a channel whose samples are all zero.
const Zero = -1

// spillBytes is how much EncodeAt gathers for one write.
const spillBytes = 1 << 18

// Channel says where a channel to be written lies in a pixel.
type Channel struct {
	Name   string // 1 to 31 bytes
	Type   Type   // both in the pixels and in the file
	Offset int    // in bytes from the start of a pixel, or Zero
}

// Encoder writes scanline files with ZIP compression. It keeps its buffers
// between images, so it allocates nothing once they have grown. The zero value
// is ready; it serves one goroutine at a time.
type Encoder struct {
	// Hasty gives up compressing for a while where it does not halve the size.
	// Noisy images then take far less time, and up to twice the space.
	Hasty bool
	// Visit, if set, is given all the pixels in order, a few rows at a time, so
	// that other work on them shares one trip from memory.
	Visit func(rows []byte)

	zip      runzip.Writer
	channels []Channel // by name, as the format demands
	sources  []source  // of channels
	split    []byte    // a chunk's even bytes, then its odd bytes
	deltas   []byte
	file     []byte
}

// Encode writes one file with one call of w.Write. pixels holds little-endian
// pixels of stride bytes each, top row first, without padding between rows.
// channels may come in any order. Equal pixels give equal bytes.
func (e *Encoder) Encode(w io.Writer, width, height, stride int, pixels []byte, channels []Channel) error {
	if err := e.encode(nil, width, height, stride, pixels, channels); err != nil {
		return err
	}
	_, err := w.Write(e.file)
	return err
}

// EncodeAt writes the same bytes as Encode, but holds only a few rows of them.
func (e *Encoder) EncodeAt(w io.WriterAt, width, height, stride int, pixels []byte, channels []Channel) error {
	if err := e.encode(w, width, height, stride, pixels, channels); err != nil {
		return err
	}
	_, err := w.WriteAt(e.file, 0)
	return err
}

// encode leaves the start of the file in e.file, and gives the chunks to spill.
// Without a spill, e.file holds them too.
func (e *Encoder) encode(spill io.WriterAt, width, height, stride int, pixels []byte, channels []Channel) error {
	if err := limit.Image(width, height); err != nil {
		return err
	}
	pitch := width * stride
	if len(pixels) != pitch*height {
		return fmt.Errorf("%dx%d pixels of %d bytes take %d bytes, not %d", width, height, stride, pitch*height, len(pixels))
	}
	if err := e.setChannels(channels, stride); err != nil {
		return err
	}

	file := appendHeader(e.file[:0], width, height, e.channels)
	table, lines := len(file), zip.lines()
	for y := 0; y < height; y += lines {
		file = le.AppendUint64(file, 0)
	}
	head, spilled, plain := len(file), 0, 0
	for y := 0; y < height; y += lines {
		le.PutUint64(file[table+y/lines*8:], uint64(spilled+len(file)))
		file = le.AppendUint32(le.AppendUint32(file, uint32(y)), 0)
		start, rows := len(file), min(lines, height-y)
		if plain > 0 {
			file = e.appendPlain(file, pixels[y*pitch:][:rows*pitch], width, stride)
			plain--
		} else {
			e.splitRows(pixels[y*pitch:], width, rows, stride)
			file = e.appendCompressed(file)
			if e.Hasty && 2*(len(file)-start) > len(e.split) {
				plain = plainRun
			}
		}
		if e.Visit != nil {
			e.Visit(pixels[y*pitch:][:rows*pitch])
		}
		le.PutUint32(file[start-4:], uint32(len(file)-start))
		if spill != nil && (len(file)-head >= spillBytes || y+lines >= height) {
			if _, err := spill.WriteAt(file[head:], int64(head+spilled)); err != nil {
				return err
			}
			spilled, file = spilled+len(file)-head, file[:head]
		}
	}
	e.file = file
	return nil
}

func (e *Encoder) setChannels(channels []Channel, stride int) error {
	if len(channels) == 0 {
		return errors.New("an EXR image needs a channel")
	}
	e.channels = append(e.channels[:0], channels...)
	slices.SortFunc(e.channels, func(a, b Channel) int { return strings.Compare(a.Name, b.Name) })
	e.sources = e.sources[:0]
	for i, c := range e.channels {
		switch {
		case c.Name == "" || len(c.Name) > 31 || strings.ContainsRune(c.Name, 0):
			return fmt.Errorf("channel %q: want a name of 1 to 31 bytes, none of them zero", c.Name)
		case i > 0 && c.Name == e.channels[i-1].Name:
			return fmt.Errorf("channel %q appears twice", c.Name)
		case c.Type > Float:
			return fmt.Errorf("channel %q has the unknown %v", c.Name, c.Type)
		case c.Offset < Zero || c.Offset != Zero && c.Offset > stride-c.Type.Size():
			return fmt.Errorf("channel %q lies outside a pixel of %d bytes", c.Name, stride)
		}
		e.sources = append(e.sources, newSource(c, stride))
	}
	return nil
}

// splitRows fills e.split from interleaved rows. A piece of a row that equals
// the piece above it is copied, not gathered again.
func (e *Encoder) splitRows(pixels []byte, width, rows, stride int) {
	const piece = 128 // pixels
	line := 0         // bytes that a row adds to each half
	for _, c := range e.channels {
		line += width * c.Type.Size() / 2
	}
	e.split = resize(e.split, 2*line*rows)
	even, odd := e.split[:line*rows], e.split[line*rows:]
	pitch := width * stride
	for y := range rows {
		at := y * line
		if y > 0 {
			copy(even[at:at+line], even[at-line:])
			copy(odd[at:at+line], odd[at-line:])
		}
		for x := 0; x < width; x += piece {
			n := min(piece, width-x)
			from := y*pitch + x*stride
			src := pixels[from : from+n*stride]
			if y > 0 && bytes.Equal(src, pixels[from-pitch:][:len(src)]) {
				continue
			}
			plane := at
			for i := range e.sources {
				s := &e.sources[i]
				size := s.Type.Size() / 2
				s.gatherSplit(even[plane+x*size:][:n*size], odd[plane+x*size:][:n*size], src)
				plane += width * size
			}
		}
	}
}

// appendCompressed appends e.split as a chunk's data. The format wants plain
// samples wherever compression saves nothing.
func (e *Encoder) appendCompressed(file []byte) []byte {
	size := len(e.split)
	e.deltas = resize(e.deltas, size)
	e.deltas[0] = e.split[0]
	runzip.Subtract(e.deltas[1:], e.split[1:], e.split, 128)
	start := len(file)
	e.zip.Begin(file)
	e.zip.Add(e.deltas)
	file = e.zip.End()
	if len(file)-start >= size {
		file = file[:start+size]
		unpredict(file[start:], e.deltas)
	}
	return file
}

func appendHeader(file []byte, width, height int, channels []Channel) []byte {
	const (
		version = 2
		one     = 0x3f800000 // as a float
	)
	words := func(values ...uint32) {
		for _, v := range values {
			file = le.AppendUint32(file, v)
		}
	}
	text := func(s string) { file = append(append(file, s...), 0) }
	attribute := func(name, kind string, size int) {
		text(name)
		text(kind)
		words(uint32(size))
	}
	file = append(file, Magic...)
	words(version)

	size := 1
	for _, c := range channels {
		size += len(c.Name) + 1 + 16
	}
	attribute("channels", "chlist", size)
	for _, c := range channels {
		text(c.Name)
		words(uint32(c.Type), 0, 1, 1) // no flags; a sample at every x and y
	}
	text("")
	attribute("compression", "compression", 1)
	file = append(file, byte(zip))
	for _, name := range [...]string{"dataWindow", "displayWindow"} {
		attribute(name, "box2i", 16)
		words(0, 0, uint32(width-1), uint32(height-1))
	}
	attribute("lineOrder", "lineOrder", 1)
	file = append(file, 0) // increasing y
	attribute("pixelAspectRatio", "float", 4)
	words(one)
	attribute("screenWindowCenter", "v2f", 8)
	words(0, 0)
	attribute("screenWindowWidth", "float", 4)
	words(one)
	text("")
	return file
}

// plainRun is how many chunks a hasty [Encoder] stores plain after one that
// compressed badly, before it tries again.
const plainRun = 15

// appendPlain appends interleaved rows as a chunk's uncompressed data.
func (e *Encoder) appendPlain(file, rows []byte, width, stride int) []byte {
	for row := range slices.Chunk(rows, width*stride) {
		for i := range e.sources {
			s := &e.sources[i]
			start, size := len(file), width*s.Type.Size()
			file = slices.Grow(file, size)[:start+size]
			s.gatherPlain(file[start:], row)
		}
	}
	return file
}
