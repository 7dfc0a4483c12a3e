package diff_test

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"rendercap/capture/diff"
	"rendercap/internal/testkit"
	"rendercap/internal/testkit/browsertest"
)

func TestHTMLInFirefox(t *testing.T) {
	report, err := diff.Compare(t.Context(), captureQuads(t, 2), captureQuads(t, 3), diff.Options{})
	testkit.Must(t, err)
	reportPage{browsertest.StartFirefox(t, 1200, 800), t}.tryEverywhere(report)
}

// tryEverywhere has the steps that every browser takes.
func (p reportPage) tryEverywhere(r *diff.Report) {
	p.tryIdenticalFrame(r)
	p.tryFloats()
	p.tryNarrow(*r)
	p.Resize(1200, 800)
}

func (p reportPage) tryIdenticalFrame(r *diff.Report) {
	p.show(r.WriteHTML, "")
	p.Drag(p.At("#split", .5, .1), p.At("#view", .45, .1))
	p.wantColor("a frame that differs", .6, .5, pageGreen)
	p.Press("ArrowLeft")
	p.wantText("#details", "Frame 1", "identical")
	p.Click(p.At("#timeline", .5/6, .5))
	p.wantText("#details", "Frame 0", "identical")
	p.wantColor("an identical frame", .6, .5, pageRed)
	p.Press("5")
	p.wantText("#tag-left", "No difference in color")
}

// tryFloats shows OpenEXR files of OpenImageIO's, whose right halves differ.
func (p reportPage) tryFloats() {
	for _, c := range []struct{ channels, a, b, wantA, wantB, wantChange string }{
		{"Z", "2.5", "2.75", "A 2.5", "B 2.75", "B−A 0.25"},
		{"R,G,B", "0.1,0,1000", "0.1,1,1000", "A 0.1 0 1000", "B 0.1 1 1000", "B−A 0 1 0"},
	} {
		a, b := filepath.Join(p.t.TempDir(), "a.exr"), filepath.Join(p.t.TempDir(), "b.exr")
		depth := fmt.Sprint((len(c.channels) + 1) / 2)
		out, err := exec.CommandContext(p.t.Context(), "oiiotool", "--pattern", "constant:color="+c.a, "8x8", depth, "--chnames", c.channels,
			"-d", "float", "-o", a, "--fill:color="+c.b, "4x8+4+0", "-o", b).CombinedOutput()
		if err != nil {
			p.t.Fatalf("oiiotool: %v: %s", err, out)
		}
		r, err := diff.Compare(p.t.Context(), a, b, diff.Options{})
		testkit.Must(p.t, err)
		p.show(r.WriteHTML, "")
		p.Hover(p.At("#view", .6, .5))
		p.wantText("#probe", c.wantA, c.wantB, c.wantChange)
		inB := p.colorAt(.6, .5)
		if p.Press("3"); p.colorAt(.6, .5) == inB {
			p.t.Errorf("%s: A and B both look %v", c.channels, inB)
		}
		p.Press("5")
		if changed, same := p.colorAt(.6, .5), p.colorAt(.4, .5); changed[0] < 200 || same[0] > 64 {
			p.t.Errorf("%s: a change is %v and none is %v", c.channels, changed, same)
		}
	}
}

// tryNarrow has more objects than the page lists.
func (p reportPage) tryNarrow(r diff.Report) {
	frame := r.Frames[0]
	frame.Objects = slices.Repeat(frame.Objects[:1], 230)
	r.Frames = []diff.Frame{frame}
	p.show(r.WriteHTML, "")
	p.wantText("#details", "30 more objects")
	for _, width := range []int{1400, 1010, 700, 390} {
		p.Resize(width, 800)
		// A browser takes a moment to route the pointer by the new size.
		for try := 0; try == 0 || try < 100 && !strings.Contains(p.Text("#probe"), "B−A"); try++ {
			time.Sleep(time.Duration(try) * 5 * time.Millisecond)
			p.Hover(p.At("#view", .6, .5))
		}
		p.wantText("#probe", "B−A -255 255 0 0", "id 7")
		if browsertest.Eval[bool](p.Browser, `[...document.querySelectorAll('html, main')].some(e => e.scrollWidth > e.clientWidth) ||
			(e => e.scrollWidth > e.clientWidth || e.scrollHeight > e.clientHeight)(document.getElementById('probe'))`) {
			p.t.Errorf("at %d px the page or the readout overflows", width)
		}
		p.Screenshot(fmt.Sprint(width))
	}
	browsertest.Eval[any](p.Browser, `document.querySelectorAll('.object')[30].scrollIntoView()`)
	p.Click(browsertest.Point{X: 200, Y: 20})
	if top, bottom := p.At("#view", 0, 0).Y, p.At("#view", 0, 1).Y; top < -1 || bottom > 801 {
		p.t.Errorf("after a click on an object the viewer is from %g to %g", top, bottom)
	}
}
