package vulkan

import (
	"fmt"
	"syscall"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter"
	"rendercap/internal/testkit"
	rt "rendercap/renderer/rendertest"
	"rendercap/scene"
)

// cell places the ith object on a grid that fits the view.
func cell(i int, mesh, material scene.AssetID) *scene.Spawn {
	return rt.Spawn(scene.ObjectID(i+1), mesh, material, mgl32.Vec3{float32(i%100)/50 - 1, float32(i/100%100)/50 - 1, 0}, 0.02)
}

func flatPixels(side, i int) []byte {
	pixels := make([]byte, 0, 4*side*side)
	for range side * side {
		pixels = append(pixels, byte(i), byte(i>>8), 99, 255)
	}
	return pixels
}

func manyMaterials(t testing.TB, n int) []scene.Op {
	ops := []scene.Op{rt.Shape(t, 1, "quad")}
	for i := range n {
		texture, material := scene.AssetID(2+2*i), scene.AssetID(3+2*i)
		look := rt.Unlit(material, white, scene.AlphaOpaque)
		look.ColorMap = &scene.Map{Texture: texture}
		ops = append(ops, &scene.SetTexture{Asset: texture, Texture: &scene.Texture{Width: 4, Height: 4, Pixels: flatPixels(4, i)}}, look, cell(i, 1, material))
	}
	return ops
}

func manyMeshes(_ testing.TB, n int) []scene.Op {
	ops := []scene.Op{rt.Unlit(1, white, scene.AlphaOpaque)}
	for i := range n {
		id := scene.AssetID(2 + i)
		ops = append(ops, &scene.SetMesh{Asset: id, Mesh: &scene.Mesh{
			Positions: []mgl32.Vec3{{-1, -1, 0}, {1, -1, 0}, {float32(i) / 1e5, 1, 0}}, Indices: []uint32{0, 1, 2},
		}}, cell(i, id, 1))
	}
	return ops
}

func manyLayers(_ testing.TB, n int) []scene.Op {
	layers := make([]scene.LayerData, n)
	for i := range layers {
		layers[i] = scene.LayerData{Glyphs: 100, Columns: 1, Tiles: []int32{int32(i % 6)}}
	}
	return bound(layers...)
}

// BenchmarkTenTimesAsMany loads and draws a scene under validation, and then one
// ten times as large. Its ratio, of processor time, should be at most 12.
func BenchmarkTenTimesAsMany(b *testing.B) {
	for _, kind := range []struct {
		name string
		ops  func(testing.TB, int) []scene.Op
		few  []int
	}{
		{"materials", manyMaterials, []int{500, 2000}},
		{"meshes", manyMeshes, []int{500, 2000}},
		{"layers", manyLayers, []int{25}}, // a tile scene holds 256
	} {
		for _, n := range kind.few {
			b.Run(fmt.Sprintf("%s/%d", kind.name, n), func(b *testing.B) {
				var few, many time.Duration
				for b.Loop() {
					few += drawCost(b, kind.ops(b, n))
					many += drawCost(b, kind.ops(b, 10*n))
				}
				b.ReportMetric(few.Seconds()/float64(b.N), "few-s")
				b.ReportMetric(many.Seconds()/float64(b.N), "many-s")
				b.ReportMetric(float64(many)/float64(few), "ratio")
			})
		}
	}
}

// drawCost returns the processor time to start an engine, draw ops and stop.
func drawCost(b *testing.B, ops []scene.Op) time.Duration {
	used := func() time.Duration {
		var u syscall.Rusage
		testkit.Must(b, syscall.Getrusage(syscall.RUSAGE_SELF, &u))
		return time.Duration(u.Utime.Nano() + u.Stime.Nano())
	}
	before := used()
	r := rt.New(b, New(), rt.Options(64, 64, adapter.Color, adapter.ID))
	r.Shoot(ops...)
	_, err := r.Close()
	testkit.Must(b, err)
	return used() - before
}
