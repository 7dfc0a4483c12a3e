package job

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"path/filepath"

	"rendercap/adapter"
	"rendercap/capture/layout"
	"rendercap/capture/store"
	"rendercap/internal/assetfs"
	"rendercap/renderer"
	"rendercap/scene"
	"rendercap/scene/scenario"
)

// Excerpt writes the scene of the frame that was drawn last as a one-frame scenario in the new
// file dir.json, and a bundled capture of that scenario in dir. No delta may have applied since.
// The capture is drawn afresh, without the frame's past, so that it equals its replay.
func (r *Run) Excerpt(result *adapter.Result, of *Content, dir string) (err error) {
	plan := *result.Plan
	plan.Buffers &= *r.Settings.Buffers

	s := r.Settings
	s.Size, s.AA, s.Mission = &Size{plan.Width, plan.Height}, &plan.AA, of.Settings.Mission
	s.Background, s.Tonemap, s.Exposure = &plan.Background, &plan.Tonemap, &plan.Exposure
	s.Skybox, s.Shadows, s.Anisotropy = &plan.Skybox, &plan.Shadows, new(max(plan.Anisotropy, 1))
	s.Time, s.Frames, s.Buffers = &plan.Time, new(1), &plan.Buffers
	s.Environment, s.FOV, s.Orbit, s.fixed = nil, nil, new(false), []string{} // the scene has their effect
	s.Shaders, s.Posts, s.Resolve = nil, nil, nil
	header := s.Header()
	header.Frames = s.Frames

	name, snapshot := filepath.Base(dir)+".json", &scene.Delta{Ops: r.Renderer.Scene().Snapshot()}
	files, err := storedScenario(name, filepath.Base(dir)+"/"+layout.BundleDir, header, snapshot)
	if err != nil {
		return err
	}
	e := *r
	e.Input, e.SHA256, e.Settings = &Input{Name: name}, assetfs.Hash(files[name]), s
	e.staging.origin, e.environment, e.shaders = of.staging.origin, environment{}, flagShaders{}
	if e.identity, err = identify(e.Renderer.Info(), s.Modules); err != nil {
		return err
	}
	w, err := store.Create(dir, store.Options{Run: e.Describe()})
	if err != nil {
		return err
	}
	if err = w.PutBundle(store.Bundle{Index: s.bundleIndex(name), Each: files.each}); err == nil {
		err = e.drawAfresh(snapshot, w)
	}
	_, closeErr := w.Close(store.End{Warnings: e.Warnings, Err: err})
	if err = cmp.Or(err, closeErr); err != nil {
		return err
	}
	return writeNew(dir+".json", files[name])
}

// drawAfresh gives sink the first frame of a run of one delta, on an engine of its own.
func (r *Run) drawAfresh(d *scene.Delta, sink adapter.Sink) error {
	engine, err := Options{}.engine(r.Settings)
	if err != nil {
		return err
	}
	o := r.Settings.options()
	o.InFlight = 1
	loop, err := renderer.New(engine, o)
	if err != nil {
		return err
	}
	err = loop.Run(context.Background(), &still{d}, 1, sink)
	_, closeErr := loop.Close()
	return cmp.Or(err, closeErr)
}

// namedFiles holds the content of files, by their names in a bundle.
type namedFiles map[string][]byte

func (files namedFiles) each(visit func(name string, data []byte) error) error {
	for name, data := range files {
		if err := visit(name, data); err != nil {
			return err
		}
	}
	return nil
}

// storedScenario returns a scenario of one delta, and the files in storeDir that it names.
func storedScenario(name, storeDir string, h scenario.Header, d *scene.Delta) (namedFiles, error) {
	var text bytes.Buffer
	w, err := scenario.NewWriter(&text, h)
	if err != nil {
		return nil, err
	}
	files := namedFiles{}
	w.StoreIn(storeDir, func(hash string, data []byte) error {
		files[storeDir+"/"+hash] = data
		return nil
	})
	err = w.Write(0, d)
	files[name] = text.Bytes()
	return files, err
}

func writeNew(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = cmp.Or(err, file.Close()); err != nil {
		_ = os.Remove(path) // err matters more
	}
	return err
}
