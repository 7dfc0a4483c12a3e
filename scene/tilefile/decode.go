package tilefile

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"math"
	"unicode/utf8"

	"rendercap/internal/limit"
	"rendercap/scene"
)

// Error is a fault in a file.
type Error struct {
	Offset int // bytes from the start of the file
	Layer  int // -1 outside the layers
	Cause  string
}

// Error returns "byte N: cause", ready to follow "file: ".
func (e *Error) Error() string {
	if e.Layer < 0 {
		return fmt.Sprintf("byte %d: %s", e.Offset, e.Cause)
	}
	return fmt.Sprintf("byte %d: layer %d: %s", e.Offset, e.Layer, e.Cause)
}

// minLayerBytes is the size of a layer with no tiles and no optional field.
const minLayerBytes = 20

// Decode reads a file. The result shares no memory with data. A fault is an
// *Error.
func Decode(data []byte) (*scene.TileScene, error) {
	if !bytes.HasPrefix(data, []byte(magic)) {
		return nil, &Error{Layer: -1, Cause: fmt.Sprintf("not a tile scene file: it does not start with %q", magic)}
	}
	r := reader{data: data, offset: len(magic), index: -1}
	if v := r.number("version"); v != version {
		r.fail("version %d is not supported; this build reads version %d", v, version)
	}
	ts := &scene.TileScene{}
	count := r.count("layer count", minLayerBytes, limit.Layers)
	for r.index = 0; r.index < count && r.err == nil; r.index++ {
		ts.Layers = append(ts.Layers, r.layer())
	}
	r.index = -1
	r.trailer()
	if r.err != nil {
		return nil, r.err
	}
	return ts, nil
}

// reader takes values from a file, and reads nothing after its first error.
type reader struct {
	data   []byte
	offset int // of the next value
	last   int // the offset of the value just read, which fail blames
	index  int // of the layer being read
	err    *Error
}

func (r *reader) layer() (l scene.LayerData) {
	r.fixed("glyphs", &l.Glyphs)
	l.Columns = r.number("columns")
	if n := r.count("tile count", 4, limit.LayerCells); n > 0 {
		l.Tiles = make([]int32, n)
		r.fixed("tiles", l.Tiles)
	}
	if n := r.count("flip count", 1, limit.LayerCells); n > 0 {
		l.Flips = bytes.Clone(r.take("flips", n))
	}

	opts, mask := options(&l), r.number("field mask")
	if mask>>len(opts) != 0 {
		r.fail("field mask: %#x has a bit that version %d does not define", mask, version)
	}
	for i, o := range opts {
		if mask&(1<<i) != 0 {
			o.move(r)
		}
	}
	return l
}

func (r *reader) trailer() {
	want := crc32.ChecksumIEEE(r.data[:r.offset])
	var got uint32
	if r.fixed("checksum", &got); got != want {
		r.fail("the file is damaged: its checksum is %08x, but its content gives %08x", got, want)
	}
	if extra := len(r.data) - r.offset; extra > 0 {
		r.last = r.offset
		r.fail("%d bytes follow the checksum", extra)
	}
}

func (r *reader) fail(format string, args ...any) {
	if r.err == nil {
		r.err = &Error{Offset: r.last, Layer: r.index, Cause: fmt.Sprintf(format, args...)}
	}
}

func (r *reader) take(what string, n int) []byte {
	r.last = r.offset
	if left := len(r.data) - r.offset; n > left {
		r.fail("%s: the file ends too soon: %d of %d bytes are there", what, left, n)
	}
	if r.err != nil {
		return nil
	}
	r.offset += n
	return r.data[r.last:r.offset]
}

func (r *reader) fixed(what string, pointer any) {
	b := r.take(what, binary.Size(pointer))
	if r.err != nil {
		return
	}
	if _, isBool := pointer.(*bool); isBool && b[0] > 1 {
		r.fail("%s: %d is neither 0 nor 1", what, b[0])
	}
	if _, err := binary.Decode(b, order, pointer); err != nil {
		r.fail("%s: %v", what, err)
	}
}

func (r *reader) number(what string) int {
	var n uint32
	if r.fixed(what, &n); n > math.MaxInt32 {
		r.fail("%s: %d is past %d", what, n, math.MaxInt32)
		return 0
	}
	return int(n)
}

// count reads how many items follow, and makes sure that they are within bound
// and fit in the file before anything is allocated.
func (r *reader) count(what string, itemBytes int, bound limit.Limit) int {
	n := r.number(what)
	if err := bound.Check(n); err != nil {
		r.fail("%s: %v", what, err)
		return 0
	}
	if left := len(r.data) - r.offset; n > left/itemBytes {
		r.fail("%s: the file ends too soon: %d does not fit in the %d bytes left", what, n, left)
		return 0
	}
	return n
}

func (r *reader) text(what string, s *string) {
	b := r.take(what, r.count(what+" length", 1, limit.FileBytes))
	if !utf8.Valid(b) {
		r.fail("%s: not valid UTF-8", what)
	}
	*s = string(b)
}
