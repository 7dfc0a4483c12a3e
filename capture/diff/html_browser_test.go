package diff_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter"
	"rendercap/capture/diff"
	"rendercap/internal/testkit"
	"rendercap/internal/testkit/browsertest"
	"rendercap/renderer"
	"rendercap/renderer/headless"
	"rendercap/renderer/vulkan"
	"rendercap/scene/scenario"
)

const markupName = `</script><!--<img src=x onerror="alert(1)"><u>&amp;</u>`

// captureQuads draws a wide quad above a small one. The wide one is red, and takes a material at frame 2.
func captureQuads(t *testing.T, material int) string {
	t.Helper()
	path, dir := filepath.Join(t.TempDir(), "quads.json"), filepath.Join(t.TempDir(), "out")
	testkit.Must(t, os.WriteFile(path, fmt.Appendf(nil, `
{"scenario": 1}
{"frame": 0, "ops": [
  {"op": "camera", "eye": [0, 0, 5], "target": [0, 0, 0], "fov": 45, "near": 0.1, "far": 100},
  {"op": "mesh", "asset": 1, "shape": "quad"},
  {"op": "material", "asset": 2, "color": [1, 0, 0, 1], "unlit": true},
  {"op": "material", "asset": 3, "color": [0, 1, 0, 1], "unlit": true},
  {"op": "spawn", "id": 7, "name": %q, "mesh": 1, "material": 2, "scale": [3, 1, 1]},
  {"op": "spawn", "id": 8, "mesh": 1, "material": 2, "position": [0, -1.5, 0]}]}
{"frame": 2, "ops": [{"op": "update", "id": 8, "material": 2}, {"op": "update", "id": 7, "material": %d}]}`,
		markupName, material), 0o644))
	r, err := scenario.Open(path, scenario.Options{})
	testkit.Must(t, err)
	defer r.Close()
	o := renderer.Options{Output: adapter.Output{Width: 64, Height: 64, Background: mgl32.Vec4{0, 0, 0, 1}, Tonemap: adapter.TonemapNone}}
	testkit.Must(t, headless.Capture(t.Context(), dir, vulkan.New(), o, r, 6))
	return dir
}

// reportPage is a browser that shows a report.
type reportPage struct {
	*browsertest.Browser
	t *testing.T
}

func (p reportPage) show(write func(io.Writer) error, fragment string) {
	p.t.Helper()
	var text bytes.Buffer
	testkit.Must(p.t, write(&text))
	path := filepath.Join(p.t.TempDir(), "report.html")
	testkit.Must(p.t, os.WriteFile(path, text.Bytes(), 0o644))
	p.Open(path, fragment)
}

func (p reportPage) wantText(selector string, parts ...string) {
	p.t.Helper()
	got := strings.Join(strings.Fields(p.Text(selector)), " ")
	for _, part := range parts {
		if !strings.Contains(got, part) {
			p.t.Errorf("%s shows %q, which lacks %q", selector, got, part)
		}
	}
}

func (p reportPage) wantNoMarkup() {
	p.t.Helper()
	if n := browsertest.Eval[int](p.Browser, `document.querySelectorAll('img, u').length`); n != 0 {
		p.t.Errorf("names made %d elements", n)
	}
}

// colorAt reads the viewer's canvas through a copy, as Chromium warns of repeated reads.
func (p reportPage) colorAt(across, down float64) [3]int {
	p.t.Helper()
	return browsertest.Eval[[3]int](p.Browser, fmt.Sprintf(`(view => {
		const g = new OffscreenCanvas(1, 1).getContext('2d');
		g.drawImage(view, -Math.round(view.width * %g), -Math.round(view.height * %g));
		return [...g.getImageData(0, 0, 1, 1).data.slice(0, 3)];
	})(document.getElementById('view'))`, across, down))
}

func (p reportPage) wantColor(when string, across, down float64, want [3]int) {
	p.t.Helper()
	if got := p.colorAt(across, down); got != want {
		p.t.Errorf("%s: the view is %v at %g, %g; want %v", when, got, across, down, want)
	}
}

var pageRed, pageGreen = [3]int{255, 0, 0}, [3]int{0, 255, 0}

