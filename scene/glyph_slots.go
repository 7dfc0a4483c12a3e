package scene

import (
	"cmp"
	"fmt"
	"slices"
)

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
