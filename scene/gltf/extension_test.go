package gltf_test

import (
	"encoding/binary"
	"math"
	"math/big"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/scene"
	"rendercap/scene/gltf"
)

func TestQuantizedAttributes(t *testing.T) {
	f := newFixture(t)
	f.primitive(`"attributes":{"POSITION":%d,"NORMAL":%d}`,
		f.rawAccessor(`"bufferView":%d,"componentType":5122,"type":"VEC3","count":3`, f.view([3][4]int16{{-32768, 32767, -2}}, 8)),
		f.rawAccessor(`"bufferView":%d,"componentType":5120,"type":"VEC3","count":3,"normalized":true`, f.view([3][4]int8{{-128, 127, -1}}, 4)))
	warnsOnce(t, f.load(), "does not declare KHR_mesh_quantization")
	m := f.set(`"extensionsRequired":["KHR_mesh_quantization"]`).load().mesh()
	equal(t, "position", m.Positions[0], mgl32.Vec3{-32768, 32767, -2})
	equal(t, "normal", m.Normals[0], mgl32.Vec3{-1, 1, -1.0 / 127})
}

// oneTexelWebP returns a lossless file whose five prefix codes have one symbol each.
func oneTexelWebP(r, g, b, a int64) []byte {
	const headerBits, codeBits, chunkBytes = 8 + 32 + 3, 11, 14
	bits := big.NewInt(0x2f)
	for i, symbol := range []int64{g, r, b, a, 0} {
		bits.Or(bits, new(big.Int).Lsh(big.NewInt(0b101|symbol<<3), uint(headerBits+i*codeBits)))
	}
	file := append(binary.LittleEndian.AppendUint32([]byte("RIFF"), 12+chunkBytes), "WEBPVP8L"...)
	file = binary.LittleEndian.AppendUint32(file, chunkBytes)
	body := bits.FillBytes(make([]byte, chunkBytes))
	for i := range body {
		file = append(file, body[chunkBytes-1-i])
	}
	return file
}

func TestMaterialExtensions(t *testing.T) {
	m := newFixture(t).textured(`"uri":"absent.png"},{"uri":%q`, dataURI(oneTexelWebP(10, 20, 30, 40))).set(`
		"textures":[{"source":0,"extensions":{"EXT_texture_webp":{"source":1}}}],
		"materials":[{"emissiveFactor":[1,0.5,0],"extensions":{"KHR_materials_emissive_strength":{"emissiveStrength":4}},
			"emissiveTexture":{"index":0,"extensions":{"KHR_texture_transform":{"offset":[1,2],"rotation":3,"scale":[4,5],"texCoord":1}}}}]`).load()
	use := m.material().EmissiveMap
	equal(t, "emissive", m.material().Emissive, mgl32.Vec3{4, 2, 0})
	equal(t, "map", *use, scene.Map{Texture: use.Texture, UV: 1, Offset: mgl32.Vec2{1, 2}, Rotation: 3, Scale: &mgl32.Vec2{4, 5}})
	equal(t, "texels", m.Asset(use.Texture).(*scene.Texture).Pixels, []byte{10, 20, 30, 40})
}

func TestLights(t *testing.T) {
	lit := func(members string, args ...any) *fixture {
		return newFixture(t).set(`"nodes":[{"extensions":{"KHR_lights_punctual":{"light":0}}}],
			"extensions":{"KHR_lights_punctual":{"lights":[`+members+`]}}`, args...)
	}
	want := scene.NewLight(scene.Spot)
	want.Color, want.Intensity, want.Range, want.OuterAngle = mgl32.Vec3{1, 0, 0}, 7, 3, 90
	got := lit(`{"type":"spot","color":[1,0,0],"intensity":7,"range":3,"spot":{"outerConeAngle":%.4f}}`, math.Pi/2).load()
	equal(t, "spot", *got.Object(1).Light, want)
	equal(t, "defaults", *lit(`{"type":"point"}`).load().Object(1).Light, scene.NewLight(scene.Point))
	for members, want := range map[string]string{
		``:                                "/light: index 0 is out of range",
		`{"type":"area"}`:                 "/lights/0/type",
		`{"type":"point","intensity":-1}`: "negative",
		`{"type":"spot","spot":{"outerConeAngle":45}}`: "/lights/0/spot",
	} {
		refused(t, lit("%s", members).save(), gltf.Options{}, want)
	}
}

func TestInstancesAreChildren(t *testing.T) {
	const node = `"nodes":[{"mesh":0,"scale":[2,2,2],"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"TRANSLATION":0,"SCALE":%d}}}}]`
	f := newFixture(t)
	m := f.set(node, f.accessor([]float32{1, 1, 1, 1, 1, 1, 3, 3, 3}, f32, "VEC3", 3)).load()
	equal(t, "the node's mesh", m.Object(1).Mesh, scene.NoAsset)
	equal(t, "shared mesh", m.Asset(m.Object(4).Mesh).(*scene.Mesh).Positions, triangle)
	want := mgl32.Translate3D(0, 4, 0).Mul4(mgl32.Scale3D(6, 6, 6))
	equal(t, "last instance", m.World(4), want)
	equal(t, "its second primitive", f.morphing().load().World(10), want)
	refused(t, f.set(node, f.zeros(2)).save(), gltf.Options{}, "has 2 elements, but TRANSLATION has 3")
}
