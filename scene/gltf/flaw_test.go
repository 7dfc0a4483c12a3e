package gltf_test

import (
	"bytes"
	"math"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/scene"
	"rendercap/scene/gltf"
)

var nan = float32(math.NaN())

func warnsOnce(t *testing.T, m loaded, want string) {
	t.Helper()
	if len(m.Warnings) != 1 || !strings.Contains(m.Warnings[0], want) {
		t.Errorf("got warnings %q, want one with %q", m.Warnings, want)
	}
}

func TestAFlawedDocumentGivesTheSoundOnesScene(t *testing.T) {
	const (
		matrix   = `"matrix":[2,0,0,0,0,1,0,0,0,0,1,0,5,0,0,1]`
		sampled  = `"textures":[{"source":0,"sampler":0}],"samplers":`
		material = `"materials":[{"pbrMetallicRoughness":`
		spot     = `"nodes":[{"extensions":{"KHR_lights_punctual":{"light":0}}}],"extensions":{"KHR_lights_punctual":{"lights":[{"type":"spot","spot":`
		family   = `"nodes":[{"children":[1]},{"mesh":0}]`
	)
	for want, c := range map[string]struct{ flawed, sound string }{
		"outside the scene":        {`"nodes":[{"mesh":0},{"children":[0],"scale":[2,2,2]}]`, `"nodes":[{"mesh":0},{}]`},
		"once (and in 1 other":     {`"scenes":[{"nodes":[0,0,0]}]`, `"scene":0`},
		"only as a child":          {family + `,"scenes":[{"nodes":[1,0]}]`, family},
		"child 1 is listed twice":  {`"nodes":[{"children":[1,1]},{"mesh":0}]`, family},
		"all zeros":                {`"nodes":[{"rotation":[0,0,0,0]}]`, `"nodes":[{}]`},
		"adds nothing":             {`"nodes":[{` + matrix + `,"scale":[1,1,1]}]`, `"nodes":[{` + matrix + `}]`},
		"no joints":                {`"nodes":[{"mesh":0,"skin":0}],"skins":[{}]`, `"scene":0`},
		`taken as "2.0"`:           {`"asset":{"version":"2"}`, `"scene":0`},
		"taken as 1 (and in 1 oth": {material + `{"metallicFactor":1.001,"roughnessFactor":-0.1}}]`, material + `{"roughnessFactor":0}}]`},
		"has 3 numbers":            {material + `{"baseColorFactor":[1,0,0]}}]`, material + `{"baseColorFactor":[1,0,0,1]}}]`},
		`as "BLEND"`:               {`"materials":[{"alphaMode":"blend"}]`, `"materials":[{"alphaMode":"BLEND"}]`},
		"for minifying":            {sampled + `[{"magFilter":9986}]`, sampled + `[{"magFilter":9728}]`},
		"CLAMP_TO_EDGE":            {sampled + `[{"wrapT":10496}]`, sampled + `[{"wrapT":33071}]`},
		"inner cone":               {spot + `{"innerConeAngle":0.6,"outerConeAngle":0.5}}]}}`, spot + `{"innerConeAngle":0.5,"outerConeAngle":0.5}}]}}`},
	} {
		t.Run(want, func(t *testing.T) {
			with := func(members string) loaded {
				return newFixture(t).textured(`"uri":%q`, dataURI(picture(t))).set("%s", members).load()
			}
			flawed, sound := with(c.flawed), with(c.sound)
			warnsOnce(t, flawed, want)
			equal(t, "warnings of the sound file", sound.Warnings, nil)
			equal(t, "hash", flawed.Hash(), sound.Hash())
		})
	}
}

func TestFlawedText(t *testing.T) {
	f := newFixture(t).set(`"nodes":[{"name":"Tür"}]`)
	text := f.gltf(dataURI(f.bin))
	warnsOnce(t, load(t, f.write("a.gltf", bytes.ReplaceAll(text, []byte("ü"), []byte{0xfc})), gltf.Options{}), "not UTF-8")
	warnsOnce(t, load(t, f.write("b.gltf", append(text, 0, 0)), gltf.Options{}), "zero bytes")
	f = newFixture(t).textured(`"uri":"100%%.png"`)
	f.write("100%.png", picture(t))
	warnsOnce(t, f.load(), "not percent-encoded")
}

