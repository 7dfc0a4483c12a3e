//go:build shareddata

package main

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"rendercap/internal/testkit"
)

func TestTheReadmeIsTrue(t *testing.T) {
	dir := t.TempDir()
	testkit.Must(t, os.CopyFS(dir, os.DirFS(testkit.Data(t, "gltf/ToyCar/glTF"))))
	model := filepath.Join(dir, "ToyCar.gltf")
	sheen := regexp.MustCompile(`"sheenColorFactor": *\[[^]]*\]`)
	writeBeside(t, model, "ToyCar-edited.gltf", sheen.ReplaceAllString(string(readFile(t, model)), `"sheenColorFactor": [0, 0.4, 1]`))
	follow(t, "README.md", dir)
}
