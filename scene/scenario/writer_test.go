package scenario

import (
	"bytes"
	"errors"
	"io"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/scene"
	"rendercap/scene/shader"
)

// opsOfEveryKind uses each of the scene's op types, and leaves much behind.
func opsOfEveryKind(t testing.TB) []scene.Op {
	pixels := []byte("sixteen RGBA ...")
	material := scene.NewMaterial()
	material.Roughness, material.Alpha, material.Emissive = 0, scene.AlphaBlend, mgl32.Vec3{3, 0, 1e-7}
	material.ColorMap = &scene.Map{Texture: 2, Sampler: scene.Sampler{Mag: scene.FilterNearest}, Scale: &mgl32.Vec2{2, 3}}
	light := scene.NewLight(scene.Spot)
	light.Intensity = 0
	point := []mgl32.Vec3{{1.0 / 3, float32(math.Copysign(0, -1)), math.SmallestNonzeroFloat32}}
	bank := func(id scene.AssetID) scene.Op {
		return &scene.SetGlyphBank{Asset: id, GlyphBank: &scene.GlyphBank{
			Width: 2, Height: 2, Pixels: pixels, Tile: [2]int{1, 1}, Runes: []rune("aé"),
		}}
	}
	compiled := func(id scene.AssetID, stage scene.Stage, text string, params ...float32) scene.Op {
		s, err := shader.Compile(stage, "a.glsl", text, nil)
		if err != nil {
			t.Fatal(err)
		}
		s.Params = params
		return &scene.SetShader{Asset: id, Shader: s}
	}
	material.Shader, material.Params = new(scene.AssetID(70)), []float32{1, 2}
	return []scene.Op{
		&scene.Cut{}, &scene.SetClock{Time: new(0.1), Rate: new(0.0)}, &scene.SetOutput{Size: &[2]int{3, 2}, AA: new("taa")},
		&scene.Clear{}, &scene.Ignored{ID: 1, Extension: "EXAMPLE_glow", Digest: "00"},
		compiled(70, scene.StageMaterial, "void surface(inout rc_Surface s) {} // none\n"),
		compiled(71, scene.StagePost, "vec4 post(ivec2 p) { return rc_param4(0); }", 0.5),
		compiled(72, scene.StageResolve, "vec4 resolve(ivec2 p) { return rc_color(p); }"),
		&scene.SetMesh{Asset: 1, Mesh: &scene.Mesh{
			Topology: scene.Points, Positions: point, Colors: []mgl32.Vec4{{1, 1, 1, 0}}, Targets: []scene.Target{{Positions: point}},
			Influences: []scene.Influences{{Joints: make([][4]uint16, 1), Weights: []mgl32.Vec4{{1}}}},
		}},
		&scene.SetTexture{Asset: 2, Texture: &scene.Texture{Width: 2, Height: 2, Pixels: pixels, Mips: [][]byte{{1, 2, 3, 4}}}},
		&scene.SetMaterial{Asset: 0, Material: material},
		&scene.SetMaterial{Asset: -5, Material: scene.NewMaterial()},
		&scene.SetSkin{Asset: 4, Skin: &scene.Skin{Joints: []scene.ObjectID{1}, InverseBind: []mgl32.Mat4{mgl32.Ident4()}}},
		&scene.Group{Ops: []scene.Op{
			&scene.Group{},
			&scene.Spawn{ID: 1, Owns: []scene.AssetID{1}, Props: scene.Props{Name: new("null \"}\n"), Matrix: new(mgl32.HomogRotate3DX(1))}},
			&scene.Spawn{ID: 2, Props: scene.Props{
				Parent: new(scene.ObjectID(1)), Mesh: new(scene.AssetID(1)), Material: new(scene.AssetID(-5)), Skin: new(scene.AssetID(4)),
				Position: &point[0], Visible: new(false), Weights: []float32{0.1},
			}},
		}},
		&scene.Update{ID: 2, Props: scene.Props{Material: new(scene.NoAsset), Weights: []float32{}}},
		&scene.Update{ID: 2, Props: scene.Props{Position: &mgl32.Vec3{0.1, 0, -1}}},
		&scene.Release{Asset: -5},
		&scene.Spawn{ID: 3},
		&scene.Remove{ID: 3},
		&scene.SetLight{ID: math.MaxUint32, Light: light},
		&scene.SetCamera{Parent: new(scene.ObjectID(2)), Height: new(float32(3))},
		&scene.SetEnvironment{EnvironmentMap: &scene.EnvironmentMap{Width: 1, Height: 1, Pixels: []float32{0, 1.0 / 3, 9}}},
		&scene.SetEnvironment{Intensity: new(float32(0))},
		&scene.SetClip{Asset: 5, Clip: &scene.Clip{Name: "slide", Channels: []scene.Channel{
			{Object: 1, Path: scene.PathTranslation, Interpolation: scene.Step, Times: []float32{0.1}, Values: []float32{1, 2, 3}},
		}}},
		&scene.StopClip{Asset: new(scene.AssetID(5))},
		&scene.Play{Asset: new(scene.AssetID(5)), Start: new(0.5), Loop: new(false)},
		&scene.FXCreate{ID: 6, Emitter: scene.NewEmitter()},
		&scene.FXUpdate{ID: 6},
		&scene.FXEmit{ID: 6, Count: 3},
		&scene.FXStop{ID: 6},
		bank(100), bank(101),
		&scene.MoveGlyphs{Asset: 100, Slot: 7},
		&scene.EvictGlyphs{Asset: 101},
		&scene.SetTileScene{Asset: 200, TileScene: &scene.TileScene{Layers: []scene.LayerData{
			{Glyphs: 100, Columns: 2, Tiles: []int32{0, 1, -1, 3}, Flips: []uint8{0, 7, 0, 1}},
			{Glyphs: 100, Text: new("")},
		}}},
		&scene.UnbindScene{}, &scene.RestoreBinding{Asset: 200},
		&scene.BindScene{Asset: 200},
		&scene.EditTiles{Asset: 200, At: [2]int{0, 1}, Tiles: []int32{2}, Flips: []uint8{4}},
		&scene.UpdateLayer{Asset: 200, Layer: 1, Text: new("aé\n\ta"), LayerProps: scene.LayerProps{Opacity: new(float32(0))}},
	}
}

