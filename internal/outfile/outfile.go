// Package outfile holds the one rule for the files that commands write:
//
//   - An output is never an input, by any spelling or link.
//   - Two outputs never go to one file.
//   - A file that holds something is replaced only if it is that same kind of
//     output, or with --overwrite.
//
// A command calls [Plan.Check] before it does any work, and then [Write] or
// [Create], which leave the old file whole until the new one is.
package outfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"rendercap/internal/platform"
)

// Kind is a kind of output.
type Kind struct {
	// Name fits in "it is not ...", as "a trace of bench" does.
	Name string
	// Is reports whether content is of this kind, from this version or an earlier one.
	Is func(content *io.SectionReader) bool
}

// Head returns up to n bytes from the start of r, for a [Kind] to judge.
func Head(r io.Reader, n int64) []byte {
	head, _ := io.ReadAll(io.LimitReader(r, n)) // what cannot be read is of no kind
	return head
}

// StartsWith returns the kind whose files start with that text.
func StartsWith(name, start string) Kind {
	return Kind{name, func(r *io.SectionReader) bool { return bytes.Equal(Head(r, int64(len(start))), []byte(start)) }}
}

// Holds reports whether path is a regular file of this kind.
func (k Kind) Holds(path string) bool {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return false
	}
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	return k.Is(io.NewSectionReader(f, 0, info.Size()))
}

// File is an output that a flag names. One with no Path is not wanted.
type File struct {
	Flag, Path string
	Kind       Kind
	// MakesFolders says that the writer makes the folders of Path that are absent.
	MakesFolders bool
}

// Plan is all that a run writes and reads. Standard output counts as an output.
type Plan struct {
	Files     []File
	Overwrite bool
	// Parts are the files and folders that the run fills by other means, such as a capture's.
	Parts []string

	// Inputs lists the files and the whole folders that the run reads. It may be
	// slow, so it is not called for a run that only fills a new folder.
	Inputs func() []string
	// Sources are folders from which the run may read any file but an earlier
	// output of the same kind.
	Sources []string
}

// Check refuses a plan that breaks the rule, or a file that plainly cannot be written.
func (p Plan) Check() error {
	var inputs, parts []place
	if p.Inputs != nil && p.endangers() {
		inputs = locateAll(p.Inputs())
	}
	parts = locateAll(p.Parts)
	for _, part := range parts {
		if i := slices.IndexFunc(inputs, part.holds); i >= 0 && inputs[i].info != nil {
			return fmt.Errorf("%s is an input, and the output would replace it; write to another folder", inputs[i].name)
		}
	}
	stdout := standardOutput()
	if i := slices.IndexFunc(inputs, stdout.is); i >= 0 && stdout.regular() {
		return fmt.Errorf("standard output goes to %s, which is an input", inputs[i].name)
	}
	var taken []place
	for _, f := range p.Files {
		if f.Path == "" {
			continue
		}
		at := locate(f.Path)
		err := p.check(f, at, inputs, parts)
		if slices.ContainsFunc(taken, at.is) && !at.is(locate(os.DevNull)) || at.descriptor < 0 && at.regular() && at.is(stdout) {
			err = errors.New("is named for two outputs")
		}
		if err != nil {
			return fmt.Errorf("%s: %s %w", f.Flag, f.Path, err)
		}
		taken = append(taken, at)
	}
	return nil
}

// endangers reports whether the plan writes where an input could be.
func (p Plan) endangers() bool {
	stdout := standardOutput()
	return stdout.regular() && stdout.info.Size() > 0 ||
		slices.ContainsFunc(p.Files, func(f File) bool { return f.Path != "" }) ||
		slices.ContainsFunc(p.Parts, func(path string) bool { return locate(path).info != nil })
}

// check returns an error that reads on from the file's name.
func (p Plan) check(f File, at place, inputs, parts []place) error {
	switch {
	case os.IsPathSeparator(f.Path[len(f.Path)-1]), at.info != nil && at.info.IsDir(), slices.ContainsFunc(parts, at.holds) && at.info == nil:
		return errors.New("is a folder, or a part of another output")
	case at.info != nil && !at.regular():
		return nil // a device or a pipe has nothing to lose
	case slices.ContainsFunc(parts, at.in):
		return errors.New("is a part of another output")
	}
	if i := slices.IndexFunc(inputs, at.in); i >= 0 {
		return fmt.Errorf("is an input (%s); write to another file", inputs[i].name)
	}
	if at.descriptor >= 0 && at.info != nil {
		return nil // whoever opened it chose what to keep
	}
	if at.info != nil && !f.Kind.Holds(at.path) {
		sources := locateAll(p.Sources)
		if i := slices.IndexFunc(sources, at.in); i >= 0 && at.info.Size() > 0 {
			return fmt.Errorf("may be an input, as it is in %s; write to another file", sources[i].name)
		}
		if at.info.Size() > 0 && !p.Overwrite {
			return fmt.Errorf("exists, and is not %s; choose another name, or pass --overwrite", f.Kind.Name)
		}
	}
	return writable(f, at, parts)
}

func writable(f File, at place, parts []place) error {
	dir := filepath.Dir(at.path)
	willBeMade := f.MakesFolders || slices.ContainsFunc(parts, locate(dir).holds)
	info, err := os.Stat(dir)
	for willBeMade && errors.Is(err, fs.ErrNotExist) {
		dir = filepath.Dir(dir)
		info, err = os.Stat(dir)
	}
	if err != nil || !info.IsDir() {
		return fmt.Errorf("cannot be written: there is no folder %s", filepath.Dir(f.Path))
	}
	if err = platform.Writable(dir, info); err == nil && at.info != nil {
		err = platform.Writable(at.path, at.info)
	}
	if err != nil {
		return fmt.Errorf("cannot be written: %w", err)
	}
	return nil
}
