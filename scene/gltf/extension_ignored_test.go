package gltf_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rendercap/internal/testkit"
	"rendercap/scene"
	"rendercap/scene/gltf"
)

const ignoring = `{"asset":{"version":"2.0"},"scenes":[{"nodes":[0]}],
"nodes":[{"extensions":{"X_node":{"a":1,"b":[2.5,"c"]}},"extras":{"extensions":{"X_none":1}}}],
"extensions":{"KHR_lights_punctual":{"lights":[{"type":"point","extensions":{"X_light":{"uri":"light.ies"}}}]}},
"materials":[{"name":"m","extensions":{"X_coat":{"coatTexture":{"index":0},"material":0}}}],
"textures":[{"source":0,"sampler":0}],"samplers":[{"wrapS":10497}],"images":[{"uri":"coat.png"},{"uri":"same.png"}],
"meshes":[{"primitives":[{"attributes":{},"extensions":{"X_packed":{"bufferView":0}}}]}],
"animations":[{"samplers":[{"input":0,"output":0}],"channels":[{"sampler":0,"target":{"path":"pointer","extensions":{"X_pointer":{}}}}]}],
"accessors":[{"bufferView":1,"componentType":5126,"count":1,"type":"SCALAR"}],
"bufferViews":[{"buffer":0,"byteLength":4},{"buffer":0,"byteOffset":4,"byteLength":4}],"buffers":[{"uri":"data.bin","byteLength":9}]}`

// ignoredIn loads the model above, with old replaced in each of its files.
func ignoredIn(t *testing.T, old, with string) (list []scene.Ignored) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"m.gltf": ignoring, "coat.png": "TEXELS", "same.png": "TEXELS", "light.ies": "CANDELA", "data.bin": "PACKKEYS$",
	} {
		testkit.Must(t, os.WriteFile(filepath.Join(dir, name), []byte(strings.ReplaceAll(text, old, with)), 0o600))
	}
	model, err := gltf.Load(filepath.Join(dir, "m.gltf"), gltf.Options{})
	testkit.Must(t, err)
	for _, op := range model.Ops(gltf.Placement{}) {
		if op, ok := op.(*scene.Ignored); ok {
			list = append(list, *op)
		}
	}
	return list
}

func TestIgnoredExtensionsHaveDigests(t *testing.T) {
	base := ignoredIn(t, "", "")
	if len(base) != 5 {
		t.Fatalf("got %+v", base)
	}
	for _, c := range [][3]string{
		{`{"a":1,"b":[2.5,"c"]}`, "{ \"b\": [25e-1, \"\\u0063\"],\r\n\"a\": 1.0 }", ""},
		{`{"asset"`, "\ufeff{\"asset\"", ""},
		{`"name":"m"`, `"name":"n"`, ""}, {`"source":0`, `"source":1`, ""}, {"$", "%", ""}, {`"X_none":1`, `"X_none":2`, ""},
		{`"a":1`, `"a":9`, "X_node"}, {`[2.5,"c"]`, `["c",2.5]`, "X_node"},
		{"TEXELS", "OTHERS", "X_coat"}, {"10497", "33071", "X_coat"}, {`"coat.png"`, `"absent.png"`, "X_coat"},
		{"CANDELA", "LUMEN", "X_light"}, {"PACK", "KCAP", "X_packed"}, {"KEYS", "SYEK", "X_pointer"},
	} {
		var changed []string
		for _, op := range ignoredIn(t, c[0], c[1]) {
			if !slices.Contains(base, op) {
				changed = append(changed, op.Extension)
			}
		}
		equal(t, c[0]+" to "+c[1], strings.Join(changed, ","), c[2])
	}
}
