package diff

import (
	"bytes"
	"image"
	"image/png"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"rendercap/internal/testkit"
)

func TestHTMLPrefersFirstWorstThenEvenlySpreadFrames(t *testing.T) {
	for _, n := range []int{1, 2, 3, 7, 1000} {
		first, worst := n/10, n/3
		r := &Report{FirstDivergentFrame: new(first + 5)}
		for i := range n {
			r.Frames = append(r.Frames, Frame{Frame: i + 5, Buffers: []Buffer{{Changed: 1}}})
		}
		r.Frames[worst].Buffers[0].Changed = 2
		order := r.framesByInterest()
		if len(order) != n || order[0] != first || !slices.Contains(order[:min(n, 2)], worst) {
			t.Fatalf("%d frames: the order is %v", n, order)
		}
		for kept := 5; kept <= n; kept++ {
			frames := slices.Sorted(slices.Values(order[:kept]))
			for i := 1; i < kept; i++ {
				if gap := frames[i] - frames[i-1]; gap < 1 || gap > 2*n/(kept-3)+1 {
					t.Fatalf("%d of %d frames leave a gap of %d", kept, n, gap)
				}
			}
		}
	}
}

func TestHTMLImagesStayInBudget(t *testing.T) {
	const side = 16
	var paths [2]string
	for i := range paths {
		m := image.NewNRGBA(image.Rect(0, 0, side, side))
		_, _ = rand.NewChaCha8([32]byte{byte(i)}).Read(m.Pix) // noise does not compress
		var file bytes.Buffer
		testkit.Must(t, png.Encode(&file, m))
		paths[i] = filepath.Join(t.TempDir(), "noise.png")
		testkit.Must(t, os.WriteFile(paths[i], file.Bytes(), 0o644))
	}
	different, err := Compare(t.Context(), paths[0], paths[1], Options{NoFLIP: true})
	testkit.Must(t, err)
	tolerated := *different
	tolerated.Verdict = WithinTolerance
	cases := []Case{{Report: &tolerated}, {Report: different}, {Error: "no baseline"}, {Report: different}, {Report: different}}

	const plenty, pairBytes = 1 << 30, 2 * 4 * side * side
	for _, budget := range []imageBudget{
		{bytes: 2 * pairBytes, frames: plenty, pixels: plenty},
		{bytes: plenty, frames: 2, pixels: plenty},
		{bytes: plenty, frames: plenty, pixels: 2 * side * side},
	} {
		var got []int
		var albums []*album
		for _, c := range cases {
			albums = append(albums, newAlbum(c))
		}
		takeShots(albums, budget)
		size := 0
		for _, a := range albums {
			got = append(got, len(a.shots))
			for _, s := range a.shots {
				size += len(s.packed)
			}
		}
		if size > budget.bytes {
			t.Errorf("%+v: the images take %d bytes", budget, size)
		}
		if want := []int{0, 1, 0, 1, 0}; !slices.Equal(got, want) {
			t.Errorf("%+v: the cases have %v shots; want %v", budget, got, want)
		}
	}
}

func TestHTMLReducesWithoutLosingAChange(t *testing.T) {
	a, b := []byte{1, 2, 3, 4, 5, 6, 7, 8, 9}, []byte{1, 2, 3, 4, 0, 6, 7, 8, 9}
	if x, y := reduce(a, b, 3, 1, 2), reduce(b, a, 3, 1, 2); !bytes.Equal(x, []byte{5, 3, 7, 9}) || !bytes.Equal(y, []byte{0, 3, 7, 9}) {
		t.Errorf("the sides are reduced to %v and %v", x, y)
	}
}

func TestHTMLCountsTheRowsItOmits(t *testing.T) {
	const n = rowsWithImages + 3
	r := &Report{Frames: []Frame{{Frame: 4, Objects: make([]Object, n)}, {Frame: 5, Objects: make([]Object, n)}}}
	short, omitted := abridge(r, map[int]*shot{4: {}})
	for i, rows := range []int{rowsWithImages, rowsWithoutImages} {
		if f := short.Frames[i]; len(f.Objects) != rows || omitted[f.Frame].Objects != n-rows || len(r.Frames[i].Objects) != n {
			t.Errorf("frame %d keeps %d objects, omits %d and leaves the report %d", f.Frame, len(f.Objects), omitted[f.Frame], len(r.Frames[i].Objects))
		}
	}
}
