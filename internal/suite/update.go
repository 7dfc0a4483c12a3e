package suite

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"
)

func (s *Suite) baseline(name string) string { return filepath.Join(s.baselines, name) }

// update installs the captures of the cases marked Updated, if the run is sound.
// Otherwise it changes no baseline, and those cases fail.
func (s *Suite) update(r *Report, results string) (err error) {
	var names []string
	for _, c := range r.Cases {
		if c.Status == Updated {
			names = append(names, c.Name)
		}
	}
	if len(names) == 0 {
		return nil
	}
	if !r.sound() {
		r.problem("no baseline was changed, because the run failed")
	} else if err = cannotWrite(s.install(names, results)); err != nil {
		r.problem("the update failed: %v", err)
	} else {
		return nil
	}
	for i := range r.Cases {
		if c := &r.Cases[i]; c.Status == Updated {
			c.Status, c.Message = Failed, "not updated: "+c.Message
		}
	}
	return err
}

// install copies every capture beside the baselines before it swaps any in, so
// that a full disk changes nothing.
func (s *Suite) install(names []string, results string) error {
	if err := os.MkdirAll(s.baselines, 0o777); err != nil {
		return err
	}
	stage, err := os.MkdirTemp(s.baselines, ".update-")
	if err != nil {
		return err
	}
	for _, name := range names {
		if err := copyDurably(filepath.Join(stage, name), casePath(results, name, actualDir)); err != nil {
			return errors.Join(err, os.RemoveAll(stage))
		}
	}
	return s.swapIn(stage, names)
}

// swapIn swaps the staged baselines in, all or none, and removes the stage.
func (s *Suite) swapIn(stage string, names []string) error {
	for i, name := range names {
		err := swap(filepath.Join(stage, name), s.baseline(name))
		if err == nil {
			continue
		}
		for _, done := range slices.Backward(names[:i]) {
			err = errors.Join(err, swap(s.baseline(done), filepath.Join(stage, done)))
		}
		// If undoing failed too, the stage has the only copy of an old baseline.
		return fmt.Errorf("%w; what was set aside is in %s", err, stage)
	}
	_ = os.RemoveAll(stage) // the baselines are in place, and a hidden folder is no case's
	return nil
}

// swap exchanges the folder a with b, or moves it to b if nothing is there.
func swap(a, b string) error {
	if _, err := os.Lstat(b); errors.Is(err, fs.ErrNotExist) {
		return os.Rename(a, b)
	}
	switch err := unix.Renameat2(unix.AT_FDCWD, a, unix.AT_FDCWD, b, unix.RENAME_EXCHANGE); {
	case err == nil:
		return nil
	case errors.Is(err, unix.EINVAL), errors.Is(err, errors.ErrUnsupported):
		return swapInSteps(a, b)
	default:
		return &os.LinkError{Op: "exchange", Old: a, New: b, Err: err}
	}
}

// swapInSteps is for file systems that cannot exchange, such as NFS. For a
// moment b is absent, but it is never a mixture.
func swapInSteps(a, b string) error {
	aside := a + "~"
	if err := os.Rename(b, aside); err != nil {
		return err
	}
	if err := os.Rename(a, b); err != nil {
		return errors.Join(err, os.Rename(aside, b))
	}
	return os.Rename(aside, a)
}

// copyDurably copies a folder and syncs the copy, or a power cut after the swap
// could leave empty files in place of a baseline.
func copyDurably(to, from string) error {
	if err := os.CopyFS(to, os.DirFS(from)); err != nil {
		return err
	}
	return filepath.WalkDir(to, func(path string, _ fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		f, err := os.Open(path)
		if err != nil {
			return err
		}
		return cmp.Or(f.Sync(), f.Close())
	})
}
