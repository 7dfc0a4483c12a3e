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
func (l *Live) Excerpt(result *adapter.Result, t *Take, dir, file string) (err error) {
	plan, frame := *result.Plan, *result
	plan.Buffers &= *l.job.Settings.Buffers
	frame.Plan, frame.Rejected = &plan, nil // the log starts after them

	j := *l.job
	j.Input, j.SHA256 = t.input, t.content.SHA256
	s := &j.Settings
	s.Size, s.AA, s.Mission = &Size{plan.Width, plan.Height}, &plan.AA, t.Settings.Mission
	s.Background, s.Tonemap, s.Exposure = &plan.Background, &plan.Tonemap, &plan.Exposure
	s.Frames = new(0) // none is promised
	if j.Modules, err = moduleHashes(j.Renderer.Info(), s.Modules); err != nil {
		return err
	}
	w, err := store.Create(dir, store.Options{Run: j.describe()})
	if err != nil {
		return err
	}
	snapshot := &scene.Delta{Ops: j.Renderer.Scene().Snapshot()}
	if err = w.Delta(plan.Frame, snapshot, result.SceneVersion, nil); err == nil {
		err = w.Frame(&frame)
	}
	_, closeErr := w.Close(store.End{Warnings: j.Warnings, Err: err})
	if err = cmp.Or(err, closeErr); err != nil {
		return err
	}
	header := s.header()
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
