package pixel

import (
	"image"
	"image/color"
	"image/draw"
	"slices"
	"testing"

	"rendercap/adapter"
	"rendercap/capture"
	"rendercap/scene"
)

// tile is a rectangle of one colour that shows an object.
type tile struct {
	at     image.Rectangle
	colour color.RGBA
	id     uint8
}

// paint returns the colour and the ids of tiles on black. The images are taller than a band.
func paint(tiles []tile) (colour, ids *capture.Image) {
	frame := image.Rect(0, 0, 200, 200)
	c, n := image.NewRGBA(frame), image.NewRGBA(frame)
	draw.Draw(c, frame, image.Black, image.Point{}, draw.Src)
	for _, t := range tiles {
		draw.Draw(c, t.at, image.NewUniform(t.colour), image.Point{}, draw.Src)
		draw.Draw(n, t.at, image.NewUniform(color.RGBA{R: t.id}), image.Point{}, draw.Src)
	}
	return &capture.Image{Width: 200, Height: 200, Pixels: c.Pix}, &capture.Image{Width: 200, Height: 200, Pixels: n.Pix}
}

func TestLocalFaults(t *testing.T) {
	grey, magenta := color.RGBA{128, 128, 128, 255}, color.RGBA{255, 0, 255, 255}
	wall, bead, wire := image.Rect(10, 10, 90, 90), image.Rect(120, 126, 124, 130), image.Rect(150, 20, 151, 60)
	base := []tile{{wall, grey, 1}, {bead, grey, 2}, {wire, grey, 3}}
	specks := func(n int) []tile {
		tiles := slices.Clone(base)
		for i := range n {
			tiles = append(tiles, tile{image.Rect(5*i+5, 180, 5*i+6, 181), grey, 0})
		}
		return tiles
	}
	shifted := slices.Clone(base)
	for i := range shifted {
		shifted[i].at = shifted[i].at.Add(image.Pt(1, 0))
	}
	spot := image.Rect(40, 40, 42, 42)
	for name, c := range map[string]struct {
		b       []tile
		objects map[scene.ObjectID]Limit
		want    []Fault
	}{
		"shifted edges":      {b: shifted},
		"a few specks":       {b: specks(speckCount - 1)},
		"many specks":        {b: specks(12), want: []Fault{{Specks: true, Strays: 12, Bounds: image.Rect(5, 180, 61, 181)}}},
		"a bead vanishes":    {b: []tile{base[0], base[2]}, want: []Fault{{Object: 2, Area: 16, Strays: 16, Bounds: bead}}},
		"a wire vanishes":    {b: base[:2], want: []Fault{{Object: 3, Area: 40, Strays: 40, Bounds: wire}}},
		"a magenta bead":     {b: []tile{base[0], {bead, magenta, 2}, base[2]}, want: []Fault{{Object: 2, Area: 16, Strays: 16, Bounds: bead}}},
		"a spot on the wall": {b: append(slices.Clone(base), tile{spot, magenta, 1}), want: []Fault{{Object: 1, Strays: 4, Bounds: spot}}},
		"a bead's own limit": {b: []tile{base[0], base[2]}, objects: map[scene.ObjectID]Limit{2: {Ratio: 1}}},
	} {
		t.Run(name, func(t *testing.T) {
			in := Input{Buffer: adapter.Color, Limit: Limit{Color: 8, Ratio: 0.01}, Objects: c.objects}
			in.A, in.IDsA = paint(base)
			in.B, in.IDsB = paint(c.b)
			if !Compare(in).Within {
				t.Fatal("the ratio alone refuses it")
			}
			in.Local = true
			if got := Compare(in); !slices.Equal(got.Faults, c.want) || got.Within != (c.want == nil) {
				t.Errorf("got %+v, within %v; want %+v", got.Faults, got.Within, c.want)
			}
			in.IDsA, in.IDsB = nil, nil
			if got := Compare(in); c.objects == nil && got.Within != (c.want == nil) {
				t.Errorf("without ids, got %+v", got.Faults)
			}
		})
	}
}
