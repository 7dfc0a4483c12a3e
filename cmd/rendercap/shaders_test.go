package main

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"rendercap/capture"
	"rendercap/internal/codec/exr"
	"rendercap/internal/testkit"
)

const (
	swapPost   = "vec4 post(ivec2 p) { return rc_color(p).gbra; }\n"
	plainBlend = "vec4 resolve(ivec2 p) { return rc_color(p); }\n"
)

// tintPost writes a post shader that adds what its include says.
func tintPost(t *testing.T, tint string) string {
	path := writeFile(t, "fx.glsl", "#include \"lib.glsl\"\nvec4 post(ivec2 p) { return rc_color(p) + TINT; }\n")
	writeBeside(t, path, "lib.glsl", "#define TINT vec4("+tint+", 0)\n")
	return path
}

func toon(t *testing.T, color string) string {
	return writeFile(t, "toon.glsl", "void surface(inout rc_Surface s) { s.color = vec4("+color+", 1); }\n")
}

func skinModel(t *testing.T) string {
	return writeFile(t, "model.gltf", triangleModel(t, false, `{"name": "Skin", "extensions": {"KHR_materials_unlit": {}}}`, `"extensionsUsed": ["KHR_materials_unlit"],`))
}

func (f folder) mustShow(t *testing.T, frame int, want [3]uint32) {
	t.Helper()
	if r, g, b, _ := f.color(t, frame).At(48, 32).RGBA(); [3]uint32{r >> 8, g >> 8, b >> 8} != want {
		t.Errorf("frame %d has %d, %d, %d at its centre; want %v", frame, r>>8, g>>8, b>>8, want)
	}
}

func TestABundleHoldsTheFlagsShadersWithTheirIncludes(t *testing.T) {
	files := []string{toon(t, "0, 0, 1"), toon(t, "1, 1, 1"), tintPost(t, "1, 0, 0"), tintPost(t, "0, 0, -1"), writeFile(t, "r.glsl", plainBlend)}
	f := captured(t, skinModel(t), "--bundle", "--tonemap", "none",
		"--shader", "Skin="+files[0], "--shader", files[1], "--post", files[2], "--post", files[3], "--resolve", files[4])
	f.mustShow(t, 0, [3]uint32{255, 0, 0})
	s := f.run(t).Settings
	if got := fmt.Sprintln(s.Shaders, s.Posts, s.Resolve, s.AA); got != "[Skin=toon.glsl toon.glsl] [fx.glsl fx.glsl] r.glsl taa\n" {
		t.Errorf("run.json has %s", got)
	}
	var ran []string
	for _, shader := range readJSON[capture.Record](t, f.path(0, "json")).Shaders {
		ran = append(ran, shader.SHA256)
	}
	if d := s.ShadersSHA256; !slices.Equal(ran, []string{d[0], d[4], d[2], d[3]}) {
		t.Errorf("the frame ran %v of %v", ran, d)
	}
	for _, file := range files {
		testkit.Must(t, os.RemoveAll(filepath.Dir(file)))
	}
	mustMatchFrames(t, f, captured(t, string(f), "--bundle"))
	rendercap(t, "check", string(f)).exits(0)
}

func TestAPostShaderOutlastsAClear(t *testing.T) {
	_, deltas, _ := strings.Cut(redQuad, "\n")
	again := strings.Replace("\n"+deltas, `0, "ops": [`, `1, "ops": [{"op": "clear"},`, 1)
	f := captured(t, scenarioFile(t, redQuad, again), "--post", writeFile(t, "swap.glsl", swapPost))
	f.mustShow(t, 0, [3]uint32{0, 0, 255})
	f.mustShow(t, 1, [3]uint32{0, 0, 255})
}

