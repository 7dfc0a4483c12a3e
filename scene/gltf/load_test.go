package gltf_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rendercap/internal/testkit"
	"rendercap/scene"
	"rendercap/scene/gltf"
)

func TestEveryContainerGivesTheSameScene(t *testing.T) {
	img := picture(t)
	embedded := func(f *fixture) []byte { return f.textured(`"uri":%q`, dataURI(img)).gltf(dataURI(f.bin)) }
	glb := func(f *fixture) []byte {
		return f.textured(`"bufferView":%d,"mimeType":"image/png"`, f.view(img, 0)).glb()
	}
	external := func(name, uri string) func(*fixture) []byte {
		return func(f *fixture) []byte {
			f.textured(`"uri":%q`, uri+".png")
			f.write(name+".png", img)
			f.write(name+".bin", f.bin)
			return f.gltf(uri + ".bin")
		}
	}
	want := newFixture(t).textured(`"uri":%q`, dataURI(img)).load()
	equal(t, "positions", want.mesh().Positions, triangle)
	equal(t, "texels", want.Asset(want.material().ColorMap.Texture).(*scene.Texture).Pixels, texels)

	for name, build := range map[string]func(*fixture) []byte{
		"data URIs.gltf":     embedded,
		"binary.glb":         glb,
		"CAPITALS.GLB":       glb,
		"files.gltf":         external("a", "a"),
		"escaped.gltf":       external("a b#100%", "a%20b%23100%25"),
		"space, plus.gltf":   external("a b+c", "a b+c"),
		"模型❤.gltf":           external("é❤", "é❤"),
		"escaped UTF-8.gltf": external("é❤", "%C3%A9%e2%9d%a4"),
		"subfolder.gltf":     external("maps/a", "./maps/a"),
		"backslash.gltf":     external("maps/a", `maps\a`),
		"down and up.gltf":   external("a", "maps/../a"),
		"mark and CRLF.gltf": func(f *fixture) []byte {
			return append([]byte("\ufeff"), bytes.ReplaceAll(embedded(f), []byte("\n"), []byte("\r\n"))...)
		},
		"whole floats.gltf": func(f *fixture) []byte { return embedded(f.set(`"scene":0.0,"nodes":[{"mesh":0e0}]`)) },
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			got := load(t, f.write(name, build(f)), gltf.Options{})
			equal(t, "hash", got.Hash(), want.Hash())
			equal(t, "warnings", got.Warnings, nil)
		})
	}
}

func TestIgnoredPartsWarn(t *testing.T) {
	for members, want := range map[string]string{
		`"extensionsUsed":["KHR_materials_unlit","ACME_fur"]`: `m.gltf: /extensionsUsed/1: the optional extension "ACME_fur"`,
		`"scenes":[]`: "no scene",
		`"meshes":[{"primitives":[{"attributes":{}}]}]`:                          "no POSITION",
		`"meshes":[{"primitives":[{"attributes":{"POSITION":0},"material":0}]}]`: "needs TEXCOORD_0",
		`"materials":[{"emissiveTexture":{"index":0,"texCoord":2}}]`:             "needs TEXCOORD_2",
		`"textures":[{}]`: "no source",
	} {
		got := newFixture(t).textured(`"uri":%q`, dataURI(picture(t))).set("%s", members).load().Warnings
		if len(got) != 1 || !strings.Contains(got[0], want) {
			t.Errorf("%s: got warnings %q, want one with %q", members, got, want)
		}
	}
}

