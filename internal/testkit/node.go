package testkit

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Node runs a JavaScript module that may import the packages of tools/npm, and
// returns what it prints. Paths among args must be absolute. Only tests built
// with the shareddata tag call it.
func Node(t testing.TB, script string, args ...string) []byte {
	t.Helper()
	source, err := os.ReadFile(script)
	Must(t, err)
	cache, err := os.UserCacheDir()
	Must(t, err)
	var stderr bytes.Buffer
	node := exec.CommandContext(t.Context(), "node", append([]string{"--input-type=module", "-"}, args...)...)
	node.Dir, node.Stdin, node.Stderr = filepath.Join(cache, "rendercap", "npm"), bytes.NewReader(source), &stderr
	out, err := node.Output()
	if err != nil {
		t.Fatalf("%s failed; `make npm` installs what it needs: %v\n%s", script, err, &stderr)
	}
	return out
}
