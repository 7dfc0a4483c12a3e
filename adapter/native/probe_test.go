package native_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter"
	"rendercap/internal/testkit"
	"rendercap/renderer/rendertest"
	"rendercap/scene"
	"rendercap/scene/scenario"
)

// probe drives testdata/probe.c, and reads its log.
type probe struct {
	*rendertest.Rig
	t   *testing.T
	log string
}

func newProbe(t *testing.T, headerDir string) *probe {
	o := options(12, 8, adapter.Color, adapter.HDR, adapter.Depth, adapter.Normal, adapter.Motion, adapter.ID)
	o.Device = filepath.Join(t.TempDir(), "log")
	o.AA, o.Export, o.Tonemap, o.Exposure = adapter.AATAA, true, adapter.TonemapNeutral, 1.5
	o.Background = mgl32.Vec4{0.1, 0.2, 0.3, 0.4}
	return &probe{rendertest.New(t, open(t, compile(t, "cc", "-I"+headerDir, "testdata/probe.c")), o), t, o.Device}
}

// line returns the rest of the last line with a name.
func (p *probe) line(name string) string {
	p.t.Helper()
	data, err := os.ReadFile(p.log)
	testkit.Must(p.t, err)
	for _, line := range slices.Backward(strings.Split(string(data), "\n")) {
		if first, rest, _ := strings.Cut(line, " "); first == name {
			return rest
		}
	}
	p.t.Fatalf("the library logged no %s", name)
	return ""
}

// want checks that a line holds the numbers within values, in order.
func (p *probe) want(name string, values ...any) {
	p.t.Helper()
	var got []float64
	for field := range strings.FieldsSeq(p.line(name)) {
		v, err := strconv.ParseFloat(field, 64)
		testkit.Must(p.t, err)
		got = append(got, v)
	}
	if want := numbers(nil, reflect.ValueOf(values)); !slices.Equal(got, want) {
		p.t.Errorf("%s:\n got %v\nwant %v", name, got, want)
	}
}

// numbers appends the numbers and booleans in v's exported fields and elements.
func numbers(list []float64, v reflect.Value) []float64 {
	switch v.Kind() {
	case reflect.Interface, reflect.Pointer:
		return numbers(list, v.Elem())
	case reflect.Slice, reflect.Array:
		for _, element := range v.Seq2() {
			list = numbers(list, element)
		}
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() {
				list = numbers(list, value)
			}
		}
	case reflect.Bool:
		return append(list, map[bool]float64{true: 1}[v.Bool()])
	case reflect.Invalid, reflect.String:
	default:
		return append(list, v.Convert(reflect.TypeFor[float64]()).Float())
	}
	return list
}

func decode(t *testing.T, ops string) []scene.Op {
	t.Helper()
	_, d, err := scenario.NewDecoder(scenario.Options{}).Delta([]byte(`{"frame": 0, "ops": [` + ops + `]}`))
	testkit.Must(t, err)
	return d.Ops
}

