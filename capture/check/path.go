package check

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"rendercap/capture"
	"rendercap/capture/check/internal/export"
	"rendercap/capture/enginenative"
	"rendercap/capture/layout"
	"rendercap/internal/assetfs"
	"rendercap/internal/jsonx"
	"rendercap/scene/scenario"
)

// Options says which files may be read.
type Options struct {
	Scenario scenario.Options
	// AllowOutside lets a capture or an export's manifest name files outside its folder.
	AllowOutside bool
}

// Path judges a scenario; a model; a capture, given as its folder or its run.json, with
// any export in it; or an export, given as its manifest or that file's folder.
// An error means that there was nothing to judge; faults are in the report.
func Path(path string, o Options) (*Report, error) {
	info, err := os.Stat(path)
	switch ext := strings.ToLower(filepath.Ext(path)); {
	case err != nil:
		return nil, err
	case o.Scenario.AssetRoot != "" && assetfs.Escapes(path, o.Scenario.AssetRoot):
		return nil, fmt.Errorf("%s is outside the asset root", path)
	case info.IsDir() && !isCapture(path) && isManifest(filepath.Join(path, enginenative.ManifestFile)):
		return exportIn(path, enginenative.ManifestFile, o)
	case info.IsDir():
		return captureAndExport(path, o)
	case filepath.Base(path) == layout.RunPath && isCapture(filepath.Dir(path)):
		return captureAndExport(filepath.Dir(path), o)
	case ext == ".gltf" || ext == ".glb":
		return judgeModel(path, o.Scenario.AssetRoot)
	case isManifest(path):
		return judgeExport(path, o.AllowOutside)
	}
	return judgeScenario(path, o.Scenario)
}

// exportIn judges a manifest that the user has named only by a folder.
func exportIn(dir, name string, o Options) (*Report, error) {
	path := filepath.Join(dir, name)
	if !o.AllowOutside && (assetfs.Escapes(path, dir) || assetfs.Escapes(filepath.Dir(path), dir)) {
		return nil, fmt.Errorf("%s %w", path, capture.ErrOutside)
	}
	return judgeExport(path, o.AllowOutside)
}

func captureAndExport(dir string, o Options) (*Report, error) {
	report, err := judgeCapture(dir, o.AllowOutside)
	if err != nil {
		return nil, err
	}
	folder := filepath.Join(dir, enginenative.Dir)
	if _, err := os.Stat(folder); errors.Is(err, fs.ErrNotExist) {
		return report, nil
	}
	more, err := exportIn(dir, layout.ManifestPath, o)
	if err != nil {
		more = &Report{Results: judge(exportRules, &exported{manifest: new(export.Manifest), err: err}, func(func()) {})}
	}
	report.Results = append(report.Results, more.Results...)
	return report, nil
}

// isManifest tells a manifest from a scenario by the first key that only one of
// them has, or else by its name.
func isManifest(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	d := jsonx.NewDecoder(file)
	for token, err := d.ReadToken(); err == nil && d.StackDepth() == 1; token, err = d.ReadToken() {
		switch token.String() {
		case "{":
			continue
		case "scenario":
			return false
		case "format_version", "captures", "normalization":
			return true
		}
		if d.SkipValue() != nil {
			break
		}
	}
	return strings.EqualFold(filepath.Base(path), enginenative.ManifestFile)
}

// isCapture tells a capture's run.json from a scenario of that name.
func isCapture(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, layout.DeltasPath))
	return err == nil || layout.IsCapture(dir)
}
