package tilefile_test

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"slices"
	"testing"

	"rendercap/internal/testkit"
	"rendercap/scene"
	"rendercap/scene/tilefile"
)

// FuzzDecode checks that what a scene accepts has one spelling, and is bound whole
// or not at all. It adds the checksum, which mutation would not find.
func FuzzDecode(f *testing.F) {
	grid, text := fullLayer(), fullLayer()
	grid.Text, text.Tiles, text.Flips, text.ID = nil, nil, nil, nil
	for _, layers := range [][]scene.LayerData{{fullLayer()}, {grid}, {grid, text}} {
		file, err := tilefile.Encode(&scene.TileScene{Layers: layers})
		testkit.Must(f, err)
		f.Add(file[:len(file)-4])
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		file := binary.LittleEndian.AppendUint32(slices.Clip(body), crc32.ChecksumIEEE(body))
		ts, err := tilefile.Decode(file)
		if err != nil {
			return
		}
		s := scene.New()
		bank := &scene.GlyphBank{Width: 8, Height: 1, Tile: [2]int{1, 1}, Pixels: make([]byte, 32), Runes: []rune("abcdefgé")}
		_, err = s.Apply(&scene.Delta{Ops: []scene.Op{&scene.SetGlyphBank{Asset: 100, GlyphBank: bank}}})
		testkit.Must(t, err)
		if _, err := s.Apply(&scene.Delta{Ops: []scene.Op{&scene.SetTileScene{Asset: 1, TileScene: ts}}}); err != nil {
			return
		}
		again, err := tilefile.Encode(ts)
		testkit.Must(t, err)
		if !bytes.Equal(again, file) {
			t.Errorf("read  %x\nwrote %x", file, again)
		}
		before := s.Hash()
		_, err = s.Apply(&scene.Delta{Ops: []scene.Op{&scene.BindScene{Asset: 1}}})
		if changed := s.Hash() != before; changed != (err == nil) {
			t.Errorf("the scene changed: %t; the error: %v", changed, err)
		}
	})
}