// writeStream writes each delta at the frame of its place in the list.
func writeStream(t *testing.T, h Header, deltas ...*scene.Delta) []byte {
	t.Helper()
	var out bytes.Buffer
	w, err := NewWriter(&out, h)
	for frame := 0; err == nil && frame < len(deltas); frame++ {
		err = w.Write(frame, deltas[frame])
	}
	if err != nil {
		t.Fatal(err)
	}
	if lines := bytes.Count(out.Bytes(), []byte("\n")); lines != len(deltas)+1 {
		t.Errorf("%d lines for a header and %d deltas", lines, len(deltas))
	}
	return out.Bytes()
}

// replayWritten applies what writeStream wrote to a new scene.
func replayWritten(t *testing.T, stream []byte) (Header, *scene.Scene) {
	t.Helper()
	r, err := NewReader(bytes.NewReader(stream), "written", Options{})
	if err != nil {
		t.Fatal(err)
	}
	for s := scene.New(); ; {
		frame, d, err := r.Read()
		if errors.Is(err, io.EOF) {
			return r.Header, s
		}
		if err != nil || frame != d.Index {
			t.Fatalf("frame %d: %v", frame, err)
		}
		_, err = s.Apply(d)
		if rejected, ok := errors.AsType[*scene.Rejection](err); ok && rejected.Code == d.Expect {
			continue
		}
		if err != nil || d.Expect != "" {
			t.Fatalf("delta %d expects %q, and got %v", d.Index, d.Expect, err)
		}
	}
}

