package gltf_test

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"testing"

	"rendercap/internal/limit"
	"rendercap/internal/testkit"
	"rendercap/scene"
	"rendercap/scene/gltf"
)

// everything returns a model that uses each part of the loader.
func everything(t testing.TB) *fixture {
	f := newFixture(t).skinned(1) // adds accessors 1 to 5
	uv, list := f.accessor(make([]float32, 6), f32, "VEC2", 3), f.accessor([]uint8{2, 1, 0, 1}, u8, "SCALAR", 4)
	sparse := f.rawAccessor(`"componentType":5126,"type":"VEC3","count":3,"byteOffset":0,
		"sparse":{"count":2,"indices":{"bufferView":%d,"componentType":5121},"values":{"bufferView":0}}`, f.view([]uint8{0, 2}, 0))
	quats := f.rawAccessor(`"bufferView":%d,"componentType":5122,"normalized":true,"type":"VEC4","count":3`,
		f.view([3][6]int16{{32767}, {0, 32767}, {0, 0, -32767}}, 12))
	times := f.accessor([]float32{0, 0.5, 1}, f32, "SCALAR", 3)
	f.set(`"extensionsUsed":["KHR_mesh_quantization"],"scene":0,"scenes":[{"nodes":[0,4]}],
		"nodes":[{"mesh":0,"skin":0,"weights":[1]},{"scale":[1,1,1]},{"rotation":[0,0,0,1]},{"children":[1],"translation":[0,3,0]},
			{"children":[5],"camera":0,"matrix":[1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1],"extensions":{"KHR_lights_punctual":{"light":0}}},
			{"name":"n","mesh":0,"camera":1,"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"TRANSLATION":0,"ROTATION":%d,"SCALE":0}}}}]`, quats)
	f.set(`"meshes":[{"weights":[0.5],"primitives":[
		{"attributes":{"POSITION":0,"NORMAL":0,"TANGENT":%d,"COLOR_0":0,"TEXCOORD_0":%d,"JOINTS_0":3,"WEIGHTS_0":4},
			"material":0,"mode":4,"targets":[{"POSITION":%d,"NORMAL":0}]},
		{"attributes":{"POSITION":0},"indices":%d,"mode":5}]}]`, quats, uv, sparse, list)
	f.set(`"animations":[{"samplers":[{"input":%[1]d,"output":%[2]d,"interpolation":"LINEAR"},{"input":%[1]d,"output":%[1]d,"interpolation":"STEP"},
			{"input":%[3]d,"output":0,"interpolation":"CUBICSPLINE"}],
		"channels":[{"sampler":0,"target":{"node":1,"path":"rotation"}},{"sampler":1,"target":{"node":5,"path":"weights"}},
			{"sampler":2,"target":{"node":3,"path":"scale"}}]}]`, times, quats, f.accessor([]float32{1}, f32, "SCALAR", 1))
	return f.set(`"materials":[{"alphaMode":"MASK","alphaCutoff":0.5,"emissiveFactor":[1,1,1],"normalTexture":{"index":0,"scale":1},
			"extensions":{"KHR_materials_emissive_strength":{"emissiveStrength":2}},"occlusionTexture":{"index":0,"strength":1,"texCoord":0},
			"pbrMetallicRoughness":{"baseColorFactor":[1,1,1,1],"metallicFactor":1,"baseColorTexture":{"index":0,
				"extensions":{"KHR_texture_transform":{"offset":[0,0],"rotation":1,"scale":[1,1]}}}}}],
		"textures":[{"source":0,"sampler":0}],"samplers":[{"minFilter":9728,"wrapS":33071}],"images":[{"bufferView":%d}],
		"cameras":[{"type":"perspective","perspective":{"yfov":1,"znear":0.1}},{"type":"orthographic","orthographic":{"ymag":1,"znear":0,"zfar":9}}],
		"extensions":{"KHR_lights_punctual":{"lights":[{"type":"spot","color":[1,1,1],"intensity":1,"range":2,"spot":{"innerConeAngle":0,"outerConeAngle":1}}]}}`,
		f.view(picture(t), 0))
}

// judge returns a check that a file is refused in one line, or else gives ops and
// cameras that a scene accepts. No file outside the fixture's folder is read.
func judge(f *fixture, name string) func(*testing.T, []byte) {
	testkit.Lower(f.t, &limit.ModelBytes, 1<<22)
	testkit.Lower(f.t, &limit.ImagePixels, 1<<16)
	testkit.Lower(f.t, &limit.Objects, 1<<12)
	return func(t *testing.T, data []byte) {
		path := (&fixture{t: t, dir: f.dir}).write(name, data)
		m, err := gltf.Load(path, gltf.Options{AssetRoot: f.dir})
		if err != nil {
			if !strings.HasPrefix(err.Error(), path+":") || strings.Contains(err.Error(), "\n") {
				t.Fatalf("want one line that starts with the file: %q", err)
			}
			return
		}
		ops := m.Ops(gltf.Placement{})
		for i := range m.Animations {
			ops = append(ops, &scene.Play{Asset: new(m.ClipID(gltf.Placement{}, i))})
		}
		for _, c := range m.Cameras {
			testkit.Must(t, c.Check())
		}
		_, err = scene.New().Apply(&scene.Delta{Ops: ops})
		testkit.Must(t, err)
	}
}

func FuzzGLB(f *testing.F) {
	model := everything(f)
	f.Add(model.glb())
	f.Add(newFixture(f).glb())
	f.Fuzz(judge(model, "m.glb"))
}

// FuzzGLTF keeps the JSON well formed, so that every run gets past the decoder.
// Each three bytes pick a number or a string, and another to put in its place.
func FuzzGLTF(f *testing.F) {
	model := everything(f)
	model.write("m.bin", model.bin)
	text := model.gltf("m.bin")
	load(f, model.write("m.gltf", text), gltf.Options{})
	token := regexp.MustCompile(`"[^"]*"|-?[0-9.]+`)
	tokens, between := token.FindAll(text, -1), token.Split(string(text), -1)
	numbers := bytes.Fields([]byte(`0 1 2 3 4 5 6 7 8 9 10 11 12 16 252 255 65536 4294967295 5120 5121 5122 5123 5125 5126
		-1 0.5 1.5708 1e-45 1e-20 1e20 3e38 -3e38 null`))
	words := slices.DeleteFunc(slices.Clone(tokens), func(b []byte) bool { return b[0] != '"' })
	slices.SortFunc(words, bytes.Compare)
	words = slices.CompactFunc(words, bytes.Equal)

	for i := 0; i < len(tokens); i += 9 {
		f.Add([]byte{byte(i >> 8), byte(i), byte(i / 9)})
	}
	check := judge(model, "m.gltf")
	f.Fuzz(func(t *testing.T, edits []byte) {
		edited := slices.Clone(tokens)
		for ; len(edits) >= 3; edits = edits[3:] {
			i, choices := (int(edits[0])<<8|int(edits[1]))%len(tokens), numbers
			if tokens[i][0] == '"' {
				choices = words
			}
			edited[i] = choices[int(edits[2])%len(choices)]
		}
		var data []byte
		for i, token := range edited {
			data = append(append(data, between[i]...), token...)
		}
		check(t, append(data, between[len(edited)]...))
	})
}
