package renderer_test

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter"
	"rendercap/adapter/debug"
	"rendercap/adapter/null"
	"rendercap/renderer"
	rt "rendercap/renderer/rendertest"
	"rendercap/scene"
)

func shadowRig(t *testing.T, engine adapter.Engine, shadows bool) *rt.Rig {
	o := rt.Options(1280, 720)
	o.Validation, o.Shadows = adapter.ValidationOff, shadows
	r := rt.New(t, engine, o)
	r.Do(rt.Shape(t, 1, "cube"), rt.Spawn(1, 1, scene.NoAsset, mgl32.Vec3{0, -20, 0}, 40))
	return r
}

// However the camera moves and turns, a point of the world keeps its place within a texel.
func TestCascadesMoveByWholeTexels(t *testing.T) {
	r := shadowRig(t, null.New(), true)
	places := map[float32]mgl32.Vec2{} // by the depth that a cascade serves
	for i := range 50 {
		sin, cos := math.Sincos(float64(i) / 7)
		eye := mgl32.Vec3{5 * float32(sin), 2 + float32(i)/50, 5 * float32(cos)}
		maps := &r.Shoot(&scene.SetCamera{Eye: &eye, Target: &mgl32.Vec3{0, 1, 0}}).Result.Plan.ShadowMaps
		for _, v := range maps.Views {
			at := v.Camera.Projection.Mul4(v.Camera.View).Mul4x1(mgl32.Vec4{1, 0, 2, 1}).Vec2().Mul(float32(maps.Size) / 2)
			if _, ok := places[v.Until]; !ok {
				places[v.Until] = at
			}
			for _, moved := range at.Sub(places[v.Until]) {
				if math.Abs(math.Remainder(float64(moved), 1)) > 0.01 {
					t.Fatalf("frame %d: the cascade up to %g m has moved by %g texels", i, v.Until, moved)
				}
			}
		}
	}
	if len(places) < 3 || len(places) > 8 {
		t.Errorf("the run had %d kinds of cascade; want a few", len(places))
	}
}

func TestManyLightsShareBoundedShadowMaps(t *testing.T) {
	r := shadowRig(t, null.New(), true)
	r.Do(&scene.SetCamera{Eye: &mgl32.Vec3{0, 2, 5}})
	for lights := 1; lights <= 44; lights++ {
		maps := &r.Shoot(&scene.SetLight{ID: scene.ObjectID(100 + lights), Light: scene.NewLight(scene.Point)}).Result.Plan.ShadowMaps
		size := 2048
		if lights > 10 {
			size = 512
		} else if lights > 2 {
			size = 1024
		}
		if served := min(lights, 42); maps.Size != size || len(maps.Views) != 6*served || maps.Views[6*served-1].Light != served-1 {
			t.Fatalf("%d lights have %d views of %d texels", lights, len(maps.Views), maps.Size)
		}
		if warnings := r.NewWarnings(); (len(warnings) == 1) != (lights > 42) {
			t.Fatalf("%d lights: the warnings are %q", lights, warnings)
		}
	}
}

func TestShadowsNeedTheCapability(t *testing.T) {
	o := rt.Options(8, 8)
	o.Validation, o.Shadows = adapter.ValidationOff, true
	_, errSetting := renderer.New(debug.New(debug.Options{}), o)

	r, sun := shadowRig(t, debug.New(debug.Options{}), false), scene.NewLight(scene.Directional)
	sun.Shadows = new(true)
	r.Do(&scene.SetLight{ID: 2, Light: sun})
	_, errLight := r.Draw()
	for _, err := range []error{errSetting, errLight} {
		if !errors.As(err, new(*adapter.EnvironmentError)) || !strings.Contains(err.Error(), "lacks the capability shadows") {
			t.Errorf("got %v; want the capability named", err)
		}
	}
}
