package program

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"rendercap/capture"
)

// frame makes a draw of each word, which is LABEL:SHADER:VERTICES.
func frame(text string) *capture.Program {
	p := new(capture.Program)
	for word := range strings.FieldsSeq(text) {
		f := strings.Split(word, ":")
		p.Commands = append(p.Commands, capture.Command{Kind: "draw", Label: f[0], Pipeline: f[1], Counts: map[string]int64{"vertices": int64(f[2][0] - '0')}})
		if !slices.ContainsFunc(p.Pipelines, func(known capture.Pipeline) bool { return known.Key == f[1] }) {
			p.Pipelines = append(p.Pipelines, capture.Pipeline{Key: f[1], Shaders: map[string]capture.SHA256{"fragment": f[1]}})
		}
	}
	return p
}

func told(a, b *capture.Program) string {
	var lines []string
	for _, c := range Compare(a, b) {
		lines = append(lines, strings.Join(c.Commands, ", ")+" "+c.Text)
	}
	return strings.Join(lines, "; ")
}

func TestChangesAreLaidToTheirDraws(t *testing.T) {
	for _, c := range [][3]string{
		{"a:x:3 b:x:3", "a:x:3 b:x:3", ""},
		{"a:x:3 b:x:3", "a:y:3 b:y:3", "draw 'a', draw 'b' changed its fragment shader (x to y)"},
		{"a:x:3 b:x:3", "c:x:3 a:x:3 b:x:6", "draw 'c' is only in B; draw 'b' changed its count (vertices 3 to 6)"},
		{"a:x:3 b:x:3 a:x:3", "a:x:3 a:x:3 b:x:3 a:x:3", "draw 'a' (2 of 3) is only in B"},
		{":x:3 :y:3 :z:3 :w:3", ":y:3 :y:3 :z:3 :w:6", "draw #0 changed its fragment shader (x to y); draw #3 changed its count (vertices 3 to 6)"},
		{":x:3 :y:4 :z:5", ":w:9 :x:3 :y:6 :z:5", "draw #0 is only in B; draw #1 changed its count (vertices 4 to 6)"},
		{"a:x:3 b:x:3 c:x:3", "b:x:3 c:x:3 a:y:3", "draw 'a' changed its fragment shader (x to y); draw 'a' is at another place in the order"},
		{":x:3 :y:4 :z:5", ":y:4 :z:5 :x:3", "draw #0 is at another place in the order"},
		{"a:x:3 b:y:3", "a:x:3 c:y:3", "draw 'b' is labelled 'c' in B"},
		{"a:x:3", "", "draw 'a' is only in A"},
	} {
		if got := told(frame(c[0]), frame(c[1])); got != c[2] {
			t.Errorf("%s against %s:\n got %s\nwant %s", c[0], c[1], got, c[2])
		}
	}
}

// The longest list is past the whole table, and so is searched in a band.
func TestInsertedDrawsShiftNoOther(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, n := range []int{0, 1, 2, 5, 9, 40, 300, 6000} {
		draw := func() string { return fmt.Sprintf(":%d:%d", random.IntN(3), random.IntN(3)) }
		var a []string
		for range n {
			a = append(a, draw())
		}
		b := slices.Clone(a)
		for range 7 {
			b = slices.Insert(b, random.IntN(len(b)+1), draw())
		}
		x, y := frame(strings.Join(a, " ")), frame(strings.Join(b, " "))
		for want, got := range map[string][]*Change{"is only in B": Compare(x, y), "is only in A": Compare(y, x)} {
			if len(got) != 1 || got[0].Text != want || len(got[0].Commands) != 7 {
				t.Errorf("%d draws: want 7 of %q, got %s", n, want, told(x, y))
			}
		}
	}
}
