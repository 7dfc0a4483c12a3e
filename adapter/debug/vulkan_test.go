//go:build cgo

package debug_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter"
	"rendercap/adapter/debug"
	"rendercap/internal/srgb"
	"rendercap/internal/testkit"
	"rendercap/renderer/rendertest"
	"rendercap/renderer/vulkan"
	"rendercap/scene"
	"rendercap/scene/scenario"
)

// sketch makes seeded content.
type sketch struct {
	*rand.Rand
	t *testing.T
}

func (k sketch) within(reach float32) float32 { return reach * (2*k.Float32() - 1) }

func (k sketch) point(reach float32) mgl32.Vec3 {
	return mgl32.Vec3{k.within(reach), k.within(reach), k.within(reach)}
}

func (k sketch) color() mgl32.Vec4 {
	return mgl32.Vec4{k.Float32(), k.Float32(), k.Float32(), k.Float32()}
}

// pixels returns n RGBA texels, each clear, half clear or opaque.
func (k sketch) pixels(n int) (pixels []byte) {
	for range n {
		pixels = append(pixels, byte(k.Uint32()), byte(k.Uint32()), byte(k.Uint32()), []byte{0, 100, 255, 255}[k.IntN(4)])
	}
	return pixels
}

// soup is scattered primitives, some of which reach behind the eye.
func (k sketch) soup(topology scene.Topology, vertices int) *scene.Mesh {
	mesh := &scene.Mesh{Topology: topology}
	for range vertices {
		mesh.Positions, mesh.Colors = append(mesh.Positions, k.point(6)), append(mesh.Colors, k.color())
	}
	return mesh
}

func show(mesh *scene.Mesh, alpha scene.AlphaMode, scale float32) []scene.Op {
	return []scene.Op{
		&scene.SetMesh{Asset: 1, Mesh: mesh}, rendertest.Unlit(2, mgl32.Vec4{1, 0.8, 2, 1}, alpha), rendertest.Spawn(7, 1, 2, mgl32.Vec3{}, scale),
	}
}

// doubleSided gives the material of show two sides, and an alpha that makes some texels opaque.
func doubleSided(ops []scene.Op) []scene.Op {
	for i := range ops[0].(*scene.SetMesh).Colors[:15] {
		ops[0].(*scene.SetMesh).Colors[i][3] = 1
	}
	ops[1].(*scene.SetMaterial).DoubleSided = true
	return ops
}

func (k sketch) deformed() []scene.Op {
	mesh := k.soup(scene.Triangles, 30)
	mesh.Targets, mesh.Influences = []scene.Target{{}, {Positions: k.soup("", 30).Positions}}, make([]scene.Influences, 2)
	for i := range 2 * len(mesh.Positions) {
		set := &mesh.Influences[i%2]
		set.Joints, set.Weights = append(set.Joints, [4]uint16{uint16(i % 2), 2, 99}), append(set.Weights, mgl32.Vec4{k.Float32(), k.Float32()})
	}
	ops := show(mesh, scene.AlphaOpaque, 1)
	for id := range scene.ObjectID(3) {
		ops = append(ops, &scene.Spawn{ID: 1 + id, Props: scene.Props{Position: new(k.point(2)), Scale: new(k.point(0.5).Add(mgl32.Vec3{1, 1, 1}))}})
	}
	return append(ops, &scene.SetSkin{Asset: 3, Skin: &scene.Skin{Joints: []scene.ObjectID{1, 2, 3}}},
		&scene.Update{ID: 7, Props: scene.Props{Skin: new(scene.AssetID(3)), Weights: []float32{1, 0.3}}})
}

func (k sketch) mapped(side int, use scene.Map) []scene.Op {
	material := rendertest.Unlit(2, mgl32.Vec4{1, 1, 1, 1}, scene.AlphaMask)
	use.Texture, material.ColorMap = 3, &use
	return []scene.Op{
		&scene.SetTexture{Asset: 3, Texture: &scene.Texture{Width: side, Height: side + 1, Pixels: k.pixels(side * (side + 1))}},
		rendertest.Shape(k.t, 1, "quad"), material, rendertest.Spawn(7, 1, 2, mgl32.Vec3{}, 3.7),
	}
}

// layersAndParticles has every flip of an oblong tile, before and behind the scene.
func (k sketch) layersAndParticles() []scene.Op {
	const layer = `"glyphs": 10, "columns": 3, "tiles": [0, 1, 2, 3, -1, 0, 1, 2, 3], "flips": [0, 1, 2, 3, 0, 4, 5, 6, 7]`
	return append(show(k.soup(scene.Triangles, 9), scene.AlphaOpaque, 0.5), append([]scene.Op{
		&scene.SetGlyphBank{Asset: 10, GlyphBank: &scene.GlyphBank{Width: 8, Height: 12, Tile: [2]int{4, 6}, Pixels: k.pixels(8 * 12)}},
	}, parse(k.t, fmt.Sprintf(`
		{"op": "tile_scene", "asset": 11, "layers": [
			{%s, "id": 20, "wrap": true, "zoom": 1.5, "scroll": [2.25, -7], "color": [1, 0.5, 1, 0.8]},
			{%[1]s, "id": 21, "front": true, "zoom": 3, "position": [-4.5, 20]}]},
		{"op": "bind_scene", "asset": 11},
		{"op": "fx_create", "id": 30, "position": [1, 0, 1], "rate": 0, "size": 1.5, "color": [0.2, 1, 3, 0.6]},
		{"op": "fx_create", "id": 31, "position": [0, 1, 0], "rate": 0, "size": 2, "color": [2, 0.5, 0, 1], "additive": true},
		{"op": "fx_emit", "id": 30, "count": 2}, {"op": "fx_emit", "id": 31, "count": 1}`, layer))...)...)
}

