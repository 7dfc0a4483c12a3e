package sandbox

import (
	"testing"

	"rendercap/adapter"
)

func TestVGoesThroughTheVariants(t *testing.T) {
	r := visit(t, `{"asset":{"version":"2.0"},"scenes":[{"nodes":[0]}],"nodes":[{"mesh":0}],
	"extensions":{"KHR_materials_variants":{"variants":[{"name":"both"},{"name":"masked"}]}},
	"materials":[{},{"doubleSided":true},{"alphaMode":"MASK"}],
	"meshes":[{"primitives":[{"attributes":{"POSITION":0},"material":0,"extensions":{"KHR_materials_variants":{
		"mappings":[{"material":1,"variants":[0]},{"material":2,"variants":[1]}]}}}]}],
	"accessors":[{"bufferView":0,"componentType":5126,"count":3,"type":"VEC3"}],"bufferViews":[{"buffer":0,"byteLength":36}],
	"buffers":[{"byteLength":36,"uri":"data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}]}`,
		Options{Settings: plain})
	var keys [5]adapter.PipelineKey
	for i := range keys {
		keys[i] = r.rest().Draws[0].Key
		r.press("v")
	}
	if keys[0] == keys[1] || keys[1] == keys[2] || keys[2] == keys[0] || keys[3] != keys[0] || keys[4] != keys[1] {
		t.Errorf("the keys are %v; want the default's, each variant's, and round again", keys)
	}
}
