package scene

import (
	"errors"
	"unicode/utf8"
)

const tabStop = 8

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
			x += tabStop - x%tabStop
		default:
			if lineCap > 0 && x >= lineCap {
				x, y = 0, y+1
			}
			put(x, y, r)
			x++
		}
	}
}
