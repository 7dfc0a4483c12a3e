package check

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"rendercap/adapter"
	"rendercap/capture"
	"rendercap/capture/layout"
	"rendercap/scene"
)

func fitsSchema(f *folder, t *tally) {
	t.require(f.err == nil, "%v", f.err)
	if f.err == nil {
		f.schema.validate(f.data, func(at jsontext.Pointer, cause string) { t.failf("%s: %s", f.place(at), cause) })
	}
}

func (d *document) place(at jsontext.Pointer) string {
	if at == "" {
		return d.name
	}
	return d.name + ": " + string(at)
}

func isComplete(f *folder, t *tally) {
	run := &f.Run
	if run.Cause != "" {
		t.failf("the run ended early: %s", run.Cause)
	} else {
		t.require(run.Complete, "the run was killed, or is still going")
	}
	t.require(len(f.Frames) > 0, noFrames)
	t.require(len(f.Frames) >= run.Settings.Frames, "%d of the %d frames asked for are there", len(f.Frames), run.Settings.Frames)
	for _, fault := range f.short {
		t.failf("%s", fault)
	}
	listed := slices.Sorted(slices.Values(run.Frames))
	for _, frame := range listed {
		_, found := slices.BinarySearch(f.Frames, frame)
		t.require(found, "%s is missing", layout.RecordPath(frame))
	}
	if !run.Complete {
		return // a killed run lists no frames
	}
	listsExport(f, t)
	for _, frame := range f.Frames {
		_, found := slices.BinarySearch(listed, frame)
		t.require(found, "%s is not listed in run.json", layout.RecordPath(frame))
	}
}

func hasFiles(f *folder, t *tally) {
	if f.kind != "" {
		t.require(!isMissing(f.err), "%s is missing", f.name)
	}
	onRecords(hasBuffers)(f, t)
	onRecords(hasExport)(f, t)
}

func hasBuffers(f *folder, t *tally) {
	for b := range adapter.BufferCount {
		if _, has := f.record.Artifact(b); slices.Contains(f.Run.Settings.Buffers, b.String()) {
			t.require(has, "frame %d has no %s buffer", f.frame, b)
		}
		t.require(!isMissing(f.images[b].err), "%v", f.images[b].err)
	}
}

func frameIDsMatch(f *folder, t *tally) {
	t.require(f.envelope.FrameID == f.frame, "%s has frame_id %d", f.name, f.envelope.FrameID)
	if f.record == nil {
		return
	}
	for b := range adapter.BufferCount {
		if a, ok := f.record.Artifact(b); ok {
			t.require(a.FrameID == f.frame, "%s: its %s image has frame_id %d", f.name, b, a.FrameID)
		}
	}
}

// authored lists the keys whose strings are the scene's own words.
var authored = []string{"text", "runes", "name"}

func noHostPaths(f *folder, t *tally) {
	if !f.readable(t) {
		return
	}
	t.judged = true
	dec := newDecoder(f.data)
	for {
		token, err := dec.ReadToken()
		if err != nil {
			return // the end: the document has been parsed once already
		}
		if token.Kind() != '"' {
			continue
		}
		text := token.String()
		if !strings.ContainsAny(text, `/\`) || layout.WithoutPaths(text) == text {
			continue
		}
		at := dec.StackPointer()
		if jsontext.Pointer("/imported").Contains(at) { // an object's name may be a path in its scene
			continue
		}
		if jsontext.Pointer("/program/commands").Contains(at) { // a label is the program's own word
			continue
		}
		if !jsontext.Pointer("/ops").Contains(at) || !slices.Contains(authored, at.LastToken()) {
			t.failf("%s: %q", f.place(at), brief(text))
		}
	}
}

func frameIsClean(f *folder, t *tally) {
	isClean(f, t, fmt.Sprintf("frame %d", f.frame), &f.record.Validation)
}

func runIsClean(f *folder, t *tally) {
	isClean(f, t, "start-up", &f.Run.Validation.Startup)
	if v := f.Run.Validation.Shutdown; v != nil {
		isClean(f, t, "shutdown", v)
	} else if t.judged {
		t.missed("the run has no shutdown to judge")
	}
}

func isClean(f *folder, t *tally, span string, v *capture.Validation) {
	counted := v.ErrorCount != nil && v.WarningCount != nil
	switch {
	case len(v.Messages) > 0:
		for _, m := range v.Messages {
			t.failf("%s: %s %s: %s", span, m.Severity, m.ID, brief(m.Text))
		}
	case len(v.VUIDs) > 0:
		t.failf("%s: %s", span, strings.Join(v.VUIDs, ", "))
	case counted:
		t.require(v.Clean(), "%s: error_count is %d and warning_count is %d", span, *v.ErrorCount, *v.WarningCount)
	case f.Run.Device.Validating:
		t.missed(span + " was not validated")
	}
}

// brief fits a message on a line.
func brief(text string) string {
	const most = 200
	runes := []rune(strings.Join(strings.Fields(text), " "))
	if len(runes) > most {
		return string(runes[:most]) + "..."
	}
	return string(runes)
}

func loggedAsDeclared(f *folder, t *tally) {
	if f.schema != deltaSchema() || !f.readable(t) {
		return
	}
	switch d, r := f.delta, f.delta.Rejection; {
	case r != nil:
		asDeclared(t, d.Frame, d.Index, d.Expect, &scene.Rejection{Delta: r.Delta, Op: r.Op, Code: r.Code, Message: r.Message})
	case d.Status == capture.Rejected:
		t.failf("frame %d: delta %d rejected, with no reason logged", d.Frame, d.Index)
	default:
		asDeclared(t, d.Frame, d.Index, d.Expect, nil)
	}
}

func runHasModules(f *folder, t *tally) {
	t.require(len(f.Run.ModuleHashes) > 0, "run.json has no module_hashes")
}

func frameHasModules(f *folder, t *tally) {
	t.require(maps.Equal(f.envelope.ModuleHashes, f.Run.ModuleHashes), "%s: module_hashes differs from that of run.json", f.name)
}

func frameIsIntact(f *folder, t *tally) {
	sums := maps.Clone(f.record.Diagnostics.Checksums)
	if own, ok := sums[f.name]; ok {
		t.require(layout.RecordChecksum(f.data) == own || f.checksumAsRead() == own, "%s is damaged or altered", f.name)
	} else if len(f.Run.Checksums) > 0 {
		t.missed(f.name + " has no checksum")
	}
	delete(sums, f.name)
	f.haveChecksums(t, sums)
}

// checksumAsRead is that of the record without its spacing and any added keys.
func (f *folder) checksumAsRead() string {
	text, _ := json.Marshal(f.record, layout.Encoding) // it was read from JSON
	return layout.RecordChecksum(text)
}

func runIsIntact(f *folder, t *tally) { f.haveChecksums(t, f.Run.Checksums) }

func (f *folder) haveChecksums(t *tally, sums map[string]string) {
	for _, name := range slices.Sorted(maps.Keys(sums)) {
		if !layout.Owns(name) {
			t.missed("this version does not know the file " + brief(name))
			continue
		}
		file, err := f.OpenFile(name)
		if err != nil {
			t.failf("%v", err)
			continue
		}
		got, err := layout.FileChecksum(name, file)
		_ = file.Close() // only read
		t.require(err == nil && got == sums[name], "%s is cut short, damaged or altered", name)
	}
}
