package vulkan

import (
	"bytes"
	"fmt"
	"os"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter"
	"rendercap/internal/testkit"
	rt "rendercap/renderer/rendertest"
	"rendercap/scene"
	"rendercap/scene/shader"
)

func userShader(t *testing.T, id scene.AssetID, stage scene.Stage, text string, params ...float32) *scene.SetShader {
	t.Helper()
	s, err := shader.Compile(stage, "test.glsl", text, nil)
	testkit.Must(t, err)
	testkit.Must(t, s.Fault)
	s.Params = params
	return &scene.SetShader{Asset: id, Shader: s}
}

// flatRig has a pixel to a metre, and a quad of 8 in the middle of 16, with material 2.
func flatRig(t *testing.T, aa adapter.AA, buffers ...adapter.Buffer) *rt.Rig {
	o := rt.Options(16, 16, buffers...)
	o.AA, o.FPS, o.Background = aa, 4, mgl32.Vec4{0, 0, 0.25, 1}
	r := rt.New(t, New(), o)
	r.Do(&scene.SetCamera{Height: new(float32(16))}, rt.Shape(t, 1, "quad"), rt.Unlit(2, mgl32.Vec4{0.5, 1, 0, 1}, scene.AlphaOpaque), rt.Spawn(7, 1, 2, origin, 8))
	return r
}

func shaded(id scene.AssetID, params ...float32) *scene.SetMaterial {
	m := materialWith(nil)
	m.Shader, m.Params = &id, params
	return m
}

func TestAMaterialShaderReadsItsInputs(t *testing.T) {
	for _, aa := range []adapter.AA{adapter.AANone, adapter.AAMSAA} {
		r, m := flatRig(t, aa, adapter.HDR, adapter.Normal), shaded(8, 0, 0, 0, 0, 0, 2)
		m.Shader1Map = &scene.Map{Texture: 3}
		// Its names are those of the host's own, which must not matter.
		r.Shoot(&scene.SetTexture{Asset: 3, Texture: &scene.Texture{Width: 1, Height: 1, Pixels: []byte{51, 0, 0, 255}}}, userShader(t, 8, scene.StageMaterial, `
			const float PI = 3.0; struct Light { float tint; };
			float unit(Light frame) { return frame.tint; }
			void surface(inout rc_Surface s) {
				if (s.position.y > 3.0) discard;
				s.color.rgb = vec3(s.position.x + rc_time, s.uv.y * rc_param(5), rc_texture(1, s.uv).r + unit(Light(PI)) + float(s.id));
				s.normal = vec3(3, 0, 4), s.unlit = true;
			}`), m)
		shot := r.Shoot()
		rt.Near(t, "colour", shot.Halves(adapter.HDR, 10, 9), mgl32.Vec4{2.5 + 0.25, 2 * 5.5 / 8, 10.2, 1}, 0.01)
		rt.Near(t, "normal", shot.Halves(adapter.Normal, 10, 9), mgl32.Vec4{0.6, 0, 0.8}, 0.002)
		rt.Near(t, "discarded", shot.Halves(adapter.HDR, 10, 4), mgl32.Vec4{0, 0, 0.25, 1}, 0)
	}
}

func TestAMaterialShadersFactorsAreLitAsTheMaterialsAre(t *testing.T) {
	r := flatRig(t, adapter.AANone, adapter.HDR)
	want := r.Shoot(materialWith(map[string][]float32{"color": {1, 0.5, 0, 1}, "metallic": {0.5}, "roughness": {0.25}})).Halves(adapter.HDR, 8, 8)
	for _, end := range []string{"", "s.color.rgb = rc_shade(s), s.unlit = true;"} {
		text := `void surface(inout rc_Surface s) { s.color.gb = vec2(0.5, 0), s.metallic = 0.5, s.roughness = 0.25; ` + end + `}`
		rt.Near(t, text, r.Shoot(userShader(t, 8, scene.StageMaterial, text), shaded(8)).Halves(adapter.HDR, 8, 8), want, 0.002)
	}
}

func TestMotionAndShadowsFollowAVertexFunction(t *testing.T) {
	r := flatRig(t, adapter.AANone, adapter.HDR, adapter.ID, adapter.Motion)
	sun := scene.NewLight(scene.Directional)
	sun.Direction, sun.Shadows = mgl32.Vec3{0, -1, -1}, new(true)
	wall := materialWith(nil)
	wall.Asset = 4
	// The quad is 4 wide and lies outside the view, until the shader brings it to x = 8 * time.
	r.Shoot(userShader(t, 8, scene.StageMaterial, `void vertex(inout rc_Vertex v) { v.position.x += 2.0 * rc_time - 25.0; }
		void surface(inout rc_Surface s) { s.color.r = fwidth(gl_FragCoord.x); }`), shaded(8), rt.Spawn(9, 1, 2, mgl32.Vec3{100, 2, 0}, 4), &scene.Remove{ID: 7},
		wall, rt.Spawn(5, 1, 4, mgl32.Vec3{0, 0, -6}, 16), &scene.SetLight{ID: 6, Light: sun}, &scene.SetEnvironment{Intensity: new(float32(0))})
	shot := r.Shoot()
	if shot.ID(11, 6) != 9 || shot.ID(7, 6) != 5 || mgl32.Abs(shot.Float(adapter.Motion, 11, 6, 0)+2) > 0.01 {
		t.Errorf("ids %d and %d, and motion %v", shot.ID(11, 6), shot.ID(7, 6), shot.Float(adapter.Motion, 11, 6, 0))
	}
	if dark, lit := shot.Halves(adapter.HDR, 10, 12)[0], shot.Halves(adapter.HDR, 6, 12)[0]; dark != 0 || lit < 0.1 {
		t.Errorf("the shadow has %v, and the wall beside it %v", dark, lit)
	}
}