// everything has each kind of asset and of draw, with values that tell fields apart.
const everything = `
{"op": "camera", "eye": [0, 0, 9], "target": [0, 0, 0]},
{"op": "environment", "intensity": 2, "rotation": 30, "width": 2, "height": 1, "pixels": [1, 2, 3, 4, 5, 6]},
{"op": "texture", "asset": -3, "width": 2, "height": 1, "pixels": "AQIDBAUGBwg="},
{"op": "material", "asset": 2, "color": [0.1, 0.2, 0.3, 0.4], "emissive": [5, 6, 7], "metallic": 0.6, "roughness": 0.7,
 "normal_scale": 3, "occlusion_strength": 0.8, "cutoff": 0.25, "alpha": "blend", "double_sided": true, "color_map": {"texture": -3},
 "emissive_map": {"texture": -3, "uv": 1, "mag": "nearest", "mip": "none", "wrap_u": "clamp", "wrap_v": "mirror", "scale": [2, 3], "rotation": 4, "offset": [5, 6]}},
{"op": "mesh", "asset": 1, "topology": "lines", "positions": [[0, 0, 0], [1, 2, 0]], "normals": [[0, 0, 1], [0, 1, 0]],
 "tangents": [[1, 0, 0, 1], [1, 0, 0, -1]], "uv0": [[1, 2], [3, 4]], "uv1": [[5, 6], [7, 8]], "colors": [[1, 0, 0, 1], [0, 1, 0, 1]], "indices": [1, 0, 0, 1],
 "influences": [{"joints": [[0, 1, 0, 0], [1, 0, 0, 0]], "weights": [[0.25, 0.75, 0, 0], [1, 0, 0, 0]]}],
 "targets": [{"positions": [[0, 1, 0], [0, 2, 0]], "tangents": [[3, 0, 0], [4, 0, 0]]}, {"normals": [[5, 0, 0], [6, 0, 0]]}]},
{"op": "mesh", "asset": 5, "shape": "cube"},
{"op": "spawn", "id": 20, "position": [0.5, 0, 0], "mesh": 5}, {"op": "spawn", "id": 21, "mesh": 5},
{"op": "skin", "asset": 4, "joints": [20, 21]},
{"op": "spawn", "id": 7, "mesh": 1, "material": 2, "skin": 4, "weights": [0.5, 0.25]},
{"op": "light", "id": 8, "type": "spot", "position": [1, 2, 3], "color": [0.4, 0.5, 0.6], "intensity": 7, "range": 80, "inner_angle": 9, "outer_angle": 10},
{"op": "fx_create", "id": 9}, {"op": "fx_emit", "id": 9, "count": 3},
{"op": "fx_create", "id": 10}, {"op": "fx_emit", "id": 10, "count": 2},
{"op": "glyph_bank", "asset": 100, "slot": 3, "width": 2, "height": 2, "tile": [1, 2], "pixels": "AQIDBAUGBwgJCgsMDQ4PEA=="},
{"op": "tile_scene", "asset": 200, "layers": [{"glyphs": 100, "columns": 3, "tiles": [0, 1, 1, -1, 0, 1], "flips": [1, 2, 4, 0, 0, 0], "position": [1, 2]},
 {"glyphs": 100, "columns": 1, "tiles": [1], "front": true, "wrap": true, "zoom": 2, "color": [0.1, 0.2, 0.3, 0.5]}]},
{"op": "bind_scene", "asset": 200}`

// headers are the folders of the present header and of the frozen version 1.
var headers = map[string]string{"version 2": ".", "version 1": "testdata/v1"}

