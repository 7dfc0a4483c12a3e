//go:build shareddata

package main

import (
	"bytes"
	"image"
	"testing"

	"rendercap/internal/testkit"
)

// Draco rounds positions, which moves a few edges; other pixels must stay.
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
				r, g, b, _ := got.At(i%320, i/320).RGBA()
				wr, wg, wb, _ := want.At(i%320, i/320).RGBA()
				if want.At(i%320, i/320) != want.At(0, i/320) {
					drawn++
				}
				if max(max(r, wr)-min(r, wr), max(g, wg)-min(g, wg), max(b, wb)-min(b, wb)) > 16*257 {
					changed++
				}
			}
			if t.Logf("%d of %d drawn pixels changed", changed, drawn); 50*changed > drawn {
				t.Error("want at most 2%")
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
