package scene

import (
	"cmp"
	"fmt"
	"slices"
	"unicode/utf8"
)

// GlyphBank is an atlas of equal tiles, which count across the image and then
// down. A scene holds a bank only while it is resident in a slot.
type GlyphBank struct {
	Width  int `json:"width,omitzero"`
	Height int `json:"height,omitzero"`
	// Pixels are 8-bit sRGB RGBA with straight alpha, top row first.
	Pixels []byte `json:"pixels,omitzero"`
	// Tile is the width and height of a tile in texels. They divide the image's.
	Tile [2]int `json:"tile"`
	// Runes gives the code point that each tile shows, for text layers.
	// Without it, a code point is its own tile.
	Runes []rune `json:"runes,omitzero"`
	// Font, if not nil, sets the text that the tiles alone cannot show.
	Font *Font `json:"font,omitzero"`

	sealed sealed
	tileOf map[rune]int
}

// Font is what a bank was drawn from. Package font makes it, with the bank.
type Font struct {
	// File is a TTF or OTF file; nil is the embedded Go Mono.
	File []byte `json:"file,omitzero"`
	// Size is in pixels to the em.
	Size float64 `json:"size"`
	// Proportional sets text with the font's advances and kerning, not a character to a cell.
	Proportional bool `json:"proportional,omitzero"`
	// Subset keeps text to the bank's Runes.
	Subset bool `json:"subset,omitzero"`
}

// Has reports whether one of the tiles shows r.
func (b *GlyphBank) Has(r rune) bool {
	tile := b.TileOf(r)
	if len(b.Runes) == 0 {
		return tile >= 0 && tile == int(r)
	}
	return tile >= 0 && b.Runes[tile] == r
}

// Tiles returns how many tiles the bank has.
func (b *GlyphBank) Tiles() int {
	if b.Tile[0] < 1 || b.Tile[1] < 1 {
		return 0
	}
	return (b.Width / b.Tile[0]) * (b.Height / b.Tile[1])
}

// TileOf returns the tile that shows r, else the one for U+FFFD, else -1.
func (b *GlyphBank) TileOf(r rune) int {
	if b.seal() != nil {
		return -1
	}
	for _, r := range [...]rune{r, utf8.RuneError} {
		if tile, ok := b.tileOf[r]; ok {
			return tile
		}
		if len(b.Runes) == 0 && r >= 0 && int(r) < b.Tiles() {
			return int(r)
		}
	}
	return -1
}

func (*GlyphBank) noun() string       { return "glyph bank" }
func (b *GlyphBank) op(id AssetID) Op { return &SetGlyphBank{Asset: id, GlyphBank: b} }

// Digest returns the SHA-256 of the content.
func (b *GlyphBank) Digest() Hash { return b.sealed.sum(b.seal()) }

func (b *GlyphBank) seal() error {
	return b.sealed.do(b.check, func(d *digester) {
		hashSlice(d, []int32{int32(b.Width), int32(b.Tile[0]), int32(b.Tile[1])})
		hashSlice(d, b.Pixels)
		hashSlice(d, b.Runes)
		// Baselines store the digests of monospaced banks, in which the tiles stand for the font.
		if f := b.Font; f != nil && f.Proportional {
			hashSlice(d, f.File)
			hashSlice(d, []float64{f.Size})
			hashSlice(d, []bool{f.Subset})
		}
	})
}

func (b *GlyphBank) check() error {
	if err := checkPixels(b.Width, b.Height, b.Pixels); err != nil {
		return err
	}
	if w, h := b.Tile[0], b.Tile[1]; w < 1 || h < 1 || b.Width%w != 0 || b.Height%h != 0 {
		return fmt.Errorf("the %dx%d image does not divide into tiles of %dx%d", b.Width, b.Height, w, h)
	}
	if len(b.Runes) > b.Tiles() {
		return fmt.Errorf("%d runes for only %d tiles", len(b.Runes), b.Tiles())
	}
	b.tileOf = make(map[rune]int, len(b.Runes))
	for i, r := range b.Runes {
		if !utf8.ValidRune(r) {
			return fmt.Errorf("runes[%d] is %d, which is not a character", i, r)
		}
		if first, ok := b.tileOf[r]; ok {
			return fmt.Errorf("runes[%d] and runes[%d] are both %U", first, i, r)
		}
		b.tileOf[r] = i
	}
	return nil
}

// The number of glyph banks that can be resident at once.
const (
	DefaultGlyphSlots = 16
	MaxGlyphSlots     = 256
)

// noSlot stands for the slot of a bank that is not resident.
const noSlot = -1

// slotTable maps slots to banks and back. Only place changes it, so the two
// directions cannot drift apart.
type slotTable struct {
	bankIn map[int]AssetID
	slotOf map[AssetID]int
}

