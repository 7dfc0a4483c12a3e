package check

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"rendercap/capture"
	"rendercap/scene/scenario"
)

// Path judges a capture, given as its folder or its run.json, or a scenario.
// An error means that there was nothing to judge; faults are in the report.
func Path(path string, o scenario.Options) (*Report, error) {
	info, err := os.Stat(path)
	switch ext := strings.ToLower(filepath.Ext(path)); {
	case err != nil:
		return nil, err
	case info.IsDir():
		return Capture(path)
	case filepath.Base(path) == capture.RunPath && isCapture(filepath.Dir(path)):
		return Capture(filepath.Dir(path))
	case ext == ".gltf" || ext == ".glb":
		return nil, fmt.Errorf("%s: check takes a scenario or a capture; capture the model, and check the folder", path)
	}
	return Scenario(path, o)
}

// isCapture tells a capture's run.json from a scenario of that name.
func isCapture(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, capture.DeltasPath))
	return err == nil
}
