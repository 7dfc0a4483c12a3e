package ktx2

import (
	"errors"
	"fmt"
)

func (c *codebooks) decodeLevel(l *level, hasSecondSlice bool, out canvas) error {
	const predictedFrame = 2
	image := c.images[l.index]
	if image.Flags&predictedFrame != 0 {
		return errors.New("video frames are not supported")
	}
	puts := []func(x, y int, b *block){out.put}
	if hasSecondSlice {
		puts = append(puts, out.putAlpha)
	}
	for i, put := range puts {
		data, err := section(l.data, uint64(image.Slices[i].Offset), uint64(image.Slices[i].Size), "an ETC1S slice")
		if err != nil {
			return err
		}
		s := slice{codebooks: c, bitReader: bitReader{data: data}, history: make([]int, c.historySize), rover: c.historySize / 2}
		if err := s.decode(blocksIn(l.width), blocksIn(l.height), put); err != nil {
			return fmt.Errorf("ETC1S slice %d: %w", i, err)
		}
	}
	return nil
}

// slice reads the endpoint and the selector of each block of an image. Each
// depends on those before it, so a slice cannot be split into bands.
type slice struct {
	*codebooks
	bitReader

	prediction, predictionRun int
	history                   []int // of selectors, with the most used towards the front
	rover, selectorRun        int
}

// Where a block's endpoint comes from.
const (
	fromLeft = iota
	fromAbove
	fromAboveLeft
	fromDelta
)

func (s *slice) decode(columns, rows int, put func(x, y int, b *block)) error {
	above, current := make([]int, columns), make([]int, columns)
	groups := make([]int, (columns+1)/2) // two bits for each of 2x2 blocks
	endpoint := 0
	var texels block
	for y := range rows {
		for x := range columns {
			if (x|y)&1 == 0 {
				groups[x/2] = s.nextPrediction()
			}
			switch from := groups[x/2] >> (y&1*4 + x&1*2) & 3; {
			case from == fromDelta:
				if endpoint += s.symbol(s.endpointDeltas); endpoint >= len(s.palettes) {
					endpoint -= len(s.palettes)
				}
			case from == fromLeft && x > 0:
			case from == fromAbove && y > 0:
				endpoint = above[x]
			case from == fromAboveLeft && x > 0 && y > 0:
				endpoint = above[x-1]
			default:
				s.fail("a block is predicted from outside the image")
			}
			selector := s.nextSelector(columns * rows)
			if endpoint >= len(s.palettes) {
				s.fail("an endpoint is not in the codebook")
				return s.err()
			}
			current[x] = endpoint
			palette, picks := &s.palettes[endpoint], s.selectors[selector]
			for i := range texels {
				texels[i], picks = palette[picks&3], picks>>2
			}
			put(x, y, &texels)
		}
		if err := s.err(); err != nil {
			return err
		}
		above, current = current, above
	}
	return nil
}

func (s *slice) nextPrediction() int {
	const repeat, shortestRun = 256, 3
	if s.predictionRun > 0 {
		s.predictionRun--
	} else if symbol := s.symbol(s.predictions); symbol == repeat {
		s.predictionRun = s.readChunked(4) + shortestRun - 1
	} else {
		s.prediction = symbol
	}
	return s.prediction
}

// nextSelector returns an index into the codebook. Symbols name the codebook's
// entries, then those of the history, then a run of the history's first.
func (s *slice) nextSelector(blocks int) int {
	const longRun, shortestRun = 63, 3
	if s.selectorRun > 0 {
		s.selectorRun--
		return s.history[0]
	}
	symbol := s.symbol(s.selectorSymbols)
	switch i := symbol - len(s.selectors); {
	case i < 0:
		s.history[s.rover] = symbol
		if s.rover++; s.rover == len(s.history) {
			s.rover = len(s.history) / 2
		}
		return symbol
	case i < len(s.history):
		s.history[i/2], s.history[i] = s.history[i], s.history[i/2]
		return s.history[i/2]
	case i > len(s.history):
		s.fail("a selector is not in the codebook")
		return 0
	}
	run := s.symbol(s.selectorRuns)
	if run == longRun {
		run = s.readChunked(7)
	}
	if run += shortestRun; run > blocks {
		s.fail("a run is longer than the image")
	}
	s.selectorRun = run - 1
	return s.history[0]
}
