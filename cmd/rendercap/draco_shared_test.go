//go:build shareddata

package main

import (
	"bytes"
	"image"
	"testing"

	"rendercap/internal/testkit"
)

// strays reports whether a pixel is over 16 steps outside the range of want's pixels around it.
func strays(got, want image.Image, x, y int) bool {
	channels := func(m image.Image, x, y int) [3]uint32 {
		r, g, b, _ := m.At(min(max(x, 0), m.Bounds().Dx()-1), min(max(y, 0), m.Bounds().Dy()-1)).RGBA()
		return [3]uint32{r >> 8, g >> 8, b >> 8}
	}
	for c, value := range channels(got, x, y) {
		least, most := uint32(255), uint32(0)
		for i := range 9 {
			w := channels(want, x+i%3-1, y+i/3-1)[c]
			least, most = min(least, w), max(most, w)
		}
		if value+16 < least || value > most+16 {
			return true
		}
	}
	return false
}

// Draco rounds positions and texture coordinates, which moves edges by less than a pixel.
func TestDracoModelsLookLikeTheirPlainForms(t *testing.T) {
	pairs := map[string][2]string{"boxes": {"cases/draco/in.glb", "cases/draco/control.gltf"}}
	for _, name := range []string{"Duck", "CesiumMan", "CesiumMilkTruck"} {
		pairs[name] = [2]string{"gltf-extensions/" + name + "/glTF-Draco/" + name + ".gltf", "gltf/" + name + "/glTF-Binary/" + name + ".glb"}
	}
	for name, pair := range pairs {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			picture := func(model string) image.Image {
				return captured(t, testkit.Data(t, model), "--size", "320x180", "--time", "0.5").color(t, 0)
			}
			got, want := picture(pair[0]), picture(pair[1])
			mustShowSomething(t, got)
			var drawn, changed int
			for i := range 320 * 180 {
				if want.At(i%320, i/320) != want.At(0, i/320) {
					drawn++
				}
				if strays(got, want, i%320, i/320) {
					changed++
				}
			}
			if t.Logf("%d of %d drawn pixels changed", changed, drawn); 200*changed > drawn {
				t.Error("want at most 0.5%")
			}
		})
	}
}

func TestDracoInAScenario(t *testing.T) {
	model := readFile(t, testkit.Data(t, "cases/draco/in.glb"))
	path := writeFile(t, "in.glb", string(model))
	script := writeBeside(t, path, "s.json", `{"scenario":1,"frames":1} {"ops":[{"op":"camera","eye":[0,0,6]},{"op":"model","id":1,"file":"in.glb"}]}`)
	rendercap(t, "check", script).exits(0)
	mustShowSomething(t, captured(t, script).color(t, 0))
}

func TestCorruptDracoIsRefused(t *testing.T) {
	model := readFile(t, testkit.Data(t, "cases/draco/in.glb"))
	copy(model[bytes.Index(model, []byte("DRACO"))+12:], bytes.Repeat([]byte{0xff}, 8))
	newFolder(t).capture(t, writeFile(t, "in.glb", string(model))).fails(2, "in.glb", "/meshes/0/primitives/0", "the Draco data cannot be read")
}