func TestALibrarySeesThePlan(t *testing.T) {
	for name, dir := range headers {
		t.Run(name, func(t *testing.T) {
			p := newProbe(t, dir)
			ops := decode(t, everything)
			p.Shoot(ops...)
			p.want("modes", true, true, true, false)
			runtime.GC()
			shot := p.Shoot(decode(t, `{"op": "update", "id": 20, "position": [1, 0, 0]}, {"op": "camera", "eye": [1, 0, 9], "fov": 50}`)...)
			plan := shot.Result.Plan
			if len(plan.Draws) != 7 || len(plan.Particles) < 5 || len(plan.Joints) != 4 || len(plan.Weights) != 4 || len(plan.Layers) != 2 {
				t.Fatalf("the plan lacks some of the scene: %+v", plan)
			}
			p.want("modes", true, true, false, true)
			p.want("output", plan.Frame, plan.Time, 12, 8, plan.Buffers, 1.5, true, plan.History, plan.Background)
			p.want("lights", true, plan.Lights)
			for name, value := range map[string]any{
				"camera": plan.Camera, "draws": plan.Draws, "batches": plan.Batches, "joints": plan.Joints, "weights": plan.Weights,
				"cells": plan.Cells, "layers": plan.Layers, "particles": plan.Particles, "environment": plan.Environment,
				"resource-3": ops[2].(*scene.SetTexture).Texture, "resource200": nil,
			} {
				p.want(name, value)
			}
			p.want("resource1", 1, 2, ops[4].(*scene.SetMesh).Mesh)
			p.want("resource5", 0, 0, ops[5].(*scene.SetMesh).Mesh)
			p.want("resource2", []float32{0.1, 0.2, 0.3, 0.4, 5, 6, 7, 0.6, 0.7, 3, 0.8, 0.25}, false, true, 2,
				[]int{0, -3, 0, 0, 0, 0, 0, 0, 0, 1, 1, 0, 0}, []int{4, -3, 1, 1, 0, 2, 1, 2, 4, 2, 3, 5, 6})
			p.want("resource100", 2, 2, 1, 2, []int{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16})
			p.want("default_material", []float32{1, 1, 1, 1, 0, 0, 0, 0, 0.5, 1, 1, 0.5}, false, false, 0)

			filled := func(what string, pixels []byte, value int) {
				if len(pixels) == 0 || bytes.Count(pixels, []byte{byte(value)}) != len(pixels) {
					t.Errorf("%s is not filled with %d: %v", what, value, pixels)
				}
			}
			for b := range plan.Buffers.All() {
				filled(b.String(), shot.Pixels[b], 1+int(b))
			}
			temporal := shot.Result.Frame.Temporal
			for i, pixels := range [][]byte{temporal.Color, temporal.HistoryColor, temporal.Normal, temporal.HistoryNormal, temporal.Geometry} {
				filled(fmt.Sprint("temporal image ", i), pixels, 11+i)
			}
		})
	}
}

func TestALibrarySeesOnlyAcceptedDeltas(t *testing.T) {
	const released, other, mesh, bank = 0, 1, 2, 5
	for name, dir := range headers {
		t.Run(name, func(t *testing.T) {
			p := newProbe(t, dir)
			p.Shoot()
			p.Do(decode(t, `{"op": "mesh", "asset": 1, "shape": "quad"}, {"op": "tile_scene", "asset": 2, "layers": [{"glyphs": 3, "text": "a"}]},
				{"op": "glyph_bank", "asset": 3, "slot": 1, "width": 1, "height": 1, "tile": [1, 1], "pixels": "AQIDBA=="}`)...)
			if p.Apply(&scene.Delta{Ops: decode(t, `{"op": "release", "asset": 1}, {"op": "remove", "id": 5}`)}) == nil {
				t.Fatal("the delta was accepted")
			}
			p.want("commit", 1, false, p.Time())
			p.want("assets", 1, mesh, 2, other, 3, bank)
			p.want("slots", scene.NoAsset, 3, slices.Repeat([]scene.AssetID{scene.NoAsset}, scene.DefaultGlyphSlots-2))

			group := &scene.Group{Ops: decode(t, `{"op": "release", "asset": 1}, {"op": "spawn", "id": 5}`)}
			testkit.Must(t, p.Apply(&scene.Delta{Derived: true, Ops: []scene.Op{group}}))
			p.want("commit", 1, true, p.Time())
			p.want("assets", 1, released)
			p.want("slots")
			if kinds, json := p.line("kinds"), p.line("json"); kinds != "release spawn" || json != `{"op":"release","asset":1} {"op":"spawn","id":5}` {
				t.Errorf("the ops are %s: %s", kinds, json)
			}
		})
	}
}

func TestShadowViewsReachTheLibrary(t *testing.T) {
	p := newProbe(t, ".")
	shot := p.Shoot(&scene.SetOutput{Shadows: new(true)}, rendertest.Shape(t, 1, "cube"), rendertest.Spawn(7, 1, scene.NoAsset, mgl32.Vec3{}, 1))
	var want []any
	for _, v := range shot.Result.Plan.ShadowMaps.Views {
		want = append(want, 1024, v.Light, v.Until, v.Camera.View, v.Camera.Projection, 7, 1)
	}
	if p.want("shadows", want...); len(want) == 0 {
		t.Error("the plan has no shadow view")
	}
}
