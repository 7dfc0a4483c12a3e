package diff

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"rendercap/capture/diff/internal/jsondiff"
	"rendercap/capture/enginenative"
	"rendercap/capture/layout"
	"rendercap/internal/jsonx"
)

// export is what a manifest says.
type export struct {
	// head holds the manifest's keys, less its captures.
	head jsondiff.Object
	// frames holds the entry of each file of each exported frame, by the manifest's key for it.
	frames map[int]jsondiff.Object
}

// referenceKeys name the files that only an export with a reference has.
var referenceKeys = []string{"optional_reference", "optional_variance"}

// object reads a file that holds one JSON object.
func (s *source) object(name string) (keys jsondiff.Object, err error) {
	data, err := s.read(name)
	if err != nil {
		return nil, err
	}
	if err := hollow(data); err != nil {
		return nil, fmt.Errorf("%s: %w", s.path(name), err)
	}
	if err := jsonx.Unmarshal(data, &keys); err != nil {
		return nil, fmt.Errorf("%s:%w", s.path(name), err)
	}
	if len(keys) == 0 {
		return nil, fmt.Errorf("%s: it has no keys", s.path(name))
	}
	return keys, nil
}

// exported reports whether run.json says that there is an export. A run that was
// asked for one, but had no frame to put in it, warns that it has no manifest.
func (s *source) exported() bool {
	return s.reader != nil && s.reader.Run.Settings.Export != "" &&
		!slices.ContainsFunc(s.reader.Run.Warnings, func(w string) bool { return strings.Contains(w, layout.ManifestPath) })
}

func (s *source) hasReference() bool {
	if s.reader != nil {
		return s.reader.Run.Settings.Reference > 0
	}
	for _, files := range s.export.frames {
		if files[referenceKeys[0]] != nil {
			return true
		}
	}
	return false
}

// readExport returns nil if the side has no export, and should have none.
func (s *source) readExport() (*export, error) {
	if s.named != "" {
		return nil, nil
	}
	head, err := s.object(layout.ManifestPath)
	if errors.Is(err, fs.ErrNotExist) && !s.exported() {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	x := &export{head, map[int]jsondiff.Object{}}
	for _, c := range jsondiff.As[[]struct {
		Label string          `json:"label"`
		Files jsondiff.Object `json:"buffers"`
	}](head["captures"]) {
		frame, _ := strconv.Atoi(c.Label)
		_, drawn := slices.BinarySearch(s.frames, frame)
		if !drawn || c.Label != enginenative.FrameDir(frame) || x.frames[frame] != nil || len(c.Files) == 0 {
			return nil, fmt.Errorf("%s: %q is not a frame of the capture, listed once with its files", s.path(layout.ManifestPath), c.Label)
		}
		x.frames[frame] = c.Files
	}
	if len(x.frames) == 0 {
		return nil, fmt.Errorf("%s: it lists no frame", s.path(layout.ManifestPath))
	}
	delete(head, "captures")
	return x, nil
}

// compareManifests reads each side's manifest, and compares what they say of the whole export.
func (c *comparison) compareManifests() error {
	r := c.report
	var errs [2]error
	for i, s := range []*source{c.a, c.b} {
		if s.export, errs[i] = s.readExport(); errs[i] != nil {
			r.Problems = append(r.Problems, fmt.Sprintf("the export of %s is unreadable: %v", s.side, errs[i]))
		}
	}
	for i, p := range c.pairs() {
		switch s, other := p[0], p[1]; {
		case s.export == nil:
		case other.export != nil:
			r.only(s).Reference = s.hasReference() && !other.hasReference()
		default:
			r.only(s).Export = true
			if other.reader != nil && errs[1-i] == nil { // loose records are not expected to have one
				r.Problems = append(r.Problems, other.side+" has no "+enginenative.Dir+" export")
			}
		}
	}
	if c.a.export != nil && c.b.export != nil {
		a, b := c.a.export.head, c.b.export.head
		x, y := jsondiff.As[jsondiff.Object](a["source"]), jsondiff.As[jsondiff.Object](b["source"])
		if d := cmp.Or(c.compareExported(a, b, "source"), c.compareExported(x, y)); d != nil {
			r.Problems = append(r.Problems, "the export's manifest changed "+d.String())
		}
	}
	return outside(errs[:]...)
}

// compareExported compares two objects of the exports, but for the keys given
// and those that only repeat a difference of context.
func (c *comparison) compareExported(a, b jsondiff.Object, but ...string) (first *jsondiff.Difference) {
	x, y := c.a.reader, c.b.reader
	if x == nil || y == nil || x.Run.Mission != y.Run.Mission {
		but = append(but, "description", "scene_name")
	}
	if x == nil || y == nil || x.Run.ToolVersion != y.Run.ToolVersion {
		but = append(but, "engine_version")
	}
	if c.report.OnlyInA.Reference || c.report.OnlyInB.Reference {
		but = append(but, "reference_samples")
	}
	for _, key := range jsondiff.Keys(a, b) {
		if !slices.Contains(but, key) {
			first = jsondiff.Worse(first, jsondiff.Rules{Numeric: c.options.Numeric}.Member(key, a, b))
		}
	}
	return first
}