func parse(t *testing.T, ops string) []scene.Op {
	t.Helper()
	_, delta, err := scenario.NewDecoder(scenario.Options{}).Delta([]byte(`{"ops": [` + ops + `]}`))
	testkit.Must(t, err)
	return delta.Ops
}

// Unlit scenes leave the two engines nothing to differ in, so colour counts too.
func TestUnlitScenesMatchVulkan(t *testing.T) {
	o := rendertest.Options(160, 120, adapter.Color, adapter.Depth, adapter.ID)
	o.Tonemap, o.Exposure, o.Background = adapter.TonemapNeutral, 0.5, mgl32.Vec4{0.1, 0.2, 0.3, 0.5}
	full := rendertest.New(t, vulkan.New(), o)
	o.Validation = adapter.ValidationOff
	flat := rendertest.New(t, debug.New(debug.Options{}), o)

	k := sketch{rand.New(rand.NewPCG(5, 6)), t}
	for _, c := range []struct {
		name string
		ops  []scene.Op
	}{
		{"triangles", show(k.soup(scene.Triangles, 60), scene.AlphaOpaque, 1)},
		{"mirrored", show(k.soup(scene.Triangles, 60), scene.AlphaOpaque, -1)},
		{"masked", show(k.soup(scene.Triangles, 60), scene.AlphaMask, 1)},
		{"blended", show(k.soup(scene.Triangles, 60), scene.AlphaBlend, 1)},
		{"blended, with two sides", doubleSided(show(k.soup(scene.Triangles, 60), scene.AlphaBlend, 1))},
		{"lines", show(k.soup(scene.Lines, 100), scene.AlphaOpaque, 1)},
		{"points", show(k.soup(scene.Points, 3000), scene.AlphaOpaque, 1)},
		{"orthographic", append(show(k.soup(scene.Triangles, 60), scene.AlphaOpaque, 1), parse(t, `{"op": "camera", "height": 8, "near": 3, "far": 7}`)...)},
		{"deformed", k.deformed()},
		{"magnified", k.mapped(3, scene.Map{Rotation: 0.4, Scale: &mgl32.Vec2{3, -2}, Offset: mgl32.Vec2{-1, 1}, Sampler: scene.Sampler{WrapU: scene.WrapMirror}})},
		{"nearest", k.mapped(5, scene.Map{Scale: &mgl32.Vec2{2, 2}, Sampler: scene.Sampler{Mag: scene.FilterNearest, WrapV: scene.WrapClamp}})},
		{"minified", k.mapped(200, scene.Map{Scale: &mgl32.Vec2{2, 1}, Sampler: scene.Sampler{Mip: scene.FilterNearest, Min: scene.FilterNearest}})},
		{"layers and particles", k.layersAndParticles()},
	} {
		t.Run(c.name, func(t *testing.T) {
			ops := append([]scene.Op{&scene.Clear{}}, c.ops...)
			percent := 99
			if full.Coarse() && (c.name == "lines" || c.name == "points") {
				percent = 80 // they are all edge
			}
			mustMatch(t, flat.For(t).Shoot(ops...), full.For(t).Shoot(ops...), percent)
		})
	}
}

// mustMatch wants a share of the pixels that either shot draws in to agree.
func mustMatch(t *testing.T, got, want *rendertest.Shot, percent int) {
	t.Helper()
	b := want.Result.Plan.Background
	background := [4]byte{srgb.Byte(b[0]), srgb.Byte(b[1]), srgb.Byte(b[2]), byte(255*b[3] + 0.5)}
	var judged, agreed int
	for i := range want.Width * want.Height {
		x, y := i%want.Width, i/want.Width
		a, b := got.Color(x, y), want.Color(x, y)
		if a == background && b == background && got.ID(x, y)|want.ID(x, y) == 0 {
			continue
		}
		depth := want.Float(adapter.Depth, x, y, 0)
		same := got.ID(x, y) == want.ID(x, y) && mgl32.Abs(got.Float(adapter.Depth, x, y, 0)-depth) <= 0.005*depth
		for c := range a {
			same = same && max(a[c], b[c])-min(a[c], b[c]) <= 3
		}
		if judged++; same {
			agreed++
		}
	}
	t.Logf("%d of %d pixels agree", agreed, judged)
	if judged < 100 || 100*agreed < percent*judged {
		t.Errorf("want %d%% of at least 100", percent)
	}
}
