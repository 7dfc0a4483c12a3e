package diff

import (
	"fmt"
	"testing"

	"rendercap/adapter"
	"rendercap/capture"
	"rendercap/capture/diff/internal/cause"
	"rendercap/capture/diff/internal/jsondiff"
	"rendercap/capture/diff/internal/pixel"
)

// Object 1 changed visibly, 2 was welded, and 3 is a changed layer. Every pixel of the row differs.
func TestHowFarEdgesReach(t *testing.T) {
	const row = "0001222000000030000"
	blank := func() *capture.Image {
		return &capture.Image{Width: len(row), Height: 1, Pixels: make([]byte, 4*len(row))}
	}
	a, b, ids := blank(), blank(), blank()
	for x, id := range []byte(row) {
		b.Pixels[4*x], ids.Pixels[4*x] = 1, id-'0'
	}
	for _, c := range []struct {
		aa     adapter.AA
		buffer adapter.Buffer
		layer  adapter.Phase
		// want counts the unexplained pixels, and then those of each object.
		want [4]int
	}{
		{adapter.AANone, adapter.Color, adapter.PhaseTerrain, [4]int{14, 1, 3, 1}},
		{adapter.AAMSAA, adapter.Color, adapter.PhaseTerrain, [4]int{10, 3, 3, 3}},
		{adapter.AAMSAA, adapter.Color, adapter.PhaseUI, [4]int{12, 3, 3, 1}},
		{adapter.AATAA, adapter.Color, adapter.PhaseTerrain, [4]int{6, 5, 3, 5}},
		{adapter.AATAA, adapter.Depth, adapter.PhaseTerrain, [4]int{14, 1, 3, 1}},
	} {
		record := jsondiff.Object{
			"output": fmt.Appendf(nil, `{"aa":%q}`, c.aa),
			"draws":  fmt.Appendf(nil, `[{"object_id":3,"pipeline_key":%d,"phase":%q}]`, adapter.KeyLayer, c.layer),
		}
		e := newEvidence(0)
		e.compareBuffer(new(Options), pixel.Input{Buffer: c.buffer, A: a, B: b, IDsA: ids, IDsB: ids, Reach: reach(c.buffer, record, record)})
		e.noteBlended(record)
		objects := culprits{
			1: {Object: Object{ID: 1}, effect: cause.Visible},
			2: {Object: Object{ID: 2}, effect: cause.Faint},
			3: {Object: Object{ID: 3}, effect: cause.Visible},
		}
		unexplained := e.attribute(objects)
		if got := [4]int{unexplained, objects[1].Pixels, objects[2].Pixels, objects[3].Pixels}; got != c.want {
			t.Errorf("%s, %s, a layer in %s: got %v, want %v", c.aa, c.buffer, c.layer, got, c.want)
		}
	}
}
