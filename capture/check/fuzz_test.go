package check

import (
	"io"
	"path/filepath"
	"testing"

	"rendercap/internal/testkit"
)

// FuzzExport damages an export's manifest or its metadata. Check still reports.
func FuzzExport(f *testing.F) {
	manifest := wall{pan: 2, slide: 5, sign: 1, fetch: 1, encoding: "raw"}.write(f)
	f.Add(false, []byte{0, 30, 200, 1}, uint16(0), "")
	f.Add(true, []byte{0, 16, 0, 16}, uint16(0), "")
	f.Add(true, []byte{}, uint16(9), "\xff")
	f.Fuzz(func(t *testing.T, metadata bool, edits []byte, at uint16, splice string) {
		path := manifest
		if metadata {
			path = filepath.Join(filepath.Dir(manifest), "meta.json")
		}
		testkit.Damage(t, path, edits, int(at), splice)
		r, err := judgeExport(manifest, false)
		succeed(t, err)
		succeed(t, r.Write(io.Discard, Format{JSON: true}))
	})
}
