package gltf_test

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/scene"
)

func TestFactorsAndMapsOfExtensions(t *testing.T) {
	model := newFixture(t).textured(`"uri":%q`, dataURI(picture(t))).set(`"extensionsRequired":["KHR_materials_volume","KHR_materials_clearcoat"],
		"materials":[{"extensions":{"KHR_materials_ior":{},"KHR_materials_volume":{"attenuationColor":[1,0.5,0]},
			"KHR_materials_clearcoat":{"clearcoatFactor":0.5,"clearcoatNormalTexture":{"index":0,"scale":2,"extensions":{"KHR_texture_transform":{"rotation":1}}}}}}]`).load()
	m := model.material()
	equal(t, "ior", m.IOR, nil)
	equal(t, "attenuation", m.AttenuationColor, &mgl32.Vec3{1, 0.5, 0})
	equal(t, "coat", [3]float32{m.Clearcoat, *m.ClearcoatNormalScale, m.ClearcoatNormalMap.Rotation}, [3]float32{0.5, 2, 1})
}

func TestSpecularGlossinessTakesThePlaceOfItsFallback(t *testing.T) {
	load := func(members string) *scene.Material {
		return newFixture(t).textured(`"uri":%q`, dataURI(picture(t))).set(`"materials":[{
			"pbrMetallicRoughness":{"baseColorFactor":[0,1,0,1],"baseColorTexture":{"index":0},"metallicRoughnessTexture":{"index":0}},
			"extensions":{"KHR_materials_pbrSpecularGlossiness":{` + members + `}}}]`).load().material()
	}
	m := load(`"diffuseFactor":[1,0,0,1],"glossinessFactor":0.25,"specularGlossinessTexture":{"index":0}`)
	equal(t, "factors", [2]mgl32.Vec4{m.Color, m.SpecularGlossiness}, [2]mgl32.Vec4{{1, 0, 0, 1}, {1, 1, 1, 0.25}})
	equal(t, "maps", [3]bool{m.ColorMap != nil, m.MetallicRoughnessMap != nil, m.SpecularGlossinessMap != nil}, [3]bool{false, false, true})
	m = load(`"specularFactor":[0,0,0],"glossinessFactor":0`)
	equal(t, "matte", [3]float32{m.Metallic, m.Roughness, m.SpecularColor.Len()}, [3]float32{0, 1, 0})
}
