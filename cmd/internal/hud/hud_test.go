package hud

import (
	"slices"
	"strings"
	"testing"
	"time"

	"rendercap/adapter"
	"rendercap/adapter/screen"
)

var window = screen.State{Width: 640, Height: 360, Scale: 1}

func overlay(t *testing.T, c Content, w screen.State) screen.Overlay {
	t.Helper()
	h, err := New()
	if err != nil {
		t.Fatal(err)
	}
	h.AddFrame(5 * time.Millisecond)
	o, err := h.Overlay(c, w)
	if err != nil {
		t.Fatal(err)
	}
	return o
}

// text reads the overlay's text layers back, a line to a row.
func text(o screen.Overlay) string {
	var b strings.Builder
	_, layers := o.Scene.Bound()
	for _, l := range layers {
		for row := range slices.Chunk(l.Cells, l.Columns) {
			for _, c := range row {
				if l.IsText && c != 0 {
					b.WriteRune(c.Tile())
				}
			}
			b.WriteByte('\n')
		}
	}
	return b.String()
}

func TestOverlaySaysItsContent(t *testing.T) {
	plan := &adapter.Plan{Batches: make([]adapter.Batch, 2), Draws: []adapter.Draw{
		{Count: 36}, {Count: 30, Key: adapter.KeyLines}, {Count: 6, Particles: 10, Key: adapter.KeyParticles},
	}}
	got := text(overlay(t, Content{
		Result: &adapter.Result{Plan: plan}, Status: "frame 7", Validating: true, Errors: 2,
		Keys: []Key{{"space", "pause"}, {"f", "frame all"}}, Detail: []string{"object 9"}, Notice: "saved", Fault: "bad \xff byte",
	}, window))
	for _, want := range []string{
		"frame 7", "3 draws  2 batches  32 triangles", "2 errors, 0 warnings", "5.0 ms",
		"f      frame all", "object 9", "saved", "bad \ufffd byte",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in:\n%s", want, got)
		}
	}
}

func TestDisplayIsSmallUntilHelpIsAskedFor(t *testing.T) {
	c := Content{Status: "frame 7", Offer: "H: help", Validating: true}
	if got := strings.Join(strings.Fields(text(overlay(t, c, window))), " "); got != "frame 7 H: help" {
		t.Errorf("got %q", got)
	}
	c.Keys = slices.Repeat([]Key{{"WASD QE", "a line of some length"}}, 26)
	o := overlay(t, c, window)
	_, layers := o.Scene.Bound()
	for i, l := range layers {
		_, bank, err := o.Scene.ResolveGlyphs(i)
		if err != nil {
			t.Fatal(err)
		}
		if x, y := int(l.Position[0]), int(l.Position[1]); x < 0 || x+l.Columns*bank.Tile[0] > window.Width || y+l.Rows*bank.Tile[1] > window.Height {
			t.Errorf("%dx%d cells at %v leave the window", l.Columns, l.Rows, l.Position)
		}
	}
	if got := strings.Count(text(o), "some length"); got != len(c.Keys) {
		t.Errorf("the help has %d lines; want %d", got, len(c.Keys))
	}
}

func TestValidationThatIsOffNeverLooksClean(t *testing.T) {
	if got := text(overlay(t, Content{}, window)); !strings.Contains(got, "validation off") || strings.Contains(got, "0 errors") {
		t.Errorf("got:\n%s", got)
	}
}

func TestQuietShowsOnlyAFault(t *testing.T) {
	if o := overlay(t, Content{Status: "frame 7", Quiet: true}, window); o.Plan != nil {
		t.Errorf("got %d draws; want none", len(o.Plan.Draws))
	}
	if got := text(overlay(t, Content{Status: "frame 7", Fault: "broken", Quiet: true}, window)); strings.TrimSpace(got) != "broken" {
		t.Errorf("got %q", got)
	}
}

func TestFaultWrapsWithinTheWindowAtEachScale(t *testing.T) {
	fault := strings.Repeat("word ", 40) + strings.Repeat("x", 100)
	heights := map[float32]int{}
	for _, scale := range []float32{1, 2} {
		w := window
		w.Scale = scale
		o := overlay(t, Content{Fault: fault, Quiet: true}, w)
		if got := text(o); strings.Count(got, "word") != 40 || strings.Count(got, "x") != 100 {
			t.Errorf("scale %g: got:\n%s", scale, got)
		}
		_, layers := o.Scene.Bound()
		_, bank, err := o.Scene.ResolveGlyphs(1)
		if err != nil {
			t.Fatal(err)
		}
		if l := layers[1]; int(l.Position[0])+l.Columns*bank.Tile[0] > w.Width || int(l.Position[1])+l.Rows*bank.Tile[1] != w.Height {
			t.Errorf("scale %g: %dx%d cells of %v at %v", scale, l.Columns, l.Rows, bank.Tile, l.Position)
		}
		heights[scale] = bank.Tile[1]
	}
	if d := heights[2] - 2*heights[1]; d < -2 || d > 2 {
		t.Errorf("the cells' heights are %v; want twice as much at scale 2", heights)
	}
}

func TestGraphScalesToItsWorstFrame(t *testing.T) {
	var g graph
	g.add(time.Hour) // scrolls out
	for range graphFrames - 2 {
		g.add(budget)
	}
	g.add(3 * budget)
	g.add(0)
	tiles := g.tiles(16) // 32 pixels stand for 4 budgets
	if upper, lower := tiles[graphFrames-3:graphFrames], tiles[2*graphFrames-3:]; !slices.Equal(upper, []int32{0, 8, 0}) || !slices.Equal(lower, []int32{8, 16, 1}) {
		t.Errorf("the last bars are %v over %v", upper, lower)
	}
}
