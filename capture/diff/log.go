package diff

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"rendercap/capture"
	"rendercap/capture/diff/internal/jsondiff"
	"rendercap/capture/layout"
	"rendercap/scene"
)

// readLogs compares what the runs ignored, and notes a finished capture whose
// delta log is gone, damaged or cut short.
func (c *comparison) readLogs() {
	whole := true
	for _, s := range []*source{c.a, c.b} {
		if s.reader == nil || !s.reader.Run.Complete || len(s.frames) == 0 {
			whole = false
			continue
		}
		if err := s.readLog(s.frames[len(s.frames)-1]); err != nil {
			c.report.Problems = append(c.report.Problems, fmt.Sprintf("the delta log of %s is damaged: %v", s.side, err))
			whole = false
		}
	}
	c.compareIgnored(whole)
}

// readLog reads the log, which must lead to the version of the scene that the last frame drew.
func (s *source) readLog(last int) error {
	var version uint64
	for d, err := range s.reader.Deltas() {
		if err != nil {
			return err
		}
		if d.Frame <= last {
			version = d.Version
			s.noteIgnored(d)
		}
	}
	r, _ := s.record(last) // the frame's comparison reports a fault
	if r == nil {
		return nil
	}
	if drawn := jsondiff.As[uint64](r.keys["scene_version"]); drawn != version {
		return fmt.Errorf("%s: it leads to version %d of the scene, but frame %d drew version %d", s.path(layout.DeltasPath), version, last, drawn)
	}
	return nil
}

// ignoredKey names an extension of the model that was placed under an object, before a frame.
type ignoredKey struct {
	frame     int
	model     scene.ObjectID
	extension string
}

// ignoredUse holds the digests logged for a key, and the last op that gave one.
type ignoredUse struct {
	digests []string
	cause   *Cause
}

// noteIgnored takes in the [scene.Ignored] ops of a delta, those within a model op too.
func (s *source) noteIgnored(d *capture.Delta) {
	if d.Status != capture.Applied {
		return
	}
	// Frames may have been captured here and there, and the log is read no further than the last.
	next, _ := slices.BinarySearch(s.frames, d.Frame)
	for i, op := range d.Ops {
		for _, x := range ignoredIn(op, 0) {
			if s.ignored == nil {
				s.ignored = map[ignoredKey]ignoredUse{}
			}
			key := ignoredKey{s.frames[next], x.ID, x.Extension}
			s.ignored[key] = ignoredUse{append(s.ignored[key].digests, x.Digest), &Cause{strings.ToLower(s.side), d.Frame, d.Index, i, op.Kind}}
		}
	}
}

func ignoredIn(op capture.Op, depth int) (list []scene.Ignored) {
	const maxDepth = 32 // each group within a group is parsed again
	switch {
	case op.Kind == new(scene.Ignored).Kind():
		return []scene.Ignored{jsondiff.As[scene.Ignored](op.Fields)}
	case depth < maxDepth && bytes.Contains(op.Fields, []byte(`"digest"`)):
		for _, member := range jsondiff.As[[]capture.Op](jsondiff.As[jsondiff.Object](op.Fields)["ops"]) {
			list = append(list, ignoredIn(member, depth+1)...)
		}
	}
	return list
}

// compareIgnored finds the extensions that changed though they are not drawn. If
// a side has no digests, or its log could not be read, it names them as not compared.
func (c *comparison) compareIgnored(logsRead bool) {
	if !logsRead || !c.a.reader.Run.LogsIgnored || !c.b.reader.Run.LogsIgnored {
		if names := union(c.a.ignoredNames(), c.b.ignoredNames()); len(names) > 0 {
			c.report.leaveOut("the ignored extension " + listed(names))
			c.report.note("a side has no digest of what it ignored, so a change in " + listed(names) + " would not show")
		}
		return
	}
	c.ignored = map[int][]Finding{}
	all := map[ignoredKey]ignoredUse{}
	maps.Copy(all, c.a.ignored)
	maps.Copy(all, c.b.ignored)
	for _, key := range slices.SortedFunc(maps.Keys(all), func(x, y ignoredKey) int {
		return cmp.Or(cmp.Compare(x.model, y.model), cmp.Compare(x.extension, y.extension))
	}) {
		what, text := "ignored_extension", fmt.Sprintf("the ignored extension %.80s", key.extension)
		if key.extension == "KHR_materials_variants" { // its digest covers those that are not drawn, too
			what, text = "variants", "the set of material variants ("+key.extension+")"
		}
		if key.model != 0 {
			text += fmt.Sprintf(" of model %d", key.model)
		}
		switch a, b := c.a.ignored[key].digests, c.b.ignored[key].digests; {
		case slices.Equal(a, b):
			continue
		case a == nil:
			text += " is only in B"
		case b == nil:
			text += " is only in A"
		default:
			text += " changed"
		}
		c.ignored[key.frame] = append(c.ignored[key.frame], Finding{Layer: LayerScene, What: what, Text: text, Cause: all[key].cause})
	}
}

// ignoredWarning is all that a capture without digests says of an ignored extension.
var ignoredWarning = regexp.MustCompile(`the optional extension "(.{1,80})" is not supported`)

func (s *source) ignoredNames() (names []string) {
	for key := range s.ignored {
		names = append(names, fmt.Sprintf("%.80s", key.extension))
	}
	if s.reader != nil {
		for _, warning := range s.reader.Run.Warnings {
			if m := ignoredWarning.FindStringSubmatch(warning); m != nil {
				names = append(names, m[1])
			}
		}
	}
	return names
}
