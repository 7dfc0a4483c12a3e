package check

import (
	"path"
	"reflect"
	"slices"

	"rendercap/capture/enginenative"
	"rendercap/capture/layout"
	"rendercap/internal/jsonx"
)

// hasExport requires the exported files of a frame, if run.json says that it has
// any. The export rules cannot, as they know only what the manifest lists.
func hasExport(f *folder, t *tally) {
	s := &f.Run.Settings
	if !enginenative.Exports(s.Export, s.ExportFrames, f.frame, f.record.History.Reset) {
		return
	}
	f.exported = append(f.exported, enginenative.Written{Frame: f.frame, Reference: s.Reference > 0, Scaled: s.ReferenceScale > 1})
	dir := layout.ExportDir(f.frame)
	var metadata enginenative.Metadata
	if !f.decode(t, path.Join(dir, enginenative.MetadataFile), &metadata) {
		return
	}
	t.require(metadata.FrameIndex == f.frame, "%s holds the export of frame %d", dir, metadata.FrameIndex)
	for _, name := range layout.ExportPaths(f.frame, s.Reference > 0) {
		file, err := f.OpenFile(name)
		if t.require(!isMissing(err), "%s is missing", name); err == nil {
			_ = file.Close() // only opened
		}
	}
}

// listsExport requires that the manifest names the files of each exported frame.
func listsExport(f *folder, t *tally) {
	var manifest enginenative.Manifest
	if len(f.exported) == 0 || !f.decode(t, layout.ManifestPath, &manifest) {
		return
	}
	listed := map[string]*enginenative.Buffers{}
	for i, c := range manifest.Captures {
		t.require(listed[c.Label] == nil, "%s lists %q twice", layout.ManifestPath, brief(c.Label))
		listed[c.Label] = &manifest.Captures[i].Buffers
	}
	for _, want := range enginenative.NewManifest("", "", f.exported).Captures {
		got := listed[want.Label]
		t.require(got != nil && slices.Equal(paths(got), paths(&want.Buffers)), "%s does not list the files of %s", layout.ManifestPath, want.Label)
	}
}

// paths returns the file of each entry, or "" for an absent one.
func paths(b *enginenative.Buffers) (list []string) {
	for _, field := range reflect.ValueOf(*b).Fields() {
		list = append(list, "")
		if e, _ := reflect.TypeAssert[*enginenative.Entry](field); e != nil {
			list[len(list)-1] = e.Path
		}
	}
	return list
}

// decode reads a file of the export, and reports whether it could.
func (f *folder) decode(t *tally, name string, into any) bool {
	data, err := f.ReadFile(name)
	if err == nil {
		err = jsonx.Unmarshal(data, into)
	}
	if isMissing(err) {
		t.failf("%s is missing", name)
	} else if err != nil {
		t.failf("%s could not be read", name)
	}
	return err == nil
}