// place puts a bank in a free slot, or in noSlot, and returns where it was.
func (t slotTable) place(id AssetID, slot int) int {
	was, ok := t.slotOf[id]
	if ok {
		delete(t.bankIn, was)
		delete(t.slotOf, id)
	} else {
		was = noSlot
	}
	if slot != noSlot {
		t.bankIn[slot], t.slotOf[id] = id, slot
	}
	return was
}

// placeBank is slotTable.place, undoably.
func (s *Scene) placeBank(id AssetID, slot int) {
	if was := s.slots.place(id, slot); was != slot {
		s.tx.placed = true
		s.onRollback(func() { s.slots.place(id, was) })
	}
}

// GlyphSlots returns how many glyph banks can be resident at once.
func (s *Scene) GlyphSlots() int { return len(s.committedSlots) }

// Residency says which bank a slot holds.
type Residency struct {
	Slot  int     `json:"slot"`
	Asset AssetID `json:"asset"`
}

// Resident lists the occupied slots, in order.
func (s *Scene) Resident() []Residency {
	list := make([]Residency, 0, len(s.slots.bankIn))
	for slot := range s.GlyphSlots() {
		if id, ok := s.slots.bankIn[slot]; ok {
			list = append(list, Residency{slot, id})
		}
	}
	return list
}

// commitSlots returns the slot table if the delta has changed it.
func (s *Scene) commitSlots() []AssetID {
	if !s.tx.placed && len(s.tx.touched) == 0 {
		return nil
	}
	table := slices.Repeat([]AssetID{NoAsset}, s.GlyphSlots())
	for slot, id := range s.slots.bankIn {
		table[slot] = id
	}
	if slices.Equal(table, s.committedSlots) {
		return nil
	}
	copy(s.committedSlots, table)
	return table
}

func (s *Scene) checkSlot(slot int) error {
	if slot < 0 || slot >= s.GlyphSlots() {
		return fmt.Errorf("there is no slot %d; the slots are 0 to %d", slot, s.GlyphSlots()-1)
	}
	return nil
}

// SetGlyphBank loads or replaces a glyph bank.
type SetGlyphBank struct {
	Asset AssetID `json:"asset"`
	// Slot is where the bank goes; another bank there is evicted. If it is
	// nil, the bank keeps its slot, or takes the lowest free one.
	Slot *int `json:"slot,omitzero"`
	*GlyphBank
}

// MoveGlyphs moves a bank to a slot, and swaps it with any bank there.
type MoveGlyphs struct {
	Asset AssetID `json:"asset"`
	Slot  int     `json:"slot"`
}

// EvictGlyphs releases a bank and empties its slot, even if a layer names it.
type EvictGlyphs struct {
	Asset AssetID `json:"asset"`
}

// Kind returns "glyph_bank".
func (*SetGlyphBank) Kind() string { return "glyph_bank" }

// Kind returns "glyph_move".
func (*MoveGlyphs) Kind() string { return "glyph_move" }

// Kind returns "glyph_evict".
func (*EvictGlyphs) Kind() string { return "glyph_evict" }

func (op *SetGlyphBank) apply(s *Scene) error {
	if op.Slot != nil { // first, since that makes room
		if other, ok := s.slots.bankIn[*op.Slot]; ok && other != op.Asset {
			s.touchAsset(op.Asset)
			s.putAsset(other, nil)
		}
	}
	if err := setAsset(s, op.Asset, op.GlyphBank); err != nil {
		return err
	}
	slot, err := op.chooseSlot(s)
	if err != nil {
		return err
	}
	s.placeBank(op.Asset, slot)
	return nil
}

func (op *SetGlyphBank) chooseSlot(s *Scene) (int, error) {
	if op.Slot != nil {
		return *op.Slot, s.checkSlot(*op.Slot)
	}
	if slot, ok := s.slots.slotOf[op.Asset]; ok {
		return slot, nil
	}
	for slot := range s.GlyphSlots() {
		if _, taken := s.slots.bankIn[slot]; !taken {
			return slot, nil
		}
	}
	return noSlot, reject(CodeLimit, "all %d glyph slots are taken; evict a bank, or name the slot to replace", s.GlyphSlots())
}

func (op *MoveGlyphs) apply(s *Scene) error {
	_, err := findAsset[*GlyphBank](s, op.Asset)
	if err = cmp.Or(err, s.checkSlot(op.Slot)); err != nil {
		return err
	}
	from := s.slots.slotOf[op.Asset]
	s.placeBank(op.Asset, noSlot)
	if other, ok := s.slots.bankIn[op.Slot]; ok {
		s.placeBank(other, from)
	}
	s.placeBank(op.Asset, op.Slot)
	return nil
}

func (op *EvictGlyphs) apply(s *Scene) error {
	if _, err := findAsset[*GlyphBank](s, op.Asset); err != nil {
		return err
	}
	s.putAsset(op.Asset, nil)
	return nil
}
