package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rendercap/internal/testkit"
)

// moveOut moves a file or a folder away, and leaves a link to it.
func moveOut(t *testing.T, path string) {
	away := filepath.Join(t.TempDir(), filepath.Base(path))
	testkit.Must(t, os.Rename(path, away))
	testkit.Must(t, os.Symlink(away, path))
}

// hints checks that a run is refused, and says how to allow it.
func (p *process) hints(code int) {
	p.t.Helper()
	p.exits(code)
	mustContain(p.t, p.stdout.String()+p.stderr.String(), "--allow-outside")
}

func TestLinksLeadOutOfACaptureOnlyIfAllowed(t *testing.T) {
	good := captured(t, scenarioFile(t, redQuad), "--export", "engine-native", "--frames", "2")
	for name, codes := range map[string]struct{ check, diff int }{
		"frames": {2, 2}, "frames/000000.json": {1, 1}, "frames/000000.color.png": {1, 2},
		"deltas.jsonl": {1, 0}, "engine_native": {1, 0},
	} {
		dir := string(good.copied(t))
		moveOut(t, filepath.Join(dir, name))
		rendercap(t, "check", dir).hints(codes.check)
		rendercap(t, "check", dir, "--allow-outside").exits(0)
		if codes.diff != 0 {
			rendercap(t, "diff", string(good), dir).hints(codes.diff)
			rendercap(t, "diff", string(good), dir, "--allow-outside").exits(0)
		}
	}
	rendercap(t, "check", string(good), "--asset-root", t.TempDir()).fails(2, "outside the asset root")

	loose := good.copied(t)
	upper := strings.TrimSuffix(loose.path(0, "json"), "json") + "JSON"
	testkit.Must(t, os.Rename(loose.path(0, "json"), upper))
	moveOut(t, upper)
	rendercap(t, "diff", good.path(0, "json"), upper).exits(0) // the user named it
	rendercap(t, "diff", string(good), filepath.Dir(upper)).hints(2)
}

func TestLinksLeadOutOfBaselinesAndShardsOnlyIfAllowed(t *testing.T) {
	input := scenarioFile(t, redQuad)
	suite := writeBeside(t, input, "suite.json", `{"suite":1,"cases":[{"name":"a","input":"`+filepath.Base(input)+`"}]}`)
	shard := t.TempDir()
	test := func(out string, args ...string) *process {
		return rendercap(t, append([]string{"test", suite, "-o", out}, args...)...)
	}
	test(shard, "--update", "--shard", "1/1").exits(0)
	moveOut(t, filepath.Join(filepath.Dir(suite), "baselines/a/frames/000000.color.png"))
	test(t.TempDir()).hints(1)
	test(t.TempDir(), "--allow-outside").exits(0)
	moveOut(t, filepath.Join(shard, "cases/a"))
	test(t.TempDir(), "--merge", shard).hints(1)
	test(t.TempDir(), "--merge", shard, "--allow-outside").exits(0)
}

func TestAnInputReadsOnlyWithinItsFolder(t *testing.T) {
	top := t.TempDir()
	put := func(name, content string) string {
		path := filepath.Join(top, name)
		testkit.Must(t, os.MkdirAll(filepath.Dir(path), 0o777))
		return writeBeside(t, path, filepath.Base(name), content)
	}
	model := func(uri string) string {
		return `{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
			"meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
			"accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
			"bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"byteLength": 36, "uri": "` + uri + `"}]}`
	}
	level := func(name, op string) string { return put("in/"+name, `{"scenario": 1} {"ops": [`+op+`]}`) }
	run := func(args ...string) *process {
		return newFolder(t).capture(t, append(args, "--adapter", "null", "--validation", "off")...)
	}
	for _, name := range []string{"secret", "in/private"} {
		put(name, strings.Repeat("1234", 9))
	}
	put("beside.gltf", model("secret"))
	put("in/downloaded/m.gltf", model("../private"))
	put("sky.hdr", greenSky)
	put("tiles.png", string(readFile(t, "../../examples/tiles.png")))
	testkit.Must(t, os.Symlink("../secret", filepath.Join(top, "in/link")))
	testkit.Must(t, os.Symlink("..", filepath.Join(top, "in/up")))

	for named, input := range map[string]string{
		"../secret":      put("in/a.gltf", model("..%2Fsecret")),
		"link":           put("in/b.gltf", model("link")),
		"up/secret":      put("in/c.gltf", model("up/secret")),
		"../beside.gltf": level("d.json", `{"op": "model", "id": 1, "file": "../beside.gltf"}`),
		"../private":     level("e.json", `{"op": "model", "id": 1, "file": "downloaded/m.gltf"}`),
		"../sky.hdr":     level("f.json", `{"op": "environment", "file": "../sky.hdr"}`),
		"up/tiles.png":   level("g.json", `{"op": "texture", "asset": 1, "image": "up/tiles.png"}`),
	} {
		run(input).fails(exitUsage, named+": the file is outside", "--asset-root")
		run(input, "--asset-root", top).exits(0)
	}
	for _, op := range []string{
		`{"op": "glyph_bank", "asset": 1, "image": "link", "tile": [1, 1]}`,
		`{"op": "tile_scene", "asset": 1, "file": "link"}`,
		`{"op": "font", "asset": 1, "size": 9, "file": "link"}`,
	} {
		input := level("h.json", op)
		run(input).fails(exitUsage, "link: the file is outside", "--asset-root")
		rendercap(t, "bisect", input, input).fails(exitUsage, "--asset-root")
		mustContain(t, rendercap(t, "check", input).exits(1).stdout.String(), "--asset-root")
	}

	// What the user types is free, and so is what a suite names, but not what that names in turn.
	testkit.Must(t, os.Symlink(level("plain.json", ""), filepath.Join(top, "in/downloaded/typed.json")))
	run(filepath.Join(top, "in/downloaded/typed.json"), "--environment", filepath.Join(top, "sky.hdr")).exits(0)
	suite := put("suites/s.json", `{"suite": 1, "defaults": {"flags": ["--size", "8x8", "--environment", "../sky.hdr"]},
		"cases": [{"name": "free", "input": "../beside.gltf"}, {"name": "leak", "input": "../in/a.gltf"}]}`)
	test := func(args ...string) *process {
		return rendercap(t, append([]string{"test", suite, "-o", t.TempDir(), "--update", "--adapter", "null"}, args...)...)
	}
	test("--case", "free").exits(0)
	mustContain(t, test().exits(1).stdout.String(), "../secret: the file is outside", "--asset-root")
	test("--asset-root", top).exits(0)
}
