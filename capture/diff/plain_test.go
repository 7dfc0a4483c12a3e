package diff

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"rendercap/internal/testkit"
)

// made returns an image that oiiotool makes.
func made(t *testing.T, name, recipe string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if out, err := exec.CommandContext(t.Context(), "oiiotool", append(strings.Fields(recipe), "-o", path)...).CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", recipe, err, out)
	}
	return path
}

func wantSummary(t *testing.T, a, b string, o Options, want string) *Report {
	t.Helper()
	r, err := Compare(t.Context(), a, b, o)
	testkit.Must(t, err)
	if !strings.HasPrefix(r.Summary, want) {
		t.Errorf("got %q, want it to start %q", r.Summary, want)
	}
	return r
}

func TestEXRsAreComparedByChannelName(t *testing.T) {
	flat := func(values, names string) string {
		return made(t, "a.exr", "--pattern constant:color="+values+" 4x4 "+string(rune('1'+strings.Count(names, ",")))+" --chnames "+names+" -d float")
	}
	rgb, loose := flat("1,2,3", "R,G,B"), Options{Tolerance: Tolerance{Float: 2, Ratio: 1}}
	more := flat("1,2,3,4,5", "R,G,B,Z,N.x")
	if r := wantSummary(t, rgb, more, loose, "different: only B has channels N.x, Z"); len(r.Frames[0].Buffers) > 0 {
		t.Errorf("equal channels have changed pixels: %s", r.Summary)
	}
	wantSummary(t, more, flat("4", "Z"), loose, "different: only A has channels R, G, B, N.x")
	wantSummary(t, rgb, flat("1,2,3", "U,V,W"), loose, "different: only A has channels R, G, B; only B has channels U, V, W")
	wantSummary(t, more, flat("1,2,3,9,5", "R,G,B,Z,N.x"), Options{}, "different: changed channel Z; hdr: 16 pixels")
	wantSummary(t, rgb, flat("1,2,3,0.5", "R,G,B,A"), Options{}, "different: changed channel A;")
	if r := wantSummary(t, rgb, flat("1,2,3,1", "R,G,B,A"), Options{}, "identical"); len(r.Context) != 1 {
		t.Errorf("want a note of the alpha that one side lacks, got %q", r.Context)
	}
}

func TestOverscanIsCompared(t *testing.T) {
	const wide = "--pattern constant:color=1,1,1 12x10 3 --fullsize 8x6+2+2"
	a := made(t, "a.exr", wide)
	wantSummary(t, a, made(t, "b.exr", wide+" --origin +3+3 --fullsize 8x6+5+5"), Options{}, "identical")
	wantSummary(t, a, made(t, "b.exr", wide+" --fill:color=1,9,1 3x3+0+0"), Options{},
		"different: changed channel G; 8 pixels changed outside the display window; hdr: 9 pixels")
	wantSummary(t, made(t, "b.exr", wide+" --croptofull"), a, Options{}, "different: changed channels R, G, B, A; 72 pixels changed outside")
	wantSummary(t, a, made(t, "b.exr", wide+" --fullsize 12x10+0+0"), Options{}, "different: the images are 8x6 in A and 12x10 in B")
}

func TestLossyWebPIsReadAsLibwebpReadsIt(t *testing.T) {
	// In grey, the decoders' chroma filters play no part.
	webp := made(t, "a.webp", "--pattern fill:left=0,0,0:right=1,1,1 32x16 3 -d uint8 --compression webp:80")
	if r := wantSummary(t, webp, made(t, "a.png", webp), Options{Tolerance: Tolerance{Color: 2}}, ""); r.Verdict == Different {
		t.Error(r.Summary)
	}
}
