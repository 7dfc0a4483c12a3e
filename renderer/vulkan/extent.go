package vulkan

import (
	goimage "image"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter"
	"rendercap/scene"
	"rendercap/shaders"
)

// area is a rectangle of pixels. The zero value stands for a whole target.
type area = goimage.Rectangle

const (
	// mostBounded is the most draws whose boxes are worth projecting.
	mostBounded = 512
	// mostHugged is the most that are worth projecting cell by cell.
	mostHugged = 16
	// extentMargin covers jitter, the width of lines and the reach of TAA's filters, in pixels.
	extentMargin = 4
)

// extent says where on screen a plan's 3D scene may be.
type extent struct {
	// area is whole cover tiles, outside which the scene is empty.
	area area
	// dense is true if the scene is likely to fill most of that, so that looking for empty tiles would not pay.
	dense bool
}

func (e *Engine) extentOf(p *adapter.Plan) extent {
	if len(p.Draws) > mostBounded || p.Skybox || len(p.Posts) > 0 || p.Resolve.Shader != nil {
		return extent{dense: p.Skybox}
	}
	var all area
	var largest int // pixels of one draw
	rotation, eye := splitView(p.Camera.View)
	toClip, size := p.Camera.Projection.Mul4(rotation), mgl32.Vec2{float32(p.Width), float32(p.Height)}
	for i := range p.Draws {
		d := &p.Draws[i]
		if d.Key.Has(adapter.KeyLayer) {
			continue
		}
		m := e.meshes[d.Mesh]
		if m == nil || d.Key.Has(adapter.KeyParticles|adapter.KeyDisplaced) {
			return extent{}
		}
		boxes, toScene := []scene.Box{boxOf(m.source, p, d)}, rowsOf(&d.Transform, eye)
		if len(p.Draws) <= mostHugged && !d.Key.Has(adapter.KeySkinned|adapter.KeyMorphed) {
			boxes = m.cellBoxes()
		}
		var own area
		for corner := range 8 * len(boxes) {
			box, v := &boxes[corner/8], mgl32.Vec4{3: 1}
			for axis := range 3 {
				v[axis] = [...]mgl32.Vec3{box.Min, box.Max}[corner>>axis&1][axis]
			}
			clip := toClip.Mul4x1(mgl32.Vec4{toScene[0].Dot(v), toScene[1].Dot(v), toScene[2].Dot(v), 1})
			x, y := (0.5+0.5*clip[0]/clip[3])*size[0], (0.5-0.5*clip[1]/clip[3])*size[1]
			if !(clip[3] > 0) || math.IsNaN(float64(x+y)) {
				return extent{dense: true} // it reaches behind the eye
			}
			at := goimage.Pt(int(mgl32.Clamp(x, 0, size[0])), int(mgl32.Clamp(y, 0, size[1])))
			own = own.Union(area{Min: at, Max: at}.Inset(-extentMargin))
		}
		all, largest = all.Union(own), max(largest, own.Dx()*own.Dy())
	}
	dense := 4*largest >= 3*all.Dx()*all.Dy()
	const tile = shaders.CoverTile
	// With nothing drawn, one tile stands in, since the zero area is the whole.
	all = goimage.Rect(all.Min.X/tile*tile, all.Min.Y/tile*tile, alignUp(max(all.Max.X, 1), tile), alignUp(max(all.Max.Y, 1), tile))
	return extent{all.Intersect(goimage.Rect(0, 0, p.Width, p.Height)), dense}
}

// boxOf returns the bounds of a draw's mesh as posed, in the space that its Transform starts from.
func boxOf(m *scene.Mesh, p *adapter.Plan, d *adapter.Draw) scene.Box {
	var weights []float32
	if d.Key.Has(adapter.KeyMorphed) {
		weights = p.Weights[d.Weights:][:len(m.Targets)]
	}
	if d.Key.Has(adapter.KeySkinned) {
		return m.SkinnedBounds(weights, p.Joints[d.Joints:][:m.JointCount()])
	}
	return m.Bounds(weights)
}

// cellBoxes returns the boxes of a mesh's vertices in each cell of a grid. Their
// hull holds the mesh, and is far smaller on screen than its one box.
func (m *mesh) cellBoxes() []scene.Box {
	const side = 4
	if m.cells != nil {
		return m.cells
	}
	all := m.source.Bounds(nil)
	m.cells = slices.Repeat([]scene.Box{scene.EmptyBox()}, side*side*side)
	var scale mgl32.Vec3
	for axis, length := range all.Max.Sub(all.Min) {
		scale[axis] = side / max(length, 1e-30)
	}
	for _, v := range m.source.Positions {
		cell := 0
		for axis := range 3 {
			cell = side*cell + min(max(int((v[axis]-all.Min[axis])*scale[axis]), 0), side-1)
		}
		m.cells[cell] = m.cells[cell].Union(scene.Box{Min: v, Max: v})
	}
	m.cells = slices.DeleteFunc(m.cells, scene.Box.Empty)
	return m.cells
}

// showsOnlyScene reports whether every pixel outside the extent is the background.
func (f *frame) showsOnlyScene() bool {
	draws := f.plan.Draws
	return f.extent.area != area{} && (len(draws) == 0 || draws[0].Phase != adapter.PhaseTerrain && draws[len(draws)-1].Phase != adapter.PhaseUI)
}
