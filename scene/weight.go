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