// The steps share one browser, which is slow to start.
func TestHTMLInChromium(t *testing.T) {
	a, b := captureQuads(t, 2), captureQuads(t, 3)
	report, err := diff.Compare(t.Context(), a, b, diff.Options{})
	testkit.Must(t, err)
	report.Context = append(report.Context, markupName)
	p := reportPage{browsertest.Start(t, 1200, 800), t}

	p.show(report.WriteHTML, "")
	p.wantText("header", "different", markupName)
	p.wantText("#details", "Frame 2", markupName, "delta 1, op 1 (update)", "PSNR", "FLIP mean")
	p.wantNoMarkup()
	p.trySlider()
	p.tryHover()
	p.tryModes()
	p.tryZoom()
	p.tryTimeline()
	p.tryOffCentre(*report)
	p.tryLongRun(*report)
	p.tryImages()
	p.tryEverywhere(report)

	same, err := diff.Compare(t.Context(), a, a, diff.Options{})
	testkit.Must(t, err)
	p.trySuite(same, report)
}

func (p reportPage) trySlider() {
	p.wantColor("left of the slider", .4, .5, pageRed)
	p.wantColor("right of the slider", .6, .5, pageGreen)
	p.Drag(p.At("#split", .5, .1), p.At("#view", .7, .1))
	p.wantColor("the slider dragged right", .6, .5, pageRed)
	p.Press("ArrowRight")
	p.wantText("#details h2", "Frame 3")
	p.Press("Home")
	browsertest.Eval[any](p.Browser, `document.getElementById('split').focus()`)
	p.Press("Home")
	p.wantColor("the slider keyed left", .4, .5, pageGreen)
	p.Click(p.At("#summary", .5, .5))
}

func (p reportPage) tryHover() {
	other := p.colorAt(.5, .86)
	for _, from := range []string{".object", "#view"} {
		p.Hover(p.At(from, .6, .5))
		p.wantText(".object.lit", "#7")
		if tinted := p.colorAt(.4, .5) != pageGreen; tinted != (from == ".object") {
			p.t.Errorf("hovering over %s: the object is tinted: %t", from, tinted)
		}
		p.wantColor("the outline in the object's top row", .5, 24.5/64, [3]int{92, 208, 255})
		p.wantColor("another object", .5, .86, other)
		p.Hover(p.At("#view", .6, .1))
		p.wantColor("after the hover", .4, .5, pageGreen)
		if p.Text(".object.lit") != "" {
			p.t.Errorf("the row stays lit after hovering over %s", from)
		}
	}
}

func (p reportPage) tryModes() {
	for _, key := range []string{"5", "6"} {
		p.Press(key)
		if changed, same := p.colorAt(.5, .5), p.colorAt(.5, .86); changed[0] < 200 || same[0] > 40 {
			p.t.Errorf("%s shows a change as %v and none as %v", p.Text("#tag-left"), changed, same)
		}
	}
	p.wantText("#tag-left", "FLIP")
	p.Press("2")
	p.wantColor("side by side", .25, .5, pageRed)
	p.wantColor("side by side", .75, .5, pageGreen)
	p.Press("7")
	p.wantText("#tag-right", "B id")
	p.Press("Shift+B", "x")
	p.wantColor("A alone", .6, .5, pageRed)
}

func (p reportPage) tryZoom() {
	at := p.At("#view", .605, .51)
	p.Hover(at)
	p.wantText("#probe", "A 255 0 0 255", "B 0 255 0 255", "B−A -255 255 0 0", "id 7")
	pixel, fitted := p.Text("#probe b"), p.Text("#zoom")
	p.Scroll(at, -720)
	if p.Text("#zoom") == fitted || p.Text("#probe b") != pixel {
		p.t.Errorf("the wheel went from %s at %s to %s at %s", fitted, pixel, p.Text("#zoom"), p.Text("#probe b"))
	}
	to := p.At("#view", .2, .2)
	p.Drag(at, to)
	p.wantText("#probe b", strings.TrimSpace(pixel))
	p.Hover(at)
	if p.Text("#probe b") == pixel {
		p.t.Error("dragging did not pan")
	}
	p.Press("f")
	p.wantText("#zoom", fitted)
}

func (p reportPage) tryTimeline() {
	p.Click(p.At("#timeline", 4.5/6, .5))
	p.wantText("#details h2", "Frame 4")
	for _, step := range [][2]string{{"ArrowLeft", "3"}, {"End", "5"}, {"ArrowRight", "5"}, {"Home", "2"}, {"ArrowRight", "3"}} {
		p.Press(step[0])
		p.wantText("#details h2", "Frame "+step[1])
	}
}

