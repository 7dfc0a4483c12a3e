package diff

import (
	"slices"

	"rendercap/adapter"
	"rendercap/capture"
	"rendercap/capture/diff/internal/jsondiff"
	"rendercap/scene"
)

// wholeFrame lists the keys that bear on every draw, each with its finding's word.
var wholeFrame = [][2]string{
	{"output", "output"}, {"camera", "camera"}, {"lights", "light"}, {"environment", "environment"},
	{"time", "time"}, {"tick", "tick"}, {"history", "history"},
}

// handledKeys are the other keys of a record that have a comparison of their own, or none.
var handledKeys = []string{
	"schema_version", "capture_kind", "frame_id", "game_part", "mission", "module_hashes", "tool_version", "notes", "diagnostics",
	"scene_hash", "scene_version", "rejected_deltas", "draws", "shadows", "shaders", "validation", "pixel_artifact", "buffers", "program",
}

func (e *evidence) compareCommands(rules jsondiff.Rules, a, b jsondiff.Object) {
	e.comparePrograms(a, b)
	for _, k := range wholeFrame {
		key, what := k[0], k[1]
		d := rules.Member(key, a, b)
		if d == nil {
			continue
		}
		if key == "camera" { // the present matrices say more than the previous ones
			x, y := jsondiff.As[jsondiff.Object](a[key]), jsondiff.As[jsondiff.Object](b[key])
			for _, matrix := range []string{"projection", "view"} {
				if m := rules.Compare("camera."+matrix, x[matrix], y[matrix]); m.Beyond() {
					d, e.reframed = m, true
				}
			}
		}
		everywhere := key != "tick" && (key != "history" || remembers(a, b) || jsondiff.As[capture.Output](b["output"]).AA == adapter.AATAA)
		c := e.find(LayerCommands, verdictOf(d), what, "changed %s", d)
		c.everywhere = everywhere
		c.exposure = key == "output" && rules.Except(jsondiff.As[jsondiff.Object](a[key]), jsondiff.As[jsondiff.Object](b[key]), "exposure") == nil
	}
	e.comparePasses(a, b)
	drawsDiffer := e.compareDraws(rules, a, b)
	e.compareVisible(rules, a, b)
	drawsDiffer = e.compareShadows(rules, a, b) || drawsDiffer
	if rules.Member("resource_ids", a, b) != nil && !e.reframed && !e.numbering.HasModels() {
		if text := setChange(jsondiff.As[[]uint64](a["resource_ids"]), jsondiff.As[[]uint64](b["resource_ids"])); text != "" {
			e.find(LayerCommands, Different, "resources", "resources: %s", text)
			drawsDiffer = true
		}
	}
	if e.verdict == Different && (drawsDiffer || len(e.objects) > 0 || e.numbering.Changes()) {
		return
	}
	// What remains follows from the draws, or is another implementation's own.
	for _, key := range jsondiff.Keys(a, b) {
		if slices.Contains(handledKeys, key) || slices.ContainsFunc(wholeFrame, func(k [2]string) bool { return k[0] == key }) {
			continue
		}
		if d := rules.Member(key, a, b); d != nil && (key != "pipeline_keys" || !sameKeys(a, b)) {
			e.find(LayerCommands, verdictOf(d), key, "changed %s", d)
		}
	}
}

// sameKeys reports whether one side lists bare pipeline keys that the other spells out.
func sameKeys(a, b jsondiff.Object) bool {
	for _, pair := range [][2]jsondiff.Object{{a, b}, {b, a}} {
		bare := jsondiff.As[[]adapter.PipelineKey](pair[0]["pipeline_keys"])
		spelt := jsondiff.As[[]adapter.PipelineState](pair[1]["pipeline_keys"])
		if len(bare) > 0 && slices.EqualFunc(bare, spelt, func(k adapter.PipelineKey, s adapter.PipelineState) bool { return k == s.Key }) {
			return true
		}
	}
	return false
}

// compareVisible names the objects that one side lists, where the draws have not.
func (e *evidence) compareVisible(rules jsondiff.Rules, a, b jsondiff.Object) {
	const key = "visible_object_ids"
	if rules.Member(key, a, b) == nil {
		return
	}
	x, y := jsondiff.As[[]scene.ObjectID](a[key]), jsondiff.As[[]scene.ObjectID](b[key])
	for side, only := range map[string][]scene.ObjectID{"A": without(x, y), "B": without(y, x)} {
		for _, id := range only {
			if e.objects[id] == nil {
				s := e.accuse(id, LayerCommands, Different, "drawn", "is visible only in "+side)
				s.moved, s.oneSided = true, true
			}
		}
	}
}
