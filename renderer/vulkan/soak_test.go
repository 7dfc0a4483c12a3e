package vulkan

import (
	"flag"
	"fmt"
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter"
	"rendercap/internal/testkit"
	"rendercap/internal/testkit/faultlayer"
	rt "rendercap/renderer/rendertest"
	"rendercap/scene"
)

var soakFrames = flag.Int("soak", 0, "frames for TestSoak, a multiple of 200; it then judges resident memory too, so runs without validation")

const (
	// soakLife is how many frames a generation of objects and assets lives.
	soakLife = 4
	// soakCycle is the period, in frames, of the sizes and modes that churn goes through.
	soakCycle = 40
)

// churn is a source whose every frame loads and spawns one of each kind of thing
// under ids never used before, and removes and evicts an earlier generation.
type churn struct{ next int }

func (c *churn) Next(frame int) (*scene.Delta, error) {
	if c.next > frame {
		return nil, nil
	}
	c.next++
	return &scene.Delta{Index: frame, Ops: generation(frame)}, nil
}

func generation(n int) []scene.Op {
	first, id := scene.AssetID(8*n), scene.ObjectID(4*n+1)
	mesh, texture, material, skin, clip, bank, tiles := first, first+1, first+2, first+3, first+4, first+5, first+6
	side := 4 * (1 + n%10)
	pixels := make([]byte, 4*side*side)
	for i := range pixels {
		pixels[i] = byte(n+i) | 1
	}
	look := rt.Unlit(material, white, scene.AlphaOpaque)
	look.ColorMap = &scene.Map{Texture: texture}
	body := rt.Spawn(id, mesh, material, origin, 1)
	body.Skin, body.Weights, body.Owns = &skin, []float32{0.5}, []scene.AssetID{mesh, texture, material, clip}
	sparks := &scene.FXCreate{ID: id + 2, Props: scene.Props{Parent: &id}, Emitter: scene.NewEmitter()}
	ops := []scene.Op{
		&scene.SetMesh{Asset: mesh, Mesh: &scene.Mesh{
			Positions:  []mgl32.Vec3{{-1, -1, 0}, {1, -1, 0}, {float32(n) / 1e6, 1, 0}},
			Influences: []scene.Influences{{Joints: make([][4]uint16, 3), Weights: []mgl32.Vec4{{1}, {1}, {1}}}},
			Targets:    make([]scene.Target, 1+n%5),
		}},
		&scene.SetTexture{Asset: texture, Texture: &scene.Texture{Width: side, Height: side, Pixels: pixels}}, look,
		&scene.Spawn{ID: id + 1}, &scene.SetSkin{Asset: skin, Skin: &scene.Skin{Joints: []scene.ObjectID{id + 1}}},
		&scene.SetClip{Asset: clip, Clip: &scene.Clip{Channels: []scene.Channel{
			{Object: id + 1, Path: scene.PathTranslation, Times: []float32{0, 1}, Values: []float32{0, 0, 0, 1, 0, 0}},
		}}},
		body, &scene.Play{Asset: &clip}, sparks, &scene.FXEmit{ID: sparks.ID, Count: 3},
		&scene.SetGlyphBank{Asset: bank, GlyphBank: &scene.GlyphBank{Width: side, Height: side, Tile: [2]int{4, 4}, Pixels: pixels}},
		&scene.SetTileScene{Asset: tiles, TileScene: &scene.TileScene{Layers: []scene.LayerData{{Glyphs: bank, Columns: 1, Tiles: []int32{0}}}}},
		&scene.BindScene{Asset: tiles},
	}
	if n >= soakLife {
		const assets, objects = 8 * soakLife, 4 * soakLife
		ops = append(ops, &scene.Remove{ID: id - objects}, &scene.Release{Asset: skin - assets}, &scene.Remove{ID: id + 1 - objects},
			&scene.Release{Asset: tiles - assets}, &scene.EvictGlyphs{Asset: bank - assets})
	}
	if n%(soakCycle/2) == 0 {
		phase := n / (soakCycle / 2) % 2
		ops = append(ops, &scene.SetOutput{Size: &[2]int{16 + 8*phase, 16}, AA: &[]string{"taa", "none"}[phase]})
	}
	return ops
}

