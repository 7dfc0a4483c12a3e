package diff

import (
	"cmp"
	"fmt"
	"slices"

	"rendercap/capture/diff/internal/jsondiff"
	"rendercap/capture/layout"
	"rendercap/scene"
)

// otherKind says how to compare the records of a kind.
type otherKind struct {
	name, what string
	layer      Layer
	// identity lists the keys that tell a frame's records apart, and object names the one that holds an object's id.
	identity []string
	object   string
}

// A trace comes last, since it differs whenever anything else does.
var otherKinds = []otherKind{
	{layout.KindAnimationPose, "pose", LayerScene, []string{"clip_id", "node_index"}, "object_id"},
	{layout.KindFXLifecycle, "effect", LayerScene, []string{"fx_id"}, "fx_id"},
	{layout.KindFrameTrace, "trace", LayerCommands, nil, ""},
}

var envelopeKeys = []string{"game_part", "mission", "module_hashes", "tool_version", "notes", "diagnostics"}

func (c *comparison) compareKinds(e *evidence, rules jsondiff.Rules) {
	for _, k := range otherKinds {
		if !slices.Contains(c.a.kinds, k.name) || !slices.Contains(c.b.kinds, k.name) {
			continue
		}
		a, okA := e.readKind(c.a, &k)
		b, okB := e.readKind(c.b, &k)
		if okA && okB && (k.name != layout.KindFrameTrace || e.verdict != Different) {
			e.compareKind(rules, &k, a, b)
		}
	}
}

// readKind returns a side's records by their identity.
func (e *evidence) readKind(s *source, k *otherKind) (map[string][]jsondiff.Object, bool) {
	list, file, err := s.records(slot{e.frame, k.name})
	if err == nil && s.reader != nil && k.name == layout.KindFrameTrace && len(list) != 1 {
		err = fmt.Errorf("%s: has %d records; want one", s.path(file), len(list))
	}
	if err != nil {
		e.find(k.layer, Different, "unreadable", "the %s records in %s are unreadable: %v", k.name, s.side, err)
		return nil, false
	}
	records := map[string][]jsondiff.Object{}
	for _, r := range list {
		e.renumberPose(s, r)
		name := k.name
		for _, key := range k.identity {
			name += fmt.Sprintf(" %s %s", key, jsondiff.Brief(r[key]))
		}
		records[name] = append(records[name], r)
	}
	return records, true
}

func (e *evidence) compareKind(rules jsondiff.Rules, k *otherKind, a, b map[string][]jsondiff.Object) {
	note := func(name string, r jsondiff.Object, v Verdict, text string) {
		if id := jsondiff.As[scene.ObjectID](r[k.object]); id != 0 {
			e.accuse(id, k.layer, v, k.what, fmt.Sprintf("%s (%s)", text, k.name)).moved = true
		} else {
			e.find(k.layer, v, k.what, "%s %s", name, text)
		}
	}
	for _, name := range jsondiff.Keys(a, b) {
		others := b[name]
		for _, x := range a[name] {
			// One clip may pose several placings of a model.
			i := slices.IndexFunc(others, func(y jsondiff.Object) bool { return rules.Member(k.object, x, y) == nil })
			if i < 0 {
				note(name, x, Different, "has a record only in A")
				continue
			}
			if d := compareRecords(rules, x, others[i]); d != nil {
				note(name, x, verdictOf(d), "changed "+d.String())
			}
			others = slices.Delete(others, i, i+1)
		}
		for _, y := range others {
			note(name, y, Different, "has a record only in B")
		}
	}
}

func compareRecords(rules jsondiff.Rules, a, b jsondiff.Object) *jsondiff.Difference {
	// A hash has no tolerance, so it counts only where its numbers are equal.
	return cmp.Or(rules.Except(a, b, append([]string{"matrix_hash"}, envelopeKeys...)...), rules.Member("matrix_hash", a, b))
}
