package cause

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"strconv"

	"github.com/go-json-experiment/json"

	"rendercap/scene"
)

// firstLayerID is the id of layer 0, unless it is given one.
const firstLayerID = 4000000000

// cellPrefix begins the name of the field of each cell that has been edited.
const cellPrefix = "tiles."

// grid is a rectangle of tiles: a layer as its tile scene gave it, or an edit.
type grid struct {
	At      [2]int      `json:"at"`
	Columns int         `json:"columns"`
	Tiles   []int32     `json:"tiles"`
	Flips   scene.Flips `json:"flips"`
}

// cell returns the tile and flips of a cell; outside the grid, those of an empty one.
func (g *grid) cell(i int) [2]int32 {
	c := [2]int32{-1, 0}
	if i >= 0 && i < len(g.Tiles) {
		c[0] = g.Tiles[i]
	}
	if i >= 0 && i < len(g.Flips) {
		c[1] = int32(g.Flips[i])
	}
	return c
}

func (w *world) applyGlyphs(k key, op *step) error {
	target := key{layer, k.id, int(op.number("layer"))}
	switch op.Kind {
	case "glyph_bank":
		w.loadBank(k, op)
	case "glyph_move":
		from, to := w.slotOf(k.id), int(op.number("slot"))
		delete(w.slots, from)
		if other, ok := w.slots[to]; ok {
			w.slots[from] = other
		}
		w.slots[to] = k.id
	case "tile_scene":
		return w.setTileScene(k, op)
	case "bind_scene", "restore_binding", "unbind_scene":
		w.set(key{class: binding}, "asset", string(op.fields["asset"]), op)
	case "layer":
		w.setAll(target, op, "asset", "layer")
	case "tiles":
		return w.editTiles(target, op)
	}
	return nil
}

// slotOf returns the slot that holds a bank, or else the lowest free one.
func (w *world) slotOf(bank int64) int {
	for slot, id := range w.slots {
		if id == bank {
			return slot
		}
	}
	for slot := 0; ; slot++ {
		if _, taken := w.slots[slot]; !taken {
			return slot
		}
	}
}

// loadBank follows slots only to learn what is evicted: they are no part of the content.
func (w *world) loadBank(k key, op *step) {
	slot := w.slotOf(k.id)
	delete(w.slots, slot)
	if op.fields["slot"] != nil {
		slot = int(op.number("slot"))
	}
	if other, ok := w.slots[slot]; ok {
		w.release(other, op)
	}
	w.slots[slot] = k.id
	w.reset(k, "glyph bank", op)
	w.set(k, "content", op.SHA256, op)
}

func (w *world) setTileScene(k key, op *step) error {
	var text struct {
		Layers []fields `json:"layers"`
	}
	var grids struct {
		Layers []grid `json:"layers"`
	}
	if err := cmp.Or(json.Unmarshal(op.Fields, &text), json.Unmarshal(op.Fields, &grids)); err != nil {
		return err
	}
	w.release(k.id, op)
	w.reset(k, "tile scene", op)
	for i, l := range text.Layers {
		k := key{layer, k.id, i}
		w.reset(k, "layer", op).grid = &grids.Layers[i]
		w.set(k, "id", strconv.FormatInt(firstLayerID+int64(i), 10), op)
		for name, value := range l {
			if name == "tiles" || name == "flips" {
				w.set(k, name, fmt.Sprintf("%x", sha256.Sum256(value)), op)
			} else {
				w.set(k, name, string(value), op)
			}
		}
	}
	return nil
}

func (w *world) editTiles(k key, op *step) error {
	var patch grid
	if err := json.Unmarshal(op.Fields, &patch); err != nil {
		return err
	}
	e := w.entities[k]
	if !e.exists() {
		return nil
	}
	width, columns := cmp.Or(patch.Columns, len(patch.Tiles)), cmp.Or(e.grid.Columns, len(e.grid.Tiles))
	for i := range patch.Tiles {
		at := (patch.At[1]+i/width)*columns + patch.At[0] + i%width
		value := ""
		if cell := patch.cell(i); cell != e.grid.cell(at) {
			value = fmt.Sprint(cell)
		}
		w.set(k, cellPrefix+strconv.Itoa(at), value, op)
	}
	return nil
}

// layers returns the layers of a tile scene.
func (w *world) layers(id int64) []key {
	var keys []key
	for k := (key{layer, id, 0}); w.entities[k].exists(); k.index++ {
		keys = append(keys, k)
	}
	return keys
}
