package job

import (
	"errors"
	"fmt"
	"io"

	"rendercap/internal/words"
	"rendercap/scene/scenario"
)

// proofread reads a scenario as the run will, before anything is given up for its
// sake. It holds one delta at a time, and leaves the run's own reader where it is.
func (r *Run) proofread() error {
	if r.reader == nil {
		return nil // it is loaded whole
	}
	again, err := r.Input.script.open(r.Settings)
	if err != nil {
		return err
	}
	defer again.Close()
	frame, err := again.Skim() // the run has loaded the first delta
	for err == nil && frame < *r.Settings.Frames {
		frame, _, err = again.Read()
	}
	if err == nil || errors.Is(err, io.EOF) {
		_, err = readRest(again, *r.Settings.Frames)
	}
	return err
}

// finishInput reads what a scenario has after the run's last frame. Text that
// cannot be read is an error, and deltas that the header cuts off get a warning.
// Those are no error, since a live run records the deltas after its last frame too.
func (r *Run) finishInput() error {
	if r.reader == nil {
		return nil
	}
	warning, err := readRest(r.reader, *r.Settings.Frames)
	if warning != "" {
		r.Warn([]string{r.Input.Name + ": " + warning})
	}
	return err
}

// readRest reads r to its end, after a run of so many frames. It loads no file for
// a run that the user has cut short, which would cost what that was meant to save.
func readRest(r *scenario.Reader, frames int) (warning string, err error) {
	own, next := r.Header.Frames, r.Skim
	if own != nil && frames >= *own {
		next = func() (int, error) {
			frame, _, err := r.Read()
			return frame, err
		}
	}
	for late, last := 0, 0; ; {
		frame, err := next()
		switch {
		case errors.Is(err, io.EOF) && late > 0:
			return fmt.Sprintf("its header asks for %s, which leaves %s unapplied; the last is for frame %d, and needs %d frames",
				words.Count(*own, "frame"), words.Count(late, "delta"), last, last+1), nil
		case errors.Is(err, io.EOF):
			return "", nil
		case err != nil:
			return "", err
		case own != nil && frame >= max(*own, frames):
			late, last = late+1, frame
		}
	}
}
