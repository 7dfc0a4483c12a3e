package scene

import (
	"errors"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// shadedBank has four one-texel tiles.
func shadedBank(shade byte) *GlyphBank {
	return &GlyphBank{Width: 2, Height: 2, Tile: [2]int{1, 1}, Pixels: slices.Repeat([]byte{shade}, 16)}
}

func loadBank(id AssetID, slot int) Op { return &SetGlyphBank{id, &slot, shadedBank(byte(id))} }

func setLayers(id AssetID, layers ...LayerData) Op {
	return &SetTileScene{id, &TileScene{Layers: layers}}
}

func oneTile(glyphs AssetID) LayerData {
	return LayerData{Glyphs: glyphs, Columns: 1, Tiles: []int32{0}}
}

// slotModel is the slot table kept the slow way, by searching.
type slotModel struct {
	slots []AssetID
	banks map[AssetID]*GlyphBank
}

// do reports whether op is valid.
func (m slotModel) do(op Op) bool {
	switch op := op.(type) {
	case *SetGlyphBank:
		from := slices.Index(m.slots, op.Asset)
		to := from
		if op.Slot != nil {
			to = *op.Slot
		} else if from < 0 {
			to = slices.Index(m.slots, NoAsset)
		}
		if to < 0 || to >= len(m.slots) {
			return false
		}
		if from >= 0 {
			m.slots[from] = NoAsset
		}
		delete(m.banks, m.slots[to])
		m.slots[to], m.banks[op.Asset] = op.Asset, op.GlyphBank
	case *MoveGlyphs:
		from := slices.Index(m.slots, op.Asset)
		if from < 0 || op.Slot >= len(m.slots) {
			return false
		}
		m.slots[from], m.slots[op.Slot] = m.slots[op.Slot], m.slots[from]
	case *EvictGlyphs:
		return m.do(&Release{op.Asset})
	case *Release:
		from := slices.Index(m.slots, op.Asset)
		if from < 0 {
			return false
		}
		m.slots[from] = NoAsset
		delete(m.banks, op.Asset)
	}
	return true
}

func TestGlyphIndexMatchesAModel(t *testing.T) {
	const slots, banks = 4, 6
	rng := rand.New(rand.NewPCG(3, 1))
	s := NewWithSlots(slots)
	var layers []LayerData
	for id := range AssetID(banks) {
		layers = append(layers, oneTile(id))
	}
	mustApply(t, s, setLayers(200, layers...), &RestoreBinding{200})
	m := slotModel{slices.Repeat([]AssetID{NoAsset}, slots), map[AssetID]*GlyphBank{}}
	applied := 0
	for range 3000 {
		next, valid := slotModel{slices.Clone(m.slots), maps.Clone(m.banks)}, true
		ops := make([]Op, 1+rng.IntN(4))
		for i := range ops {
			id, slot, bank := AssetID(rng.IntN(banks)), rng.IntN(slots+1), shadedBank(byte(rng.IntN(3)))
			ops[i] = []Op{
				&SetGlyphBank{id, nil, bank}, &SetGlyphBank{id, &slot, bank}, &MoveGlyphs{id, slot}, &EvictGlyphs{id}, &Release{id},
			}[rng.IntN(5)]
			valid = valid && next.do(ops[i])
		}
		before := s.Hash()
		c, err := s.Apply(&Delta{Ops: ops})
		switch {
		case valid != (err == nil):
			t.Fatalf("the model says valid=%v, the scene says %v", valid, err)
		case !valid && s.Hash() != before:
			t.Fatal("a rejected delta changed the hash")
		case valid:
			want := next.slots
			if slices.Equal(want, m.slots) {
				want = nil
			}
			if !slices.Equal(c.Slots, want) {
				t.Fatalf("the commit's slots are %v, want %v", c.Slots, want)
			}
			for _, change := range c.Assets {
				if m.banks[change.ID], _ = change.Asset.(*GlyphBank); change.Asset == nil {
					delete(m.banks, change.ID)
				}
			}
			if !maps.Equal(m.banks, next.banks) {
				t.Fatal("the commit does not list the banks that changed")
			}
			m = next
			applied++
		}
		for id := range AssetID(banks) {
			slot, bank, err := s.ResolveGlyphs(int(id))
			if want := slices.Index(m.slots, id); slot != want || bank != m.banks[id] || (err != nil) != (want < 0) {
				t.Fatalf("bank %d resolves to slot %d (%v), want %d", id, slot, err, want)
			}
			if (s.Asset(id) != nil) != (slot >= 0) {
				t.Fatalf("bank %d exists without a slot, or the reverse", id)
			}
		}
		replay := NewWithSlots(slots)
		mustApply(t, replay, s.Snapshot()...)
		if replay.Hash() != s.Hash() || !slices.Equal(replay.Resident(), s.Resident()) {
			t.Fatal("a replay differs")
		}
	}
	if applied < 300 || applied > 2700 {
		t.Fatalf("%d of 3000 deltas applied: the mix tests too little", applied)
	}
}

func TestGlyphLoadOrderAndSlotsLeaveTheHashAlone(t *testing.T) {
	tiles, bind := setLayers(200, oneTile(1), oneTile(2)), &BindScene{Asset: 200}
	a := New()
	mustApply(t, a, loadBank(1, 0), loadBank(2, 1), tiles)
	unbound := a.Hash()
	if mustApply(t, a, bind); a.Hash() == unbound {
		t.Error("the hash misses the binding")
	}
	for i, ops := range [][]Op{
		{tiles, bind, loadBank(2, 0), loadBank(1, 255)},
		{loadBank(2, 7), tiles, loadBank(1, 3), bind, &MoveGlyphs{1, 7}},
		{loadBank(9, 0), tiles, bind, loadBank(1, 0), &EvictGlyphs{1}, loadBank(2, 0), loadBank(1, 1)},
	} {
		b := NewWithSlots(MaxGlyphSlots)
		if mustApply(t, b, ops...); b.Hash() != a.Hash() {
			t.Errorf("order %d gives another hash", i)
		}
	}
	if mustApply(t, a, &UnbindScene{}); a.Hash() != unbound {
		t.Error("unbinding does not restore the hash")
	}
}

func TestGlyphMissAtBindAndAtDraw(t *testing.T) {
	s := New()
	mustApply(t, s, loadBank(1, 3), setLayers(200, oneTile(1), oneTile(2)))
	expect := func(err error, phase string) {
		t.Helper()
		miss, _ := errors.AsType[*GlyphMiss](err)
		if want := (&GlyphMiss{phase, 0, 200, 1, 2, []Residency{{3, 1}}}); !reflect.DeepEqual(miss, want) {
			t.Fatalf("got %v, want %v", err, want)
		}
		for _, part := range []string{phase, "bank 2", "scene 200", "layer 1", "1 in slot 3"} {
			if !strings.Contains(err.Error(), part) {
				t.Errorf("%q lacks %q", err, part)
			}
		}
	}
	before := s.Hash()
	_, err := s.Apply(&Delta{Ops: []Op{loadBank(2, 0), &BindScene{Asset: 200}, &EvictGlyphs{2}}})
	expect(err, "bind")
	if id, _ := s.Bound(); id != NoAsset || s.Hash() != before || s.Version() != 1 {
		t.Fatal("the miss changed the scene")
	}
	mustApply(t, s, &BindScene{Asset: 200}, loadBank(2, 0))
	mustApply(t, s, &EvictGlyphs{2})
	_, _, err = s.ResolveGlyphs(1)
	expect(err, "draw")
}

func TestGlyphSlotsAndBindingSurviveARejectedClear(t *testing.T) {
	s := NewWithSlots(2)
	mustApply(t, s, loadBank(1, 1), setLayers(200, oneTile(1)), &BindScene{Asset: 200})
	before := s.Hash()
	if _, err := s.Apply(&Delta{Ops: []Op{&MoveGlyphs{1, 0}, &Clear{}, loadBank(2, 1), nil}}); err == nil {
		t.Fatal("the delta applied")
	}
	if slot, _, err := s.ResolveGlyphs(0); err != nil || slot != 1 || s.Hash() != before {
		t.Fatalf("after the rollback: slot %d, %v", slot, err)
	}
	if c := mustApply(t, s, &Clear{}); !slices.Equal(c.Slots, []AssetID{NoAsset, NoAsset}) {
		t.Errorf("a clear reports the slots %v", c.Slots)
	}
}

func TestGlyphTileOf(t *testing.T) {
	for _, c := range []struct {
		runes string
		r     rune
		want  int
	}{{"", 3, 3}, {"", 4, -1}, {"", -1, -1}, {"aé", 'é', 1}, {"aé", 0, -1}, {"ab\uFFFD", 'z', 2}} {
		b := shadedBank(0)
		b.Runes = []rune(c.runes)
		if got := b.TileOf(c.r); got != c.want {
			t.Errorf("with runes %q, %U is tile %d, want %d", c.runes, c.r, got, c.want)
		}
	}
}
