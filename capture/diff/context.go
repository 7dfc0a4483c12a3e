package diff

import (
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"rendercap/capture"
	"rendercap/capture/diff/internal/jsondiff"
)

// maxContext bounds the context, to which every frame may add.
const maxContext = 64

func (r *Report) note(lines ...string) { r.Context = addDistinct(r.Context, lines) }

func addDistinct(list, lines []string) []string {
	for _, line := range lines {
		if len(list) < maxContext && !slices.Contains(list, line) {
			list = append(list, line)
		}
	}
	return list
}

func differs(what, a, b string) string {
	return fmt.Sprintf("%s differs: %s in A, %s in B", what, a, b)
}

// compareRuns notes the context and the problems that run.json shows.
func (c *comparison) compareRuns() {
	r := c.report
	for _, s := range []*source{c.a, c.b} {
		switch {
		case s.reader == nil:
			r.note(s.side + " has no run.json, so its settings and deltas are unknown")
		case !s.reader.Run.Complete && s.reader.Run.Cause != "":
			r.Problems = append(r.Problems, s.side+" is incomplete: "+s.reader.Run.Cause)
		case !s.reader.Run.Complete:
			r.Problems = append(r.Problems, s.side+" is incomplete: the run was killed, or is still going")
		}
	}
	if c.a.reader == nil || c.b.reader == nil {
		return
	}
	a, b := &c.a.reader.Run, &c.b.reader.Run
	for _, f := range [][3]string{
		{"driver", a.Device.Driver, b.Device.Driver},
		{"device", a.Device.Name, b.Device.Name},
		{"API version", a.Device.API, b.Device.API},
		{"adapter", a.Adapter.Name + " " + a.Adapter.Version, b.Adapter.Name + " " + b.Adapter.Version},
	} {
		if f[1] != f[2] {
			r.note(differs(f[0], f[1], f[2]))
			c.platform = append(c.platform, f[0])
		}
	}
	x, y := settings(a), settings(b)
	for _, key := range jsondiff.Keys(x, y) {
		// The input is what is under comparison, not its context.
		if d := (jsondiff.Rules{}).Member(key, x, y); d != nil && key != "input" && key != "input_sha256" {
			inA, inB := jsondiff.Briefs(x[key], y[key])
			r.note(differs("setting "+key, inA, inB))
		}
	}
	var lines []string
	c.modules, lines = changedModules(a.ModuleHashes, b.ModuleHashes)
	r.note(lines...)
	if text := validationChange(&a.Validation.Startup, &b.Validation.Startup); text != "" {
		r.Problems = append(r.Problems, "at start-up, "+text)
	}
	if text := validationChange(a.Validation.Shutdown, b.Validation.Shutdown); text != "" {
		r.Problems = append(r.Problems, "at shutdown, "+text)
	}
}

func settings(run *capture.Run) jsondiff.Object {
	data, _ := json.Marshal(&run.Settings) // it was read from JSON
	return jsondiff.As[jsondiff.Object](data)
}

func changedModules(a, b map[string]capture.SHA256) (names, lines []string) {
	short := func(hash string) string {
		if hash == "" {
			return "none"
		}
		return fmt.Sprintf("%.12s", hash)
	}
	for _, name := range jsondiff.Keys(a, b) {
		if a[name] != b[name] {
			names, lines = append(names, name), append(lines, differs("module "+name, short(a[name]), short(b[name])))
		}
	}
	return names, lines
}

// missionsFollowInputs reports whether both missions are just the inputs' names.
func (c *comparison) missionsFollowInputs() bool {
	a, b := c.a.reader, c.b.reader
	return a != nil && b != nil && a.Run.Mission == a.Run.Settings.Input && b.Run.Mission == b.Run.Settings.Input
}

