package flip

import (
	"image"
	"math"
)

// pitch is the row length of a plane.
const pitch = side + 2*reach

// plane is one channel of a tile, with a margin of reach on every side.
type plane [pitch * pitch]float32

// worker holds the planes of one tile of both images.
type worker struct{ a, b view }

// view is a tile of one image.
type view struct {
	// These are filtered along x. The last three are of luminance.
	luminance, redGreen, blueWide, blueNarrow, smooth, edge, point plane
	// opponent holds Y, X - Y and Y - Z: YCxCz less its scale and offset, which filters pass through.
	opponent [3]plane
	// row is one row, filtered along y as well.
	row struct{ luminance, redGreen, blueWide, blueNarrow, edgeX, edgeY, pointX, pointY [side]float32 }
}

// compare writes a tile's errors to m, and returns their sum and the largest.
func (w *worker) compare(m *Map, a, b []byte, tile image.Rectangle) (sum float64, peak float32) {
	if opaque := w.over(0, m, a, b, tile); !opaque {
		w.over(1, m, a, b, tile)
	}
	for y := tile.Min.Y; y < tile.Max.Y; y++ {
		for _, e := range m.Errors[y*m.Width+tile.Min.X:][:tile.Dx()] {
			sum, peak = sum+float64(e), max(peak, e)
		}
	}
	return sum, peak
}

// over raises a tile's errors to those seen over a linear grey, and reports
// whether both images hide that grey.
func (w *worker) over(grey float32, m *Map, a, b []byte, tile image.Rectangle) (opaque bool) {
	k := filters()
	n := (tile.Dx() + lanes - 1) / lanes * lanes
	opaqueA, opaqueB := w.a.load(k, m, a, grey, tile, n), w.b.load(k, m, b, grey, tile, n)
	for y := range tile.Dy() {
		w.a.filterRow(k, y, n)
		w.b.filterRow(k, y, n)
		errors := m.Errors[(tile.Min.Y+y)*m.Width+tile.Min.X:][:tile.Dx()]
		for x := range errors {
			p, q := w.a.color(k, x), w.b.color(k, x)
			if p == q {
				continue
			}
			edgeA, pointA := w.a.features(x)
			edgeB, pointB := w.b.features(x)
			feature := math.Sqrt(max(math.Abs(edgeA-edgeB), math.Abs(pointA-pointB)) / math.Sqrt2)
			errors[x] = max(errors[x], float32(power(colorError(p, q), 1-feature)))
		}
	}
	return opaqueA && opaqueB
}

// load reads n columns of a tile and their margin over a grey, repeating the image's edges, and filters along x.
func (v *view) load(k *kernels, m *Map, pixels []byte, grey float32, tile image.Rectangle, n int) (opaque bool) {
	light, opaque := linear(), true
	for row := range tile.Dy() + 2*reach {
		line := pixels[min(max(tile.Min.Y+row-reach, 0), m.Height-1)*m.Width*4:]
		start := row * pitch
		for i := range n + 2*reach {
			p := (*[4]byte)(line[min(max(tile.Min.X+i-reach, 0), m.Width-1)*4:])
			r, g, b := light[p[0]], light[p[1]], light[p[2]]
			if p[3] != 255 {
				cover := float32(p[3]) / 255
				behind := grey * (1 - cover)
				r, g, b, opaque = r*cover+behind, g*cover+behind, b*cover+behind, false
			}
			x, y, z := toXYZ(r, g, b)
			v.opponent[0][start+i], v.opponent[1][start+i], v.opponent[2][start+i] = y, x-y, y-z
		}
		at := start + reach
		k.luminance.apply(v.luminance[at:at+n], &v.opponent[0], at, 1)
		k.redGreen.apply(v.redGreen[at:at+n], &v.opponent[1], at, 1)
		k.blueWide.apply(v.blueWide[at:at+n], &v.opponent[2], at, 1)
		k.blueNarrow.apply(v.blueNarrow[at:at+n], &v.opponent[2], at, 1)
		k.smooth.apply(v.smooth[at:at+n], &v.opponent[0], at, 1)
		k.edge.apply(v.edge[at:at+n], &v.opponent[0], at, 1)
		k.point.apply(v.point[at:at+n], &v.opponent[0], at, 1)
	}
	return opaque
}

// filterRow fills v.row for n columns of the tile's row y.
func (v *view) filterRow(k *kernels, y, n int) {
	at, r := (y+reach)*pitch+reach, &v.row
	k.luminance.apply(r.luminance[:n], &v.luminance, at, pitch)
	k.redGreen.apply(r.redGreen[:n], &v.redGreen, at, pitch)
	k.blueWide.apply(r.blueWide[:n], &v.blueWide, at, pitch)
	k.blueNarrow.apply(r.blueNarrow[:n], &v.blueNarrow, at, pitch)
	k.smooth.apply(r.edgeX[:n], &v.edge, at, pitch)
	k.edge.apply(r.edgeY[:n], &v.smooth, at, pitch)
	k.smooth.apply(r.pointX[:n], &v.point, at, pitch)
	k.point.apply(r.pointY[:n], &v.smooth, at, pitch)
}

// color returns the opponent colour that the eye sees at a column of the row.
func (v *view) color(k *kernels, x int) color {
	r := &v.row
	return color{r.luminance[x], r.redGreen[x], k.wideShare*r.blueWide[x] + (1-k.wideShare)*r.blueNarrow[x]}
}

// features returns how strong an edge and a point are at a column of the row.
func (v *view) features(x int) (edge, point float64) {
	r := &v.row
	return math.Sqrt(float64(r.edgeX[x]*r.edgeX[x] + r.edgeY[x]*r.edgeY[x])),
		math.Sqrt(float64(r.pointX[x]*r.pointX[x] + r.pointY[x]*r.pointY[x]))
}