// watcher fails a frame that has a message, or lacks part of the churn.
type watcher struct{}

func (watcher) Delta(_ int, _ *scene.Delta, _ uint64, rejected *adapter.Rejected) error {
	if rejected != nil {
		return &rejected.Rejection
	}
	return nil
}

func (watcher) Frame(r *adapter.Result) error {
	if want := 2*min(r.Plan.Frame+1, soakLife) + 1; len(r.Plan.Draws) != want || len(r.Frame.Messages) > 0 {
		return fmt.Errorf("frame %d has %d draws, want %d; messages: %v", r.Plan.Frame, len(r.Plan.Draws), want, r.Frame.Messages)
	}
	return nil
}

// footprint is what an idle renderer holds. The sizes are in bytes.
type footprint struct {
	heap, resident, device, deviceUsed, objects int
}

func measure(t *testing.T, e *Engine, layer faultlayer.Layer) footprint {
	e.gpu.collect(math.MaxUint64)
	debug.FreeOSMemory()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	statm, err := os.ReadFile("/proc/self/statm")
	testkit.Must(t, err)
	var virtual, pages int
	_, err = fmt.Sscan(string(statm), &virtual, &pages)
	testkit.Must(t, err)
	held := e.gpu.memory.held()
	f := footprint{int(stats.HeapAlloc), pages * os.Getpagesize(), held, held, int(layer.Report(t).Objects)}
	for _, b := range e.gpu.memory.blocks {
		for _, s := range b.free {
			f.deviceUsed -= s.size
		}
	}
	return f
}

func TestSoak(t *testing.T) {
	layer, e := faultlayer.Build(t).Install(t), New()
	o, frames := rt.Options(16, 16, adapter.Color, adapter.ID), 5*soakCycle
	o.InFlight = 3
	if *soakFrames > 0 {
		o.Validation, frames = adapter.ValidationOff, *soakFrames
	}
	r, source := rt.New(t, e, o), &churn{}
	var warm footprint
	for part := range 5 {
		testkit.Must(t, r.Run(t.Context(), source, frames/5, watcher{}))
		if n := len(e.gpu.retired); n > 10*o.InFlight {
			t.Errorf("%d things wait to be destroyed", n)
		}
		now := measure(t, e, layer)
		t.Logf("frame %6d: %+v", r.NextFrame(), now)
		if part == 0 {
			warm = now
		}
		// The slack is for the planner's tally of emitter ids, and for which slot drew the largest frame.
		if now.objects != warm.objects || now.device != warm.device || now.deviceUsed > warm.deviceUsed+16<<10 ||
			now.heap > warm.heap+32<<10+3*frames || *soakFrames > 0 && now.resident > warm.resident+warm.resident/20 {
			t.Errorf("%+v has grown from %+v", now, warm)
		}
	}
	messages, err := r.Close()
	if left := layer.Report(t).Objects; err != nil || len(messages) > 0 || left != 0 {
		t.Errorf("closing gives %v and %v, and leaves %d objects", err, messages, left)
	}
}

func TestDeltasWithoutFramesHoldNothingBack(t *testing.T) {
	layer := faultlayer.Build(t).Install(t)
	r := rt.New(t, New(), rt.Options(1, 1))
	r.Shoot()
	var warm int64
	for n := range 3 * soakCycle {
		r.Do(generation(n)...)
		if n == 2*soakLife {
			warm = layer.Report(t).Objects
		}
	}
	if now := layer.Report(t).Objects; now != warm {
		t.Errorf("the device's objects have gone from %d to %d", warm, now)
	}
}