// tryOffCentre claims that only the left of the wide quad changed.
func (p reportPage) tryOffCentre(r diff.Report) {
	frame := r.Frames[0]
	frame.Objects = []diff.Object{{ID: 7, Pixels: 64, Bounds: [4]int{12, 28, 8, 8}}}
	r.Frames = []diff.Frame{frame}
	p.show(r.WriteHTML, "")
	at := p.At("#split", .5, .5)
	p.Hover(browsertest.Point{X: at.X + 12, Y: at.Y})
	p.wantText("#probe b", "17, ")
	fitted := p.Text("#zoom")
	p.Click(p.At(".object", .5, .5))
	p.Hover(p.At("#summary", .5, .5))
	if p.Text("#zoom") == fitted {
		p.t.Error("a click on the row did not zoom")
	}
	if split, centre := p.At("#split", .5, .5).X, p.At("#view", .5, .5).X; math.Abs(split-centre) > 1 {
		p.t.Errorf("the slider is at %g, and the object at %g", split, centre)
	}
}

// tryLongRun shows 1,000 frames, of which the captures have only the first few.
func (p reportPage) tryLongRun(r diff.Report) {
	frame := r.Frames[0]
	r.Frames, r.FramesCompared = nil, 1002
	for frame.Frame = 2; frame.Frame < r.FramesCompared; frame.Frame++ {
		r.Frames = append(r.Frames, frame)
	}
	p.show(r.WriteHTML, "frame=1000")
	p.wantText("#tally", "1,000 of 1,002 frames differ")
	p.wantText("#absent", "No images for frame 1000", "left out")
	p.wantText("#details", "Frame 1000", markupName)
	p.Click(p.At("#absent button", .5, .5))
	p.wantColor("the nearest frame with images", .6, .5, pageGreen)
	p.Press("End", "Shift+ArrowLeft")
	p.wantColor("the previous frame with images", .6, .5, pageGreen)
}

// tryImages shows two plain images whose values a premultiplied canvas would round.
func (p reportPage) tryImages() {
	var paths []string
	for _, c := range []color.NRGBA{{201, 102, 53, 2}, {200, 102, 57, 2}} {
		m := image.NewNRGBA(image.Rect(0, 0, 1, 1))
		m.SetNRGBA(0, 0, c)
		var file bytes.Buffer
		testkit.Must(p.t, png.Encode(&file, m))
		path := filepath.Join(p.t.TempDir(), "<u>.png")
		testkit.Must(p.t, os.WriteFile(path, file.Bytes(), 0o644))
		paths = append(paths, path)
	}
	r, err := diff.Compare(p.t.Context(), paths[0], paths[1], diff.Options{})
	testkit.Must(p.t, err)
	p.show(r.WriteHTML, "")
	p.Hover(p.At("#view", .6, .5))
	p.wantText("#probe", "A 201 102 53 2", "B 200 102 57 2")
	p.wantNoMarkup()

	testkit.Must(p.t, os.Remove(paths[1]))
	p.show(r.WriteHTML, "")
	p.wantText("#absent", "could not be read", paths[1])
}

func (p reportPage) trySuite(same, different *diff.Report) {
	p.show(func(w io.Writer) error {
		return diff.WriteSuiteHTML(w, "</title>"+markupName, []diff.Case{
			{Name: "steady", Status: "passed", Report: same, Warnings: []string{"ignored " + markupName}},
			{Name: markupName, Status: "failed", Report: different, Accept: "accept  " + markupName},
			{Name: "broken", Status: "error", Error: markupName + "\xff"},
			{Name: "fresh", Status: "updated", Message: "a new baseline", Capture: different.B},
		})
	}, "")
	p.wantText("#suite", "</title>"+markupName, "4 cases: 1 failed, 1 error, 1 updated, 1 passed; 1 with warnings", "passed, 1 warning")
	p.wantText("#accept", "accept "+markupName)
	p.Screenshot("suite")
	p.wantText("#summary", markupName)
	p.wantColor("the case that differs", .6, .5, pageGreen)
	p.Press("j")
	p.wantText("header", "error", "broken", markupName)
	if got := p.Text("#frame") + p.Text("#accept"); got != "" {
		p.t.Errorf("a case that did not run shows %s", got)
	}
	p.Press("j")
	p.wantText("header", "updated", "a new baseline")
	p.wantColor("a new case's first frame", .4, .5, pageRed)
	p.Press("End")
	p.wantColor("a new case's last frame", .4, .5, pageGreen)
	p.Screenshot("new")
	p.Click(p.At("#cases button", .5, .5))
	p.wantText("header", "passed", "steady", "ignored "+markupName)
	p.Click(p.At("#filter", .5, .5))
	p.Press("o", "k")
	if got := p.Text("#cases"); !strings.Contains(got, "broken") || strings.Contains(got, "steady") {
		p.t.Errorf("the filter leaves %q", got)
	}
	p.wantNoMarkup()

	p.show(func(w io.Writer) error { return diff.WriteSuiteHTML(w, "empty", nil) }, "")
	p.wantText("#suite", "0 cases")
}
