package scene

import "rendercap/internal/assetfs"

// traced is an asset that can know the files it was made from.
type traced interface{ marks() *sealed }

func (m *Mesh) marks() *sealed           { return &m.sealed }
func (t *Texture) marks() *sealed        { return &t.sealed }
func (c *Clip) marks() *sealed           { return &c.sealed }
func (m *EnvironmentMap) marks() *sealed { return &m.sealed }

// SetOrigin is for rendercap's own loaders. It notes that loading o gives a mesh,
// texture, clip or environment map again, and leaves any other asset alone.
func SetOrigin(a Asset, o *assetfs.Origin) {
	if t, ok := a.(traced); ok && o != nil {
		t.marks().origin = o
	}
}

// OriginOf returns what [SetOrigin] noted, or nil.
func OriginOf(a Asset) *assetfs.Origin {
	if t, ok := a.(traced); ok {
		return t.marks().origin
	}
	return nil
}
