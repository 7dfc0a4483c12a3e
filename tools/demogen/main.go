// Command demogen writes demo.json and tiles.png into the working folder.
package main

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"log"
	"math"
	"math/rand/v2"
	"os"
	"strings"
)

// The demo loops without a jump after this many frames.
const frames = 120

const stage = `{"scenario": 1, "size": [1280, 720], "frames": %d, "fps": 30, "background": [0.004, 0.006, 0.016, 1]}
{"frame": 0, "ops": [
  {"op": "camera", "eye": [0, 2.7, 6.6], "target": [0, 0.75, 0], "fov": 38, "near": 0.1, "far": 50},
  {"op": "mesh", "asset": 1, "shape": "sphere"},
  {"op": "mesh", "asset": 2, "shape": "cylinder"},
  {"op": "mesh", "asset": 3, "shape": "torus"},
  {"op": "mesh", "asset": 4, "shape": "cube"},
  {"op": "material", "asset": 10, "name": "slate", "color": [0.04, 0.05, 0.08, 1], "roughness": 0.6},
  {"op": "material", "asset": 11, "name": "stone", "color": [0.6, 0.58, 0.54, 1], "roughness": 0.7},
  {"op": "material", "asset": 12, "name": "gold", "color": [1, 0.72, 0.28, 1], "metallic": 1, "roughness": 0.28},
  {"op": "material", "asset": 13, "name": "chrome", "color": [0.9, 0.92, 0.96, 1], "metallic": 1, "roughness": 0.08},
  {"op": "material", "asset": 14, "name": "red lacquer", "color": [0.6, 0.03, 0.02, 1], "roughness": 0.2},
  {"op": "material", "asset": 15, "name": "blue", "color": [0.03, 0.2, 0.65, 1], "roughness": 0.4},
  {"op": "material", "asset": 16, "name": "glass", "color": [0.2, 0.9, 0.7, 0.45], "roughness": 0.1, "alpha": "blend"},
  {"op": "spawn", "id": 1, "name": "table", "mesh": 2, "material": 10, "position": [0, -0.1, 0], "scale": [5.2, 0.2, 5.2]},
  {"op": "spawn", "id": 2, "name": "plinth", "mesh": 2, "material": 11, "position": [0, 0.15, 0], "scale": [1.5, 0.3, 1.5]},
  {"op": "spawn", "id": 3, "name": "gimbal", "position": [0, 1.35, 0]},
  {"op": "spawn", "id": 4, "name": "ring", "parent": 3, "mesh": 3, "material": 12, "rotation": [1, 0, 0, 1], "scale": [2, 1.5, 2]},
  {"op": "spawn", "id": 5, "name": "pearl", "parent": 3, "mesh": 1, "material": 13, "scale": [0.7, 0.7, 0.7]},
  {"op": "spawn", "id": 6, "name": "ball", "mesh": 1, "material": 14, "position": [-1.5, 0.4, 0.4], "scale": [0.8, 0.8, 0.8]},
  {"op": "spawn", "id": 7, "name": "block", "mesh": 4, "material": 15, "position": [1.5, 0.35, -0.2], "scale": [0.7, 0.7, 0.7]},
  {"op": "spawn", "id": 8, "name": "bubble", "mesh": 1, "material": 16, "position": [0.7, 0.32, 1.35], "scale": [0.64, 0.64, 0.64]},
  {"op": "spawn", "id": 9, "name": "carousel"},
%s  {"op": "glyph_bank", "asset": 100, "image": "tiles.png", "tile": [8, 8]},
  {"op": "font", "asset": 101, "size": 40},
  {"op": "font", "asset": 102, "size": 18},
  {"op": "tile_scene", "asset": 200, "layers": [
    {"name": "stars", "glyphs": 100, "columns": 24, "zoom": 2, "wrap": true, "tiles": [
%s]},
    {"name": "title", "glyphs": 101, "front": true, "position": [36, 26], "text": "rendercap"},
    {"name": "motto", "glyphs": 102, "front": true, "position": [38, 80], "color": [0.4, 0.5, 0.7, 1],
     "text": "which frame, which object, which delta"}]},
  {"op": "bind_scene", "asset": 200}]}
`

const step = `{"frame": %d, "ops": [{"op": "update", "id": 3, "rotation": %s}, {"op": "update", "id": 9, "rotation": %s}, ` +
	`{"op": "update", "id": 7, "rotation": %s}, {"op": "update", "id": 6, "position": [-1.5, %.3f, 0.4]}, ` +
	`{"op": "layer", "asset": 200, "layer": 0, "scroll": [%.1f, 0]}]}` + "\n"

func main() {
	text := fmt.Appendf(nil, stage, frames, beads(), stars())
	for frame := 1; frame < frames; frame++ {
		t := float64(frame) / frames
		text = fmt.Appendf(text, step, frame, yaw(t/2), yaw(-t/4), yaw(t/4), 0.4+0.7*math.Abs(math.Sin(3*math.Pi*t)), 24*8*t)
	}
	var tiles bytes.Buffer
	if err := errors.Join(png.Encode(&tiles, atlas()), os.WriteFile("tiles.png", tiles.Bytes(), 0o666), os.WriteFile("demo.json", text, 0o666)); err != nil {
		log.Fatal(err)
	}
}

// yaw returns the quaternion of some whole turns about y.
func yaw(turns float64) string {
	sin, cos := math.Sincos(math.Pi * turns)
	return fmt.Sprintf("[0, %.4f, 0, %.4f]", sin, cos)
}

func beads() string {
	var b strings.Builder
	for i := range 24 {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / 24)
		fmt.Fprintf(&b, `  {"op": "spawn", "id": %d, "name": "bead %d", "parent": 9, "mesh": 1, "material": %d, `+
			`"position": [%.3f, 0.12, %.3f], "scale": [0.24, 0.24, 0.24]},`+"\n", 20+i, i, []int{12, 13, 15}[i%3], 2.3*cos, 2.3*sin)
	}
	return b.String()
}

func stars() string {
	random := rand.New(rand.NewPCG(1, 2))
	rows := make([]string, 24)
	for y := range rows {
		row := make([]string, 24)
		for x := range row {
			tile := -1
			if random.IntN(12) == 0 {
				tile = min(random.IntN(4), random.IntN(4))
			}
			row[x] = fmt.Sprintf("%2d", tile)
		}
		rows[y] = "      " + strings.Join(row, ",")
	}
	return strings.Join(rows, ",\n")
}

// atlas has four stars of growing size over four solid bricks, 8x8 texels each.
func atlas() image.Image {
	m := image.NewNRGBA(image.Rect(0, 0, 32, 16))
	bricks := []color.NRGBA{{196, 92, 64, 255}, {96, 168, 88, 255}, {72, 128, 208, 255}, {224, 188, 80, 255}}
	for tile := range 4 {
		for i := range 64 {
			x, y := i%8, i/8
			if reach := max(x-3, 3-x) + max(y-3, 3-y); (x == 3 || y == 3) && reach <= tile {
				m.SetNRGBA(8*tile+x, y, color.NRGBA{170, 195, 255, uint8((60 + 60*tile) >> (2 * reach))})
			}
			c := bricks[tile]
			if x == 7 || y == 7 {
				c = color.NRGBA{c.R / 2, c.G / 2, c.B / 2, 255}
			}
			m.SetNRGBA(8*tile+x, 8+y, c)
		}
	}
	return m
}
