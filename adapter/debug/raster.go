package debug

import (
	"math"

	"rendercap/adapter"
)

// Corners snap to 1/subpixels of a pixel, as on a GPU, so coverage is exact.
const subpixels = 256

// corner is a vertex in the frame.
type corner struct {
	x, y int64   // subpixels from the top left
	z    float64 // clip z/w
	invW float64 // 1 / clip w
	*varying
}

// rasteriser turns the primitives of one draw into fragments.
type rasteriser struct {
	*canvas
	key adapter.PipelineKey
	// shade is given each fragment that passes the depth test, and reports
	// whether it kept it.
	shade func(pixel int, v varying) bool
}

// project places a clipped vertex. It fails for one that is not finite.
func (r *rasteriser) project(v *vertex) (corner, bool) {
	invW := 1 / v.clip[3]
	x, y := v.clip[0]*invW, v.clip[1]*invW
	snap := func(ndc float64, pixels int) int64 {
		return int64(math.RoundToEven((ndc + 1) * float64(pixels) * subpixels / 2))
	}
	return corner{snap(x, r.Width), snap(-y, r.Height), v.clip[2] * invW, invW, &v.varying},
		invW > 0 && max(x, -x, y, -y) <= 2*guardBand
}

// hidden reports whether a fragment fails the depth test. A tie passes.
func (r *rasteriser) hidden(pixel int, z float32) bool {
	return r.key.Has(adapter.KeyDepthRead|adapter.KeyDepthWrite) && z < r.z[pixel]
}

// fragment draws one pixel, given the weights of b and c on the screen.
func (r *rasteriser) fragment(x, y int64, a, b, c *corner, wb, wc float64) {
	if x < 0 || y < 0 || x >= int64(r.Width) || y >= int64(r.Height) {
		return
	}
	pixel, z := int(y)*r.Width+int(x), float32(a.z+wb*(b.z-a.z)+wc*(c.z-a.z))
	if r.hidden(pixel, z) {
		return
	}
	w := 1 / (a.invW + wb*(b.invW-a.invW) + wc*(c.invW-a.invW))
	v := a.towards(a.varying, b.varying, float32(wb*b.invW*w)).towards(a.varying, c.varying, float32(wc*c.invW*w))
	if r.shade(pixel, v) && r.key.Has(adapter.KeyDepthWrite) {
		r.z[pixel] = z
	}
}

// firstCentre returns the first pixel whose centre is at or after a subpixel.
func firstCentre(subpixel int64) int64 {
	return int64(math.Ceil(float64(subpixel)/subpixels - 0.5))
}

// centre returns a pixel's centre, in subpixels.
func centre(pixel int64) int64 { return pixel*subpixels + subpixels/2 }

// point covers the centre within half a pixel.
func (r *rasteriser) point(v *vertex) {
	if p, ok := r.project(v); ok && v.inside() {
		r.fragment(firstCentre(p.x-subpixels/2), firstCentre(p.y-subpixels/2), &p, &p, &p, 0, 0)
	}
}

// line covers one pixel for each centre that it passes along its longer axis.
func (r *rasteriser) line(from, to vertex) {
	if !clipLine(&from, &to) {
		return
	}
	a, okA := r.project(&from)
	b, okB := r.project(&to)
	if !okA || !okB {
		return
	}
	start, span := [2]int64{a.x, a.y}, [2]int64{b.x - a.x, b.y - a.y}
	long, short := 0, 1
	if span[1]*span[1] > span[0]*span[0] {
		long, short = 1, 0
	}
	low, high := start[long]+min(span[long], 0), start[long]+max(span[long], 0)
	var at [2]int64
	for at[long] = firstCentre(low); centre(at[long]) < high; at[long]++ {
		t := float64(centre(at[long])-start[long]) / float64(span[long])
		at[short] = firstCentre(start[short] + int64(t*float64(span[short])) - subpixels/2)
		r.fragment(at[0], at[1], &a, &b, &b, t, 0)
	}
}

func (r *rasteriser) triangle(a, b, c *vertex) {
	if a.inside() && b.inside() && c.inside() {
		r.fill(a, b, c)
		return
	}
	polygon := clipPolygon(*a, *b, *c)
	for i := 2; i < len(polygon); i++ {
		r.fill(&polygon[0], &polygon[i-1], &polygon[i])
	}
}

// edge is a side of a triangle that winds clockwise on the screen.
type edge struct{ from, to *corner }

// area returns twice that of the triangle to a point; it is positive inside.
func (e edge) area(x, y int64) int64 {
	return (e.to.x-e.from.x)*(y-e.from.y) - (e.to.y-e.from.y)*(x-e.from.x)
}

// least returns the least area that counts as inside. A centre on an edge
// belongs to the triangle whose top or left side that is.
func (e edge) least() int64 {
	if e.to.y < e.from.y || e.to.y == e.from.y && e.to.x > e.from.x {
		return 0
	}
	return 1
}

// fill culls or covers a triangle that needs no clipping.
func (r *rasteriser) fill(va, vb, vc *vertex) {
	a, okA := r.project(va)
	b, okB := r.project(vb)
	c, okC := r.project(vc)
	area := edge{&a, &b}.area(c.x, c.y)
	culled := adapter.KeyCullBack
	if front := (area < 0) != r.key.Has(adapter.KeyMirrored); front {
		culled = adapter.KeyCullFront
	}
	if !okA || !okB || !okC || area == 0 || r.key.Has(culled) {
		return
	}
	if area < 0 {
		b, c, area = c, b, -area
	}
	bc, ca, ab := edge{&b, &c}, edge{&c, &a}, edge{&a, &b}
	leastA, leastB, leastC, scale := bc.least(), ca.least(), ab.least(), 1/float64(area)
	left, right := max(firstCentre(min(a.x, b.x, c.x)), 0), min(firstCentre(max(a.x, b.x, c.x)), int64(r.Width))
	top, bottom := max(firstCentre(min(a.y, b.y, c.y)), 0), min(firstCentre(max(a.y, b.y, c.y)), int64(r.Height))
	for y := top; y < bottom; y++ {
		for x := left; x < right; x++ {
			wb, wc := ca.area(centre(x), centre(y)), ab.area(centre(x), centre(y))
			if wb >= leastB && wc >= leastC && area-wb-wc >= leastA {
				r.fragment(x, y, &a, &b, &c, float64(wb)*scale, float64(wc)*scale)
			}
		}
	}
}
