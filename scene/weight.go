package scene

import (
	"cmp"
	"unsafe"

	"rendercap/internal/limit"
)

// Weight is how much content counts towards the limits of a scene. An asset
// counts once for each id that it has, since an engine keeps a copy for each;
// but ids that share one *Mesh share its geometry.
type Weight struct {
	Objects int
	// Cells are those of layers, bound or not.
	Cells int
	// GlyphPixels are those of glyph banks, and Pixels those of textures and of
	// the environment.
	GlyphPixels, Pixels int
	// Bytes are those of all else: geometry, keyframes, names and morph weights.
	Bytes int
}

// Roughly what the scene spends on each object, asset, layer and channel,
// whatever it holds.
const (
	objectBytes  = 400
	assetBytes   = 512
	layerBytes   = int(unsafe.Sizeof(Layer{}))
	channelBytes = int(unsafe.Sizeof(Channel{}))
)

// plus returns w with n times other added.
func (w Weight) plus(n int, other Weight) Weight {
	return Weight{
		w.Objects + n*other.Objects, w.Cells + n*other.Cells,
		w.GlyphPixels + n*other.GlyphPixels, w.Pixels + n*other.Pixels, w.Bytes + n*other.Bytes,
	}
}

// check returns a *limit.Error if no scene may hold w.
func (w Weight) check() error {
	return cmp.Or(limit.Objects.Check(w.Objects), limit.SceneCells.Check(w.Cells),
		limit.SceneGlyphPixels.Check(w.GlyphPixels), limit.ScenePixels.Check(w.Pixels), limit.SceneBytes.Check(w.Bytes),
		limit.SceneMemory.Check(objectBytes*w.Objects+4*(w.Cells+w.GlyphPixels+w.Pixels)+w.Bytes))
}

// checkRoom checks that the scene can hold next in place of old.
func (s *Scene) checkRoom(old, next Weight) error {
	if next == old {
		return nil
	}
	return s.weight.plus(-1, old).plus(1, next).check()
}

func (o *Object) weight() Weight {
	return Weight{Objects: 1, Bytes: len(o.Name) + sizeOf(o.Weights) + sizeOf(o.Owns)}
}

func (l *Layer) weight() Weight {
	return Weight{Cells: l.Columns * l.Rows, Bytes: len(l.Name)}
}

// countWeight adds an asset to the scene's weight n times, which is 1 or -1.
func (s *Scene) countWeight(a Asset, n int) {
	w := Weight{Bytes: assetBytes}
	m, isMesh := a.(*Mesh)
	if isMesh {
		count(s.meshes, m, n)
	}
	if !isMesh || s.meshes[m] == max(n, 0) { // its first id came, or its last went
		w = weigh(a)
	}
	s.weight = s.weight.plus(n, w)
}

// weigh returns the weight of a sealed asset, or of none.
func weigh(asset Asset) (w Weight) {
	switch a := asset.(type) {
	case nil:
		return w
	case *Texture:
		w.Pixels = a.storedPixels()
	case *EnvironmentMap:
		w = EnvironmentWeight(a.Width, a.Height)
	case *GlyphBank:
		w = Weight{GlyphPixels: a.Width * a.Height, Bytes: sizeOf(a.Runes)}
		if a.Font != nil {
			w.Bytes += len(a.Font.File)
		}
	case *liveTiles:
		for i := range a.layers {
			w = w.plus(1, a.layers[i].weight())
		}
		w.Bytes += layerBytes * len(a.layers)
	case *Mesh:
		w.Bytes = a.bytes()
	case *Skin:
		w.Bytes = sizeOf(a.Joints) + sizeOf(a.InverseBind)
	case *Clip:
		w.Bytes = a.source().keyBytes
	case *Shader:
		w.Bytes = len(a.Source) + len(a.Vertex) + len(a.Fragment)
	case *Material:
		w.Bytes = len(a.Name)
	}
	w.Bytes += assetBytes
	return w
}

// EnvironmentWeight returns the weight of a panorama, whose pixels take three
// times the memory of a texture's.
func EnvironmentWeight(width, height int) Weight {
	return Weight{Pixels: width * height, Bytes: 8 * width * height}
}

