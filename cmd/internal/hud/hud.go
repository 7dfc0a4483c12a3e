// Package hud draws a window's head-up display. It keeps a scene of glyph layers
// apart from the one on show, so nothing of it can reach a capture.
package hud

import (
	"math"
	"time"

	"rendercap/adapter"
	"rendercap/adapter/null"
	"rendercap/adapter/screen"
	"rendercap/renderer"
	"rendercap/scene"
	"rendercap/scene/font"
)

// Content is what the display says.
type Content struct {
	// Result is the frame on show; nil before the first.
	Result *adapter.Result
	Status string
	// Errors and Warnings count validation messages, if Validating.
	Validating       bool
	Errors, Warnings int
	// Keys is the help; nil hides it.
	Keys []Key
	// Offer, unless empty, stands for the statistics while the help is hidden.
	Offer    string
	Timeline Timeline
	// Detail describes the picked object.
	Detail        []string
	Notice, Fault string
	// Quiet hides all but Fault.
	Quiet bool
}

// Timeline is a bar along the window's lower edge. Without Frames there is none.
type Timeline struct{ Frame, Frames int }

// OnTimeline reports whether a row of the window's pixels is one of the timeline's.
func (h *HUD) OnTimeline(y float32, window screen.State) bool {
	return y >= float32(window.Height-h.cell[1])
}

// Key is a line of help.
type Key struct{ Keys, Does string }

// The assets of the display's scene.
const (
	textBank scene.AssetID = iota
	solidBank
	barBank
	layersAsset
)

const fontPixels = 13 // at a scale of 1

// HUD lays out one window's display.
type HUD struct {
	planner *renderer.Renderer // on the null engine: the window's engine draws its plans
	scale   float32            // that the banks were made for
	cell    [2]int             // pixels
	graph   graph
}

// New returns a display with no frame times yet.
func New() (*HUD, error) {
	r, err := renderer.New(null.New(), renderer.Options{Output: adapter.Output{Width: 1, Height: 1}, InFlight: 1})
	return &HUD{planner: r}, err
}

// AddFrame adds a frame's time to the graph.
func (h *HUD) AddFrame(took time.Duration) { h.graph.add(took) }

// Overlay lays c out for a window. The result is valid until the next call.
func (h *HUD) Overlay(c Content, window screen.State) (screen.Overlay, error) {
	if window.Width < 1 || window.Height < 1 || c.Quiet && c.Fault == "" {
		return screen.Overlay{}, nil
	}
	if err := h.loadBanks(min(max(window.Scale, 1), 8)); err != nil {
		return screen.Overlay{}, err
	}
	if err := h.planner.SetOutput(adapter.Output{Width: window.Width, Height: window.Height}); err != nil {
		return screen.Overlay{}, err
	}
	p := page{cell: h.cell, size: [2]int{window.Width, window.Height}}
	p.compose(&c, &h.graph)
	if err := h.planner.Apply(&scene.Delta{Ops: []scene.Op{
		&scene.SetTileScene{Asset: layersAsset, TileScene: &scene.TileScene{Layers: p.layers}},
		&scene.BindScene{Asset: layersAsset},
	}}); err != nil {
		return screen.Overlay{}, err
	}
	result, err := h.planner.Draw()
	if err != nil {
		return screen.Overlay{}, err
	}
	return screen.Overlay{Plan: result.Plan, Scene: h.planner.Scene()}, nil
}

// loadBanks draws the font anew for each scale, which keeps it sharp.
func (h *HUD) loadBanks(scale float32) error {
	if scale == h.scale {
		return nil
	}
	text, err := font.Bank(nil, math.Round(float64(scale*fontPixels)), "")
	if err != nil {
		return err
	}
	text.Font = nil // an overlay shows the bank's own tiles only
	h.scale, h.cell = scale, text.Tile
	return h.planner.Apply(&scene.Delta{Ops: []scene.Op{
		&scene.SetGlyphBank{Asset: textBank, GlyphBank: text},
		&scene.SetGlyphBank{Asset: solidBank, GlyphBank: bars(h.cell)},
		&scene.SetGlyphBank{Asset: barBank, GlyphBank: bars([2]int{barWidth(h.cell), h.cell[1]})},
	}})
}

// bars returns a bank whose tile n is white in its lowest n rows.
func bars(tile [2]int) *scene.GlyphBank {
	width, height := tile[0], tile[1]
	b := &scene.GlyphBank{Width: width, Height: height * (height + 1), Tile: tile}
	b.Pixels = make([]byte, 4*b.Width*b.Height)
	for i := range b.Pixels {
		row := i / (4 * width)
		if n, y := row/height, row%height; y >= height-n {
			b.Pixels[i] = 0xff
		}
	}
	return b
}
