package diff

import (
	"bytes"
	"reflect"
	"slices"

	"rendercap/capture"
	"rendercap/capture/diff/internal/cause"
	"rendercap/capture/diff/internal/jsondiff"
	"rendercap/internal/words"
)

// renumbered is the What of the finding that says so.
const renumbered = "renumbered"

// renumber gives the things in A's record the ids that they have in B. Equal
// scenes need none of that, so for them the logs are not matched.
func (c *comparison) renumber(e *evidence, a, b *record) {
	if bytes.Equal(a.keys["scene_hash"], b.keys["scene_hash"]) {
		return
	}
	if e.numbering = c.numbering(); e.numbering.Changes() {
		a.numbering = e.numbering
		for _, key := range []string{"draws", "shadows", "visible_object_ids", "resource_ids"} {
			if value, ok := a.keys[key]; ok {
				a.keys[key] = e.numbering.Record(key, value)
			}
		}
	}
}

// renumberPose does the same for a side's record of a pose. A node's index is no more than its number.
func (e *evidence) renumberPose(s *source, r jsondiff.Object) {
	if !e.numbering.Changes() || r["node_index"] == nil || r["object_id"] == nil {
		return
	}
	if s.side == "A" {
		r["object_id"], r["clip_id"] = e.numbering.Record("object_id", r["object_id"]), e.numbering.Record("clip_id", r["clip_id"])
	}
	r["node_index"] = r["object_id"]
}

// renumberIDs returns the image of the record's id buffer by B's numbering.
func (r *record) renumberIDs(m *capture.Image) *capture.Image {
	if m == nil || r.numbering == nil {
		return m
	}
	out := *m
	out.Pixels = r.numbering.IDs(m.Pixels)
	return &out
}

// renumbering returns the one finding for all that has another number in B, if anything has.
func renumbering(n *cause.Numbering) []Finding {
	var parts []string
	for i, count := range []int{n.Objects, n.Assets, n.Layers} {
		if count > 0 {
			parts = append(parts, words.Grouped(count, []string{"object", "asset", "layer"}[i]))
		}
	}
	if parts == nil {
		return nil
	}
	return []Finding{{Layer: LayerScene, What: renumbered, Text: "renumbered " + words.List(parts, "and"), Harmless: true}}
}

// markAutomatic marks the changes to what both runs chose from their models, under the same flags.
func (c *comparison) markAutomatic(e *evidence) {
	if c.a.reader == nil || c.b.reader == nil {
		return
	}
	a, b := &c.a.reader.Run, &c.b.reader.Run
	chose := func(choice capture.Choice) bool {
		return slices.Contains(a.Automatic, choice) && slices.Contains(b.Automatic, choice)
	}
	x, y := a.Settings, b.Settings
	sameView := x.Size == y.Size && x.FOV == y.FOV && x.Orbit == y.Orbit && reflect.DeepEqual(x.Eye, y.Eye) && reflect.DeepEqual(x.Target, y.Target) &&
		(!x.Orbit || x.Frames == y.Frames && x.Time == y.Time && x.FPS == y.FPS)
	for i := range e.findings {
		switch f := &e.findings[i]; {
		case f.What == "camera" && sameView && chose(capture.ChoiceCamera):
			f.automatic, f.Text = true, "automatic framing: "+f.Text
		case f.What == "output" && f.exposure && chose(capture.ChoiceExposure):
			f.automatic, f.Text = true, "automatic exposure: "+f.Text
		}
	}
}
