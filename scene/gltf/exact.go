package gltf

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"rendercap/internal/floats"
	"rendercap/internal/jsonx"
)

// exactPose is a node's transform as the file has it. At the Earth's surface
// float32 has steps of half a metre.
type exactPose struct {
	Matrix      *mgl64.Mat4 `json:"matrix"`
	Translation *mgl64.Vec3 `json:"translation"`
	Rotation    *mgl64.Vec4 `json:"rotation"`
	Scale       *mgl64.Vec3 `json:"scale"`
}

// exactBeyond is the translation, in its parent's units, from which float32 loses a ten-thousandth.
const exactBeyond = 1024

// readExactPoses reads the nodes' transforms again, if any is large enough to need it.
func (l *loader) readExactPoses(text []byte) error {
	if !slices.ContainsFunc(l.model.objects, func(o object) bool {
		return or(o.position, mgl32.Vec3{}).Len() > exactBeyond || o.matrix != nil && o.matrix.Col(3).Len() > exactBeyond
	}) {
		return nil
	}
	var doc struct {
		Nodes []exactPose `json:"nodes"`
	}
	err := jsonx.Unmarshal(text, &doc)
	l.model.exact = doc.Nodes
	return err
}

// local returns the transform from o's space to its parent's.
func (m *Model) local(o *object) (local mgl64.Mat4) {
	var exact exactPose
	if o.id < len(m.exact) {
		exact = m.exact[o.id]
	}
	if o.matrix != nil {
		local = or(exact.Matrix, floats.WidenMatrix(o.matrix))
		local.SetRow(3, mgl64.Vec4{0, 0, 0, 1})
		return local
	}
	rough := or(o.rotation, mgl32.Vec4{0, 0, 0, 1})
	q := or(exact.Rotation, floats.Widen(rough.Vec3()).Vec4(float64(rough[3])))
	scale := or(exact.Scale, floats.Widen(or(o.scale, mgl32.Vec3{1, 1, 1})))
	local = mgl64.Quat{W: q[3], V: q.Vec3()}.Scale(1 / q.Len()).Mat4().Mul4(mgl64.Scale3D(scale.Elem()))
	local.SetCol(3, or(exact.Translation, floats.Widen(or(o.position, mgl32.Vec3{}))).Vec4(1))
	return local
}