func TestABadShaderFlagDestroysNothing(t *testing.T) {
	level, post := scenarioFile(t, redQuad), tintPost(t, "0, 1, 0")
	f := captured(t, level, "--post", post)
	before := f.files(t)
	writeBeside(t, post, "lib.glsl", "#define TINT vec4(0)\n")
	f.capture(t, level, "--post", post, "--resume").fails(2, "a shader has changed")
	writeBeside(t, post, "lib.glsl", "\nfloat x = absent;\n")
	f.capture(t, level, "--post", post, "--overwrite").fails(2, "--post", "lib.glsl:2", "absent")
	writeBeside(t, post, "../above.glsl", "#define TINT vec4(0)\n")
	writeBeside(t, post, "lib.glsl", `#include "../above.glsl"`)
	f.capture(t, level, "--post", post, "--overwrite").fails(2, "lib.glsl:1", "--asset-root")
	f.capture(t, skinModel(t), "--shader", "Hair="+toon(t, "0, 0, 1"), "--overwrite").fails(2, `"Hair"`, `"Skin"`)
	f.capture(t, level, "--shader", toon(t, "0, 0, 1"), "--overwrite").fails(2, `"shader" op`)
	f.capture(t, level, "--resolve", post, "--aa", "msaa", "--overwrite").fails(2, "--aa msaa")
	if !reflect.DeepEqual(before, f.files(t)) {
		t.Error("the capture has changed")
	}
	captured(t, level, "--post", post, "--asset-root", filepath.Dir(filepath.Dir(post)), "--bundle").mustShow(t, 0, [3]uint32{255, 0, 0})
}

func TestOnlyShadersNeedTheCompiler(t *testing.T) {
	post := tintPost(t, "0.125, 0.25, 0.375") // which no other test puts in the cache
	newFolder(t).capture(t, "--post", post).with("PATH=").fails(4, "glslc")
	level := writeBeside(t, post, "level.json", redQuad+`{"frame": 0, "ops": [{"op": "post", "asset": 9, "file": "fx.glsl"}]}`)
	newFolder(t).capture(t, level).with("PATH=").fails(4, "glslc")
	mustContain(t, rendercap(t, "doctor").with("PATH=").exits(0).stdout.String(), "glslc is missing")
}

func TestDiffAndBisectNameTheShaderThatChanged(t *testing.T) {
	model, same := skinModel(t), tintPost(t, "0, 0, 0.25")
	ops := func(shader string) []string {
		return []string{writeBeside(t, shader, "level.json", redQuad+`{"frame": 0, "ops": [{"op": "shader", "asset": 8, "file": "toon.glsl"},
			{"op": "material", "asset": 2, "unlit": true, "shader": 8}]}`)}
	}
	for name, c := range map[string]struct {
		a, b       []string
		file, says string
	}{
		"flag": {[]string{model, "--shader", toon(t, "0, 0, 1")}, []string{model, "--shader", toon(t, "0, 1, 0")}, "toon.glsl", "toon.glsl changed"},
		"new":  {[]string{model}, []string{model, "--shader", toon(t, "0, 1, 0")}, "toon.glsl", "from none to toon.glsl"},
		"op":   {ops(toon(t, "0, 0, 1")), ops(toon(t, "0, 1, 0")), "toon.glsl", "toon.glsl changed"},
		"post": {[]string{model, "--post", same, "--post", same}, []string{model, "--post", same, "--post", tintPost(t, "1, 0, 0")}, "fx.glsl", "fx.glsl changed"},
	} {
		t.Run(name, func(t *testing.T) {
			a, b := captured(t, append(c.a, "--bundle")...), captured(t, append(c.b, "--bundle")...)
			r := diffed(t, 1, a, b)
			if mustContain(t, r.Summary, c.says); r.Frames[0].Unexplained != 0 {
				t.Errorf("%d pixels are unexplained", r.Frames[0].Unexplained)
			}
			least := filepath.Join(t.TempDir(), "least.json")
			text := rendercap(t, "bisect", string(a), string(b), "-o", least).exits(1).stdout.String()
			mustContain(t, text, c.file)
			t.Log(r.Summary, "\n", text)
			if !slices.Equal(readFile(t, b.path(0, "color.png")), readFile(t, captured(t, least).path(0, "color.png"))) {
				t.Error("the written scenario draws another picture")
			}
		})
	}
}

func TestAResolveThatDoesNotRunGetsNoPixels(t *testing.T) {
	level := func(gain, color string) folder {
		return captured(t, scenarioFile(t, redQuad, `{"frame": 0, "ops": [{"op": "output", "background": [`+color+`, 1]},
			{"op": "resolve", "asset": 9, "name": "r.glsl", "source": "vec4 resolve(ivec2 p) { return `+gain+` * rc_color(p); }"}]}`))
	}
	found := diffed(t, 1, level("1.0", "0, 0, 1"), level("2.0", "0, 1, 0")).Frames[0].Findings
	if last := found[len(found)-1]; last.What != "resolve_shader" || !last.Harmless || last.Pixels != 0 {
		t.Errorf("got %+v", found)
	}
}

