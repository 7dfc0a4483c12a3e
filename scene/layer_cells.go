package scene

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"rendercap/internal/limit"
)

// Cell is one place in a layer; 0 is empty. The low 29 bits hold the tile plus
// one, or in a text layer the code point plus one. The rest are flips.
type Cell uint32

// The parts of a Cell.
const (
	CellTileMask     Cell = 1<<flipShift - 1
	CellFlipX        Cell = 1 << flipShift
	CellFlipY        Cell = 2 << flipShift
	CellFlipDiagonal Cell = 4 << flipShift

	flipShift = 29
)

// Tile returns the tile or code point, or -1 if the cell is empty.
func (c Cell) Tile() int32 { return int32(c&CellTileMask) - 1 }

// Flips is empty, or has for each tile a sum of 1 (mirror left to right),
// 2 (top to bottom) and 4 (swap x and y). In JSON it is an array of numbers.
type Flips []uint8

// flip is a byte that JSON does not take for binary data.
type flip uint8

// MarshalJSONTo writes an array of numbers.
func (f Flips) MarshalJSONTo(enc *jsontext.Encoder) error {
	return json.MarshalEncode(enc, convertBytes[flip](f))
}

// UnmarshalJSONFrom reads an array of numbers.
func (f *Flips) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	var numbers []flip
	err := json.UnmarshalDecode(dec, &numbers)
	*f = convertBytes[uint8](numbers)
	return err
}

func convertBytes[To, From ~uint8](from []From) []To {
	to := make([]To, len(from))
	for i, v := range from {
		to[i] = To(v)
	}
	return to
}

// checkGrid checks a size in cells.
func checkGrid(columns, rows int) error {
	return cmp.Or(limit.LayerSide.Check(max(columns, rows)), limit.LayerCells.Check(columns*rows))
}

// layOut counts cells that the delta is about to make in place of old ones. A few
// bytes of text can ask for millions, and those that the delta replaces stay
// until it ends.
func (s *Scene) layOut(old, cells int) error {
	s.tx.laidOut += cells
	return cmp.Or(s.checkRoom(Weight{Cells: old}, Weight{Cells: cells}), limit.DeltaCells.Check(s.tx.laidOut))
}

// packCells checks rows of tiles, and packs them into as many cells.
func packCells(cells []Cell, columns int, tiles []int32, flips Flips) error {
	switch {
	case len(tiles) == 0:
		return errors.New("there are no tiles")
	case columns < 1:
		return fmt.Errorf("columns is %d; it must be at least 1", columns)
	case len(tiles)%columns != 0:
		return fmt.Errorf("%d tiles do not make whole rows of %d columns", len(tiles), columns)
	case len(flips) != 0 && len(flips) != len(tiles):
		return fmt.Errorf("%d flips for %d tiles", len(flips), len(tiles))
	}
	if err := checkGrid(columns, len(tiles)/columns); err != nil {
		return err
	}
	for i, tile := range tiles {
		if last := CellTileMask.Tile(); tile < -1 || tile > last {
			return fmt.Errorf("tiles[%d] is %d; want -1 (empty) to %d", i, tile, last)
		}
		cells[i] = Cell(tile + 1)
	}
	for i, f := range flips {
		if f > 7 {
			return fmt.Errorf("flips[%d] is %d; want a sum of 1 (x), 2 (y) and 4 (diagonal)", i, f)
		}
		if cells[i] != 0 {
			cells[i] |= Cell(f) << flipShift
		}
	}
	return nil
}

// splitCells undoes packCells.
func splitCells(cells []Cell) ([]int32, Flips) {
	tiles, flips := make([]int32, len(cells)), make(Flips, len(cells))
	for i, c := range cells {
		tiles[i], flips[i] = c.Tile(), uint8(c>>flipShift)
	}
	if slices.Max(flips) == 0 {
		flips = nil
	}
	return tiles, flips
}

// hashBlock is how many cells are hashed together. An edit rehashes only the
// blocks that it touches.
const hashBlock = 128