func TestBadDocumentsAreRefused(t *testing.T) {
	_, absent := os.Stat("maps/gone.png")
	const position = `"accessors":[{"bufferView":0,"componentType":5126,`
	for _, c := range []struct{ members, place, cause string }{
		{`"extensionsRequired":["KHR_materials_unlit","ACME_fur"]`, "/extensionsRequired/1", `"ACME_fur"`},
		{`"asset":{}`, "/asset/version", "not a glTF file"},
		{`"asset":{"version":"1.0"},"nodes":{"a":{}}`, "/asset/version", `"1.0"`},
		{`"asset":{"version":"2.1","minVersion":"2.1"}`, "/asset/minVersion", `"2.1"`},
		{`"scene":1`, "/scene", "out of range"},
		{`"scenes":[{"nodes":[1]}]`, "/scenes/0/nodes/0", "out of range"},
		{`"nodes":[{"mesh":1}]`, "/nodes/0/mesh", "out of range"},
		{`"nodes":[{"mesh":-1}]`, "/nodes/0/mesh", "whole number"},
		{`"nodes":[{"mesh":0.5}]`, "/nodes/0/mesh", "whole number"},
		{`"nodes":[{"camera":0}]`, "/nodes/0/camera", "out of range"},
		{`"nodes":[{"children":[1]}]`, "/nodes/0/children/0", "out of range"},
		{`"nodes":[{"children":[1]},{"children":[0]}]`, "/nodes/0", "cycle"},
		{`"nodes":[{"children":[1,2]},{},{"children":[1]}]`, "/nodes/2/children/0", "already a child"},
		{`"nodes":[{"rotation":[0,0,0,1e-9]}]`, "/nodes/0/rotation", "quaternion"},
		{`"nodes":[{"scale":[1,1]}]`, "/nodes/0/scale", ""},
		{`"nodes":[{"scale":[1,1,1e39]}]`, "/nodes/0/scale/2", "32-bit float"},
		{`"nodes":[{"scale":[null,1,1]}]`, "/nodes/0/scale/0", "want a number"},
		{`"nodes":[{"matrix":[1,0,0,5,0,1,0,0,0,0,1,0,0,0,0,1]}]`, "/nodes/0/matrix", "column-major"},
		{`"meshes":[{"primitives":[{"attributes":{"POSITION":9}}]}]`, "/attributes/POSITION", "out of range"},
		{`"meshes":[{"primitives":[{"attributes":{"POSITION":0},"indices":9}]}]`, "/0/indices", "out of range"},
		{`"meshes":[{"primitives":[{"attributes":{"POSITION":0},"mode":7}]}]`, "/0/mode", "not a primitive mode"},
		{position + `"type":"VEC3","count":4}]`, "/accessors/0", "end at byte 48"},
		{position + `"type":"VEC3","count":3,"byteOffset":4}]`, "/accessors/0", "end at byte 40"},
		{position + `"type":"VEC3","count":4294967295}]`, "/accessors/0/count", "limit"},
		{position + `"type":"VEC2","count":3}]`, "/POSITION", `"VEC2"`},
		{`"bufferViews":[]`, "/accessors/0/bufferView", "out of range"},
		{`"bufferViews":[{"byteLength":36}]`, "/bufferViews/0/buffer", "required"},
		{`"bufferViews":[{"buffer":1,"byteLength":36}]`, "/bufferViews/0/buffer", "out of range"},
		{`"bufferViews":[{"buffer":0,"byteLength":999}]`, "/bufferViews/0", "ends at byte 999"},
		{`"bufferViews":[{"buffer":0,"byteLength":36,"byteStride":8}]`, "/accessors/0", "byteStride 8"},
		{`"materials":[]`, "/0/material", "out of range"},
		{`"materials":[{"alphaMode":"glass"}]`, "/materials/0/alphaMode", `"glass"`},
		{`"textures":[]`, "/baseColorTexture/index", "out of range"},
		{`"textures":[{"source":1}]`, "/textures/0/source", "out of range"},
		{`"textures":[{"source":0,"sampler":0}]`, "/textures/0/sampler", "out of range"},
		{`"textures":[{"source":0,"sampler":0}],"samplers":[{"wrapT":1}]`, "/samplers/0/wrapT", "not a value"},
		{`"images":[{}]`, "/images/0", "uri or a bufferView"},
		{`"images":[{"uri":"maps/gone.png"}]`, "/images/0/uri", "maps/gone.png: " + errors.Unwrap(absent).Error()},
		{`"images":[{"uri":"m.gltf"}]`, "/images/0/uri", `"m.gltf": not a PNG, JPEG, WebP or KTX2`},
		{`"images":[{"uri":"data:image/png,abcd"}]`, "/images/0/uri", "base64"},
		{`"images":[{"uri":"data:image/png;base64,a!cd"}]`, "/images/0/uri", "base64"},
		{`"cameras":[{"type":"perspective"}]`, "/cameras/0", "property of that name"},
		{`"cameras":[{"type":"perspective","perspective":{"yfov":45,"znear":1}}]`, "/cameras/0/perspective", "fov"},
		{`"cameras":[{"type":"orthographic","orthographic":{"zfar":1}}]`, "/ymag", "must not be 0"},
	} {
		t.Run(c.place, func(t *testing.T) {
			f := newFixture(t).textured(`"uri":%q`, dataURI(picture(t))).set("%s", c.members)
			refused(t, f.save(), gltf.Options{}, c.place, c.cause)
		})
	}
}

