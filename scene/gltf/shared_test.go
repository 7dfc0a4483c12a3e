//go:build shareddata

package gltf_test

import (
	"io/fs"
	"path/filepath"
	"testing"

	"rendercap/internal/testkit"
	"rendercap/scene/gltf"
)

func TestPublicModelsLoadOrAreRefused(t *testing.T) {
	mustRefuse := map[string]string{"Compatibility_04.gltf": "/asset/minVersion", "Compatibility_05.gltf": "/extensionsRequired/0"}
	for _, set := range []string{"gltf", "asset-generator"} {
		testkit.Must(t, filepath.WalkDir(testkit.Data(t, set), func(path string, entry fs.DirEntry, err error) error {
			if ext := filepath.Ext(path); err != nil || ext != ".gltf" && ext != ".glb" {
				return err
			}
			t.Run(entry.Name(), func(t *testing.T) {
				if want, ok := mustRefuse[entry.Name()]; ok {
					refused(t, path, gltf.Options{}, want)
				} else if m := load(t, path, gltf.Options{}); len(m.Warnings) > 0 {
					t.Log(m.Warnings)
				}
			})
			return nil
		}))
	}
}
