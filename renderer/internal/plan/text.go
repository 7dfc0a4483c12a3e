package plan

import (
	"fmt"
	"image"
	"slices"

	"rendercap/internal/limit"
	"rendercap/scene"
	"rendercap/scene/font"
)

const (
	// spareTiles is how many tiles a sheet may keep beyond twice those on screen.
	spareTiles = 64
	// mostWarnings bounds what a run whose text keeps changing says.
	mostWarnings = 100
)

// texts sets the text that a bank's own tiles cannot show. It draws the part on screen
// into more tiles, and the engine gets the bank with those added: an engine only ever
// draws a grid of tiles, and the scene, with its hash, knows nothing of them.
type texts struct {
	sheets  map[scene.AssetID]*sheet
	layers  []text // by index in the bound tile scene
	texels  int    // of every sheet's added tiles
	changes []scene.AssetChange

	warned   []string
	reported int // how many of warned have been handed out
}

// sheet is the tiles added to one bank.
type sheet struct {
	bank    *scene.GlyphBank
	setter  *font.Typesetter
	tiles   []string       // the coverage of each
	index   map[string]int // in tiles
	scratch []byte
	sent    int // how many of tiles the engine has
	shown   int // cells that the last frame took from tiles
	edition int // counts the times that tiles was emptied
}

// text is one layer's text, set.
type text struct {
	sheet    *sheet
	revision uint64
	block    *font.Block // nil if the bank's own tiles show it
	edition  int
	tiles    map[image.Point]int // the bank's tile at each place of the block that has been seen
}

// Committed tells the planner what the engine has been given: a bank that has
// changed has lost its added tiles.
func (p *Planner) Committed(c *scene.Commit) {
	for _, change := range c.Assets {
		p.layers.texts.drop(change.ID)
	}
}

// Banks returns the glyph banks that the engine must be given, in place of the
// scene's, before it draws the plan that was filled last.
func (p *Planner) Banks() []scene.AssetChange { return p.layers.texts.changes }

// NewWarnings returns those about characters that cannot be drawn and lights that cannot cast, since the last call.
func (p *Planner) NewWarnings() []string {
	ts := &p.layers.texts
	warnings := ts.warned[ts.reported:]
	ts.reported = len(ts.warned)
	return slices.Concat(warnings, p.shadows.newWarnings())
}

func (ts *texts) drop(id scene.AssetID) {
	if sh := ts.sheets[id]; sh != nil {
		ts.texels -= len(sh.tiles) * len(sh.scratch)
		delete(ts.sheets, id)
	}
}

// begin starts a frame of n layers, and empties the sheets that are mostly out of use.
func (ts *texts) begin(n int) {
	clear(ts.changes)
	clear(ts.layers[min(n, len(ts.layers)):])
	ts.changes, ts.layers = ts.changes[:0], resize(ts.layers, n)
	for _, sh := range ts.sheets {
		if len(sh.tiles) > 2*sh.shown+spareTiles {
			ts.texels -= len(sh.tiles) * len(sh.scratch)
			sh.tiles, sh.index, sh.sent = nil, map[string]int{}, 0
			sh.edition++
		}
		sh.shown = 0
	}
}

// set returns the text of the bound layer i, or nil if the bank's own tiles show the layer.
func (ts *texts) set(i int, l *scene.Layer, bank *scene.GlyphBank) (*text, error) {
	t := &ts.layers[i]
	if !l.IsText {
		*t = text{}
		return nil, nil //nolint:nilnil // as documented
	}
	sh := ts.sheets[l.Glyphs]
	if sh == nil || sh.bank != bank {
		setter, err := font.NewTypesetter(bank)
		if err != nil {
			return nil, fmt.Errorf("glyph bank %d: %w", l.Glyphs, err)
		}
		if ts.drop(l.Glyphs); ts.sheets == nil {
			ts.sheets = map[scene.AssetID]*sheet{}
		}
		sh = &sheet{bank: bank, setter: setter, index: map[string]int{}}
		ts.sheets[l.Glyphs] = sh
	}
	if t.sheet != sh || t.revision != l.Revision {
		*t = text{sheet: sh, revision: l.Revision, block: sh.setter.Set(l)}
		if len(ts.warned) < mostWarnings {
			if warning := sh.setter.Lacking(l); warning != "" && !slices.Contains(ts.warned, warning) {
				ts.warned = append(ts.warned, warning)
			}
		}
	}
	if t.block == nil {
		return nil, nil //nolint:nilnil // as documented
	}
	if t.tiles == nil || t.edition != sh.edition {
		t.tiles, t.edition = map[image.Point]int{}, sh.edition
	}
	return t, nil
}

// tile returns the bank's tile for a column and row of t's block, counted from 0, or -1.
func (ts *texts) tile(t *text, column, row int) (int, error) {
	sh, at := t.sheet, t.block.Grid.Min.Add(image.Pt(column, row))
	tile, seen := t.tiles[at]
	if !seen {
		sh.scratch = resize(sh.scratch, sh.bank.Tile[0]*sh.bank.Tile[1])
		t.block.Draw(sh.scratch, at)
		if slices.Max(sh.scratch) == 0 {
			tile = -1
		} else if i, ok := sh.index[string(sh.scratch)]; ok {
			tile = sh.bank.Tiles() + i
		} else {
			if err := limit.SceneGlyphPixels.Check(ts.texels + len(sh.scratch)); err != nil {
				return -1, fmt.Errorf("the text on screen: %w", err)
			}
			coverage := string(sh.scratch)
			tile, sh.index[coverage] = sh.bank.Tiles()+len(sh.tiles), len(sh.tiles)
			sh.tiles, ts.texels = append(sh.tiles, coverage), ts.texels+len(coverage)
		}
		t.tiles[at] = tile
	}
	if tile >= 0 {
		sh.shown++
	}
	return tile, nil
}

// finish makes the banks that have gained tiles in this frame, in the order of their layers.
func (ts *texts) finish(bound []scene.Layer) error {
	for i := range bound {
		id := bound[i].Glyphs
		if sh := ts.sheets[id]; sh != nil && sh.sent < len(sh.tiles) {
			bank, err := font.Extend(sh.bank, sh.tiles)
			if err != nil {
				return fmt.Errorf("the text of glyph bank %d: %w", id, err)
			}
			sh.sent, ts.changes = len(sh.tiles), append(ts.changes, scene.AssetChange{ID: id, Asset: bank})
		}
	}
	return nil
}