func TestAnErrorGivesItsLine(t *testing.T) {
	path := newFixture(t).write("m.gltf", []byte("{\"asset\": {\"version\": \"2.0\"},\n\n  \"scene\": 4}"))
	if _, err := gltf.Load(path, gltf.Options{}); !strings.HasPrefix(fmt.Sprint(err), path+":3:") {
		t.Errorf("want an error on line 3, got %v", err)
	}
}

func TestTruncatedFilesAreRefused(t *testing.T) {
	f := newFixture(t)
	for name, whole := range map[string][]byte{"m.glb": f.glb(), "m.gltf": bytes.TrimSpace(f.gltf("m.bin"))} {
		f.write("m.bin", f.bin)
		path := f.write(name, whole)
		load(t, path, gltf.Options{})
		for n := len(whole) - 1; n >= 0; n-- {
			testkit.Must(t, os.Truncate(path, int64(n)))
			refused(t, path, gltf.Options{})
		}
	}
	refused(t, f.write("m.glb", f.glb()[:40]), gltf.Options{}, "truncated")
	f.write("m.bin", f.bin[:35])
	refused(t, f.write("m.gltf", f.gltf("m.bin")), gltf.Options{}, `"m.bin" is truncated`, "35 of 36")
	refused(t, f.textured(`"uri":%q`, dataURI(picture(t)[:45])).save(), gltf.Options{}, "/images/0/uri", "cannot decode")
}

func TestBadGLBHeadersAreRefused(t *testing.T) {
	for at, want := range map[int]string{0: "not a GLB", 4: "version is 1", 15: "runs past the end", 16: "JSON chunk"} {
		f := newFixture(t)
		data := f.glb()
		data[at] = 1
		refused(t, f.write("m.glb", data), gltf.Options{}, want)
	}
}

func TestAssetRootConfinesEveryFile(t *testing.T) {
	for _, c := range []struct{ model, buffer, image, want string }{
		{"m.gltf", "root/a.bin", "root/a.png", "outside the asset root"},
		{"root/m.gltf", "../a.bin", "a.png", "/buffers/0/uri: ../a.bin: the file is outside"},
		{"root/m.gltf", "a.bin", "%2E%2E%2Fa.png", "/images/0/uri: ../a.png: the file is outside"},
		{"root/sub/m.gltf", "../a.bin", "../a.png", ""},
	} {
		f := newFixture(t).textured(`"uri":%q`, c.image)
		for _, name := range []string{"a", "root/a"} {
			f.write(name+".bin", f.bin)
			f.write(name+".png", picture(t))
		}
		path, confined := f.write(c.model, f.gltf(c.buffer)), gltf.Options{AssetRoot: filepath.Join(f.dir, "root")}
		if c.model != "m.gltf" {
			refused(t, path, gltf.Options{}, "--asset-root")
		}
		free := load(t, path, gltf.Options{AssetRoot: f.dir})
		if c.want == "" {
			equal(t, "hash", load(t, path, confined).Hash(), free.Hash())
		} else {
			refused(t, path, confined, c.want)
		}
	}
}
