package scenario_test

import (
	"errors"
	"runtime"
	"strings"
	"testing"

	"rendercap/internal/limit"
	"rendercap/internal/testkit"
	"rendercap/scene"
	"rendercap/scene/font"
	"rendercap/scene/scenario"
)

func TestAFontThatTheSceneHasNoRoomForIsNotDrawn(t *testing.T) {
	width, height, err := font.Size(nil, 100, "")
	testkit.Must(t, err)
	testkit.Lower(t, &limit.SceneGlyphPixels, int64(width*height))
	s, d := scene.New(), scenario.NewDecoder(scenario.Options{})
	d.Follow(s)
	for _, step := range []struct {
		ops  string
		fits bool
	}{
		{`{"op":"font","asset":1,"size":100}`, true},
		{`{"op":"font","asset":2,"size":100}`, false},
		{`{"op":"font","asset":1,"size":100}`, true},
		{`{"op":"font","asset":2,"size":100,"slot":0}`, true},
		{`{"op":"glyph_evict","asset":2},{"op":"font","asset":3,"size":100}`, true},
		{`{"op":"clear"},{"op":"font","asset":4,"size":512}`, false},
		{`{"op":"clear"},{"op":"font","asset":4,"size":100}`, true},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, delta, err := d.Delta([]byte(`{"ops":[` + step.ops + `]}`))
		testkit.Must(t, err)
		_, err = s.Apply(delta)
		runtime.ReadMemStats(&after)
		if step.fits {
			testkit.Must(t, err)
			continue
		}
		if r, ok := errors.AsType[*scene.Rejection](err); !ok || r.Code != scene.CodeLimit || !strings.Contains(r.Message, limit.SceneGlyphPixels.Name) {
			t.Errorf("%s: got %v", step.ops, err)
		}
		if n := after.TotalAlloc - before.TotalAlloc; n > uint64(width*height) {
			t.Errorf("%s: the refusal took %d bytes", step.ops, n)
		}
		text, encodeErr := scenario.EncodeOp(delta.Ops[len(delta.Ops)-1])
		testkit.Must(t, encodeErr)
		op, decodeErr := d.Op(text)
		testkit.Must(t, decodeErr)
		if _, again := s.Apply(&scene.Delta{Ops: []scene.Op{op}}); again == nil || !strings.Contains(again.Error(), limit.SceneGlyphPixels.Name) {
			t.Errorf("%s: its recording gives %v", step.ops, again)
		}
	}
}
