package tilefile

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"unicode/utf8"

	"rendercap/internal/limit"
	"rendercap/scene"
)

// Encode returns the file that holds ts. Equal scenes give equal bytes, and a
// field that a layer leaves out stays left out.
func Encode(ts *scene.TileScene) ([]byte, error) {
	if ts == nil {
		return nil, errors.New("there is no tile scene to encode")
	}
	w := writer{data: []byte(magic)}
	w.number("version", version)
	w.number("layer count", len(ts.Layers))
	for i := range ts.Layers {
		w.layer(&ts.Layers[i])
		if w.err != nil {
			return nil, fmt.Errorf("layer %d: %w", i, w.err)
		}
	}
	data := order.AppendUint32(w.data, crc32.ChecksumIEEE(w.data))
	if err := limit.FileBytes.Check(len(data)); err != nil {
		return nil, err
	}
	return data, nil
}

// writer appends values, and writes nothing after its first error.
type writer struct {
	data []byte
	err  error
}

func (w *writer) layer(l *scene.LayerData) {
	w.fixed("glyphs", l.Glyphs)
	w.number("columns", l.Columns)
	w.number("tile count", len(l.Tiles))
	w.fixed("tiles", l.Tiles)
	w.number("flip count", len(l.Flips))
	w.fixed("flips", []uint8(l.Flips))

	opts, mask := options(l), 0
	for i, o := range opts {
		if o.present {
			mask |= 1 << i
		}
	}
	w.number("field mask", mask)
	for _, o := range opts {
		if o.present {
			o.move(w)
		}
	}
}

func (w *writer) fixed(_ string, value any) {
	if w.err == nil {
		w.data, w.err = binary.Append(w.data, order, value)
	}
}

func (w *writer) number(what string, n int) {
	if w.err == nil && (n < 0 || n > math.MaxInt32) {
		w.err = fmt.Errorf("%s: %d is not in 0 to %d", what, n, math.MaxInt32)
	}
	w.fixed(what, uint32(n))
}

func (w *writer) text(what string, s *string) {
	if w.err == nil && !utf8.ValidString(*s) {
		w.err = fmt.Errorf("%s: not valid UTF-8", what)
	}
	w.number(what, len(*s))
	w.fixed(what, []byte(*s))
}
