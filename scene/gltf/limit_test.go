package gltf_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"rendercap/internal/limit"
	"rendercap/internal/testkit"
	"rendercap/scene/gltf"
)

// list returns n items, with each # replaced by the item's index plus first.
func list(item string, first, n int) string {
	items := make([]string, n)
	for i := range items {
		items[i] = strings.ReplaceAll(item, "#", fmt.Sprint(first+i))
	}
	return strings.Join(items, ",")
}

// blank replaces the accessors after the first with n that have no data.
func (f *fixture) blank(n int, kind string, count int) *fixture {
	return f.set(`"accessors":[%s,%s]`, f.accessors[0], list(fmt.Sprintf(`{"componentType":5126,"type":%q,"count":%d}`, kind, count), 0, n))
}

func TestSmallFilesThatAskForMuchAreRefusedBeforeAllocating(t *testing.T) {
	const instanced = `"mesh":0,"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"SCALE":1}}}`
	for name, c := range map[string]struct {
		limit limit.Limit
		build func(*fixture)
	}{
		"accessors without data": {limit.ModelBytes, func(f *fixture) {
			f.blank(20, "VEC3", 3<<24).set(`"meshes":[{"primitives":[%s]}]`, list(`{"attributes":{"POSITION":#}}`, 1, 20))
		}},
		"one accessor in many morph targets": {limit.ModelBytes, func(f *fixture) {
			f.blank(1, "VEC3", 3<<20).primitive(`"attributes":{"POSITION":1},"targets":[%s]`, list(`{"POSITION":1}`, 0, 500))
		}},
		"one sampler in many channels": {limit.ModelBytes, func(f *fixture) {
			f.blank(1, "VEC3", 1<<24).set(`"animations":[{"samplers":[{"input":0,"output":1}],"channels":[%s]}]`,
				list(`{"sampler":0,"target":{"node":0,"path":"scale"}}`, 0, 100))
		}},
		"a long name on many instances": {limit.ModelBytes, func(f *fixture) {
			f.blank(1, "VEC3", 1<<20).set(`"nodes":[{"name":%q,%s}]`, strings.Repeat("n", 1<<14), instanced)
		}},
		"instances on many nodes": {limit.Objects, func(f *fixture) {
			f.blank(1, "VEC3", 1<<20).set(`"scenes":[{"nodes":[%s]}],"nodes":[%s]`, list("#", 0, 5), list("{"+instanced+"}", 0, 5))
		}},
		"many primitives on many nodes": {limit.Objects, func(f *fixture) {
			f.set(`"scenes":[{"nodes":[%s]}],"nodes":[%s],"meshes":[{"primitives":[%s]}]`,
				list("#", 0, 2100), list(`{"mesh":0}`, 0, 2100), list(`{"attributes":{"POSITION":0}}`, 0, 2100))
		}},
		"a deep chain": {limit.Nesting, func(f *fixture) { f.set(`"nodes":[%s,{}]`, list(`{"children":[#]}`, 1, 2000)) }},
		"many large images": {limit.ModelPixels, func(f *fixture) {
			// The header of a lossless WebP image of 16,384 by 8,192 pixels.
			const header = "RIFF\x12\x00\x00\x00WEBPVP8L\x06\x00\x00\x00\x2f\xff\xff\xff\x07\x00"
			first := len(f.views)
			for range 40 {
				f.view([]byte(header), 0)
			}
			f.set(`"meshes":[{"primitives":[%s]}],"materials":[%s],"textures":[%s],"images":[%s]`,
				list(`{"attributes":{"POSITION":0},"material":#}`, 0, 40), list(`{"normalTexture":{"index":#}}`, 0, 40),
				list(`{"source":#}`, 0, 40), list(`{"bufferView":#}`, first, 40))
		}},
		"a long path": {limit.PathBytes, func(f *fixture) { f.textured(`"uri":%q`, strings.Repeat("a/", 1<<16)) }},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			c.build(f)
			path := f.save()
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			refused(t, path, gltf.Options{}, c.limit.Name)
			runtime.ReadMemStats(&after)
			if n := after.TotalAlloc - before.TotalAlloc; n > 16<<20 {
				t.Errorf("%d bytes were allocated", n)
			}
		})
	}
}

func TestLongListsAreRefused(t *testing.T) {
	// Decoding the nodes would stop at the bad one.
	path := newFixture(t).set(`"nodes":[{"mesh":-1},%s]`, list("{}", 0, 100)).save()
	testkit.Lower(t, &limit.Objects, 100)
	refused(t, path, gltf.Options{}, "/nodes: 101 is past", limit.Objects.Name)
	testkit.Lower(t, &limit.ModelItems, 100)
	refused(t, path, gltf.Options{}, limit.ModelItems.Name)
}

