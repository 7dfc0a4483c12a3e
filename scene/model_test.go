package scene

import (
	"maps"
	"reflect"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

// model is the scene at its simplest: no indexes, counts or undo log. A delta
// works on a copy, and every question is answered by a scan.
type model struct {
	objects map[ObjectID]Object
	assets  map[AssetID]Asset
	camera  Camera
	slots   [modelSlots]AssetID
	bound   AssetID
	binds   bool // in the present delta
}

func newModel() model {
	return model{
		objects: map[ObjectID]Object{}, assets: map[AssetID]Asset{}, camera: DefaultCamera(),
		slots: [...]AssetID{NoAsset, NoAsset, NoAsset}, bound: NoAsset,
	}
}

// after returns the model after ops, or else the index of the op at fault and
// the code. A dangling joint or camera parent is no single op's fault: it gives
// -1 and CodeAny. A miss at bind gives the layer and codeGlyphMiss.
func (m model) after(ops ...Op) (model, int, Code) {
	next := m
	next.objects, next.assets, next.binds = maps.Clone(m.objects), maps.Clone(m.assets), false
	for i, op := range ops {
		if code := next.do(op); code != "" {
			return m, i, code
		}
	}
	needed := []ObjectID{next.camera.Parent}
	for _, a := range next.assets {
		if skin, ok := a.(*Skin); ok {
			needed = append(needed, skin.Joints...)
		}
	}
	if slices.ContainsFunc(needed, func(id ObjectID) bool { return id != 0 && !next.has(id) }) {
		return m, -1, CodeAny
	}
	for i, l := range next.layers() {
		if next.binds && next.slotOf(l.Glyphs) < 0 {
			return m, i, codeGlyphMiss
		}
	}
	return next, 0, ""
}

func (m *model) do(op Op) Code {
	switch op := op.(type) {
	case *Clear:
		*m = newModel()
	case *Group:
		if slices.ContainsFunc(op.Fresh, func(id AssetID) bool { return m.assets[id] != nil }) {
			return CodeAssetExists
		}
		for _, part := range op.Ops {
			if code := m.do(part); code != "" {
				return code
			}
		}
	case *Spawn:
		if m.has(op.ID) {
			return CodeDuplicateID
		}
		return m.set(Object{
			ID: op.ID, Owns: op.Owns, Mesh: NoAsset, Material: NoAsset, Skin: NoAsset,
			Rotation: mgl32.Vec4{0, 0, 0, 1}, Scale: mgl32.Vec3{1, 1, 1},
		}, op.Props)
	case *Update:
		if !m.has(op.ID) {
			return CodeUnknownObject
		}
		return m.set(m.objects[op.ID], op.Props)
	case *Remove:
		return m.remove(op.ID)
	case *SetLight:
		var first Op = &Spawn{ID: op.ID, Props: op.Props}
		if m.has(op.ID) {
			first = &Update{op.ID, op.Props}
		}
		if code := m.do(first); code != "" {
			return code
		}
		o := m.objects[op.ID]
		o.Light = &op.Light
		m.objects[op.ID] = o
	case *SetCamera:
		assign(&m.camera.Parent, op.Parent)
		if assign(&m.camera.FOV, op.FOV); m.camera.FOV >= 180 {
			return CodeInvalidValue
		}
	case *SetMesh:
		return m.store(op.Asset, op.Mesh)
	case *SetTexture:
		return m.store(op.Asset, op.Texture)
	case *SetSkin:
		return m.store(op.Asset, op.Skin)
	case *SetMaterial:
		if code := m.store(op.Asset, op.Material); code != "" || op.ColorMap == nil {
			return code
		}
		return m.need(op.ColorMap.Texture, &Texture{})
	case *Release:
		switch {
		case m.assets[op.Asset] == nil:
			return CodeUnknownAsset
		case m.inUse(op.Asset):
			return CodeAssetInUse
		}
		delete(m.assets, op.Asset)
		m.vacate(op.Asset)
	default:
		return m.doGlyphs(op)
	}
	return ""
}

func (m *model) has(id ObjectID) bool { return m.objects[id].ID != 0 }

// within reports whether id is top or below it.
func (m *model) within(id, top ObjectID) bool {
	return id != 0 && (id == top || m.within(m.objects[id].Parent, top))
}

// need checks that id is NoAsset or an asset of the same kind as like.
func (m *model) need(id AssetID, like Asset) Code {
	switch {
	case id == NoAsset:
	case m.assets[id] == nil:
		return CodeUnknownAsset
	case reflect.TypeOf(m.assets[id]) != reflect.TypeOf(like):
		return CodeAssetKind
	}
	return ""
}

func (m *model) store(id AssetID, a Asset) Code {
	if m.need(id, a) == CodeAssetKind {
		return CodeAssetKind
	}
	m.assets[id] = a
	return ""
}

func (m *model) inUse(id AssetID) bool {
	for _, o := range m.objects {
		if o.Mesh == id || o.Material == id || o.Skin == id {
			return true
		}
	}
	for _, a := range m.assets {
		if material, ok := a.(*Material); ok && material.ColorMap != nil && material.ColorMap.Texture == id {
			return true
		}
	}
	return id == m.bound
}

func (m *model) remove(top ObjectID) Code {
	if !m.has(top) {
		return CodeUnknownObject
	}
	var owned []AssetID
	kept := map[ObjectID]Object{}
	for id, o := range m.objects {
		if m.within(id, top) {
			owned = append(owned, o.Owns...)
		} else {
			kept[id] = o
		}
	}
	m.objects = kept
	for range owned {
		for _, id := range owned {
			m.do(&Release{id})
		}
	}
	return ""
}

func (m *model) set(o Object, p Props) Code {
	assign(&o.Parent, p.Parent)
	assign(&o.Mesh, p.Mesh)
	assign(&o.Material, p.Material)
	assign(&o.Skin, p.Skin)
	assign(&o.Name, p.Name)
	switch {
	case o.Parent != 0 && !m.has(o.Parent):
		return CodeUnknownObject
	case m.within(o.Parent, o.ID):
		return CodeParentCycle
	}
	for _, code := range []Code{m.need(o.Mesh, &Mesh{}), m.need(o.Material, &Material{}), m.need(o.Skin, &Skin{})} {
		if code != "" {
			return code
		}
	}
	if p.Matrix != nil {
		o.Matrix, o.Position = p.Matrix, mgl32.Vec3{}
	}
	if p.Position != nil {
		if p.Matrix != nil {
			return CodeInvalidValue
		}
		o.Matrix, o.Position = nil, *p.Position
	}
	if p.Visible != nil {
		o.Hidden = !*p.Visible
	}
	if p.CastShadows != nil {
		o.Shadowless = !*p.CastShadows
	}
	if p.ReceiveShadows != nil {
		o.Unshadowed = !*p.ReceiveShadows
	}
	if p.Weights != nil {
		o.Weights = p.Weights
	}
	m.objects[o.ID] = o
	return ""
}