// sumBlocks hands each block that overlaps Cells[from:to] to add.
func (l *Layer) sumBlocks(from, to int, add func(Hash)) {
	for start := from - from%hashBlock; start < to; start += hashBlock {
		add(hashCells(start, l.Cells[start:min(start+hashBlock, len(l.Cells))]))
	}
}

// hashCells hashes the block that begins at cell start.
func hashCells(start int, cells []Cell) Hash {
	block := [5 + 4*hashBlock]byte{'C'}
	text := binary.LittleEndian.AppendUint32(block[:1], uint32(start))
	for _, c := range cells {
		text = binary.LittleEndian.AppendUint32(text, uint32(c))
	}
	return sha256.Sum256(text)
}

func (l *Layer) setCells(columns int, cells []Cell) {
	l.Columns, l.Rows, l.Cells, l.cellsSum = columns, len(cells)/columns, cells, hashSum{}
	l.sumBlocks(0, len(cells), l.cellsSum.add)
}

// swapCells exchanges patch with the rectangle of the layer whose top left is
// at. Doing it twice changes nothing, which is how an edit is undone.
func (l *Layer) swapCells(at [2]int, columns int, patch []Cell) {
	start := at[1]*l.Columns + at[0]
	for row := range slices.Chunk(patch, columns) {
		l.sumBlocks(start, start+columns, l.cellsSum.sub)
		for x := range row {
			row[x], l.Cells[start+x] = l.Cells[start+x], row[x]
		}
		l.sumBlocks(start, start+columns, l.cellsSum.add)
		start += l.Columns
	}
}

// TabStop is the distance between tab stops, in cells.
const TabStop = 8

// setText gives l the size and hash that text has, but no cells until layText.
func (l *Layer) setText(text string) error {
	if !utf8.ValidString(text) {
		return errors.New("text is not UTF-8")
	}
	columns, rows := measureText(text, l.lineCap)
	if err := checkGrid(columns, rows); err != nil {
		return err
	}
	l.text, l.Columns, l.Rows, l.Cells, l.cellsSum = text, columns, rows, nil, hashSum{}
	var block [hashBlock]Cell
	start := 0 // of block
	sumUpTo := func(end int) {
		for ; start < end; start += hashBlock {
			l.cellsSum.add(hashCells(start, block[:min(hashBlock, columns*rows-start)]))
			clear(block[:])
		}
	}
	flowText(text, l.lineCap, func(x, y int, r rune) {
		i := y*columns + x
		sumUpTo(i - i%hashBlock)
		block[i%hashBlock] = Cell(r + 1)
	})
	sumUpTo(columns * rows)
	return nil
}

// layText lays the layer's text out in new cells.
func (l *Layer) layText() {
	l.Cells = make([]Cell, l.Columns*l.Rows)
	flowText(l.text, l.lineCap, func(x, y int, r rune) { l.Cells[y*l.Columns+x] = Cell(r + 1) })
}

// measureText returns the size of the grid that text takes.
func measureText(text string, lineCap int) (columns, rows int) {
	columns, rows = max(lineCap, 1), 1
	flowText(text, lineCap, func(x, y int, _ rune) { columns, rows = max(columns, x+1), y+1 })
	return columns, rows
}

// textCells counts the cells that text takes: none if it will be refused.
func textCells(text string, lineCap int) int {
	if columns, rows := measureText(text, lineCap); checkGrid(columns, rows) == nil {
		return columns * rows
	}
	return 0
}

// flowText gives each character its cell. A line breaks at a line feed, and
// after lineCap cells unless that is 0.
func flowText(text string, lineCap int, put func(x, y int, r rune)) {
	x, y := 0, 0
	for _, r := range text {
		switch r {
		case '\r':
		case '\n':
			x, y = 0, y+1
		case '\t':
			x += TabStop - x%TabStop
		default:
			if lineCap > 0 && x >= lineCap {
				x, y = 0, y+1
			}
			put(x, y, r)
			x++
		}
	}
}
