package job

import (
	"cmp"
	"os"

	"rendercap/adapter"
	"rendercap/capture/store"
	"rendercap/scene"
	"rendercap/scene/scenario"
)

// Excerpt writes the frame that was drawn last as a capture of its own in dir,
// and the scene as a one-frame scenario in a new file. No delta may have applied
// since. Of the frame's buffers, the capture gets those that the settings ask for.
func (r *Run) Excerpt(result *adapter.Result, of *Content, dir, file string) (err error) {
	plan, frame := *result.Plan, *result
	plan.Buffers &= *r.Settings.Buffers
	frame.Plan, frame.Rejected = &plan, nil // the log starts after them

	e := *r
	e.Input, e.SHA256, e.staging.origin = of.Input, of.SHA256, of.staging.origin
	s := &e.Settings
	s.Size, s.AA, s.Mission = &Size{plan.Width, plan.Height}, &plan.AA, of.Settings.Mission
	s.Background, s.Tonemap, s.Exposure = &plan.Background, &plan.Tonemap, &plan.Exposure
	s.Skybox = &plan.Skybox
	s.Frames = new(0) // none is promised
	if e.identity, err = identify(e.Renderer.Info(), s.Modules); err != nil {
		return err
	}
	w, err := store.Create(dir, store.Options{Run: e.Describe()})
	if err != nil {
		return err
	}
	snapshot := &scene.Delta{Ops: e.Renderer.Scene().Snapshot()}
	if err = w.Delta(plan.Frame, snapshot, result.SceneVersion, nil); err == nil {
		err = w.Frame(&frame)
	}
	_, closeErr := w.Close(store.End{Warnings: e.Warnings, Err: err})
	if err = cmp.Or(err, closeErr); err != nil {
		return err
	}
	header := s.Header()
	header.Time, header.Frames = &plan.Time, new(1)
	return writeScenario(file, header, snapshot)
}

func writeScenario(path string, h scenario.Header, d *scene.Delta) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	w, err := scenario.NewWriter(file, h)
	if err == nil {
		err = w.Write(0, d)
	}
	if err = cmp.Or(err, file.Close()); err != nil {
		_ = os.Remove(path) // err matters more
	}
	return err
}
