package scene

import (
	"cmp"
	"maps"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

// Clear empties the scene: objects, assets, glyph slots, binding and camera.
// The version counts on.
type Clear struct{}

// Kind returns "clear".
func (*Clear) Kind() string { return "clear" }

func (*Clear) apply(s *Scene) error {
	for _, id := range slices.Sorted(maps.Keys(s.assets)) {
		s.touchAsset(id)
	}
	s.wroteEverything()
	old := s.state
	s.state = emptyState()
	s.breaks.Clears++
	s.layout++
	s.tx.pinChecks, s.tx.binds = s.tx.pinChecks[:0], false
	s.onRollback(func() {
		s.state = old
		s.breaks.Clears--
		s.layout++
	})
	return nil
}

// Snapshot returns ops that, applied as one delta, give this scene's content,
// and so its [Scene.Hash], to any scene with as many glyph slots. The first is a
// [Clear]. Later deltas do not change them.
func (s *Scene) Snapshot() []Op {
	ops := []Op{&Clear{}}
	var materials, late, tiles []Op
	misfits := s.misfitMeshes()
	for _, id := range slices.Sorted(maps.Keys(s.assets)) {
		switch a := s.assets[id].(type) {
		case *Material: // after their textures
			materials = append(materials, a.op(id))
		case *Mesh, *Texture, *Skin, *Shader:
			if misfits[id] {
				ops = append(ops, &SetMesh{id, &Mesh{Topology: Points, Positions: []mgl32.Vec3{{}}}})
				late = append(late, a.op(id))
			} else {
				ops = append(ops, a.op(id))
			}
		case *liveTiles:
			tiles = append(tiles, a.op(id))
		case *GlyphBank: // below, in the order of their slots
		default: // after the objects that they may name
			late = append(late, a.op(id))
		}
	}
	ops = append(ops, materials...)

	var roots []*node
	for _, n := range s.dense {
		if n.parent == nil {
			roots = append(roots, n)
		}
	}
	ops = appendTrees(ops, roots)
	ops = append(ops, late...)
	ops = append(ops, s.camera.Op())
	for _, r := range s.Resident() {
		ops = append(ops, &SetGlyphBank{r.Asset, &r.Slot, s.assets[r.Asset].(*GlyphBank)})
	}
	ops = append(ops, tiles...)
	if s.checkBinding() != nil {
		ops = append(ops, &RestoreBinding{s.bound})
	} else if s.bound != NoAsset {
		ops = append(ops, &BindScene{s.bound})
	}
	return ops
}

// misfitMeshes finds the meshes that use more joints than an object's skin has.
// Replacing either asset can bring that about, but Spawn refuses it, so a
// snapshot spawns such objects with a stand-in and then replaces that.
func (s *Scene) misfitMeshes() map[AssetID]bool {
	misfits := map[AssetID]bool{}
	for _, n := range s.dense {
		if skin, ok := s.assets[n.Skin].(*Skin); ok {
			if mesh, _ := s.assets[n.Mesh].(*Mesh); skin.fits(mesh) != nil {
				misfits[n.Mesh] = true
			}
		}
	}
	return misfits
}

// appendTrees appends the ops that spawn siblings, in order of id, each followed
// by its descendants.
func appendTrees(ops []Op, siblings []*node) []Op {
	slices.SortFunc(siblings, func(a, b *node) int { return cmp.Compare(a.ID, b.ID) })
	for _, n := range siblings {
		ops = append(ops, &Spawn{ID: n.ID, Props: n.props(), Owns: slices.Clone(n.Owns)})
		if n.Light != nil {
			ops = append(ops, &SetLight{ID: n.ID, Light: *n.Light})
		}
		if n.Emitter != nil {
			ops = n.Emitter.appendOps(ops, n.ID)
		}
		var children []*node
		for c := n.child; c != nil; c = c.next {
			children = append(children, c)
		}
		ops = appendTrees(ops, children)
	}
	return ops
}

// props returns what makes a new object like o. It shares no memory with o.
func (o *Object) props() Props {
	p := Props{
		Name: unless(o.Name, ""), Parent: unless(o.Parent, 0), Visible: unless(!o.Hidden, true),
		Mesh: unless(o.Mesh, NoAsset), Material: unless(o.Material, NoAsset), Skin: unless(o.Skin, NoAsset),
		CastShadows: unless(!o.Shadowless, true), ReceiveShadows: unless(!o.Unshadowed, true),
		Weights: append([]float32(nil), o.Weights...),
	}
	if o.Matrix != nil {
		p.Matrix = new(*o.Matrix)
	} else {
		// Given even if equal to the defaults: the hash tells -0 from 0.
		p.Position, p.Rotation, p.Scale = new(o.Position), new(o.Rotation), new(o.Scale)
	}
	return p
}

// unless returns a pointer to a copy of value, or nil if value is the default.
func unless[T comparable](value, byDefault T) *T {
	if value == byDefault {
		return nil
	}
	return &value
}
