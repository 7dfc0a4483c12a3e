package vulkan

import (
	goimage "image"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter"
	"rendercap/scene"
)

const (
	// mostBounded is the most draws whose boxes are worth projecting.
	mostBounded = 512
	// mostHugged is the most that are worth projecting cell by cell.
	mostHugged = 16
	// hugFrom is the size of a box on screen, in pixels, from which that is worth it.
	hugFrom = 100 * 100
	// extentMargin covers jitter, the width of lines and the reach of TAA's filters, in pixels.
	extentMargin = 4
)

// extent says where on screen a plan may draw.
type extent struct {
	tiles  tiles
	scene  areas   // outside which the 3D scene is empty
	layers []areas // likewise, for each of the plan's layers
	// dense is true if the scene is likely to fill most of its tiles, so that looking for empty ones would not pay.
	dense bool
}

func (e *Engine) findExtent(x *extent, p *adapter.Plan) {
	x.tiles.reset(p.Width, p.Height)
	if !e.markScene(x, p) {
		x.tiles.mark(x.tiles.frame, markScene)
	}
	x.scene, x.layers = x.tiles.gather(markScene, 0, 0), slices.Grow(x.layers[:0], len(p.Layers))[:len(p.Layers)]
	for _, b := range p.Batches {
		d, mark := &p.Draws[b.First], markBackdrop
		if !d.Key.Has(adapter.KeyLayer) {
			continue
		}
		if d.Phase == adapter.PhaseUI {
			mark = markOverlay
		}
		l := &p.Layers[d.Layer]
		var pitch [2]float64
		if bank := e.banks[l.Glyphs]; bank != nil { // otherwise the draw fails
			pitch = [2]float64{float64(bank.source.Tile[0]) * float64(l.Zoom), float64(bank.source.Tile[1]) * float64(l.Zoom)}
		}
		x.layers[d.Layer] = x.tiles.markLayer(p, l, pitch, mark)
	}
}

// markScene marks the tiles of the 3D scene, or reports that it may be anywhere.
func (e *Engine) markScene(x *extent, p *adapter.Plan) bool {
	if x.dense = p.Skybox; len(p.Draws) > mostBounded || p.Skybox || len(p.Posts) > 0 || p.Resolve.Shader != nil {
		return false
	}
	rotation, eye := splitView(p.Camera.View)
	toClip, size, hugged := p.Camera.Projection.Mul4(rotation), mgl32.Vec2{float32(p.Width), float32(p.Height)}, 0
	for i := range p.Draws {
		d := &p.Draws[i]
		if d.Key.Has(adapter.KeyLayer) {
			continue
		}
		m := e.meshes[d.Mesh]
		if m == nil || d.Key.Has(adapter.KeyParticles|adapter.KeyDisplaced) {
			return false
		}
		toScene := rowsOf(&d.Transform, eye)
		objectToClip := toClip.Mul4(mgl32.Mat4FromRows(toScene[0], toScene[1], toScene[2], mgl32.Vec4{3: 1}))
		whole, ok := project(boxOf(m.source, p, d), &objectToClip, size)
		if !ok {
			x.dense = true // it reaches behind the eye
			return false
		}
		if hugged == mostHugged || whole.Dx()*whole.Dy() < hugFrom || d.Key.Has(adapter.KeySkinned|adapter.KeyMorphed) {
			x.tiles.mark(whole, markScene)
			continue
		}
		hugged++
		for _, box := range m.cellBoxes() {
			cell, ok := project(box, &objectToClip, size)
			if !ok {
				cell = whole
			}
			x.tiles.mark(cell, markScene)
		}
	}
	x.dense = true
	return true
}

// project returns the pixels that a box may touch, or false if it is not wholly before the eye.
func project(box scene.Box, toClip *mgl32.Mat4, size mgl32.Vec2) (area, bool) {
	low, high := size, mgl32.Vec2{}
	for corner := range 8 {
		v := mgl32.Vec4{3: 1}
		for axis := range 3 {
			v[axis] = [...]mgl32.Vec3{box.Min, box.Max}[corner>>axis&1][axis]
		}
		clip := toClip.Mul4x1(v)
		x, y := (0.5+0.5*clip[0]/clip[3])*size[0], (0.5-0.5*clip[1]/clip[3])*size[1]
		if !(clip[3] > 0) || math.IsNaN(float64(x+y)) {
			return area{}, false
		}
		low, high = mgl32.Vec2{min(low[0], x), min(low[1], y)}, mgl32.Vec2{max(high[0], x), max(high[1], y)}
	}
	return goimage.Rect(int(max(low[0], 0)), int(max(low[1], 0)), int(min(high[0], size[0]))+1, int(min(high[1], size[1]))+1).Inset(-extentMargin), true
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

// cellBoxes returns the boxes of the primitives that start in each cell of a grid.
// Together they hold the mesh, and are far smaller on screen than its one box.
func (m *mesh) cellBoxes() []scene.Box {
	const side = 8
	if m.cells != nil {
		return m.cells
	}
	s := m.source
	all, corners := s.Bounds(nil), s.Corners()
	var scale mgl32.Vec3
	for axis, length := range all.Max.Sub(all.Min) {
		scale[axis] = side / max(length, 1e-30)
	}
	cells := slices.Repeat([]scene.Box{scene.EmptyBox()}, side*side*side)
	var box *scene.Box
	for i := range s.Count() {
		index := i
		if len(s.Indices) > 0 {
			index = int(s.Indices[i])
		}
		v := s.Positions[index]
		if i%corners == 0 {
			cell := 0
			for axis := range 3 {
				cell = side*cell + min(max(int((v[axis]-all.Min[axis])*scale[axis]), 0), side-1)
			}
			box = &cells[cell]
		}
		for axis, at := range v {
			box.Min[axis], box.Max[axis] = min(box.Min[axis], at), max(box.Max[axis], at)
		}
	}
	m.cells = slices.Clone(slices.DeleteFunc(cells, scene.Box.Empty))
	return m.cells
}
