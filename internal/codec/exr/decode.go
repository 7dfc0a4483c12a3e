package exr

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"io"

	"github.com/klauspost/compress/zlib"
)

var errDamaged = errors.New("the compressed data is damaged")

// decode reads a window of the part from the file's data. It keeps the channels
// that are wanted, or all if wanted is nil.
func (h *header) decode(data []byte, window image.Rectangle, wanted func(name string) bool) (*Image, error) {
	m := &Image{Width: window.Dx(), Height: window.Dy(), Window: window, DataWindow: h.data, DisplayWindow: h.display}
	m.Compression = h.compression.String()
	d := decoder{header: h, window: window, planes: make([][]byte, len(h.channels))}
	for i, c := range h.channels {
		if wanted == nil || wanted(c.name) {
			d.planes[i] = make([]byte, m.Width*m.Height*c.kind.Size())
			m.Planes = append(m.Planes, Plane{Name: c.name, Type: c.kind, Data: d.planes[i]})
		}
	}
	table := cursor{data: h.offsets}
	across, down := h.grid()
	for i := range across * down {
		chunk := cursor{data: data}
		chunk.take(table.unsigned(8))
		if err := d.readChunk(&chunk, i%across, i/across); err != nil {
			return nil, h.blame(fmt.Errorf("chunk %d of %d: %w", i+1, across*down, err))
		}
	}
	return m, nil
}

// decoder holds the buffers that chunks share.
type decoder struct {
	*header
	window  image.Rectangle // what the planes hold
	planes  [][]byte        // for each channel; nil if it is not wanted
	samples []byte          // of one chunk: for each row, each channel's samples
	scratch []byte
	zlib    io.Reader
	piz     pizDecoder
	ac      []uint16 // DWA's coefficients
	dc      []byte
}

func (d *decoder) readChunk(c *cursor, column, row int) error {
	corner := d.data.Min.Add(image.Pt(column*d.chunk.X, row*d.chunk.Y))
	area := image.Rectangle{Min: corner, Max: corner.Add(d.chunk)}.Intersect(d.data)
	inPart := !d.multiPart || c.int32() == d.index
	var inPlace bool
	if d.tiled {
		inPlace = [4]int{c.int32(), c.int32(), c.int32(), c.int32()} == [4]int{column, row, 0, 0}
	} else {
		inPlace = c.int32() == corner.Y
	}
	samples := c.take(c.int32())
	size := area.Dx() * area.Dy() * d.pixelBytes
	switch {
	case c.short:
		return errShort
	case !inPart, !inPlace:
		return errors.New("the offset table does not point at it")
	case len(samples) > size, len(samples) < size && d.compression == uncompressed:
		return fmt.Errorf("it holds %d bytes for %d bytes of samples", len(samples), size)
	case len(samples) < size:
		d.samples = resize(d.samples, size)
		if err := d.decompress(samples, area.Size()); err != nil {
			return fmt.Errorf("%v: %w", d.compression, err)
		}
		samples = d.samples
	}
	d.place(samples, area)
	return nil
}

// place copies the part of a chunk inside the window to the planes.
func (d *decoder) place(samples []byte, area image.Rectangle) {
	shown := area.Intersect(d.window)
	for y := shown.Min.Y; y < shown.Max.Y; y++ {
		line := samples[(y-area.Min.Y)*area.Dx()*d.pixelBytes:]
		to := (y-d.window.Min.Y)*d.window.Dx() + shown.Min.X - d.window.Min.X
		for i, c := range d.channels {
			size := c.kind.Size()
			if plane := d.planes[i]; plane != nil {
				copy(plane[to*size:][:shown.Dx()*size], line[(shown.Min.X-area.Min.X)*size:])
			}
			line = line[area.Dx()*size:]
		}
	}
}

// decompress fills d.samples.
func (d *decoder) decompress(src []byte, size image.Point) error {
	switch d.compression {
	case piz:
		return d.piz.decode(d.samples, src, size, d.channels)
	case pxr24:
		return d.decodePXR24(src, size)
	case b44, b44a:
		return d.decodeB44(src, size)
	case dwaa, dwab:
		return d.decodeDWA(src, size)
	default: // RLE, ZIPS and ZIP differ only in their last step
	}
	d.scratch = resize(d.scratch, len(d.samples))
	expand := d.inflate
	if d.compression == rle {
		expand = expandRuns
	}
	if err := expand(d.scratch, src); err != nil {
		return err
	}
	unpredict(d.samples, d.scratch)
	return nil
}

// inflate fills dst from a zlib stream of exactly that length.
func (d *decoder) inflate(dst, src []byte) error {
	var err error
	if r, ok := d.zlib.(zlib.Resetter); ok {
		err = r.Reset(bytes.NewReader(src), nil)
	} else {
		d.zlib, err = zlib.NewReader(bytes.NewReader(src))
	}
	if err != nil {
		return errDamaged
	}
	if _, err := io.ReadFull(d.zlib, dst); err != nil {
		return errDamaged
	}
	// Reaching the end is what verifies the checksum.
	if n, err := d.zlib.Read(make([]byte, 1)); n > 0 || !errors.Is(err, io.EOF) {
		return errDamaged
	}
	return nil
}

func expandRuns(dst, src []byte) error {
	for len(src) > 1 {
		n := int(int8(src[0]))
		switch {
		case n < 0 && -n < len(src) && -n <= len(dst):
			copy(dst, src[1:1-n])
			dst, src = dst[-n:], src[1-n:]
		case n >= 0 && n < len(dst):
			for i := range n + 1 {
				dst[i] = src[1]
			}
			dst, src = dst[n+1:], src[2:]
		default:
			return errDamaged
		}
	}
	if len(dst) > 0 || len(src) > 0 {
		return errDamaged
	}
	return nil
}

// decodePXR24 reads rows stored as differences between samples, a byte plane
// at a time, high byte first. Floats lack their low byte.
func (d *decoder) decodePXR24(src []byte, size image.Point) error {
	stored := [...]int{Uint: 4, Half: 2, Float: 3}
	total := 0
	for _, c := range d.channels {
		total += stored[c.kind] * size.X * size.Y
	}
	d.scratch = resize(d.scratch, total)
	if err := d.inflate(d.scratch, src); err != nil {
		return err
	}
	in, out := d.scratch, d.samples[:0]
	for range size.Y {
		for _, c := range d.channels {
			var sample uint32
			for x := range size.X {
				for b := range stored[c.kind] {
					sample += uint32(in[b*size.X+x]) << (24 - 8*b)
				}
				if c.kind == Half {
					out = le.AppendUint16(out, uint16(sample>>16))
				} else {
					out = le.AppendUint32(out, sample)
				}
			}
			in = in[stored[c.kind]*size.X:]
		}
	}
	return nil
}
