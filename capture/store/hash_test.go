package store

import (
	"bytes"
	"crypto/sha256"
	"math/rand/v2"
	"slices"
	"testing"

	"rendercap/adapter"
	"rendercap/internal/testkit"
	"rendercap/scene"
)

func TestHashDoesNotDependOnEarlierImages(t *testing.T) {
	rng, h := rand.New(rand.NewPCG(1, 2)), newHasher(adapter.Color)
	for i := range 2000 {
		pixels := bytes.Repeat([]byte{byte(rng.IntN(8) / 7), 5, 5, 255}, 1+rng.IntN(200))
		for range rng.IntN(3) {
			pixels[rng.IntN(len(pixels))]++
		}
		h.begin()
		for band := range slices.Chunk(pixels, 4*(7+rng.IntN(8)/7)) {
			h.add(band)
		}
		got, err := h.end()
		testkit.Must(t, err)
		if want := scene.Hash(sha256.Sum256(pixels)).String(); got != want {
			t.Fatalf("image %d has the hash %s, want %s", i, got, want)
		}
	}
}