func TestWrittenOpsAndSnapshotsReadBack(t *testing.T) {
	validate := streamValidator(t)
	want, history := scene.New(), opsOfEveryKind(t)
	if _, err := want.Apply(&scene.Delta{Ops: history}); err != nil {
		t.Fatal(err)
	}
	for name, list := range map[string][]scene.Op{"history": history, "snapshot": want.Snapshot()} {
		stream := writeStream(t, Header{}, &scene.Delta{Ops: list})
		if _, got := replayWritten(t, stream); got.Hash() != want.Hash() || !reflect.DeepEqual(got.Resident(), want.Resident()) {
			t.Errorf("the %s reads back as another scene:\n%s", name, stream)
		}
		if err := validate(stream); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
	refused := &scene.Delta{Expect: scene.CodeLimit, Ops: []scene.Op{&scene.Refused{Reason: "no room"}}}
	stream := string(writeStream(t, Header{}, &scene.Delta{Ops: history}, refused))
	replayWritten(t, []byte(stream))
	for _, kind := range ops {
		fileOnly := kind.name == "model" || kind.name == "font" || kind.name == "stored"
		if !fileOnly && !strings.Contains(stream, `{"op":"`+kind.name+`"`) {
			t.Errorf("opsOfEveryKind has no %s op", kind.name)
		}
	}
}

func TestWriterKeepsHeaderBaseAndExpect(t *testing.T) {
	h := Header{Version: Version, Size: &[2]int{3, 2}, Time: new(0.0), Background: &mgl32.Vec4{}, Buffers: []string{"id"}}
	got, s := replayWritten(t, writeStream(t, h,
		&scene.Delta{Base: new(uint64(0))},
		&scene.Delta{Derived: true, Ops: []scene.Op{&scene.Spawn{ID: 1}}},
		&scene.Delta{Base: new(uint64(0)), Expect: scene.CodeStaleBase},
		&scene.Delta{Base: new(uint64(1)), Ops: []scene.Op{&scene.Remove{ID: 1}}},
	))
	if !reflect.DeepEqual(got, h) || s.Version() != 3 {
		t.Errorf("got the header %+v and version %d", got, s.Version())
	}
}

func TestWriterRefusesWhatCannotBeRead(t *testing.T) {
	var out bytes.Buffer
	if _, err := NewWriter(&out, Header{Frames: new(0)}); err == nil || !strings.Contains(err.Error(), "/frames") || out.Len() > 0 {
		t.Errorf("got %v after writing %q", err, &out)
	}
	w, err := NewWriter(&out, Header{})
	if err == nil {
		err = w.Write(5, &scene.Delta{})
	}
	if err != nil {
		t.Fatal(err)
	}
	before := out.Len()
	for want, err := range map[string]error{
		"may not decrease":    w.Write(4, &scene.Delta{}),
		`unknown code "doom"`: w.Write(9, &scene.Delta{Expect: "doom"}),
		"op 1: the op is nil": w.Write(9, &scene.Delta{Ops: []scene.Op{&scene.Clear{}, nil}}),
		"op 0: camera":        w.Write(9, &scene.Delta{Ops: []scene.Op{&scene.SetCamera{FOV: new(float32(math.NaN()))}}}),
		"op 0: material":      w.Write(9, &scene.Delta{Ops: []scene.Op{&scene.SetMaterial{Asset: 1}}}),
		"op 0: remove":        w.Write(9, &scene.Delta{Ops: []scene.Op{(*scene.Remove)(nil)}}),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if out.Len() != before || w.Write(5, &scene.Delta{}) != nil {
		t.Errorf("a refused delta harmed the stream:\n%s", &out)
	}
}

// tearingWriter fails at its second write alone.
type tearingWriter struct{ writes int }

func (w *tearingWriter) Write(p []byte) (int, error) {
	if w.writes++; w.writes == 2 {
		return 1, io.ErrShortWrite
	}
	return len(p), nil
}

func TestWriterStopsAtATornLine(t *testing.T) {
	w, err := NewWriter(&tearingWriter{}, Header{})
	if err != nil {
		t.Fatal(err)
	}
	for range 2 {
		if err := w.Write(0, &scene.Delta{}); !errors.Is(err, io.ErrShortWrite) {
			t.Errorf("got %v", err)
		}
	}
}

func TestEncodeOpFlattensAGroup(t *testing.T) {
	got, err := EncodeOp(&scene.Group{Ops: []scene.Op{&scene.Clear{}, &scene.Remove{ID: 7}}})
	if want := `{"op":"clear"},{"op":"remove","id":7}`; err != nil || string(got) != want {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}
