package adapter

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	"rendercap/scene"
)

func TestBufferSetsRoundTrip(t *testing.T) {
	for set := range BufferSet(1 << BufferCount) {
		if got, err := ParseBuffers(set.String()); got != set || err != nil {
			t.Errorf("%s read back as %s, %v", set, got, err)
		}
	}
	if got, err := ParseBuffers("id, color,id"); got != Buffers(Color, ID) || err != nil {
		t.Errorf("got %s, %v", got, err)
	}
	for _, text := range []string{"", "colour", "color,", "none,id"} {
		if _, err := ParseBuffers(text); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}

func TestRequire(t *testing.T) {
	info := Info{Name: "toy", Interface: Version, Buffers: Buffers(Color, ID)}
	if err := info.Require(Buffers(ID)); err != nil {
		t.Error(err)
	}
	for want, err := range map[string]error{
		"lacks the buffer motion;":        info.Require(Buffers(Color, Motion)),
		"lacks the capability validation": info.Require(0, CapValidation),
		"interface version 0":             Info{}.Require(0),
		"interface version 99":            Info{Interface: 99}.Require(0),
	} {
		if _, ok := errors.AsType[*EnvironmentError](err); !ok || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an environment error with %q", err, want)
		}
	}
}

// The keys are numbers here because captures store them.
func TestKeyState(t *testing.T) {
	for _, want := range []PipelineState{
		{0, "Opaque", "Disabled", "Disabled", false, scene.Triangles, nil},
		{0b101010, "Opaque", "TestWrite", "BackFace", true, scene.Triangles, nil},
		{0b1010101, "SourceAlpha", "TestReadOnly", "FrontFace", false, scene.Lines, nil},
		{1<<7 | 1<<8 | 1<<15 | 1<<21, "Opaque", "Disabled", "Disabled", false, scene.Points, []string{"mirrored", "normal_map", "layer"}},
	} {
		if got := want.Key.State(); !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
	if FeatureKey("layer") != KeyLayer || KeyMirrored<<(len(keyFeatures)-1) >= 1<<53 {
		t.Errorf("the names %q do not fit the bits", keyFeatures)
	}
}