func TestFlawedVertices(t *testing.T) {
	with := func(name string, values any, component int, kind string, count int) loaded {
		f := newFixture(t)
		return f.primitive(`"attributes":{"POSITION":0,%q:%d}`, name,
			f.rawAccessor(`"bufferView":%d,"componentType":%d,"type":%q,"count":%d`, f.view(values, 0), component, kind, count)).load()
	}
	m := with("NORMAL", []mgl32.Vec3{{nan}, {0, 1, 0}, {1, nan}}, f32, "VEC3", 3)
	warnsOnce(t, m, "NORMAL has a value that is not finite")
	equal(t, "normals", m.mesh().Normals, []mgl32.Vec3{{0, 0, 1}, {0, 1, 0}, {0, 0, 1}})
	m = with("TEXCOORD_0", []mgl32.Vec2{{1, 2}, {nan, nan}, {3, 4}}, f32, "VEC2", 3)
	warnsOnce(t, m, "not finite")
	equal(t, "UVs", m.mesh().UV0, []mgl32.Vec2{{1, 2}, {}, {3, 4}})
	m = with("TEXCOORD_0", []int16{1, 2, 3, 4, 5, -6}, 5122, "VEC2", 3)
	warnsOnce(t, m, "does not declare")
	equal(t, "quantized UV", m.mesh().UV0[2], mgl32.Vec2{5, -6})
	m = with("COLOR_0", [3][4]uint8{{255, 51, 0, 255}}, u8, "VEC4", 3)
	warnsOnce(t, m, "normalized")
	equal(t, "colour", m.mesh().Colors[0], mgl32.Vec4{1, 0.2, 0, 1})
	m = with("NORMAL", triangle, f32, "VEC3", 0)
	warnsOnce(t, m, "is empty")
	equal(t, "no normals", m.mesh().Normals, nil)

	f := newFixture(t)
	m = f.primitive(`"attributes":{"POSITION":0,"NORMAL":0,"TANGENT":%d}`, f.accessor([3]mgl32.Vec4{{nan}}, f32, "VEC4", 3)).load()
	warnsOnce(t, m, "TANGENT has")
	m = f.primitive(`"attributes":{"POSITION":0},"indices":%d`, f.accessor([]uint8{2, 1, 0, 1}, u8, "SCALAR", 4)).load()
	warnsOnce(t, m, "whole triangles")
	equal(t, "indices", m.mesh().Indices, []uint32{2, 1, 0})
	m = f.primitive(`"attributes":{"POSITION":%d}`, f.numbered(5)).load()
	equal(t, "vertices", drawn(m.mesh()), []uint32{0, 1, 2})
	warnsOnce(t, f.primitive(`"attributes":{"POSITION":%d}`,
		f.rawAccessor(`"bufferView":0,"componentType":5126,"type":"VEC3","count":3,"min":[0,0,0],"max":[1,1,0]`)).load(), "outside min and max")
	m = f.set(`"meshes":[{"primitives":[{"attributes":{"POSITION":%d}},{"attributes":{"POSITION":0}},{"attributes":{"POSITION":%d}}]}]`,
		f.zeros(0), f.zeros(2)).load()
	warnsOnce(t, m, "too few vertices to draw (and in 1 other place)")
	equal(t, "the sound primitive", m.mesh().Positions, triangle)
}

func TestAVertexWithoutWeightsFollowsItsFirstJoint(t *testing.T) {
	f := newFixture(t).skinned(1)
	m := f.primitive(`"attributes":{"POSITION":0,"JOINTS_0":%d,"WEIGHTS_0":%d}`,
		f.accessor([3]mgl32.Vec4{{1, 9}, {0, 1}, {9}}, f32, "VEC4", 3), f.accessor([3]mgl32.Vec4{{}, {-1e-6, 1}, {}}, f32, "VEC4", 3)).load()
	equal(t, "influences", m.mesh().Influences, []scene.Influences{{Joints: [][4]uint16{{1}, {0, 1}, {}}, Weights: []mgl32.Vec4{{1}, {0, 1}, {}}}})
	equal(t, "warnings: float joints, a negative weight and none", len(m.Warnings), 3)
}

func TestFlawedKeyTimes(t *testing.T) {
	before1, sin, cos := math.Nextafter32(1, 0), float32(math.Sin(math.Pi/8)), float32(math.Cos(math.Pi/8))
	for _, c := range []struct {
		warning, path, interpolation         string
		times, values, wantTimes, wantValues []float32
	}{
		{"negative", "scale", "LINEAR", []float32{-1, 3}, []float32{0, 0, 0, 4, 8, 0}, []float32{0, 3}, []float32{1, 2, 0, 4, 8, 0}},
		{"negative", "scale", "STEP", []float32{-1, 3}, []float32{1, 1, 1, 4, 8, 0}, []float32{0, 3}, []float32{1, 1, 1, 4, 8, 0}},
		{"negative", "scale", "LINEAR", []float32{-2, -1}, []float32{1, 1, 1, 4, 8, 0}, []float32{0}, []float32{4, 8, 0}},
		{"negative", "rotation", "LINEAR", []float32{-1, 3}, []float32{0, 0, 0, 1, 1, 0, 0, 0}, []float32{0, 3}, []float32{sin, 0, 0, cos, 1, 0, 0, 0}},
		{ // x = (t+1)^3
			"negative", "scale", "CUBICSPLINE", []float32{-1, 1}, []float32{12: 8, 9: 12, 17: 0},
			[]float32{0, 1}, []float32{0: 3, 3: 1, 6: 3, 9: 12, 12: 8, 17: 0},
		},
		{
			"repeats", "scale", "LINEAR", []float32{0, 0, 1, 1, 1}, []float32{0: 1, 3: 2, 6: 3, 9: 4, 12: 5, 14: 0},
			[]float32{0, before1, 1}, []float32{0: 2, 3: 3, 6: 5, 8: 0},
		},
	} {
		m := newFixture(t).animated(c.path, c.interpolation, c.times, c.values...).load()
		warnsOnce(t, m, c.warning)
		got := m.Asset(m.ClipID(gltf.Placement{}, 0)).(*scene.Clip).Channels[0]
		equal(t, "times", got.Times, c.wantTimes)
		for i, want := range c.wantValues {
			if mgl32.Abs(got.Values[i]-want) > 1e-6 {
				t.Fatalf("%s %s: got %v, want %v", c.interpolation, c.path, got.Values, c.wantValues)
			}
		}
	}
}

func TestAnAnimatedMatrixIsSplit(t *testing.T) {
	m := newFixture(t).animated("scale", "STEP", []float32{0}, 1, 1, 1).set(`"nodes":[{"matrix":[0,2,0,0,3,0,0,0,0,0,1,0,5,6,7,1]}]`).load()
	warnsOnce(t, m, "is split")
	for i, want := range (mgl32.Mat4{0, 2, 0, 0, 3, 0, 0, 0, 0, 0, 1, 0, 5, 6, 7, 1}) {
		if mgl32.Abs(m.World(1)[i]-want) > 1e-5 {
			t.Fatalf("got %v", m.World(1))
		}
	}
}
