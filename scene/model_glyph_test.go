package scene

import (
	"errors"
	"slices"

	"pgregory.net/rapid"
)

const (
	modelSlots         = 3 // fewer than there are ids for banks
	codeGlyphMiss Code = "glyph miss"
)

func (m *model) slotOf(id AssetID) int { return slices.Index(m.slots[:], id) }

func (m *model) vacate(id AssetID) {
	if slot := m.slotOf(id); slot >= 0 {
		m.slots[slot] = NoAsset
	}
}

// layers returns those of the bound tile scene.
func (m *model) layers() []LayerData {
	if m.bound == NoAsset {
		return nil
	}
	return m.assets[m.bound].(*TileScene).Layers
}

func (m *model) doGlyphs(op Op) Code {
	switch op := op.(type) {
	case *SetGlyphBank:
		return m.load(op)
	case *MoveGlyphs:
		if code := m.need(op.Asset, &GlyphBank{}); code != "" {
			return code
		}
		if op.Slot >= modelSlots {
			return CodeInvalidValue
		}
		m.slots[m.slotOf(op.Asset)] = m.slots[op.Slot]
		m.slots[op.Slot] = op.Asset
	case *EvictGlyphs:
		if code := m.need(op.Asset, &GlyphBank{}); code != "" {
			return code
		}
		return m.do(&Release{op.Asset})
	case *SetTileScene:
		return m.store(op.Asset, op.TileScene)
	case *BindScene:
		m.bound, m.binds = op.Asset, true
		return m.need(op.Asset, &TileScene{})
	case *UnbindScene:
		m.bound = NoAsset
	case *UpdateLayer:
		return m.edit(op.Asset, op.Layer, func(l *LayerData) bool {
			assign(&l.Glyphs, op.Glyphs)
			l.Opacity = op.Opacity
			if op.Text != nil && l.Text != nil {
				l.Text = op.Text
			}
			return *op.Opacity <= 1 && (op.Text == nil || l.Text != nil)
		})
	case *EditTiles:
		return m.edit(op.Asset, op.Layer, func(l *LayerData) bool {
			start := op.At[1]*l.Columns + op.At[0]
			if op.At[0]+len(op.Tiles) > l.Columns || start >= len(l.Tiles) {
				return false
			}
			l.Tiles, l.Flips = slices.Clone(l.Tiles), slices.Clone(l.Flips)
			copy(l.Tiles[start:], op.Tiles)
			copy(l.Flips[start:], op.Flips)
			return true
		})
	default:
		return CodeInvalidValue
	}
	return ""
}

func (m *model) load(op *SetGlyphBank) Code {
	if code := m.store(op.Asset, op.GlyphBank); code != "" {
		return code
	}
	slot := m.slotOf(op.Asset)
	if slot < 0 {
		slot = m.slotOf(NoAsset)
	}
	switch assign(&slot, op.Slot); {
	case slot < 0:
		return CodeLimit
	case slot >= modelSlots:
		return CodeInvalidValue
	}
	m.vacate(op.Asset)
	delete(m.assets, m.slots[slot])
	m.slots[slot] = op.Asset
	return ""
}

// edit replaces a tile scene with a changed copy, if change finds it valid.
func (m *model) edit(id AssetID, layer int, change func(*LayerData) bool) Code {
	if code := m.need(id, &TileScene{}); code != "" {
		return code
	}
	layers := slices.Clone(m.assets[id].(*TileScene).Layers)
	if layer >= len(layers) || !change(&layers[layer]) {
		return CodeInvalidValue
	}
	return m.store(id, &TileScene{Layers: layers})
}

func (m *model) compareGlyphs(t *rapid.T, s *Scene) {
	bound, layers := s.Bound()
	if bound != m.bound || len(layers) != len(m.layers()) {
		t.Fatalf("scene %d is bound with %d layers, want %d with %d", bound, len(layers), m.bound, len(m.layers()))
	}
	for i, want := range m.layers() {
		slot, bank, err := s.ResolveGlyphs(i)
		_, missed := errors.AsType[*GlyphMiss](err)
		if slot != m.slotOf(want.Glyphs) || missed != (slot < 0) || !missed && bank != m.assets[want.Glyphs] {
			t.Fatalf("layer %d resolves to slot %d (%v), want %d", i, slot, err, m.slotOf(want.Glyphs))
		}
		for j, tile := range want.Tiles {
			if got := layers[i].Cells[j].Tile(); got != tile {
				t.Fatalf("layer %d has tile %d at %d, want %d", i, got, j, tile)
			}
		}
	}
}

func drawGlyphOp(t *rapid.T) Op {
	drawBank := func() AssetID { return drawAsset(t, bankIDs+AssetID(2*pick(t, 2))) }
	bank, tiles, n := drawBank(), drawAsset(t, tileSceneIDs), pick(t, 4)
	text := "añb\nc"[n/2*3:]
	switch pick(t, 14) {
	case 0, 1, 2:
		op := &SetGlyphBank{bank, nil, &GlyphBank{Width: 1, Height: 1, Pixels: []byte{byte(n), 0, 0, 255}, Tile: [2]int{1, 1}}}
		if oneIn(t, 2) {
			op.Slot = new(pick(t, modelSlots+1))
		}
		return op
	case 3:
		return &MoveGlyphs{bank, n}
	case 4:
		return &EvictGlyphs{bank}
	case 5:
		return &SetTileScene{tiles, &TileScene{Layers: []LayerData{
			{Glyphs: bank, Columns: 3, Tiles: []int32{0, 1, -1, 2, 3, int32(n)}, Flips: Flips{0, 1, 0, 2, 4, 7}},
			{Glyphs: drawBank(), Columns: n, Text: &text},
		}[:1+pick(t, 2)]}}
	case 6, 7:
		return &BindScene{tiles}
	case 8:
		return &UnbindScene{}
	case 9:
		return &UpdateLayer{Asset: tiles, Layer: pick(t, 2), Glyphs: &bank, LayerProps: LayerProps{Opacity: new(float32(n) / 2)}}
	case 10:
		return &UpdateLayer{Asset: tiles, Layer: pick(t, 2), Text: &text, LayerProps: LayerProps{Opacity: new(float32(1))}}
	}
	return &EditTiles{Asset: tiles, Layer: n / 3, At: [2]int{pick(t, 3), pick(t, 3)}, Tiles: []int32{int32(n) - 1, 5}, Flips: Flips{0, uint8(n)}}
}
