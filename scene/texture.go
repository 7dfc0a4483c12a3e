package scene

import (
	"fmt"
	"math/bits"

	"rendercap/internal/limit"
)

// Texture is an 8-bit RGBA image with straight alpha, top row first. Its use
// decides its encoding: sRGB as a colour or emissive map, otherwise linear.
type Texture struct {
	Width  int    `json:"width,omitzero"`
	Height int    `json:"height,omitzero"`
	Pixels []byte `json:"pixels,omitzero"`
	// Mips are the levels after Pixels, each half as wide and high as the one
	// before, rounded down but at least 1. An engine makes those that are missing.
	Mips [][]byte `json:"mips,omitempty" doc:"The mip levels after pixels, each half the size of the one before. Missing ones are generated."`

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
	return t.sealed.do(t.check, func(d *digester) {
		hashSlice(d, []int32{int32(t.Width)})
		hashSlice(d, t.Pixels)
		for _, level := range t.Mips {
			hashSlice(d, level)
		}
	})
}

func (t *Texture) check() error {
	if err := checkPixels(t.Width, t.Height, t.Pixels); err != nil {
		return err
	}
	if most := bits.Len(uint(max(t.Width, t.Height))) - 1; len(t.Mips) > most {
		return fmt.Errorf("mips has %d levels, but %dx%d has at most %d", len(t.Mips), t.Width, t.Height, most)
	}
	for i, level := range t.Mips {
		if w, h := t.LevelSize(i + 1); len(level) != 4*w*h {
			return fmt.Errorf("mips[%d] has %d bytes, but %dx%d RGBA takes %d", i, len(level), w, h, 4*w*h)
		}
	}
	return nil
}

// LevelSize returns the size in pixels of a mip level. Level 0 is Pixels.
func (t *Texture) LevelSize(level int) (width, height int) {
	return max(t.Width>>level, 1), max(t.Height>>level, 1)
}

// storedPixels counts the pixels of every level that was given.
func (t *Texture) storedPixels() (n int) {
	for level := range 1 + len(t.Mips) {
		w, h := t.LevelSize(level)
		n += w * h
	}
	return n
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