// noteEnvelope notes the keys of a record that are context, where both sides have them.
func (e *evidence) noteEnvelope(a, b jsondiff.Object, skipMission bool) {
	changed := func(key string) bool {
		return a[key] != nil && b[key] != nil && (jsondiff.Rules{}).Member(key, a, b) != nil
	}
	if changed("module_hashes") {
		type hashes = map[string]capture.SHA256
		var lines []string
		e.modules, lines = changedModules(jsondiff.As[hashes](a["module_hashes"]), jsondiff.As[hashes](b["module_hashes"]))
		e.context = append(e.context, lines...)
	}
	for _, key := range []string{"tool_version", "game_part", "mission", "notes"} {
		if changed(key) && (key != "mission" || !skipMission) {
			e.context = append(e.context, differs(key, jsondiff.Brief(a[key]), jsondiff.Brief(b[key])))
		}
	}
}

// validationChange says how the counts and rules differ, if a layer ran on both sides.
func validationChange(a, b *capture.Validation) string {
	if a == nil || b == nil || a.ErrorCount == nil || b.ErrorCount == nil || a.WarningCount == nil || b.WarningCount == nil {
		return ""
	}
	var parts []string
	if *a.ErrorCount != *b.ErrorCount {
		parts = append(parts, fmt.Sprintf("errors went from %d to %d", *a.ErrorCount, *b.ErrorCount))
	}
	if *a.WarningCount != *b.WarningCount {
		parts = append(parts, fmt.Sprintf("warnings went from %d to %d", *a.WarningCount, *b.WarningCount))
	}
	if text := setChange(a.VUIDs, b.VUIDs); text != "" {
		parts = append(parts, "rules: "+text)
	}
	if parts == nil {
		return ""
	}
	return "validation " + strings.Join(parts, ", ")
}

// setChange says what each list has that the other lacks.
func setChange[T comparable](a, b []T) string {
	var parts []string
	if only := without(a, b); only != nil {
		parts = append(parts, listed(only)+" only in A")
	}
	if only := without(b, a); only != nil {
		parts = append(parts, listed(only)+" only in B")
	}
	return strings.Join(parts, ", and ")
}

// without returns the values of a that b lacks.
func without[T comparable](a, b []T) (only []T) {
	other := make(map[T]bool, len(b))
	for _, v := range b {
		other[v] = true
	}
	for _, v := range a {
		if !other[v] {
			only = append(only, v)
		}
	}
	return only
}

// Names lists the parts for people, as in "the depth buffer".
func (p *Parts) Names() (names []string) {
	for _, buffer := range p.Buffers {
		names = append(names, "the "+buffer+" buffer")
	}
	for _, kind := range p.Kinds {
		names = append(names, "the "+kind+" records")
	}
	if p.Export {
		names = append(names, "the export")
	}
	if p.Reference {
		names = append(names, "the export's reference")
	}
	return names
}

// only returns the parts that a side has to itself.
func (r *Report) only(s *source) *Parts {
	if s.side == "A" {
		return &r.OnlyInA
	}
	return &r.OnlyInB
}

// pairs lists each side with its opposite.
func (c *comparison) pairs() [2][2]*source { return [2][2]*source{{c.a, c.b}, {c.b, c.a}} }

// cover adds what a frame left out.
func (r *Report) cover(e *evidence) {
	r.OnlyInA.Buffers = union(r.OnlyInA.Buffers, e.onlyInA)
	r.OnlyInB.Buffers = union(r.OnlyInB.Buffers, e.onlyInB)
	r.leaveOut(e.leftOut...)
}

func (r *Report) leaveOut(things ...string) { r.NotCompared = addDistinct(r.NotCompared, things) }

// caveat ends the verdict line with all that the verdict does not cover.
func (r *Report) caveat() string {
	var parts []string
	for i, p := range []*Parts{&r.OnlyInA, &r.OnlyInB} {
		if names := p.Names(); names != nil {
			parts = append(parts, strings.Join(names, ", ")+" (only in "+"AB"[i:i+1]+")")
		}
	}
	if parts = append(parts, r.NotCompared...); len(parts) == 0 {
		return ""
	}
	return "; not compared: " + strings.Join(parts, ", ")
}
