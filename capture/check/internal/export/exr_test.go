package export

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"rendercap/internal/testkit"
)

func TestEXRCompressionsAreThoseOfTheConsumer(t *testing.T) {
	for name, accepted := range map[string]bool{"B44": true, "DWAA": false, "DWAB": false} {
		path := filepath.Join(t.TempDir(), "a.exr")
		args := strings.Fields("--pattern constant:color=0.5,1,2 16x16 3 -d half --compression " + strings.ToLower(name) + " -o")
		testkit.Must(t, exec.CommandContext(t.Context(), "oiiotool", append(args, path)...).Run())
		data, err := os.ReadFile(path)
		testkit.Must(t, err)
		img, err := fromEXR(data, 3)
		if accepted && (err != nil || img.Data[2] != 2) || !accepted && (err == nil || !strings.Contains(err.Error(), name)) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