func (m *Mesh) bytes() int {
	n := sizeOf(m.Positions) + sizeOf(m.Normals) + sizeOf(m.Tangents) + sizeOf(m.UV0) + sizeOf(m.UV1) +
		sizeOf(m.Colors) + sizeOf(m.Indices)
	for _, set := range m.Influences {
		n += sizeOf(set.Joints) + sizeOf(set.Weights)
	}
	for _, t := range m.Targets {
		// An engine gives room to a target that has no data, too.
		n += max(sizeOf(t.Positions)+sizeOf(t.Normals)+sizeOf(t.Tangents)+sizeOf(t.UV0)+sizeOf(t.UV1)+sizeOf(t.Colors), sizeOf(m.Positions))
	}
	return n
}

func sizeOf[T any](values []T) int { return len(values) * int(unsafe.Sizeof(*new(T))) }

// Budget lets a reader refuse content that a delta cannot add to a scene, before
// it spends memory on that content. It knows only the most that an op can free,
// so the scene may still reject what it lets through. The zero Budget is that of
// an empty scene.
type Budget struct {
	scene *Scene
	held  Weight // at least this much of the scene is left
	taken Weight
}

// Budget returns the budget of the next delta.
func (s *Scene) Budget() Budget { return Budget{scene: s, held: s.weight} }

// Check returns an error that names a limit, unless there is room for w.
func (b *Budget) Check(w Weight) error { return b.held.plus(1, b.taken).plus(1, w).check() }

// Take is Check that also uses the room up.
func (b *Budget) Take(w Weight) error {
	err := b.Check(w)
	if err == nil {
		b.taken = b.taken.plus(1, w)
	}
	return err
}

// TakeCopy is Take for what op holds of its own, if it shares its bulk with the
// op of another placement of the same model.
func (b *Budget) TakeCopy(op Op) error {
	w := Weight{Bytes: assetBytes}
	switch op := op.(type) {
	case *Spawn:
		w = Weight{Objects: 1, Bytes: sizeOf(op.Weights) + sizeOf(op.Owns)}
		if op.Name != nil {
			w.Bytes += len(*op.Name)
		}
	case *SetSkin:
		w.Bytes += sizeOf(op.Joints)
	case *SetClip:
		w.Bytes += sizeOf(op.Channels)
	}
	return b.Take(w)
}

// Free gives back all that op may remove from the scene or replace. An op that
// stores an asset need not have its content yet.
func (b *Budget) Free(op Op) {
	if b.scene == nil {
		return
	}
	switch op := op.(type) {
	case *Clear, *Remove, *MoveGlyphs: // after a move, a slot may hold any bank
		*b = Budget{taken: b.taken}
	case *Update:
		if op.Name != nil || op.Weights != nil {
			b.held.Bytes = 0
		}
	case *Release:
		b.free(op.Asset)
	case *EvictGlyphs:
		b.free(op.Asset)
	case *SetGlyphBank:
		b.free(op.Asset)
		if op.Slot != nil {
			if other, ok := b.scene.slots.bankIn[*op.Slot]; ok && other != op.Asset {
				b.free(other)
			}
		}
	case *SetEnvironment:
		b.free(EnvironmentAsset)
	case *SetTexture:
		b.free(op.Asset)
	case *SetMesh:
		b.free(op.Asset)
	case *SetSkin:
		b.free(op.Asset)
	case *SetClip:
		b.free(op.Asset)
	case *SetTileScene:
		b.free(op.Asset)
	case *UpdateLayer:
		b.free(op.Asset)
	}
}

func (b *Budget) free(id AssetID) {
	w := b.held.plus(-1, weigh(b.scene.assets[id]))
	b.held = Weight{w.Objects, max(w.Cells, 0), max(w.GlyphPixels, 0), max(w.Pixels, 0), max(w.Bytes, 0)}
}

// Refused stands for an op whose content a reader did not load, because a
// [Budget] had no room for it. It makes the scene reject its delta.
type Refused struct {
	// Reason names the op and the limit.
	Reason string `json:"reason"`
}

// Kind returns "refused".
func (*Refused) Kind() string { return "refused" }

func (op *Refused) apply(*Scene) error { return reject(CodeLimit, "%s", op.Reason) }
