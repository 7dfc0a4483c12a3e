package check

import (
	"maps"
	"slices"

	"github.com/go-json-experiment/json"

	"rendercap/capture/layout"
)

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
