// Tileenc turns a tile scene in JSON, {"layers": [...]}, into a .tiles file.
//
//	go run ./tools/tileenc IN.json OUT.tiles
package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"rendercap/internal/assetfs"
	"rendercap/internal/jsonx"
	"rendercap/scene"
	"rendercap/scene/tilefile"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "tileenc:", err)
		os.Exit(2)
	}
}

func run(args []string) error {
	// Requiring the extension keeps swapped arguments from overwriting the JSON.
	if len(args) != 2 || filepath.Ext(args[1]) != ".tiles" {
		return errors.New("usage: tileenc IN.json OUT.tiles")
	}
	in, out := args[0], args[1]
	text, err := assetfs.ReadFile(in, "")
	if err != nil {
		return err
	}
	var ts scene.TileScene
	if err := jsonx.Strict(text, &ts); err != nil {
		return jsonx.In(in, err)
	}
	for p := range jsonx.Nulls(text) {
		return jsonx.In(in, jsonx.At(text, string(p), "null is not allowed here"))
	}
	if err := validate(&ts); err != nil {
		return fmt.Errorf("%s: %w", in, err)
	}
	data, err := tilefile.Encode(&ts)
	if err != nil {
		return fmt.Errorf("%s: %w", in, err)
	}
	return os.WriteFile(out, data, 0o666)
}

// validate refuses what a scene would reject on loading the file.
func validate(ts *scene.TileScene) error {
	if ts.Layers == nil {
		return errors.New(`the key "layers" is missing`)
	}
	_, err := scene.New().Apply(&scene.Delta{Ops: []scene.Op{&scene.SetTileScene{Asset: 1, TileScene: ts}}})
	if r, ok := errors.AsType[*scene.Rejection](err); ok {
		return errors.New(r.Message)
	}
	return err
}