func TestPostShadersRunInOrderOnEveryInput(t *testing.T) {
	for _, aa := range []adapter.AA{adapter.AANone, adapter.AAMSAA, adapter.AATAA} {
		r := flatRig(t, aa, adapter.HDR, adapter.Color)
		r.Do(userShader(t, 21, scene.StagePost, `vec4 post(ivec2 p) { return vec4(rc_color(p).rg * rc_param(0), rc_color(p).b + rc_last(p).b, 1); }`, 0.5),
			userShader(t, 20, scene.StagePost, `vec4 post(ivec2 p) { return rc_color(p) + vec4(rc_id(p), rc_depth(p) * rc_normal(p).z + rc_motion(p).x, 0, 0); }`))
		for frame := range 3 {
			shot := r.Shoot()
			depth := -shot.Result.Plan.Camera.View[14]
			rt.Near(t, "the quad", shot.Halves(adapter.HDR, 8, 8), mgl32.Vec4{7.5 / 2, (1 + depth) / 2, 0, 1}, 0.01)
			rt.Near(t, "the background", shot.Halves(adapter.HDR, 0, 0), mgl32.Vec4{0, 0, 0.25 * float32(frame+1), 1}, 0.001)
		}
	}
}

func TestAPostShaderThatChangesNothingChangesNoPixel(t *testing.T) {
	r := flatRig(t, adapter.AAMSAA, adapter.Color)
	want := r.Shoot(&scene.SetOutput{Tonemap: new("neutral"), Background: &mgl32.Vec4{0.02, 0.1, 0.9, 0.7}})
	if got := r.Shoot(userShader(t, 20, scene.StagePost, `vec4 post(ivec2 p) { return rc_color(p); }`)); !bytes.Equal(got.Pixels[adapter.Color], want.Pixels[adapter.Color]) {
		t.Errorf("got %v, want %v", got.Color(0, 0), want.Color(0, 0))
	}
	if got := r.Shoot(userShader(t, 20, scene.StagePost, `vec4 post(ivec2 p) { return vec4(0, 0, 0, 1); }`)); got.Color(0, 0) != [4]byte{0, 0, 0, 255} {
		t.Errorf("black gives %v", got.Color(0, 0))
	}
}

func TestAResolveTakesThePlaceOfTheBlend(t *testing.T) {
	o := rt.Options(16, 16, adapter.HDR)
	o.AA, o.Export, o.Reference = adapter.AATAA, true, 2
	r := rt.New(t, New(), o)
	r.Shoot(&scene.SetCamera{Height: new(float32(16))}, rt.Shape(t, 1, "quad"), rt.Unlit(2, white, scene.AlphaOpaque), rt.Spawn(7, 1, 2, origin, 8),
		userShader(t, 9, scene.StageResolve, `vec4 resolve(ivec2 p) {
			return vec4(mix(rc_history(p).r, rc_color(p).r, 0.25), rc_historyDepth(p) - rc_depth(p), rc_historyNormal(p).z + rc_motion(p).x + 2.0, 1); }`))
	for i, red := range []float32{0.75, 0.5625} {
		shot := r.Shoot(rt.Unlit(2, mgl32.Vec4{0, 0, 0, 1}, scene.AlphaOpaque), &scene.Update{ID: 7, Props: scene.Props{Position: &mgl32.Vec3{float32(i + 1), 0, float32(i+1) / 2}}})
		rt.Near(t, fmt.Sprint("frame ", i+1), shot.Halves(adapter.HDR, 9, 8), mgl32.Vec4{red, 0.5, 2, 1}, 0.01)
	}
}

func TestWhatIsNotFiniteIsBlackOrMarked(t *testing.T) {
	for mark, want := range map[bool]mgl32.Vec4{false: {0, 0, 0, 1}, true: {1, 0, 1, 1}} {
		o := rt.Options(4, 4, adapter.HDR)
		o.MarkNonFinite = mark
		shot := rt.New(t, New(), o).Shoot(userShader(t, 1, scene.StagePost, `vec4 post(ivec2 p) { return vec4(vec3(sqrt(rc_param(0))), 1); }`, -1))
		rt.Near(t, "NaN", shot.Halves(adapter.HDR, 1, 1), want, 0)
	}
}

func TestTheExampleShadersRun(t *testing.T) {
	r := flatRig(t, adapter.AATAA, adapter.HDR)
	for name, stage := range map[string]scene.Stage{"toon": scene.StageMaterial, "bloom": scene.StagePost, "resolve": scene.StageResolve} {
		s, err := shader.Load(stage, "../../examples/shaders/"+name+".glsl", os.ReadFile)
		testkit.Must(t, err)
		r.Do(&scene.SetShader{Asset: scene.AssetID(10 + len(name)), Shader: s})
	}
	// In the middle of an even quad, bloom adds 0.6 of what is above 1.
	c := r.Shoot(shaded(14)).Halves(adapter.HDR, 8, 8)[0]
	if band := 4 * min(c, (c+0.6)/1.6); c == 0 || mgl32.Abs(band-mgl32.Round(band, 0)) > 0.01 {
		t.Errorf("the toon's light is %v, which is in no band", c)
	}
}
