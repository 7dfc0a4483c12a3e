// Package flip computes LDR FLIP, the error that a viewer sees on flipping
// between two images, at 67 pixels per degree. See "FLIP: A Difference Evaluator
// for Alternating Images", Proceedings of the ACM on Computer Graphics and
// Interactive Techniques 3(2), 2020.
package flip

import (
	"bytes"
	"image"
	"runtime"
	"sync"
	"sync/atomic"
)

// Map is the error of each pixel, from 0 to 1, top row first.
type Map struct {
	Width, Height int
	Errors        []float32
	Mean, Max     float64
}

// side is that of the square tiles, whose planes fit a core's cache.
const side = 96

// Compare measures two sRGB RGBA8 images with straight alpha. The metric knows
// no alpha, so a pixel's error is the larger of those over black and over white:
// any change of coverage shows on one of them, and a hidden colour on neither.
func Compare(width, height int, a, b []byte) Map {
	m := Map{Width: width, Height: height, Errors: make([]float32, width*height)}
	whole := image.Rect(0, 0, width, height)
	columns := (width + side - 1) / side
	tiles := columns * ((height + side - 1) / side)
	// Sums are kept by tile so that the mean does not depend on the scheduler.
	sums, peaks := make([]float64, tiles), make([]float32, tiles)
	var next atomic.Int64
	var wg sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), tiles) {
		wg.Go(func() {
			var w *worker
			for i := int(next.Add(1)) - 1; i < tiles; i = int(next.Add(1)) - 1 {
				tile := image.Rect(0, 0, side, side).Add(image.Pt(i%columns, i/columns).Mul(side)).Intersect(whole)
				// The error is zero where no change is within the filters' reach.
				tile = changed(width, a, b, tile.Inset(-reach).Intersect(whole), tile)
				if tile.Empty() {
					continue
				}
				if w == nil {
					w = new(worker)
				}
				sums[i], peaks[i] = w.compare(&m, a, b, tile)
			}
		})
	}
	wg.Wait()
	for i, sum := range sums {
		m.Mean += sum / float64(width*height)
		m.Max = max(m.Max, float64(peaks[i]))
	}
	return m
}

// changed returns the part of a tile that the changes in area can reach.
func changed(width int, a, b []byte, area, tile image.Rectangle) image.Rectangle {
	var box image.Rectangle
	for y := area.Min.Y; y < area.Max.Y; y++ {
		from, to := (y*width+area.Min.X)*4, (y*width+area.Max.X)*4
		p, q := a[from:to], b[from:to]
		if bytes.Equal(p, q) {
			continue
		}
		first, last := 0, len(p)-1
		for p[first] == q[first] {
			first++
		}
		for p[last] == q[last] {
			last--
		}
		box = box.Union(image.Rect(area.Min.X+first/4-reach, y-reach, area.Min.X+last/4+1+reach, y+1+reach))
	}
	return box.Intersect(tile)
}
