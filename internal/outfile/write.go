package outfile

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"rendercap/internal/platform"
)

// Draft is an output that is being written. Unless it is a stream, it lies under
// another name beside the file that it will replace.
type Draft struct {
	*os.File
	target string // empty for a stream
}

// Create begins the output at path, or where the link there leads. The caller
// ends it with [Draft.Commit] or [Draft.Discard].
func Create(path string) (*Draft, error) {
	at := locate(path)
	switch {
	case at.descriptor >= 0:
		// Opening it again would write over what the descriptor itself writes.
		f, err := platform.Duplicate(uintptr(at.descriptor), path)
		if err != nil {
			return nil, named(path, err)
		}
		return &Draft{File: f}, nil
	case at.info != nil && !at.regular():
		f, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return nil, named(path, err)
		}
		return &Draft{File: f}, nil
	}
	dir, base := filepath.Split(at.path)
	// The name is cut short so that it still fits a file system's 255 bytes.
	f, err := platform.CreateNew(fmt.Sprintf("%s%.50s.%.8s.partial", dir, base, rand.Text()))
	if err != nil {
		return nil, named(path, err)
	}
	if at.info != nil {
		_ = f.Chmod(at.info.Mode().Perm()) // some file systems have no modes
	}
	return &Draft{f, at.path}, nil
}

// Stream reports whether the output is a device, a pipe or a descriptor, which gets each byte at once.
func (d *Draft) Stream() bool { return d.target == "" }

// Publish gives the draft its name while it is still being written.
func (d *Draft) Publish() error {
	if d.Stream() {
		return nil
	}
	return platform.Rename(d.Name(), d.target)
}

// Commit closes the draft and puts it in place. If that fails, the draft is discarded.
func (d *Draft) Commit() error {
	if d.Stream() {
		return d.Close()
	}
	err := cmp.Or(d.Sync(), d.Close())
	if err == nil {
		err = d.Publish()
	}
	if err != nil {
		d.Discard()
	}
	return err
}

// Discard closes and removes the draft, because of an error that matters more than any in that.
func (d *Draft) Discard() {
	_ = d.Close()
	if !d.Stream() {
		_ = os.Remove(d.Name())
	}
}

// Write makes the output at path. After an error, what was there is as it was.
func Write(path string, write func(io.Writer) error) error {
	d, err := Create(path)
	if err != nil {
		return err
	}
	if err := write(d); err != nil {
		d.Discard()
		if e, ok := errors.AsType[*fs.PathError](err); ok && e.Path == d.Name() {
			return named(path, e)
		}
		return err
	}
	return named(path, d.Commit())
}

// named puts the output's name in place of the draft's.
func named(path string, err error) error {
	if err == nil {
		return nil
	}
	return &fs.PathError{Op: "write", Path: path, Err: cmp.Or(errors.Unwrap(err), err)}
}
