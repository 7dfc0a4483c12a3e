package main

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
)

// lampScene is a lit cube, seen from object 3. Its clip, op 5, has these channels.
func lampScene(t *testing.T, color, channels string) string {
	t.Helper()
	return writeFile(t, "lamp.json", fmt.Sprintf(`{"scenario": 1, "frames": 3, "fps": 4}
{"ops": [{"op": "mesh", "asset": 8, "shape": "cube"}, {"op": "material", "asset": 9, "color": [%s]},
	{"op": "spawn", "id": 1, "mesh": 8, "material": 9}, {"op": "light", "id": 3, "type": "directional"}, {"op": "camera", "parent": 3},
	{"op": "clip", "asset": 2, "channels": [%s]}, {"op": "play", "asset": 2}]}`, color, channels))
}

func TestAnAnimatedMaterialLooksAsOneGivenSo(t *testing.T) {
	t.Parallel()
	got := captured(t, lampScene(t, "1,1,1,1", `{"material": 9, "path": "material.color", "times": [0, 1], "values": [1,0,0,1, 0,1,0,1]}`))
	want := captured(t, lampScene(t, "0.5,0.5,0,1", ""))
	if mustShowSomething(t, got.color(t, 2)); !reflect.DeepEqual(got.color(t, 2), want.color(t, 2)) {
		t.Error("the colour at 0.5 s is not halfway")
	}
	rendercap(t, "check", string(got)).exits(0)
}

func TestDiffBlamesTheClipThatDrivesAProperty(t *testing.T) {
	for path, channel := range map[string]string{
		"material.roughness": `"material": 9, "values": [0.5, 0.%d]`,
		"light.intensity":    `"object": 3, "values": [1, %d]`,
		"camera.fov":         `"object": 3, "values": [45, %d0]`,
	} {
		t.Run(path, func(t *testing.T) {
			t.Parallel()
			with := func(n int) string {
				return string(captured(t, lampScene(t, "1,1,1,1", fmt.Sprintf(`{"path": %q, "times": [0, 1], `+channel+`}`, path, n))))
			}
			out := rendercap(t, "diff", with(2), with(9)).exits(1).stdout.String()
			_, key, _ := strings.Cut(path, ".")
			mustContain(t, out, key+" animated differently, by delta 0, op 5")
		})
	}
}
