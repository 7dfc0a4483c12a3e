package assetfs

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"
)

// Entry is a file of an input, under a name that means the same on any machine: its
// path as seen from the input's folder. Every file of an input is read through an
// Entry, or through the [Dir] of one. The zero value reads the disk and notes nothing.
type Entry struct {
	Name string
	// Store, unless nil, is read in place of the disk.
	Store *Store
	// Reads, unless nil, notes the file and those that it names.
	Reads *Reads
	// Origin, unless nil, keeps their content.
	Origin *Origin
}

// ReadFile is the function [ReadFile] for the entry, which on the disk is at path.
func (e Entry) ReadFile(path, root string) ([]byte, error) {
	data, err := e.read(path, root)
	return data, named(path, err)
}

// Open is the function [Open] for the entry.
func (e Entry) Open(path, root string) (io.ReadCloser, error) {
	if e.Store != nil {
		data, err := e.ReadFile(path, root)
		return io.NopCloser(bytes.NewReader(data)), err
	}
	e.Reads.note(e, path, root)
	return Open(path, root)
}

// Dir is [New] for the entry's folder.
func (e Entry) Dir(dir, root string) Dir { return Dir{dir, root, e} }

func (e Entry) read(path, root string) (data []byte, err error) {
	if e.Reads.note(e, path, root); e.Store != nil {
		data, err = e.Store.Read(e.Name)
	} else {
		data, err = read(path, root)
	}
	if err == nil {
		e.Origin.keep(e.Name, data)
	}
	return data, err
}

// Entry returns that of the file rel.
func (d Dir) Entry(rel string) Entry {
	e := d.owner
	e.Name = path.Join(path.Dir(e.Name), slashes(rel))
	return e
}

// Reads is the set of files that an input has read, or tried to. It is safe for
// concurrent use, and the zero value is empty.
type Reads struct {
	// KeepOrigins asks loaders to give each asset its [Origin]. Set it before the first read.
	KeepOrigins bool

	mu    sync.Mutex
	files map[string]reading // by name
}

type reading struct {
	store      *Store
	path, root string
	stamp      stamp // from before the first read
}

// stamp tells the states of a file apart. It is zero for a missing one.
type stamp struct{ modified, size int64 }

func stampOf(path string) stamp {
	info, err := os.Stat(path)
	if err != nil {
		return stamp{}
	}
	return stamp{info.ModTime().UnixNano(), info.Size()}
}

func (r *Reads) note(e Entry, path, root string) {
	if r == nil {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.files == nil {
		r.files = map[string]reading{}
	}
	if _, seen := r.files[e.Name]; seen {
		return
	}
	file := reading{store: e.Store, path: path, root: root}
	if e.Store == nil {
		file.stamp = stampOf(path)
	}
	r.files[e.Name] = file
}

func (r *Reads) all() map[string]reading {
	r.mu.Lock()
	defer r.mu.Unlock()
	return maps.Clone(r.files)
}

// Paths lists the files on the disk, sorted. A file that was missing is among them.
func (r *Reads) Paths() []string { return r.paths(func(reading) bool { return true }) }

// Changed lists those of Paths whose time or size is no longer what it was when they were read.
func (r *Reads) Changed() []string { return r.paths(reading.changed) }

func (f reading) changed() bool { return f.store == nil && stampOf(f.path) != f.stamp }

func (r *Reads) paths(wanted func(reading) bool) (paths []string) {
	for _, f := range r.all() {
		if f.store == nil && wanted(f) {
			paths = append(paths, f.path)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// Again reads one of Paths anew, confined as it was before. It is then no longer among Changed.
func (r *Reads) Again(path string) ([]byte, error) {
	var root *string
	r.mu.Lock()
	for name, f := range r.files {
		if f.store == nil && filepath.Clean(f.path) == path {
			f.stamp, root = stampOf(path), &f.root
			r.files[name] = f
		}
	}
	r.mu.Unlock()
	if root == nil {
		return nil, named(path, os.ErrNotExist)
	}
	return ReadFile(path, *root)
}

// Each reads the files again, one at a time in the order of their names. It passes
// over one that could not be read, and refuses one that has changed since.
func (r *Reads) Each(visit func(name string, data []byte) error) error {
	files := r.all()
	for _, name := range slices.Sorted(maps.Keys(files)) {
		f := files[name]
		data, err := Entry{Name: name, Store: f.store}.read(f.path, f.root)
		switch {
		case f.changed():
			err = errors.New("the file changed while it was read")
		case f.store == nil && (f.stamp == stamp{} || errors.Is(err, errOutside) || errors.Is(err, errIrregular)):
			continue
		}
		if err = named(cmp.Or(f.path, name), err); err == nil {
			err = visit(name, data)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
