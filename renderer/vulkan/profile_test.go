package vulkan

import (
	"slices"
	"testing"

	"rendercap/adapter"
	rt "rendercap/renderer/rendertest"
	"rendercap/scene"
)

func TestProfileNamesThePassesThatRan(t *testing.T) {
	for aa, want := range map[adapter.AA][]string{
		adapter.AANone: {"scene", "readback"},
		adapter.AAMSAA: {"multisample", "composite", "readback"},
		adapter.AATAA:  {"scene", "taa", "readback"}, // one object fills its extent, so no tile is sought
	} {
		o := rt.Options(64, 64, adapter.Color)
		o.AA, o.Profile = aa, true
		r := rt.New(t, New(), o)
		r.Shoot(rt.Shape(t, 1, "sphere"), rt.Unlit(2, white, scene.AlphaOpaque), rt.Spawn(7, 1, 2, origin, 3))
		passes := r.Shoot().Result.Frame.Passes
		var names []string
		for _, p := range passes {
			names = append(names, p.Name)
		}
		if !slices.Equal(names, want) || !slices.ContainsFunc(passes, func(p adapter.PassTime) bool { return p.Took > 0 }) {
			t.Errorf("%s: got %v, want %v", aa, passes, want)
		}
	}
}

func TestFloorCoversTheSamePixelsInOneColour(t *testing.T) {
	shoot := func(e *Engine) *rt.Shot {
		return rt.New(t, e, rt.Options(32, 32, adapter.Color, adapter.ID)).Shoot(
			rt.Shape(t, 1, "torus"), rt.Unlit(2, white.Mul(0.5), scene.AlphaOpaque), rt.Spawn(7, 1, 2, origin, 3))
	}
	shaded, floor := shoot(New()), shoot(NewFloor())
	for i := range 32 * 32 {
		want := [4]byte{0, 0, 0, 255}
		if shaded.ID(i%32, i/32) != 0 {
			want = [4]byte{255, 255, 255, 255}
		}
		if got := floor.Color(i%32, i/32); got != want {
			t.Fatalf("pixel %d is %v, want %v", i, got, want)
		}
	}
}
