package check

import (
	"errors"
	"io/fs"

	"rendercap/scene"
	"rendercap/scene/gltf"
	"rendercap/scene/scenario"
)

var modelRules = []rule[*model]{
	{name: "parse", end: modelLoads, pass: "the model loads", fail: "the model cannot be read"},
	{name: "files", end: modelFilesExist, pass: "every file that it names exists", fail: "a file is missing"},
	{
		name: "warnings", advisory: true, end: modelIsFlawless,
		pass: "it loads without warnings", fail: "something is flawed, or will not be drawn as written",
	},
}

// model is what came of loading a glTF file into an empty scene.
type model struct {
	warnings []string
	err      error
}

const unreadModel = "the model could not be read to its end"

// judgeModel judges a .gltf or .glb file. The error is for one that cannot be opened.
func judgeModel(path, assetRoot string) (*Report, error) {
	if err := canOpen(path, scenario.Options{AssetRoot: assetRoot}); err != nil {
		return nil, err
	}
	loaded, err := gltf.Load(path, gltf.Options{AssetRoot: assetRoot})
	m := &model{err: err}
	if err == nil {
		m.warnings = loaded.Warnings
		_, m.err = scene.New().Apply(&scene.Delta{Ops: loaded.Ops(gltf.Placement{})})
	}
	return &Report{Subject: path, Kind: "model", Results: judge(modelRules, m, func(func()) {})}, nil
}

func modelLoads(m *model, t *tally) {
	if errors.Is(m.err, fs.ErrNotExist) {
		t.missed(unreadModel)
		return
	}
	t.require(m.err == nil, "%v", m.err)
}

func modelFilesExist(m *model, t *tally) {
	t.require(!errors.Is(m.err, fs.ErrNotExist), "%v", m.err)
	if m.err != nil {
		t.missed(unreadModel)
	}
}

// modelIsFlawless lists every warning, past maxDetails too.
func modelIsFlawless(m *model, t *tally) {
	t.judged, t.faults, t.details = true, len(m.warnings), m.warnings
	if m.err != nil {
		t.missed(unreadModel)
	}
}
