package headless_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter"
	"rendercap/adapter/null"
	"rendercap/capture"
	rules "rendercap/capture/check"
	"rendercap/internal/testkit"
	"rendercap/renderer"
	"rendercap/renderer/headless"
	"rendercap/renderer/rendertest"
	"rendercap/renderer/vulkan"
	"rendercap/scene"
	"rendercap/scene/scenario"
	"rendercap/scene/shader"
)

func TestAProgramsCaptureAndExportPassTheChecks(t *testing.T) {
	cube := []scene.Op{rendertest.Shape(t, 1, "cube"), rendertest.Spawn(7, 1, scene.NoAsset, mgl32.Vec3{}, 2)}
	still := map[int][]scene.Op{0: cube}

	bound := rendertest.Shape(t, 1, "cube")
	n := len(bound.Positions)
	bound.Influences = []scene.Influences{{Joints: make([][4]uint16, n), Weights: slices.Repeat([]mgl32.Vec4{{1}}, n)}}
	skinned := map[int][]scene.Op{
		0: {
			bound, &scene.Spawn{ID: 9, Props: scene.Props{Scale: &mgl32.Vec3{2, 2, 2}}},
			&scene.SetSkin{Asset: 2, Skin: &scene.Skin{Joints: []scene.ObjectID{9}}},
			&scene.Spawn{ID: 7, Props: scene.Props{Mesh: new(scene.AssetID(1)), Skin: new(scene.AssetID(2))}},
		},
		2: {&scene.Update{ID: 9, Props: scene.Props{Position: &mgl32.Vec3{0.2}}}},
	}

	slide, err := shader.Compile(scene.StageMaterial, "slide",
		"void surface(inout rc_Surface s) {}\nvoid vertex(inout rc_Vertex v) { v.position.x += 6.0 * rc_time; }", nil)
	testkit.Must(t, err)
	sliding := scene.NewMaterial()
	sliding.Shader = new(scene.AssetID(2))
	displaced := map[int][]scene.Op{0: {
		cube[0], &scene.SetShader{Asset: 2, Shader: slide}, &scene.SetMaterial{Asset: 3, Material: sliding},
		rendertest.Spawn(7, 1, 3, mgl32.Vec3{}, 2),
	}}

	for name, c := range map[string]struct {
		ops map[int][]scene.Op
		o   renderer.Options
	}{
		"still":                   {ops: still},
		"chosen frames":           {still, renderer.Options{ExportFrames: func(frame int) bool { return frame != 1 }}},
		"no chosen frame":         {still, renderer.Options{ExportFrames: func(int) bool { return false }}},
		"a larger reference":      {still, renderer.Options{Reference: 2, ReferenceScale: 2}},
		"a skin that casts":       {skinned, renderer.Options{Output: adapter.Output{Shadows: true}}},
		"a shader that displaces": {ops: displaced},
	} {
		t.Run(name, func(t *testing.T) {
			o, dir := c.o, t.TempDir()
			o.Width, o.Height, o.AA, o.Export, o.Validation = 48, 32, adapter.AATAA, true, adapter.ValidationOn
			testkit.Must(t, headless.Capture(t.Context(), dir, vulkan.New(), o, headless.Script(c.ops), 3))
			report, err := rules.Path(dir, rules.Options{})
			testkit.Must(t, err)
			if !report.OK(false) {
				t.Error(report.Objection(false))
			}
		})
	}
}

func TestRunJSONHasTheFeaturesThatWereOn(t *testing.T) {
	on := scenario.Features{Anisotropy: new(4), Skybox: new(true), Shadows: new(true)}
	for want, out := range map[*scenario.Features]adapter.Output{&on: {Anisotropy: 4, Skybox: true, Shadows: true}, {}: {Anisotropy: 1}} {
		out.Width, out.Height = 8, 8
		dir := t.TempDir()
		testkit.Must(t, headless.Capture(t.Context(), dir, vulkan.New(), renderer.Options{Output: out}, nil, 1))
		r, err := capture.Open(dir)
		testkit.Must(t, err)
		if got := r.Run.Settings.Features; !reflect.DeepEqual(got, *want) {
			t.Errorf("%+v gives %+v", out, got)
		}
		testkit.Must(t, r.Close())
	}
}

func TestFaultsAreErrors(t *testing.T) {
	o := renderer.Options{Output: adapter.Output{Width: 8, Height: 8}}
	src := headless.Script(map[int][]scene.Op{0: {&scene.Spawn{ID: 7}}, 2: {&scene.Remove{ID: 8}}})
	dir := t.TempDir()
	for _, c := range []struct {
		src    scene.Source
		frames int
		want   string
	}{{nil, 0, "0 frames"}, {src, 3, "at frame 2, delta 1"}, {nil, 1, "not empty"}} {
		if err := headless.Capture(t.Context(), dir, null.New(), o, c.src, c.frames); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}
