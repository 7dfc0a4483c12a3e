package scene

import (
	"fmt"

	"rendercap/internal/limit"
)

// Texture is an 8-bit RGBA image with straight alpha, top row first. Its use
// decides its encoding: sRGB as a colour or emissive map, otherwise linear.
type Texture struct {
	Width  int    `json:"width,omitzero"`
	Height int    `json:"height,omitzero"`
	Pixels []byte `json:"pixels,omitzero"`

	sealed sealed
}

// SetTexture adds or replaces a texture.
type SetTexture struct {
	Asset AssetID `json:"asset"`
	*Texture
}

// Kind returns "texture".
func (*SetTexture) Kind() string { return "texture" }

func (op *SetTexture) apply(s *Scene) error { return setAsset(s, op.Asset, op.Texture) }

func (*Texture) noun() string       { return "texture" }
func (t *Texture) op(id AssetID) Op { return &SetTexture{id, t} }

// Digest returns the SHA-256 of the content.
func (t *Texture) Digest() Hash { return t.sealed.sum(t.seal()) }

func (t *Texture) seal() error {
	return t.sealed.do(func() error { return checkPixels(t.Width, t.Height, t.Pixels) }, func(d *digester) {
		hashSlice(d, []int32{int32(t.Width)})
		hashSlice(d, t.Pixels)
	})
}

// checkPixels checks the size of an RGBA image.
func checkPixels(width, height int, pixels []byte) error {
	if err := limit.Image(width, height); err != nil {
		return err
	}
	if want := width * height * 4; len(pixels) != want {
		return fmt.Errorf("pixels has %d bytes, but %dx%d RGBA takes %d", len(pixels), width, height, want)
	}
	return nil
}
