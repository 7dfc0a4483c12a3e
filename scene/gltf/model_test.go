package gltf_test

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/internal/testkit"
	"rendercap/scene"
	"rendercap/scene/gltf"
)

func TestSamplers(t *testing.T) {
	const nearest, none = scene.FilterNearest, scene.FilterNone
	for members, want := range map[string]scene.Sampler{
		``: {},
		`"magFilter":9729,"minFilter":9987,"wrapS":10497`: {},
		`"magFilter":9728`:            {Mag: nearest},
		`"minFilter":9728`:            {Min: nearest, Mip: none},
		`"minFilter":9729`:            {Mip: none},
		`"minFilter":9984`:            {Min: nearest, Mip: nearest},
		`"minFilter":9985`:            {Mip: nearest},
		`"minFilter":9986`:            {Min: nearest},
		`"wrapS":33071,"wrapT":33648`: {WrapU: scene.WrapClamp, WrapV: scene.WrapMirror},
	} {
		f := newFixture(t).textured(`"uri":%q`, dataURI(picture(t)))
		f.set(`"textures":[{"source":0,"sampler":1}],"samplers":[{"wrapS":33648},{%s}]`, members)
		equal(t, members, f.load().material().ColorMap.Sampler, want)
	}
}

func TestMaterials(t *testing.T) {
	equal(t, "the default", newFixture(t).load().material().Digest(), (&scene.Material{
		Color: mgl32.Vec4{1, 1, 1, 1}, Metallic: 1, Roughness: 1, NormalScale: 1, OcclusionStrength: 1,
		Alpha: scene.AlphaOpaque, Cutoff: 0.5,
	}).Digest())

	got := newFixture(t).textured(`"uri":%q`, dataURI(picture(t))).set(`
		"extensionsRequired":["KHR_materials_unlit"],
		"samplers":[{"wrapS":33071}],"textures":[{"source":0},{"source":0,"sampler":0}],
		"materials":[{"name":"é","alphaMode":"MASK","alphaCutoff":0,"doubleSided":true,"emissiveFactor":[0,0.5,1],
			"pbrMetallicRoughness":{"baseColorFactor":[0.1,0.2,0.3,0.4],"metallicFactor":0,"roughnessFactor":0.25,
				"metallicRoughnessTexture":{"index":0}},
			"normalTexture":{"index":1,"scale":-2},"occlusionTexture":{"index":0,"texCoord":1,"strength":0.75},
			"emissiveTexture":{"index":1,"texCoord":1},"extensions":{"KHR_materials_unlit":{}}}]`).load().material()
	clamp := scene.Sampler{WrapU: scene.WrapClamp}
	want := &scene.Material{
		Name: "é", Color: mgl32.Vec4{0.1, 0.2, 0.3, 0.4}, Emissive: mgl32.Vec3{0, 0.5, 1}, Roughness: 0.25,
		NormalScale: -2, OcclusionStrength: 0.75, Alpha: scene.AlphaMask, DoubleSided: true, Unlit: true,
		MetallicRoughnessMap: &scene.Map{Texture: 1}, NormalMap: &scene.Map{Texture: 1, Sampler: clamp},
		OcclusionMap: &scene.Map{Texture: 1, UV: 1}, EmissiveMap: &scene.Map{Texture: 1, UV: 1, Sampler: clamp},
	}
	if got.Digest() != want.Digest() {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestCameras(t *testing.T) {
	got := newFixture(t).set(`"scenes":[{"nodes":[0,1,2]}],"nodes":[{"camera":1},{"camera":0},{"camera":0}],"cameras":[
		{"name":"lens","type":"perspective","perspective":{"yfov":0.5,"znear":0.25,"zfar":50}},
		{"type":"orthographic","orthographic":{"xmag":7,"ymag":3,"znear":0,"zfar":9}},
		{"type":"perspective","perspective":{"yfov":1,"znear":2}}]`).load().Cameras
	ahead, up := mgl32.Vec3{0, 0, -1}, mgl32.Vec3{0, 1, 0}
	equal(t, "cameras", got, []gltf.Camera{
		{Name: "lens", Camera: scene.Camera{Target: ahead, Up: up, Parent: 2, FOV: mgl32.RadToDeg(0.5), Near: 0.25, Far: 50}},
		{Camera: scene.Camera{Target: ahead, Up: up, Parent: 1, FOV: scene.DefaultCamera().FOV, Height: 6, Far: 9}, Aspect: 7.0 / 3},
		{Camera: scene.Camera{Target: ahead, Up: up, FOV: mgl32.RadToDeg(1), Near: 2, Far: 2e6}},
	})
}

func TestTheDefaultSceneAndItsTransforms(t *testing.T) {
	got := newFixture(t).set(`"scene":1,"scenes":[{"nodes":[2]},{"nodes":[1]}],"nodes":[
		{"mesh":0,"translation":[1,2,3],"rotation":[0,0,0.70710678,0.70710678],"scale":[-1,2,1]},
		{"children":[0],"matrix":[2,0,0,0,0,2,0,0,0,0,2,0,10,0,0,1]},{"mesh":0}]`).load()
	// (1,1,0) is scaled to (-1,2,0), turned to (-2,-1,0) and moved to (-1,1,3).
	if p, want := mgl32.TransformCoordinate(mgl32.Vec3{1, 1, 0}, got.World(1)), (mgl32.Vec3{8, 2, 6}); p.Sub(want).Len() > 1e-5 {
		t.Errorf("the point is at %v, want %v", p, want)
	}
	equal(t, "a node of another scene", got.Object(3), nil)
}

func TestASecondPlacementHasItsOwnIDs(t *testing.T) {
	const primitive = `{"attributes":{"POSITION":0,"TEXCOORD_0":1},"material":0}`
	got := newFixture(t).textured(`"uri":%q`, dataURI(picture(t))).
		set(`"nodes":[{"name":"n","mesh":0}],"meshes":[{"primitives":[%s,%[1]s]}]`, primitive).load()
	p := gltf.Placement{Parent: 1, FirstObject: 11, FirstAsset: 101}
	_, err := got.Apply(&scene.Delta{Index: 1, Ops: got.Ops(p)})
	testkit.Must(t, err)
	equal(t, "assets", got.AssetIDs(p), []scene.AssetID{101, 102, 103, 104})
	equal(t, "the root's parent", got.Object(11).Parent, 1)
	first, second := got.Object(3), got.Object(13)
	equal(t, "a primitive's parent", second.Parent, 11)
	equal(t, "a primitive's name", second.Name, "n[1]")
	equal(t, "its mesh", second.Mesh, first.Mesh+100)
	texture := func(o *scene.Object) scene.AssetID { return got.Asset(o.Material).(*scene.Material).ColorMap.Texture }
	equal(t, "its texture", texture(second), texture(first)+100)
}
