package plan

import (
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter"
	"rendercap/internal/limit"
	"rendercap/scene"
)

const (
	// firstLayerDraw is the ID of layer 0's draw, above those of all objects.
	firstLayerDraw = 1 << 32
	// nudge, in pixels, settles a pixel centre that lies on a texel's edge.
	nudge = 1.0 / 512
)

// layers plans the bound tile scene. A layer costs in proportion to the cells on
// screen, whatever its size.
type layers struct {
	back, front []adapter.Draw
	asset       scene.AssetID
	before      []placement // of each layer of asset, one frame ago
	texts       texts
}

// placement puts the texel t at the pixel t*zoom + offset.
type placement struct {
	zoom   float64
	offset [2]float64
}

func placementOf(l *scene.Layer) placement {
	p := placement{zoom: float64(l.Zoom)}
	for axis := range 2 {
		p.offset[axis] = float64(l.Position[axis]) - float64(l.Scroll[axis])*p.zoom
	}
	return p
}

func (p placement) matrix() mgl32.Mat4 {
	z := float32(p.zoom)
	return mgl32.Mat4{0: z, 5: z, 10: 1, 12: float32(p.offset[0]), 13: float32(p.offset[1]), 15: 1}
}

func (ls *layers) fill(plan *adapter.Plan, s *scene.Scene) error {
	ls.back, ls.front, plan.Layers, plan.Cells = ls.back[:0], ls.front[:0], plan.Layers[:0], plan.Cells[:0]
	asset, bound := s.Bound()
	if asset != ls.asset || len(bound) != len(ls.before) || plan.History.Reset != "" {
		ls.asset, ls.before = asset, ls.before[:0]
		for i := range bound {
			ls.before = append(ls.before, placementOf(&bound[i]))
		}
	}
	ls.texts.begin(len(bound))
	for i := range bound {
		l := &bound[i]
		now, before := placementOf(l), ls.before[i]
		if ls.before[i] = now; l.Hidden {
			continue
		}
		slot, bank, err := s.ResolveGlyphs(i)
		if err != nil {
			return err
		}
		set, err := ls.texts.set(i, l, bank)
		if err != nil {
			return err
		}
		grid := image.Rect(0, 0, l.Columns, l.Rows)
		if set != nil {
			grid = set.block.Grid
		}
		out, first, shown := window(plan, l, grid, bank.Tile, now)
		if !shown {
			continue
		}
		if set == nil {
			appendCells(plan, &out, first, l, bank)
		} else if err := ls.texts.appendCells(plan, &out, first, set); err != nil {
			return fmt.Errorf("frame %d, layer %d: %w", plan.Frame, i, err)
		}
		out.Slot, out.MotionScale = slot, float32(before.zoom/now.zoom-1)
		for axis := range 2 {
			out.MotionOffset[axis] = float32(before.offset[axis] - now.offset[axis]*(before.zoom/now.zoom))
		}
		list, phase := &ls.back, adapter.PhaseTerrain
		if l.Front {
			list, phase = &ls.front, adapter.PhaseUI
		}
		*list = append(*list, adapter.Draw{
			ID: firstLayerDraw + uint64(i), Order: uint64(i), Phase: phase, Key: adapter.KeyLayer | adapter.KeyBlend,
			Object: l.ID, Mesh: asset, Material: l.Glyphs, Count: 6,
			Transform: now.matrix(), Previous: before.matrix(), Layer: uint32(len(plan.Layers)),
		})
		plan.Layers = append(plan.Layers, out)
	}
	return ls.texts.finish(bound)
}

// window finds the part of a layer's grid of tiles that is on screen, if any is, and
// its first column and row, counted from the grid's top left.
func window(plan *adapter.Plan, l *scene.Layer, grid image.Rectangle, tile [2]int, p placement) (out adapter.Layer, first [2]int, shown bool) {
	out = adapter.Layer{Glyphs: l.Glyphs, First: len(plan.Cells), Wrap: l.Wrap, Zoom: l.Zoom, Color: l.Color}
	out.Color[3] *= l.Opacity
	if len(l.Cells) == 0 || out.Color[3] == 0 {
		return out, first, false
	}
	var count [2]int
	for axis, pixels := range [...]float64{float64(plan.Width), float64(plan.Height)} {
		cells, pitch := float64([...]int{grid.Dx(), grid.Dy()}[axis]), float64(tile[axis])*p.zoom
		start, low, high := p.offset[axis]+float64([...]int{grid.Min.X, grid.Min.Y}[axis])*pitch, 0.0, pixels
		if l.Wrap {
			start -= math.Ceil(start/(cells*pitch)) * cells * pitch
		} else {
			low, high = max(low, math.Ceil(start-0.5-nudge)), min(high, math.Ceil(start+cells*pitch-0.5-nudge))
		}
		if !(low < high) {
			return out, first, false
		}
		from := min(max(math.Floor((low-start)/pitch), 0), cells)
		first[axis], count[axis] = int(from), int(min(math.Floor((high-start)/pitch)-from+1, cells))
		out.Origin[axis], out.Min[axis], out.Max[axis] = float32(start+from*pitch), int(low), int(high)
	}
	out.Columns, out.Rows = max(count[0], 1), max(count[1], 1)
	return out, first, true
}

// appendCells appends a window's cells to the plan.
func appendCells(plan *adapter.Plan, out *adapter.Layer, first [2]int, l *scene.Layer, bank *scene.GlyphBank) {
	tiles := bank.Tiles()
	for y := range out.Rows {
		row := l.Cells[(first[1]+y)%l.Rows*l.Columns:]
		for x := range out.Columns {
			cell := row[(first[0]+x)%l.Columns]
			tile := int(cell.Tile())
			if l.IsText && tile >= 0 {
				tile = bank.TileOf(rune(tile))
			}
			if tile >= tiles {
				tile = -1
			}
			plan.Cells = append(plan.Cells, cell&^scene.CellTileMask|scene.Cell(tile+1))
		}
	}
}

// appendCells appends the cells of a window on text that has been set.
func (ts *texts) appendCells(plan *adapter.Plan, out *adapter.Layer, first [2]int, t *text) error {
	if err := limit.LayerCells.Check(out.Columns * out.Rows); err != nil {
		return err
	}
	size := t.block.Grid.Size()
	for y := range out.Rows {
		for x := range out.Columns {
			tile, err := ts.tile(t, (first[0]+x)%size.X, (first[1]+y)%size.Y)
			if err != nil {
				return err
			}
			plan.Cells = append(plan.Cells, scene.Cell(tile+1))
		}
	}
	return nil
}

func (ls *layers) addResources(plan *adapter.Plan) {
	if len(plan.Layers) == 0 {
		return
	}
	plan.Resources = append(plan.Resources, ls.asset)
	for i := range plan.Layers {
		plan.Resources = append(plan.Resources, plan.Layers[i].Glyphs)
	}
	slices.Sort(plan.Resources)
	plan.Resources = slices.Compact(plan.Resources)
}
