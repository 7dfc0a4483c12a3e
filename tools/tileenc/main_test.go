package main

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"rendercap/scene"
	"rendercap/scene/tilefile"
)

const sample = `{"layers": [
  {"glyphs": 100, "columns": 2, "tiles": [0, -1], "flips": [5, 0], "zoom": 2},
  {"glyphs": 101, "text": "é\nb", "front": true}]}
`

// encode runs the tool on text, over an output file that holds "old", and
// returns what that file then holds.
func encode(t *testing.T, text string) ([]byte, error) {
	t.Helper()
	dir := t.TempDir()
	in, out := filepath.Join(dir, "in.json"), filepath.Join(dir, "out.tiles")
	for path, content := range map[string]string{in: text, out: "old"} {
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	runErr := run([]string{in, out})
	data, err := os.ReadFile(out)
	if err != nil {
		t.Fatal(err)
	}
	return data, runErr
}

func TestEncodes(t *testing.T) {
	want := &scene.TileScene{Layers: []scene.LayerData{
		{Glyphs: 100, Columns: 2, Tiles: []int32{0, -1}, Flips: []uint8{5, 0}, LayerProps: scene.LayerProps{Zoom: new(float32(2))}},
		{Glyphs: 101, Text: new("é\nb"), LayerProps: scene.LayerProps{Front: new(true)}},
	}}
	for _, text := range []string{sample, "\ufeff" + strings.ReplaceAll(sample, "\n", "\r\n")} {
		data, err := encode(t, text)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := tilefile.Decode(data); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, %v; want %+v", got, err, want)
		}
	}
}

func TestBadInputLeavesTheOutputAlone(t *testing.T) {
	for want, text := range map[string]string{
		"in.json:2:":              strings.Replace(sample, "zoom", "zom", 1),
		"ends too soon":           sample[:40],
		"layer 0":                 strings.Replace(sample, `"zoom": 2`, `"zoom": -2`, 1),
		"/layers/0/tiles/1: null": `{"layers": [{"glyphs": 1, "columns": 2, "tiles": [1, null]}]}`,
		`"layers" is missing`:     "{}",
	} {
		data, err := encode(t, text)
		if err == nil || !strings.Contains(err.Error(), want) || string(data) != "old" {
			t.Errorf("got %v and the output %q, want %s", err, data, want)
		}
	}
}

func TestUsage(t *testing.T) {
	for _, args := range [][]string{nil, {"in.json"}, {"out.tiles", "in.json"}} {
		if err := run(args); err == nil || !strings.HasPrefix(err.Error(), "usage") {
			t.Errorf("%q: got %v", args, err)
		}
	}
}
