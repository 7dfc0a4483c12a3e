package scene_test

import (
	"testing"

	"rendercap/scene"
)

func TestStoredMipsAreCheckedAndHashed(t *testing.T) {
	digest := func(mips ...[]byte) scene.Hash {
		return (&scene.Texture{Width: 5, Height: 2, Pixels: make([]byte, 40), Mips: mips}).Digest()
	}
	two, one := make([]byte, 8), make([]byte, 4)
	distinct := map[scene.Hash]bool{{}: true, digest(): true, digest(two): true, digest(two, one): true, digest(two, []byte{0, 0, 1, 0}): true}
	if len(distinct) != 5 {
		t.Errorf("four valid textures have %d digests", len(distinct)-1)
	}
	if digest([][]byte{}...) != digest() {
		t.Error("an empty list of levels changes the digest")
	}
	for _, wrong := range [][][]byte{{one}, {nil}, {two, two}, {two, one, one}} {
		if digest(wrong...) != (scene.Hash{}) {
			t.Errorf("levels %v are accepted", wrong)
		}
	}
}
