package exr

import (
	"bytes"
	"errors"
	"fmt"
	"image"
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

type channel struct {
	name       string
	kind       Type
	perceptual bool // already on a scale that the eye finds even, which B44 and DWA heed
}

// header describes one part.
type header struct {
	channels      []channel
	pixelBytes    int
	compression   compression
	data, display image.Rectangle
	tiled         bool
	chunk         image.Point // the size of a whole tile or block of scanlines
	offsets       []byte      // where each chunk starts in the file; set by open

	multiPart         bool // the fields below count only if it is set
	name              string
	index, chunkCount int
}

// grid returns the number of chunks in the largest level.
func (h *header) grid() (across, down int) {
	return (h.data.Dx()-1)/h.chunk.X + 1, (h.data.Dy()-1)/h.chunk.Y + 1
}

// blame names the part in an error, if the file has parts.
func (h *header) blame(err error) error {
	if !h.multiPart {
		return err
	}
	return fmt.Errorf("part %d: %w", h.index+1, err)
}

func readHeaders(c *cursor) (headers []*header, err error) {
	const tiledFlag, longNamesFlag, deepFlag, multiPartFlag = 0x200, 0x400, 0x800, 0x1000
	if string(c.take(4)) != Magic {
		return nil, errors.New("not an OpenEXR file")
	}
	version := c.unsigned(4)
	switch {
	case c.short:
		return nil, fmt.Errorf("header: %w", errShort)
	case version&deepFlag != 0:
		return nil, errors.New("deep EXR images are not supported")
	case version&^(tiledFlag|longNamesFlag|multiPartFlag) != 2:
		return nil, fmt.Errorf("EXR version %#x is not supported", version)
	}
	for {
		h := &header{tiled: version&tiledFlag != 0, multiPart: version&multiPartFlag != 0, index: len(headers)}
		if err := h.read(c); err != nil {
			return nil, h.blame(err)
		}
		headers = append(headers, h)
		if !h.multiPart {
			return headers, nil
		}
		if bytes.HasPrefix(c.data, []byte{0}) { // an empty header ends the list
			c.take(1)
			return headers, nil
		}
	}
}

func (h *header) read(c *cursor) error {
	seen := map[string]bool{}
	for name := c.text(); name != ""; name = c.text() {
		c.text() // the type, which the name implies
		value := cursor{data: c.take(c.int32())}
		if c.short {
			break
		}
		if err := h.readAttribute(name, &value); err != nil {
			return fmt.Errorf("attribute %q: %w", name, err)
		}
		seen[name] = true
	}
	if c.short {
		return fmt.Errorf("header: %w", errShort)
	}
	required := []string{"channels", "compression", "dataWindow", "displayWindow"}
	if h.multiPart {
		required = append(required, "name", "type", "chunkCount")
	}
	for _, name := range required {
		if !seen[name] {
			return fmt.Errorf("the header has no %s attribute", name)
		}
	}
	return h.check()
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
	default:
		if h.multiPart {
			return h.readPartAttribute(name, c)
		}
	}
	if c.short {
		return errShort
	}
	return nil
}

func (h *header) readPartAttribute(name string, c *cursor) error {
	switch name {
	case "name":
		h.name = string(c.data)
	case "chunkCount":
		h.chunkCount = c.int32()
	case "type":
		kind := string(c.data)
		if h.tiled = kind == "tiledimage"; !h.tiled && kind != "scanlineimage" {
			return fmt.Errorf("%.40q is not supported", kind)
		}
	}
	return nil
}

func (h *header) readChannels(c *cursor) error {
	for name := c.text(); name != ""; name = c.text() {
		kind, flags, xStep, yStep := Type(c.int32()), c.int32(), c.int32(), c.int32()
		switch {
		case c.short:
			return errShort
		case kind > Float:
			return fmt.Errorf("channel %q has the unknown %v", name, kind)
		case xStep != 1 || yStep != 1:
			return fmt.Errorf("channel %q is subsampled, which is not supported", name)
		case len(h.channels) > 0 && name <= h.channels[len(h.channels)-1].name:
			return fmt.Errorf("channel %q is repeated or out of order", name)
		}
		h.channels = append(h.channels, channel{name, kind, flags&0xff != 0})
		h.pixelBytes += kind.Size()
	}
	if c.short {
		return errShort
	}
	return nil
}

// check refuses what cannot be read, and settles h.chunk.
func (h *header) check() error {
	if h.compression > dwab {
		return fmt.Errorf("%v compression is not supported; use another, such as ZIP", h.compression)
	}
	if len(h.channels) == 0 {
		return errors.New("the image has no channels")
	}
	if err := checkWindow(h.data, h.pixelBytes); err != nil {
		return fmt.Errorf("data window: %w", err)
	}
	if err := checkWindow(h.display, h.pixelBytes); err != nil {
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
