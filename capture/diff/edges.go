package diff

import (
	"rendercap/adapter"
	"rendercap/capture"
	"rendercap/capture/diff/internal/cause"
	"rendercap/capture/diff/internal/jsondiff"
	"rendercap/capture/diff/internal/pixel"
	"rendercap/scene"
)

// reaches says how many pixels an object's colour may lie from its ids. MSAA's samples stay within
// a pixel whose centre may miss the object. TAA also resamples its history, from 4x4 pixels.
var reaches = map[adapter.AA]int{adapter.AAMSAA: 1, adapter.AATAA: 2}

// reach returns that for a buffer of two frames. Only colour is smoothed.
func reach(buffer adapter.Buffer, a, b jsondiff.Object) int {
	if buffer != adapter.Color && buffer != adapter.HDR {
		return 0
	}
	return max(reaches[jsondiff.As[capture.Output](a["output"]).AA], reaches[jsondiff.As[capture.Output](b["output"]).AA])
}

// blameEdges lays pixels to the objects with a change of an effect on whose smoothed edges they lie, and returns the rest.
func (e *evidence) blameEdges(objects culprits, pairs []pixel.Pair, effect cause.Effect) []pixel.Pair {
	if e.edges == nil || len(pairs) == 0 {
		return pairs
	}
	gains, rest := e.edges.Claim(pairs, func(a, b scene.ObjectID) scene.ObjectID {
		if c := objects.shown(&pixel.Pair{A: a, B: b}, effect); c != nil && !e.drawn[c.ID].crisp {
			return c.ID
		}
		return 0
	})
	for id, p := range gains {
		objects[id].take(p)
	}
	return rest
}
