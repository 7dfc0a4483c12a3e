package program

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"rendercap/adapter"
	"rendercap/capture"
	"rendercap/capture/store"
	"rendercap/internal/buildinfo"
	"rendercap/internal/words"
)

// Capture is [Run] into a capture in dir, which is not touched before the first
// frame and keeps the frames so far after an error.
func Capture(ctx context.Context, o Options, dir string, overwrite bool) (store.Summary, error) {
	var w *store.Writer
	o.TimesOnly = false
	leftover, err := run(ctx, &o, func(f *Frame) (err error) {
		if w == nil {
			if w, err = create(&o, f, dir, overwrite); err != nil {
				return err
			}
		}
		return w.ProgramFrame(store.ProgramFrame{
			Frame: f.Index, Width: f.Width, Height: f.Height, Pixels: f.Pixels, Program: &f.Program, Times: f.Times, Messages: f.Messages,
		})
	})
	if w == nil {
		if err != nil && len(leftover) > 0 {
			err = fmt.Errorf("%w; validation gave %s, first %s", err, words.Count(len(leftover), "message"), leftover[0].ID)
		}
		return store.Summary{}, err
	}
	summary, closeErr := w.Close(store.End{Shutdown: leftover, Err: err})
	return summary, cmp.Or(err, closeErr)
}

func create(o *Options, first *Frame, dir string, overwrite bool) (*store.Writer, error) {
	r, err := store.NewRun(adapter.Info{Name: capture.ProgramAdapter, Version: buildinfo.Version()})
	if err != nil {
		return nil, err
	}
	r.Device = first.Device
	r.Settings = capture.Settings{
		Input: o.Command[0], Size: [2]int{first.Width, first.Height}, Frames: o.Frames, FPS: o.FPS, AA: string(adapter.AANone),
		Buffers: []string{adapter.Color.String()}, Tonemap: adapter.TonemapNone, Validation: o.Validation, Skip: o.Skip, FixedClock: o.FixedClock,
	}
	return store.Create(dir, store.Options{Run: r, Overwrite: overwrite})
}

// Repeat runs the program again, and returns a *FaultError for the first frame that
// differs from its capture in dir. The second capture is then kept in a temporary folder.
func Repeat(ctx context.Context, o Options, dir string) error {
	second, err := os.MkdirTemp("", "rendercap-second-run")
	if err != nil {
		return adapter.Environmentf("cannot make a folder for the second run: %w", err)
	}
	if _, err = Capture(ctx, o, second, false); err != nil {
		return errors.Join(fmt.Errorf("the second run: %w", err), os.RemoveAll(second))
	}
	difference, err := store.FirstDifference(dir, second)
	if difference == "" {
		return cmp.Or(err, os.RemoveAll(second))
	}
	reason := fmt.Sprintf("not deterministic: %s; the runs are in %s and %s", difference, dir, second)
	if !o.FixedClock {
		reason += "; --fixed-clock makes many programs repeat"
	}
	return &FaultError{reason}
}
