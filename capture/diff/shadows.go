package diff

import (
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"rendercap/adapter"
	"rendercap/capture/diff/internal/jsondiff"
	"rendercap/scene"
)

// caster is what the records say of an object's shadow.
type caster struct {
	// changed is true if its draw differs, and cutOut if its material shapes it.
	changed, cutOut bool
}

// compareShadows names the casters that differ, or else the views, and reports whether any does.
func (e *evidence) compareShadows(rules jsondiff.Rules, a, b jsondiff.Object) bool {
	const key = "shadows"
	x, y := jsondiff.As[jsondiff.Object](a[key]), jsondiff.As[jsondiff.Object](b[key])
	e.casters = map[scene.ObjectID]caster{}
	drawsA, drawsB := e.noteCasters(x["casters"]), e.noteCasters(y["casters"])
	whole := rules.Member(key, a, b)
	if whole == nil {
		return false
	}
	// A camera, a light or a setting changes what every view holds.
	if e.reframed || e.has("light") || e.has("output") {
		e.grade(LayerCommands, verdictOf(whole))
		return true
	}
	for id, c := range e.casters {
		v := Different
		var text string
		switch p, q := drawsA[id], drawsB[id]; {
		case x == nil || y == nil:
			continue // one side has nothing for a shadow to fall on
		case q == nil:
			text = "casts a shadow only in A"
		case p == nil:
			text = "casts a shadow only in B"
		default:
			ignored := []string{"id", "stable_order", "material"}
			if c.cutOut {
				ignored = ignored[:2]
			}
			if e.numbering.Loaded(id) { // the log compares its assets
				ignored = append(ignored, "mesh", "material")
			}
			d := rules.Except(jsondiff.As[jsondiff.Object](p), jsondiff.As[jsondiff.Object](q), ignored...)
			if d == nil {
				continue
			}
			v, text = verdictOf(d), "casts another shadow: changed "+d.String()
		}
		if e.casters[id] = (caster{true, c.cutOut}); e.objects[id] == nil {
			e.accuse(id, LayerCommands, v, "shadow", text).oneSided = drawsA[id] == nil || drawsB[id] == nil
		}
	}
	if len(e.objects) == 0 && !e.numbering.Changes() {
		e.find(LayerCommands, verdictOf(whole), key, "changed %s", whole)
	}
	e.grade(LayerCommands, verdictOf(whole))
	return true
}

// noteCasters adds one side's casters to e, and returns their draws.
func (e *evidence) noteCasters(list jsontext.Value) map[scene.ObjectID]jsontext.Value {
	draws := map[scene.ObjectID]jsontext.Value{}
	for _, text := range jsondiff.As[[]jsontext.Value](list) {
		d := jsondiff.As[struct {
			Object scene.ObjectID      `json:"object_id"`
			Key    adapter.PipelineKey `json:"pipeline_key"`
		}](text)
		draws[d.Object] = text
		e.casters[d.Object] = caster{cutOut: e.casters[d.Object].cutOut || d.Key.Has(adapter.KeyAlphaTest|adapter.KeyBlend)}
	}
	return draws
}

// shadowChanged reports whether a changed object may cast another shadow than it did.
// Its draw does not show a new pose or the content of its assets, so the log's changes count too.
func (e *evidence) shadowChanged(c *culprit) bool {
	shadow, casts := e.casters[c.ID]
	shapes := func(f Finding) bool {
		return f.Layer == LayerScene && !f.Harmless && !slices.Contains([]string{"material", "texture", "name", "receive_shadows"}, f.What)
	}
	return casts && (shadow.changed || shadow.cutOut || slices.ContainsFunc(c.Changes, shapes))
}
