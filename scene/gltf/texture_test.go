package gltf_test

import (
	"os"
	"testing"

	"rendercap/internal/testkit"
	"rendercap/scene"
	"rendercap/scene/gltf"
)

func TestKTX2TexturesKeepTheirLevels(t *testing.T) {
	data, err := os.ReadFile("../../internal/codec/imagefile/testdata/mips.ktx2") // 19x6, with three levels
	testkit.Must(t, err)
	model := func(image []byte) *fixture {
		return newFixture(t).textured(`"uri":"absent.png"},{"uri":%q`, dataURI(image)).set(`
			"extensionsRequired":["KHR_texture_basisu"],
			"textures":[{"source":0,"extensions":{"KHR_texture_basisu":{"source":1}}}],
			"materials":[{"emissiveTexture":{"index":0}}]`)
	}
	m := model(data).load()
	texture := m.Asset(m.material().EmissiveMap.Texture).(*scene.Texture)
	sizes := []int{len(texture.Pixels)}
	for _, level := range texture.Mips {
		sizes = append(sizes, len(level))
	}
	equal(t, "bytes of each level", sizes, []int{19 * 6 * 4, 9 * 3 * 4, 4 * 1 * 4})
	refused(t, model(data[:len(data)-1]).save(), gltf.Options{}, "level 2 is cut short")
}
