package scene

import (
	"math"
	"slices"
	"strings"
	"testing"
)

func redSky(red float32) *EnvironmentMap {
	return &EnvironmentMap{Width: 1, Height: 1, Pixels: []float32{red, 0, 0}}
}

func TestEnvironmentChangesInParts(t *testing.T) {
	s, sky := New(), redSky(1)
	for i, step := range []struct {
		op     SetEnvironment
		want   Environment
		newMap bool
	}{
		{SetEnvironment{Intensity: new(float32(0))}, Environment{0, 0, nil}, false},
		{SetEnvironment{EnvironmentMap: sky}, Environment{0, 0, sky}, true},
		{SetEnvironment{Rotation: new(float32(-90))}, Environment{0, -90, sky}, false},
		{SetEnvironment{Studio: true}, Environment{0, -90, nil}, true},
		{SetEnvironment{Intensity: new(float32(1)), Rotation: new(float32(0))}, Environment{1, 0, nil}, false},
	} {
		before := s.Hash()
		newMap := slices.ContainsFunc(mustApply(t, s, &step.op).Assets, func(c AssetChange) bool { return c.ID == EnvironmentAsset })
		if got := s.Environment(); got != step.want || newMap != step.newMap || s.Hash() == before {
			t.Errorf("step %d: got %v, new map %v, hash changed %v", i, got, newMap, s.Hash() != before)
		}
		replay := New()
		if mustApply(t, replay, s.Snapshot()...); replay.Hash() != s.Hash() || replay.Environment() != step.want {
			t.Errorf("step %d: the snapshot gives %v", i, replay.Environment())
		}
	}
	if s.Hash() != New().Hash() {
		t.Error("the default environment changes the hash")
	}
}

func TestEnvironmentFaultsChangeNothing(t *testing.T) {
	for want, op := range map[string]*SetEnvironment{
		"not both":     {EnvironmentMap: redSky(1), Studio: true},
		"intensity":    {EnvironmentMap: redSky(1), Intensity: new(float32(-1))},
		"rotation":     {Rotation: new(float32(math.NaN()))},
		"pixel (0, 0)": {EnvironmentMap: redSky(float32(math.Inf(1)))},
		"takes 6":      {EnvironmentMap: &EnvironmentMap{Width: 2, Height: 1}},
	} {
		s := New()
		if _, err := s.Apply(&Delta{Ops: []Op{op}}); err == nil || !strings.Contains(err.Error(), want) || s.Hash() != New().Hash() {
			t.Errorf("got %v and %v, want %q", err, s.Environment(), want)
		}
	}
}

func TestOtherAssetsCannotTakeTheReservedIDs(t *testing.T) {
	for id := NoAsset; id <= NoAsset+3; id++ {
		_, err := New().Apply(&Delta{Ops: []Op{&SetMesh{id, pointMesh(0)}}})
		if refused := err != nil && strings.Contains(err.Error(), "reserved"); refused != (id < NoAsset+3) {
			t.Errorf("a mesh with id %d gives %v", id, err)
		}
	}
}