func TestAFileIsReadOnceHoweverOftenItIsNamed(t *testing.T) {
	f := newFixture(t).textured(`"uri":"a.png"},{"uri":"a.png"},{"uri":"./a.png"`)
	f.set(`"textures":[%s],"materials":[{"normalTexture":{"index":0},"occlusionTexture":{"index":1},"emissiveTexture":{"index":2}}]`,
		list(`{"source":#}`, 0, 3))
	img := picture(t)
	f.write("a.png", img)
	testkit.Lower(t, &limit.ModelFiles, int64(len(img)))
	m := f.load().material()
	equal(t, "texture", m.OcclusionMap.Texture, m.NormalMap.Texture)
	limit.ModelFiles.Max--
	refused(t, f.save(), gltf.Options{}, "/images/0/uri", limit.ModelFiles.Name)
}

func TestURLsAndAbsolutePathsAreRefused(t *testing.T) {
	f := newFixture(t)
	there := f.write("a.bin", f.bin)
	for uri, want := range map[string]string{
		"file://" + there: "URL", "FILE:a.bin": "URL", "file%3Aa.bin": "URL", "https://example.invalid/a.bin": "URL",
		there: "absolute", "/" + there: "absolute", `C:\a.bin`: "absolute", `\\example.invalid\a.bin`: "absolute",
		strings.ReplaceAll(there, "/", "%2F"): "absolute", strings.ReplaceAll(there, "/", `\`): "absolute",
	} {
		_, err := gltf.Load(f.write("m.gltf", f.gltf(uri)), gltf.Options{})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", uri, err, want)
		}
	}
}

// growths each build a model whose size is in proportion to n.
var growths = map[string]func(f *fixture, n int){
	"wide": func(f *fixture, n int) {
		f.set(`"nodes":[{"children":[%s]},%s]`, list("#", 1, n), list(`{"mesh":0}`, 0, n))
	},
	"deep": func(f *fixture, n int) {
		const depth = 1000
		var roots, chains []string
		for i := 0; i < n; i += depth {
			roots, chains = append(roots, fmt.Sprint(i)), append(chains, list(`{"mesh":0,"children":[#]}`, i+1, depth-1), "{}")
		}
		f.set(`"scenes":[{"nodes":[%s]}],"nodes":[%s]`, strings.Join(roots, ","), strings.Join(chains, ","))
	},
	"materials": func(f *fixture, n int) {
		f.set(`"meshes":[{"primitives":[%s]}],"materials":[%s]`, list(`{"attributes":{"POSITION":0},"material":#}`, 0, n), list(`{"name":"#"}`, 0, n))
	},
	"shared vertices": func(f *fixture, n int) {
		indices := make([]uint32, 30*n)
		for i := range indices {
			indices[i] = uint32(i)
		}
		f.numbered(len(indices))
		view := f.view(indices, 0)
		for i := range n {
			f.accessors = append(f.accessors, fmt.Sprintf(`{"bufferView":%d,"byteOffset":%d,"componentType":5125,"type":"SCALAR","count":30}`, view, 120*i))
		}
		f.set(`"accessors":[%s],"meshes":[{"primitives":[%s]}]`, strings.Join(f.accessors, ","), list(`{"attributes":{"POSITION":1},"indices":#}`, 2, n))
	},
	"shared image": func(f *fixture, n int) {
		f.textured(`"bufferView":%d`, f.view(append(picture(f.t), make([]byte, 100*n)...), 0))
		f.set(`"meshes":[{"primitives":[%s]}],"materials":[%s],"textures":[%s],"images":[%s]`,
			list(`{"attributes":{"POSITION":0,"TEXCOORD_0":1},"material":#}`, 0, n), list(`{"normalTexture":{"index":#}}`, 0, n),
			list(`{"source":#}`, 0, n), list(`{"bufferView":1}`, 0, n))
	},
	"channels": func(f *fixture, n int) {
		f.set(`"scenes":[{"nodes":[%s]}],"nodes":[%s],"animations":[{"samplers":[{"input":%d,"output":0}],"channels":[%s]}]`,
			list("#", 0, n), list("{}", 0, n), f.accessor([]float32{0, 1, 2}, f32, "SCALAR", 3),
			list(`{"sampler":0,"target":{"node":#,"path":"scale"}}`, 0, n))
	},
	"joints": func(f *fixture, n int) {
		f.skinned(1).set(`"scenes":[{"nodes":[%s]}],"nodes":[%s],"skins":[{"joints":[%[1]s]}]`, list("#", 0, n), list(`{"mesh":0,"skin":0}`, 0, n))
	},
}

// BenchmarkTenTimesTheModel loads, applies and hashes models of 2,000 and 20,000
// parts in turn, and reports the ratio of the costs, which should be near 10.
func BenchmarkTenTimesTheModel(b *testing.B) {
	for name, grow := range growths {
		b.Run(name, func(b *testing.B) {
			var paths [2]string
			for i, n := range []int{2000, 20_000} {
				f := newFixture(b)
				grow(f, n)
				paths[i] = f.write("m.glb", f.glb())
			}
			var spent [2]float64
			for b.Loop() {
				for i, times := range []int{10, 1} {
					start := b.Elapsed()
					for range times {
						load(b, paths[i], gltf.Options{}).Hash()
					}
					spent[i] += (b.Elapsed() - start).Seconds() / float64(times)
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(1000*spent[1]/float64(b.N), "ms/large")
			b.ReportMetric(spent[1]/spent[0], "ratio")
		})
	}
}
