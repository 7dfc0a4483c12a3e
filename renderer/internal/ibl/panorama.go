package ibl

import "math"

// panorama is equirectangular linear RGB, laid out as a scene.EnvironmentMap.
type panorama struct {
	width, height int
	pixels        []float32
}

func (p *panorama) row(y int) []float32 { return p.pixels[3*p.width*y:][:3*p.width] }

// polar returns the sine and cosine of the angle from +y to the middle of a row.
// The sine is in exact proportion to the row's solid angle.
func (p *panorama) polar(y int) (sin, cos float64) {
	return math.Sincos(math.Pi * (float64(y) + 0.5) / float64(p.height))
}

// resized returns p at width by width/2. Shrinking keeps the energy.
func (p *panorama) resized(width int) *panorama {
	height := width / 2
	if p.width == width && p.height == height {
		return p
	}
	columns := taps(p.width, width, func(u float64) float64 { return u }, func(x int) int { return (x + p.width) % p.width })
	rows := taps(p.height, height, func(v float64) float64 { return -math.Cos(math.Pi * v) }, func(y int) int { return min(max(y, 0), p.height-1) })
	out := &panorama{width, height, make([]float32, 3*width*height)}
	parallel(height, func(y int) {
		sum := make([]float64, 3*p.width)
		for _, t := range rows[y] {
			for i, v := range p.row(t.index) {
				sum[i] += t.weight * float64(v)
			}
		}
		row := out.row(y)
		for i := range row {
			var v float64
			for _, t := range columns[i/3] {
				v += t.weight * sum[3*t.index+i%3]
			}
			row[i] = float32(v)
		}
	})
	return out
}

// tap is a source texel's share in a resized one.
type tap struct {
	index  int
	weight float64
}

// taps resizes one axis: linearly if it grows, else by shared area. area is the
// solid angle up to a coordinate in [0, 1], at any scale and offset; inside maps
// an index that may be one past either end to a texel.
func taps(from, to int, area func(float64) float64, inside func(int) int) [][]tap {
	all := make([][]tap, to)
	for i := range all {
		if from < to {
			at := (float64(i)+0.5)*float64(from)/float64(to) - 0.5
			left := math.Floor(at)
			all[i] = []tap{{inside(int(left)), 1 - (at - left)}, {inside(int(left) + 1), at - left}}
			continue
		}
		start, end := area(float64(i)/float64(to)), area(float64(i+1)/float64(to))
		for j := i * from / to; j*to < (i+1)*from; j++ {
			shared := min(end, area(float64(j+1)/float64(from))) - max(start, area(float64(j)/float64(from)))
			all[i] = append(all[i], tap{j, shared / (end - start)})
		}
	}
	return all
}
