package exr

import (
	"bytes"
	"errors"
	"fmt"
	"image"

	"rendercap/internal/limit"
)

var errShort = errors.New("the data ends too soon")

// cursor reads from the front of data. Past the end it gives zeros and sets
// short.
type cursor struct {
	data  []byte
	short bool
}

func (c *cursor) take(n int) []byte {
	if n < 0 || n > len(c.data) {
		c.data, c.short = nil, true
		return nil
	}
	p := c.data[:n]
	c.data = c.data[n:]
	return p
}

func (c *cursor) unsigned(size int) int {
	var word [8]byte
	copy(word[:], c.take(size))
	return int(le.Uint64(word[:]))
}

func (c *cursor) int32() int { return int(int32(c.unsigned(4))) }

func (c *cursor) text() string {
	s := string(c.take(bytes.IndexByte(c.data, 0)))
	c.take(1)
	return s
}

// box reads inclusive bounds, and does not put them in order.
func (c *cursor) box() image.Rectangle {
	return image.Rectangle{Min: image.Pt(c.int32(), c.int32()), Max: image.Pt(c.int32()+1, c.int32()+1)}
}

type header struct {
	planes        []Plane // without Data
	pixelBytes    int
	compression   compression
	data, display image.Rectangle
	tiled         bool
	chunk         image.Point // the size of a whole tile or block of scanlines
}

func readHeader(c *cursor) (*header, error) {
	const tiledFlag, longNamesFlag, deepFlag, multiPartFlag = 0x200, 0x400, 0x800, 0x1000
	if string(c.take(4)) != magic {
		return nil, errors.New("not an OpenEXR file")
	}
	version := c.unsigned(4)
	switch {
	case c.short:
		return nil, fmt.Errorf("header: %w", errShort)
	case version&deepFlag != 0:
		return nil, errors.New("deep EXR images are not supported")
	case version&multiPartFlag != 0:
		return nil, errors.New("multi-part EXR files are not supported")
	case version&^(tiledFlag|longNamesFlag) != 2:
		return nil, fmt.Errorf("EXR version %#x is not supported", version)
	}

	h := &header{tiled: version&tiledFlag != 0}
	seen := map[string]bool{}
	for name := c.text(); name != ""; name = c.text() {
		c.text() // the type, which the name implies
		value := cursor{data: c.take(c.int32())}
		if c.short {
			break
		}
		if err := h.readAttribute(name, &value); err != nil {
			return nil, fmt.Errorf("attribute %q: %w", name, err)
		}
		seen[name] = true
	}
	if c.short {
		return nil, fmt.Errorf("header: %w", errShort)
	}
	for _, name := range []string{"channels", "compression", "dataWindow", "displayWindow"} {
		if !seen[name] {
			return nil, fmt.Errorf("the header has no %s attribute", name)
		}
	}
	return h, h.check()
}

func (h *header) readAttribute(name string, c *cursor) error {
	switch name {
	case "channels":
		return h.readChannels(c)
	case "compression":
		h.compression = compression(c.unsigned(1))
	case "dataWindow":
		h.data = c.box()
	case "displayWindow":
		h.display = c.box()
	case "tiles":
		h.chunk = image.Pt(c.int32(), c.int32())
	}
	if c.short {
		return errShort
	}
	return nil
}

func (h *header) readChannels(c *cursor) error {
	for name := c.text(); name != ""; name = c.text() {
		kind, _, xStep, yStep := Type(c.int32()), c.int32(), c.int32(), c.int32()
		switch {
		case c.short:
			return errShort
		case kind > Float:
			return fmt.Errorf("channel %q has the unknown %v", name, kind)
		case xStep != 1 || yStep != 1:
			return fmt.Errorf("channel %q is subsampled, which is not supported", name)
		case len(h.planes) > 0 && name <= h.planes[len(h.planes)-1].Name:
			return fmt.Errorf("channel %q is repeated or out of order", name)
		}
		h.planes = append(h.planes, Plane{Name: name, Type: kind})
		h.pixelBytes += kind.Size()
	}
	if c.short {
		return errShort
	}
	return nil
}

// check refuses what cannot be read, and settles h.chunk.
func (h *header) check() error {
	if h.compression > pxr24 {
		return fmt.Errorf("%v compression is not supported; use none, RLE, ZIPS, ZIP, PIZ or PXR24", h.compression)
	}
	if len(h.planes) == 0 {
		return errors.New("the image has no channels")
	}
	if err := h.checkWindow(h.data); err != nil {
		return fmt.Errorf("data window: %w", err)
	}
	if err := h.checkWindow(h.display); err != nil {
		return fmt.Errorf("display window: %w", err)
	}
	if !h.tiled {
		h.chunk = image.Pt(h.data.Dx(), h.compression.lines())
	}
	if h.chunk.X < 1 || h.chunk.Y < 1 {
		return fmt.Errorf("the tile size %dx%d is not positive", h.chunk.X, h.chunk.Y)
	}
	return nil
}

func (h *header) checkWindow(r image.Rectangle) error {
	if err := limit.Image(r.Dx(), r.Dy()); err != nil {
		return err
	}
	if err := limit.FileBytes.Check(r.Dx() * r.Dy() * h.pixelBytes); err != nil {
		return fmt.Errorf("once decompressed, %w", err)
	}
	return nil
}
