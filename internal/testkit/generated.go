package testkit

import (
	"bytes"
	"flag"
	"os"
	"path/filepath"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the generated files that the tests check")

// Generated checks that a file, named from the module's root, holds want. With
// -update it writes the file.
func Generated(t testing.TB, name string, want []byte) {
	t.Helper()
	path := filepath.Join(Root(t), name)
	if *update {
		Must(t, os.WriteFile(path, want, 0o666))
	}
	if got, err := os.ReadFile(path); err != nil || !bytes.Equal(got, want) {
		t.Errorf("%s is stale; run this package's tests with: -run %s -update", name, t.Name())
	}
}
