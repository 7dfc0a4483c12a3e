package debug

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"rendercap/adapter"
)

// Corners snap to 1/subpixels of a pixel, as on a GPU, so coverage is exact.
const subpixels = 256

// corner is a vertex in the frame.
type corner struct {
	x, y int64   // subpixels from the top left
	z    float64 // clip z/w
	invW float64 // 1 / clip w
	varying
}

// primitive is a triangle in the frame. A line or a point repeats a corner.
type primitive struct {
	a, b, c corner
	// How the weights of b and c change over a pixel, in x and in y.
	stepB, stepC [2]float64
}

// fragment is what a primitive has at one pixel.
type fragment struct {
	pixel int
	varying
	uvSteps [2]mgl32.Vec2 // over a pixel, in x and in y; zero without a colour map
}

// rasteriser turns the primitives of one draw into fragments.
type rasteriser struct {
	*canvas
	key adapter.PipelineKey
	// shade is given each fragment that passes the depth test, and reports
	// whether it kept it.
	shade func(fragment) bool
}

// project places a clipped vertex. It fails for one that is not finite.
func (r *rasteriser) project(v *vertex) (corner, bool) {
	invW := 1 / v.clip[3]
	x, y := v.clip[0]*invW, v.clip[1]*invW
	snap := func(ndc float64, pixels int) int64 {
		return int64(math.RoundToEven((ndc + 1) * float64(pixels) * subpixels / 2))
	}
	return corner{snap(x, r.Width), snap(-y, r.Height), v.clip[2] * invW, invW, v.varying},
		invW > 0 && max(x, -x, y, -y) <= 2*guardBand
}

// cover draws one pixel of a primitive, given the weights of b and c on the screen.
func (r *rasteriser) cover(p *primitive, x, y int64, wb, wc float64) {
	if x < 0 || y < 0 || x >= int64(r.Width) || y >= int64(r.Height) {
		return
	}
	a, b, c := &p.a, &p.b, &p.c
	f, z := fragment{pixel: int(y)*r.Width + int(x)}, float32(a.z+wb*(b.z-a.z)+wc*(c.z-a.z))
	if r.key.Has(adapter.KeyDepthRead|adapter.KeyDepthWrite) && z < r.z[f.pixel] {
		return
	}
	w := 1 / (a.invW + wb*(b.invW-a.invW) + wc*(c.invW-a.invW))
	f.varying = a.varying
	f.move(&a.varying, &b.varying, float32(wb*b.invW*w))
	f.move(&a.varying, &c.varying, float32(wc*c.invW*w))
	if r.key.Has(adapter.KeyColorMap) {
		pull := func(k *corner, step float64) mgl32.Vec2 { return k.uv.Sub(f.uv).Mul(float32(step * k.invW * w)) }
		for axis := range f.uvSteps {
			sb, sc := p.stepB[axis], p.stepC[axis]
			f.uvSteps[axis] = pull(a, -sb-sc).Add(pull(b, sb)).Add(pull(c, sc))
		}
	}
	if r.shade(f) && r.key.Has(adapter.KeyDepthWrite) {
		r.z[f.pixel] = z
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
		r.cover(&primitive{a: p, b: p, c: p}, firstCentre(p.x-subpixels/2), firstCentre(p.y-subpixels/2), 0, 0)
	}
}

// line covers the centres in a rectangle one pixel wide, as Vulkan's strict lines do.
func (r *rasteriser) line(from, to vertex) {
	if !clipLine(&from, &to) {
		return
	}
	a, okA := r.project(&from)
	b, okB := r.project(&to)
	if !okA || !okB {
		return
	}
	start, span := [2]int64{a.x, a.y}, mgl64.Vec2{float64(b.x - a.x), float64(b.y - a.y)}
	length := span.Len()
	if length == 0 {
		return
	}
	long, short := 0, 1
	if math.Abs(span[1]) > math.Abs(span[0]) {
		long, short = 1, 0
	}
	// The rectangle reaches this far to each side of the line, along the shorter axis.
	reach := subpixels / 2 * length / math.Abs(span[long])
	along := span.Mul(1 / (length * length))
	p := primitive{a: a, b: b, c: b, stepB: along.Mul(subpixels)}
	low, high := start[long]+int64(min(span[long], 0))-subpixels/2, start[long]+int64(max(span[long], 0))+subpixels/2
	var at [2]int64
	for at[long] = firstCentre(low); centre(at[long]) < high; at[long]++ {
		middle := float64(start[short]) + float64(centre(at[long])-start[long])*span[short]/span[long]
		for at[short] = firstCentre(int64(math.Ceil(middle - reach))); float64(centre(at[short])) < middle+reach; at[short]++ {
			if t := along.Dot(mgl64.Vec2{float64(centre(at[0]) - a.x), float64(centre(at[1]) - a.y)}); t >= 0 && t < 1 {
				r.cover(&p, at[0], at[1], t, 0)
			}
		}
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

// step returns how the area, times scale, changes over a pixel in x and in y.
func (e edge) step(scale float64) [2]float64 {
	return [2]float64{float64(e.from.y-e.to.y) * subpixels * scale, float64(e.to.x-e.from.x) * subpixels * scale}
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
	p := primitive{a, b, c, ca.step(scale), ab.step(scale)}
	left, right := max(firstCentre(min(a.x, b.x, c.x)), 0), min(firstCentre(max(a.x, b.x, c.x)), int64(r.Width))
	top, bottom := max(firstCentre(min(a.y, b.y, c.y)), 0), min(firstCentre(max(a.y, b.y, c.y)), int64(r.Height))
	for y := top; y < bottom; y++ {
		for x := left; x < right; x++ {
			wb, wc := ca.area(centre(x), centre(y)), ab.area(centre(x), centre(y))
			if wb >= leastB && wc >= leastC && area-wb-wc >= leastA {
				r.cover(&p, x, y, float64(wb)*scale, float64(wc)*scale)
			}
		}
	}
}
