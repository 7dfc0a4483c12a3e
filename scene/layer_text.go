package scene

import (
	"errors"
	"unicode/utf8"
)

const tabStop = 8

// setText lays text out in new cells.
func (l *Layer) setText(text string) error {
	if !utf8.ValidString(text) {
		return errors.New("text is not UTF-8")
	}
	columns, rows := measureText(text, l.lineCap)
	if err := checkGrid(columns, rows); err != nil {
		return err
	}
	cells := make([]Cell, columns*rows)
	flowText(text, l.lineCap, func(x, y int, r rune) { cells[y*columns+x] = Cell(r + 1) })
	l.text = text
	l.setCells(columns, cells)
	return nil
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