func TestAReferenceScoresAResolveWithoutAnExport(t *testing.T) {
	level, blend := scenarioFile(t, redQuad, slidingQuad), writeFile(t, "r.glsl", plainBlend)
	score := func(args ...string) (folder, float64) {
		f, rmse := newFolder(t), 0.0
		text := f.capture(t, append(args, "--resolve", blend, "--reference", "8")...).exits(0).stdout.String()
		_, line, _ := strings.Cut(text, "frame 1: ")
		_, err := fmt.Sscanf(line, "RMSE %f", &rmse)
		testkit.Must(t, err)
		mustContain(t, text, "error against the reference over", "validation clean")
		return f, rmse
	}
	alone, got := score(level)
	if _, err := os.Stat(alone.path(1, "hdr.exr")); err == nil {
		t.Error("a buffer was written that nobody asked for")
	}
	rendercap(t, "check", string(alone)).exits(0)

	full, _ := score(level, "--export", "engine-native", "--buffers", "hdr")
	frame, err := exr.Decode(readFile(t, full.path(1, "hdr.exr")))
	testkit.Must(t, err)
	reference, err := exr.Decode(readFile(t, filepath.Join(string(full), "engine_native", "000001", "reference.exr")))
	testkit.Must(t, err)
	sum := 0.0
	for _, channel := range []string{"R", "G", "B"} {
		mean := reference.Plane(channel).Float32s()
		for i, v := range frame.Plane(channel).Float32s() {
			sum += math.Pow(float64(v-mean[i]), 2)
		}
	}
	want := math.Sqrt(sum / (3 * 96 * 64))
	if want == 0 || math.Abs(got-want) > 1e-6 {
		t.Errorf("the RMSE is %g; want %g", got, want)
	}
	// The text covers under a twentieth of the pixels, none of them on an edge of the quad.
	if _, texted := score(scenarioFile(t, redQuad, textLayer, slidingQuad)); texted < got || texted > got*1.03 {
		t.Errorf("with a front layer the RMSE is %g, and without %g", texted, got)
	}
}

func TestBenchTimesEachPostShader(t *testing.T) {
	p := rendercap(t, "bench", scenarioFile(t, redQuad), "--frames", "3", "--post", tintPost(t, "1, 0, 0"), "--post", writeFile(t, "swap.glsl", swapPost))
	mustContain(t, p.exits(0).stdout.String(), "post 1 fx.glsl", "post 2 swap.glsl")
}

func TestAPeerNeedsAFlagToSendShaders(t *testing.T) {
	script := redQuad + fmt.Sprintf(`{"frame": 0, "ops": [{"op": "post", "asset": 9, "source": %q}]}`+"\n", swapPost)
	serve := func(args ...string) (folder, *process) {
		f := newFolder(t)
		p := rendercap(t, append([]string{"serve", "-o", string(f), "--size", "96x64"}, args...)...)
		p.Stdin = strings.NewReader(script)
		return f, p
	}
	_, refused := serve()
	mustContain(t, refused.exits(2).stderr.String(), "--allow-shaders")
	f, allowed := serve("--allow-shaders")
	allowed.exits(0)
	f.mustShow(t, 0, [3]uint32{0, 0, 255})
}

func TestASuiteFindsShadersBesideItsFile(t *testing.T) {
	model := skinModel(t)
	writeBeside(t, model, "toon.glsl", string(readFile(t, toon(t, "0, 0, 1"))))
	suite := writeBeside(t, model, "suite.json", fmt.Sprintf(
		`{"suite": 1, "cases": [{"name": "toon", "input": %q, "flags": ["--size=32x32", "--shader", "Skin=toon.glsl"]}]}`, filepath.Base(model)))
	rendercap(t, "test", suite, "-o", string(newFolder(t)), "--update").exits(0)
	writeBeside(t, model, "toon.glsl", string(readFile(t, toon(t, "0, 1, 0"))))
	mustContain(t, rendercap(t, "test", suite, "-o", string(newFolder(t))).exits(1).stdout.String(), "toon.glsl changed")
}
