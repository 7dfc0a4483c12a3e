//go:build shareddata

package ktx2

import (
	"os"
	"path/filepath"
	"testing"

	"rendercap/internal/testkit"
)

func TestPublicFilesDecodeAsTheMakersTranscoderDoes(t *testing.T) {
	folder := filepath.Join(testkit.Data(t, "gltf-extensions"), "StainedGlassLamp", "glTF-KTX-BasisU")
	matchDigests(t, "lamp.sha256", func(name string) []byte {
		data, err := os.ReadFile(filepath.Join(folder, name))
		testkit.Must(t, err)
		return data
	})
}
