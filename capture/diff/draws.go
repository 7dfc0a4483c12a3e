package diff

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"rendercap/adapter"
	"rendercap/capture/diff/internal/jsondiff"
	"rendercap/internal/rise"
	"rendercap/scene"
)

// draw is a draw's text and its identity.
type draw struct {
	text   jsontext.Value
	id     string
	object scene.ObjectID
	// twin is the place of the same draw on the other side, or -1.
	twin int
}

func parseDraws(list jsontext.Value) []draw {
	texts := jsondiff.As[[]jsontext.Value](list)
	draws := make([]draw, len(texts))
	for i, text := range texts {
		head := jsondiff.As[struct {
			ID     jsontext.Value `json:"id"`
			Object scene.ObjectID `json:"object_id"`
		}](text)
		draws[i] = draw{text, string(head.ID), head.Object, -1}
	}
	return draws
}

// match pairs the unpaired draws that have the same identity, in order.
func match[K comparable](a, b []draw, identity func(*draw) (K, bool)) {
	waiting := map[K][]int{}
	for j := range b {
		if key, ok := identity(&b[j]); ok && b[j].twin < 0 {
			waiting[key] = append(waiting[key], j)
		}
	}
	for i := range a {
		if key, ok := identity(&a[i]); ok && a[i].twin < 0 && len(waiting[key]) > 0 {
			j := waiting[key][0]
			a[i].twin, b[j].twin, waiting[key] = j, i, waiting[key][1:]
		}
	}
}

// compareDraws matches draws by identity, so that an inserted one shifts no
// other, and reports whether any differs.
func (e *evidence) compareDraws(rules jsondiff.Rules, x, y jsondiff.Object) bool {
	if bytes.Equal(x["draws"], y["draws"]) {
		return false
	}
	a, b := parseDraws(x["draws"]), parseDraws(y["draws"])
	match(a, b, func(d *draw) (string, bool) { return fmt.Sprint(d.object, d.id), true })
	match(a, b, func(d *draw) (scene.ObjectID, bool) { return d.object, d.object != 0 }) // renumbered
	match(a, b, func(d *draw) (string, bool) { return d.id, d.id != "" && rules.Float32 && !hasObjects(a, b) })

	before := len(e.findings)
	var unchanged []*draw
	for i := range a {
		switch d := &a[i]; {
		case d.twin < 0:
			e.drawnOnly(d, "A")
		case !e.compareDraw(rules, d, &b[d.twin]):
			unchanged = append(unchanged, d)
		}
	}
	for j := range b {
		if b[j].twin < 0 {
			e.drawnOnly(&b[j], "B")
		}
	}
	if !e.reframed { // a camera sorts blended draws anew
		for _, d := range outOfOrder(unchanged) {
			if e.numbering.Loaded(d.object) { // the order follows the numbers
				e.reordered = true
			} else {
				e.drawChange(d, Different, "order", "is drawn at another place in the order")
			}
		}
	}
	if len(e.objects) > 0 || len(e.findings) > before || e.reframed || e.reordered || e.numbering.Changes() {
		return true
	}
	// Ids and sort keys follow from other changes, so they count only by themselves.
	d := rules.Member("draws", x, y)
	if d != nil {
		e.find(LayerCommands, verdictOf(d), "draws", "changed %s", d)
	}
	return d != nil
}

// hasObjects reports whether the draws of both sides name their objects.
func hasObjects(a, b []draw) bool {
	return len(a) > 0 && len(b) > 0 && a[0].object != 0 && b[0].object != 0
}

func (e *evidence) drawnOnly(d *draw, side string) {
	if s := e.drawChange(d, Different, "drawn", "is drawn only in "+side); s != nil {
		s.moved, s.oneSided = true, true
	}
}

// drawChange notes a change under the draw's object, and returns that if there is one.
func (e *evidence) drawChange(d *draw, v Verdict, what, text string) *suspect {
	if d.object != 0 {
		return e.accuse(d.object, LayerCommands, v, what, text)
	}
	e.find(LayerCommands, v, what, "draw %s %s", d.id, text)
	return nil
}

// compareDraw reports whether two matched draws differ.
func (e *evidence) compareDraw(rules jsondiff.Rules, a, b *draw) (differs bool) {
	if bytes.Equal(a.text, b.text) {
		return false
	}
	x, y := jsondiff.As[jsondiff.Object](a.text), jsondiff.As[jsondiff.Object](b.text)
	for _, key := range jsondiff.Keys(x, y) {
		d := rules.Member(key, x, y)
		if d == nil || key == "id" || key == "stable_order" {
			continue
		}
		text := "changed " + d.String()
		if key == "pipeline_key" {
			text += keyChange(jsondiff.As[adapter.PipelineKey](d.A), jsondiff.As[adapter.PipelineKey](d.B))
		}
		if s := e.drawChange(a, verdictOf(d), key, text); s != nil && key != "material" {
			s.moved = true
		}
		differs = differs || d.Beyond()
	}
	return differs
}

// keyChange spells out how two pipeline keys differ.
func keyChange(a, b adapter.PipelineKey) string {
	x, y := a.State(), b.State()
	var parts []string
	for _, f := range [][3]string{
		{"blend", x.Blend, y.Blend}, {"depth", x.Depth, y.Depth}, {"cull", x.Cull, y.Cull},
		{"alpha test", fmt.Sprint(x.AlphaTest), fmt.Sprint(y.AlphaTest)}, {"topology", string(x.Topology), string(y.Topology)},
	} {
		if f[1] != f[2] {
			parts = append(parts, fmt.Sprintf("%s %s to %s", f[0], f[1], f[2]))
		}
	}
	if text := setChange(x.Features, y.Features); text != "" {
		parts = append(parts, text)
	}
	if parts == nil {
		return ""
	}
	return " (" + strings.Join(parts, ", ") + ")"
}

// outOfOrder returns the fewest draws without which both sides have one order:
// those outside a longest run whose twins ascend.
func outOfOrder(draws []*draw) []*draw {
	return without(draws, rise.Longest(draws, func(d *draw) int { return d.twin }))
}

// noteBlended notes the objects that are drawn, and which of them let light through.
func (e *evidence) noteBlended(records ...jsondiff.Object) {
	e.drawn = map[scene.ObjectID]visibility{}
	for _, record := range records {
		spread := len(ran(record, scene.StagePost))+len(ran(record, scene.StageResolve)) > 0 // such a shader may take light anywhere
		for _, d := range jsondiff.As[[]struct {
			Object scene.ObjectID      `json:"object_id"`
			Key    adapter.PipelineKey `json:"pipeline_key"`
			Phase  jsontext.Value      `json:"phase"`
		}](record["draws"]) {
			v, seen := e.drawn[d.Object]
			v.unmarked = v.unmarked || e.noIDs || spread || d.Key.Has(adapter.KeyBlend) && !d.Key.Has(adapter.KeyLayer)
			v.seeThrough = v.seeThrough || d.Key.SeeThrough()
			v.crisp = d.Key.Has(adapter.KeyLayer) && jsondiff.As[string](d.Phase) == adapter.PhaseUI.String() && (v.crisp || !seen)
			e.drawn[d.Object] = v
		}
	}
}
