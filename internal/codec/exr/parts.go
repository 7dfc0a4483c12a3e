package exr

import (
	"fmt"
	"image"
	"slices"
	"strings"

	"rendercap/internal/limit"
)

// Part describes one of the images in a file.
type Part struct {
	Width, Height int // of the display window
	Channels      []string
}

// Parts lists a file's parts, of which there is at least one, from the headers alone.
func Parts(data []byte) ([]Part, error) {
	headers, err := readHeaders(&cursor{data: data})
	if err != nil {
		return nil, err
	}
	parts := make([]Part, len(headers))
	for i, h := range headers {
		parts[i] = Part{Width: h.display.Dx(), Height: h.display.Dy()}
		for _, c := range h.channels {
			parts[i].Channels = append(parts[i].Channels, c.name)
		}
	}
	return parts, nil
}

// SplitName divides a channel's name, such as ViewLayer.Combined.R, at its last
// dot. Without one, the layer is empty.
func SplitName(name string) (layer, base string) {
	dot := strings.LastIndexByte(name, '.')
	return name[:max(dot, 0)], name[dot+1:]
}

// Decode reads a file of one part: its scanlines, or the largest level of its
// tiles. It refuses other kinds by name. Errors do not name the file; the Image
// does not share memory with data. It holds the display window, and drops what
// is stored outside that.
func Decode(data []byte) (*Image, error) {
	headers, err := open(data)
	if err != nil {
		return nil, err
	}
	if len(headers) > 1 {
		return nil, fmt.Errorf("a multi-part file of %d images, where one is wanted", len(headers))
	}
	return headers[0].decode(data, headers[0].display, nil)
}

// DecodePart is Decode for the named channels of one of the file's [Parts].
func DecodePart(data []byte, part int, channels []string) (*Image, error) {
	headers, err := open(data)
	if err != nil {
		return nil, err
	}
	if part < 0 || part >= len(headers) {
		return nil, fmt.Errorf("the file has no part %d", part+1)
	}
	return headers[part].decode(data, headers[part].display, func(name string) bool { return slices.Contains(channels, name) })
}

// DecodeWhole is Decode, but the Image holds every stored pixel of every part.
// The channels of parts after the first are named PART/CHANNEL. DataWindow is
// the first part's.
func DecodeWhole(data []byte) (*Image, error) {
	headers, err := open(data)
	if err != nil {
		return nil, err
	}
	var window image.Rectangle
	pixelBytes := 0
	for _, h := range headers {
		if h.display != headers[0].display {
			return nil, h.blame(fmt.Errorf("its display window is %v, but the first part's is %v", h.display, headers[0].display))
		}
		window, pixelBytes = window.Union(h.display).Union(h.data), pixelBytes+h.pixelBytes
	}
	if err := checkWindow(window, pixelBytes); err != nil {
		return nil, fmt.Errorf("the data and display windows together: %w", err)
	}
	whole, err := headers[0].decode(data, window, nil)
	if err != nil {
		return nil, err
	}
	for _, h := range headers[1:] {
		m, err := h.decode(data, window, nil)
		if err != nil {
			return nil, err
		}
		for _, p := range m.Planes {
			p.Name = h.name + "/" + p.Name
			whole.Planes = append(whole.Planes, p)
		}
	}
	seen := map[string]bool{}
	for _, p := range whole.Planes {
		if seen[p.Name] {
			return nil, fmt.Errorf("two parts have the channel %q", p.Name)
		}
		seen[p.Name] = true
	}
	return whole, nil
}

// open reads the headers, and the offset tables that follow them.
func open(data []byte) ([]*header, error) {
	c := &cursor{data: data}
	headers, err := readHeaders(c)
	if err != nil {
		return nil, err
	}
	for _, h := range headers {
		across, down := h.grid()
		count := across * down // the largest level comes first
		if h.multiPart {
			if h.chunkCount < count {
				return nil, h.blame(fmt.Errorf("its chunkCount is %d, but its pixels take %d", h.chunkCount, count))
			}
			count = h.chunkCount
		}
		if h.offsets = c.take(8 * count); c.short {
			return nil, h.blame(fmt.Errorf("offset table: %w", errShort))
		}
	}
	return headers, nil
}

func checkWindow(r image.Rectangle, pixelBytes int) error {
	if err := limit.Image(r.Dx(), r.Dy()); err != nil {
		return err
	}
	if err := limit.FileBytes.Check(r.Dx() * r.Dy() * pixelBytes); err != nil {
		return fmt.Errorf("once decompressed, %w", err)
	}
	return nil
}
