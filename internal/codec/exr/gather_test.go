package exr

import (
	"bytes"
	"math/rand/v2"
	"testing"
)

func TestGatherEveryLayout(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	noise := make([]byte, 40*16)
	for i := range noise {
		noise[i] = byte(rng.Uint32())
	}
	for _, kind := range []Type{Half, Float} {
		size := kind.Size()
		for stride := size; stride <= 4*size; stride += size {
			for offset := 0; offset+size <= stride; offset++ {
				s := newSource(Channel{Type: kind, Offset: offset}, stride)
				var want []byte
				for n := 1; n <= 40; n++ {
					want = append(want, noise[(n-1)*stride+offset:][:size]...)
					plain, joined := make([]byte, n*size), []byte(nil)
					even, odd := make([]byte, n*size/2), make([]byte, n*size/2)
					s.gatherPlain(plain, noise[:n*stride])
					s.gatherSplit(even, odd, noise[:n*stride])
					for i := range even {
						joined = append(joined, even[i], odd[i])
					}
					if !bytes.Equal(plain, want) || !bytes.Equal(joined, want) {
						t.Fatalf("%d of %v at %d of %d bytes: plain %x, split %x, want %x", n, kind, offset, stride, plain, joined, want)
					}
				}
			}
		}
	}
}
