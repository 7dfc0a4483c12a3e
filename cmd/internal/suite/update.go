package suite

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"rendercap/internal/platform"
)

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
			c.Status, c.Message = Failed, notUpdated+c.Message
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
		if err := s.prepare(filepath.Join(stage, name), casePath(results, name, actualDir), s.baseline(name)); err != nil {
			return errors.Join(err, os.RemoveAll(stage))
		}
	}
	if err := s.swapIn(stage, names); err != nil {
		return err
	}
	for _, name := range names {
		if err := rescue(s.baseline(name), filepath.Join(stage, name)); err != nil {
			return fmt.Errorf("the baselines are replaced, but files of yours remain in %s: %w", stage, err)
		}
	}
	_ = os.RemoveAll(stage) // the baselines are in place, and a hidden folder is no case's
	return nil
}

// prepare makes the folder that will take the place of baseline: the capture in
// actual, and a hard link to each of the user's files, so that none is ever absent.
func (s *Suite) prepare(staged, actual, baseline string) error {
	if err := s.copyCapture(staged, actual, actual); err != nil {
		return err
	}
	if exists(baseline) {
		if _, err := s.readRun(baseline); err != nil { // it may have changed during the run
			return err
		}
	}
	if err := syncAll(staged); err != nil {
		return err
	}
	return eachOfTheUsers(staged, baseline, func(to, from string) error {
		if exists(to) {
			return fmt.Errorf("%s stands in the way of the new baseline; move it away", from)
		}
		_ = os.Link(from, to) // where there are no hard links, rescue moves the file
		return nil
	})
}

// rescue moves those of the user's files that only the old baseline has to the new one.
func rescue(baseline, old string) error {
	return eachOfTheUsers(baseline, old, func(to, from string) error {
		a, errA := os.Lstat(from)
		b, errB := os.Lstat(to)
		if errA == nil && errB == nil && os.SameFile(a, b) {
			return nil
		}
		return platform.Rename(from, to)
	})
}

// eachOfTheUsers calls carry for each file in the baseline from, if there is one,
// that is not its capture's. It makes the user's folders in to as it goes.
func eachOfTheUsers(to, from string, carry func(to, from string) error) error {
	if !exists(from) {
		return nil
	}
	return fs.WalkDir(os.DirFS(from), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || captureFile(name, entry) || entry.IsDir() && captureFolder(name) {
			return err
		}
		target := filepath.Join(to, name)
		if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
			return err
		}
		if !entry.IsDir() {
			return carry(target, filepath.Join(from, name))
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		if err := os.MkdirAll(target, 0o700); err != nil {
			return err
		}
		_ = os.Chmod(target, info.Mode()|0o700) // some file systems have no modes
		return nil
	})
}

// swapIn swaps the staged baselines in, all or none. The stage then has the old ones.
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
	return nil
}

// swap exchanges the folder a with b, or moves it to b if nothing is there.
func swap(a, b string) error {
	if !exists(b) {
		return platform.Rename(a, b)
	}
	if err := platform.Exchange(a, b); !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	return swapInSteps(a, b)
}

// swapInSteps is for file systems that cannot exchange, such as NFS. For a
// moment b is absent, but it is never a mixture.
func swapInSteps(a, b string) error {
	aside := a + "~"
	if err := platform.Rename(b, aside); err != nil {
		return err
	}
	if err := platform.Rename(a, b); err != nil {
		return errors.Join(err, platform.Rename(aside, b))
	}
	return platform.Rename(aside, a)
}

// syncAll syncs a folder and all in it, or a power cut after the swap could leave
// empty files in place of a baseline.
func syncAll(dir string) error {
	return filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		f, err := os.Open(path)
		if err != nil {
			return err
		}
		return cmp.Or(platform.Sync(f), f.Close())
	})
}
