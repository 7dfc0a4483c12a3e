package layout

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

const released = "../../cmd/internal/compat/testdata/v1/capture"

func TestIsCapture(t *testing.T) {
	if !IsCapture(released) || IsCapture(t.TempDir()) || IsCapture(filepath.Join(released, RunPath)) {
		t.Error("only the first of a capture, an empty folder and a file is a capture")
	}
	for _, text := range []string{"", "[]", `{"run": 7}`, `{"capture": true}`, `{"capture": 1}`, `{"capture": 1, "settings": {}, "complete": true}`} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, RunPath), []byte(text), 0o666); err != nil || IsCapture(dir) {
			t.Errorf("a run.json of %q makes a capture (%v)", text, err)
		}
	}
}

func TestOwns(t *testing.T) {
	err := fs.WalkDir(os.DirFS(released), ".", func(name string, d fs.DirEntry, err error) error {
		if err == nil && (Owns(name) == d.IsDir() || Owns(name+Partial) == d.IsDir() || Owns(name+".bak") || Owns("old/"+name)) {
			t.Errorf("%s, or a name like it, is misjudged", name)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"notes.txt", "frames/1.json", "frames/000001.png", "engine_native/1/metadata.json", "engine_native/000001/notes.txt"} {
		if Owns(name) {
			t.Errorf("%s is taken for a capture's", name)
		}
	}
}
