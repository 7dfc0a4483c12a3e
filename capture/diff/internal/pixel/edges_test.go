package pixel

import (
	"encoding/binary"
	"fmt"
	"image"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"rendercap/capture"
	"rendercap/scene"
)

func blank(width, height int) *capture.Image {
	return &capture.Image{Width: width, Height: height, Pixels: make([]byte, width*height*4)}
}

func fill(m *capture.Image, r image.Rectangle, value uint32) {
	r = r.Intersect(image.Rect(0, 0, m.Width, m.Height))
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			binary.LittleEndian.PutUint32(m.Pixels[4*(y*m.Width+x):], value)
		}
	}
}

// among makes owners of the ids from low to high.
func among(low, high scene.ObjectID) func(a, b scene.ObjectID) scene.ObjectID {
	return func(a, b scene.ObjectID) scene.ObjectID {
		for _, id := range []scene.ObjectID{b, a} {
			if id >= low && id <= high {
				return id
			}
		}
		return 0
	}
}

// nearestOwner looks at every pixel around (x, y).
func nearestOwner(in Input, x, y int, owner func(a, b scene.ObjectID) scene.ObjectID) (best scene.ObjectID) {
	least := 0
	for v := max(0, y-in.Reach); v <= min(y+in.Reach, in.A.Height-1); v++ {
		for u := max(0, x-in.Reach); u <= min(x+in.Reach, in.A.Width-1); u++ {
			at, d := v*in.A.Width+u, (u-x)*(u-x)+(v-y)*(v-y)
			if id := owner(ids(in.IDsA.Pixels).at(at), ids(in.IDsB.Pixels).at(at)); id != 0 && (best == 0 || d < least || d == least && id < best) {
				best, least = id, d
			}
		}
	}
	return best
}

func TestClaimAgreesWithASearchAroundEachPixel(t *testing.T) {
	const width, height = 2*span + 7, bandRows + 9
	for seed := range uint64(8) {
		rng := rand.New(rand.NewPCG(seed, 0))
		in := Input{A: blank(width, height), B: blank(width, height), IDsA: blank(width, height), IDsB: blank(width, height), Reach: 1 + int(seed%2)}
		for _, m := range []*capture.Image{in.B, in.IDsA, in.IDsB} {
			for range 150 {
				x, y := rng.IntN(width+8)-8, rng.IntN(height+8)-8
				fill(m, image.Rect(x, y, x+1+rng.IntN(16), y+1+rng.IntN(16)), rng.Uint32N(9))
			}
		}
		first, second := among(1, 3), among(4, 5)
		want, left := map[scene.ObjectID]*Pair{}, 0
		for at := range width * height {
			x, y := at%width, at/width
			if in.B.Pixels[4*at] == 0 || first(ids(in.IDsA.Pixels).at(at), ids(in.IDsB.Pixels).at(at)) != 0 {
				continue
			}
			id := nearestOwner(in, x, y, first)
			if id == 0 {
				id = nearestOwner(in, x, y, second)
			}
			if id == 0 {
				left++
				continue
			}
			if want[id] == nil {
				want[id] = new(Pair)
			}
			want[id].Changed++
			want[id].Bounds = want[id].Bounds.Union(image.Rect(x, y, x+1, y+1))
		}
		s := Compare(in)
		got, rest := s.Edges.Claim(slices.DeleteFunc(s.Pairs, func(p Pair) bool { return first(p.A, p.B) != 0 }), first)
		more, rest := s.Edges.Claim(rest, second)
		for id, p := range more {
			got[id] = p
		}
		for _, p := range rest {
			left -= p.Changed
		}
		if len(want) != 5 || left != 0 || !reflect.DeepEqual(got, want) {
			t.Errorf("seed %d: the rest is %d short", seed, left)
			for id, p := range want {
				t.Logf("object %d: got %v, want %v", id, got[id], p)
			}
		}
	}
}

// A 4K frame of 2,000 objects, of which every other changes, with its edge.
func BenchmarkEdges(b *testing.B) {
	const width, height = 3840, 2160
	in := Input{A: blank(width, height), B: blank(width, height), IDsA: blank(width, height)}
	in.IDsB = in.IDsA
	for i := range 2000 {
		r := image.Rect(4, 4, 60, 60).Add(image.Pt(i%60*64, i/60*64))
		if fill(in.IDsA, r, uint32(1+i%2*1000+i/2)); i%2 == 0 {
			fill(in.B, r.Inset(-1), 1)
		}
	}
	owner := among(1, 1000)
	for in.Reach = range 3 {
		b.Run(fmt.Sprint("reach=", in.Reach), func(b *testing.B) {
			for b.Loop() {
				if s := Compare(in); s.Edges != nil {
					s.Edges.Claim(slices.DeleteFunc(s.Pairs, func(p Pair) bool { return owner(p.A, p.B) != 0 }), owner)
				}
			}
		})
	}
}
