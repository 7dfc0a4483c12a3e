package diff

import (
	"cmp"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"rendercap/adapter"
	"rendercap/capture"
	"rendercap/capture/diff/internal/jsondiff"
	"rendercap/capture/layout"
)

// The keys whose absence from one side is a difference. Any other was added by
// one implementation or version, and is compared only if both have it.
var (
	requiredKeys = strings.Fields(`tick camera view projection visible_object_ids draws pipeline_keys resource_ids
		validation error_count warning_count vuids phase mesh material pipeline_key transform
		events symbol sample_time translation rotation_quat scale opcode_events rng_calls emissions`)
	// rendercap leaves out those of the first line when they are zero, and has always written the rest.
	ownKeys = strings.Fields(`object_id particles range sha256 weights fx_id rng_state shadows skybox anisotropy until
		time scene_hash scene_version rejected_deltas output history lights environment`)
)

// rules returns how to compare records; foreign is true unless rendercap wrote both.
func (c *comparison) rules(foreign bool) jsondiff.Rules {
	return jsondiff.Rules{Numeric: c.options.Numeric, Float32: foreign, Needed: func(key string) bool {
		return slices.Contains(requiredKeys, key) || !foreign && slices.Contains(ownKeys, key)
	}}
}

// measure compares one frame, layer by layer.
func (c *comparison) measure(frame int) (*evidence, error) {
	e := newEvidence(frame)
	if !slices.Contains(union(c.a.kinds, c.b.kinds), layout.KindRenderFrame) {
		c.compareKinds(e, c.rules(true))
		e.leftOut = append(e.leftOut, noImages)
		return e, nil
	}
	a, b := e.read(c.a), e.read(c.b)
	if a == nil || b == nil {
		return e, nil
	}
	if c.imagesOnly() {
		return e, c.measureImported(e, a, b)
	}
	rules := c.rules(a.foreign() || b.foreign())
	e.noteEnvelope(a.keys, b.keys, c.missionsFollowInputs())
	for _, f := range c.ignored[frame] {
		e.find(f.Layer, Different, f.What, "%s", f.Text).Cause = f.Cause
	}
	c.renumber(e, a, b)
	e.compareScene(rules, a.keys, b.keys)
	e.compareCommands(rules, a.keys, b.keys)
	c.compareKinds(e, rules)
	e.compareValidation(rules, a.keys, b.keys)
	ids := sync.OnceValues(func() (x, y *capture.Image) { return a.renumberIDs(a.image(adapter.ID)), b.image(adapter.ID) })
	if err := cmp.Or(c.compareImages(e, a, b, ids), c.compareExports(e, ids)); err != nil {
		return nil, err
	}
	if e.pairs != nil {
		e.noteBlended(a.keys, b.keys)
		if jsondiff.As[capture.Output](b.keys["output"]).AA == adapter.AATAA || remembers(a.keys, b.keys) {
			e.memory = max(jsondiff.As[capture.History](a.keys["history"]).Length, jsondiff.As[capture.History](b.keys["history"]).Length)
		}
	}
	return e, nil
}

// read returns a side's record, or notes why there is none.
func (e *evidence) read(s *source) *record {
	r, err := s.record(e.frame)
	if errors.Is(err, fs.ErrNotExist) {
		e.find(LayerScene, Different, "missing_frame", "the frame is missing from %s", s.side)
	} else if err != nil {
		e.find(LayerScene, Different, "unreadable", "the record in %s is unreadable: %v", s.side, err)
	}
	return r
}

func (e *evidence) compareScene(rules jsondiff.Rules, a, b jsondiff.Object) {
	if d := rules.Member("rejected_deltas", a, b); d != nil {
		e.find(LayerScene, Different, "rejection", "changed %s", d)
	}
	if rules.Member("scene_hash", a, b) != nil {
		e.find(LayerScene, Different, "scene_hash", "the scene's content differs")
	} else if d := rules.Member("scene_version", a, b); d != nil {
		e.find(LayerScene, Different, "scene_version", "changed %s, with the same content", d)
	}
}

func (e *evidence) compareValidation(rules jsondiff.Rules, a, b jsondiff.Object) {
	d := rules.Member("validation", a, b)
	if d == nil {
		return
	}
	x, y := jsondiff.As[capture.Validation](a["validation"]), jsondiff.As[capture.Validation](b["validation"])
	switch {
	case x.ErrorCount != nil && y.ErrorCount != nil:
		if text := validationChange(&x, &y); text != "" {
			e.find(LayerValidation, Different, "validation", "%s", text)
			return
		}
	case unvalidated(a) != unvalidated(b):
		e.context = append(e.context, "validation ran on one side only, so it is not compared")
		e.leftOut = append(e.leftOut, "validation (it ran on one side only)")
		return
	}
	e.find(LayerValidation, Different, "validation", "changed %s", d)
}

func unvalidated(record jsondiff.Object) bool {
	return jsondiff.As[jsondiff.Object](record["validation"])["error_count"].Kind() == 'n'
}
