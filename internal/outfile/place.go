package outfile

import (
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"rendercap/internal/assetfs"
	"rendercap/internal/platform"
)

// StandardInput names that among the inputs of a [Plan], on any system.
const StandardInput = "/dev/stdin"

// place is where a name leads.
type place struct {
	name string      // as given
	path string      // absolute, with links followed, those that dangle too
	info fs.FileInfo // nil if nothing is there
	// descriptor is 1 for a name such as /dev/stdout, and -1 for one that is no open file's.
	descriptor int
}

func locate(name string) place {
	at := place{name: name, descriptor: -1}
	if at.info, _ = os.Stat(name); name == StandardInput {
		at.info, _ = os.Stdin.Stat()
	}
	at.path, _ = assetfs.Resolve(name, platform.Descriptors) // without a working folder, a relative name cannot be written either
	if filepath.Dir(at.path) == platform.Descriptors {
		if n, err := strconv.Atoi(filepath.Base(at.path)); err == nil {
			at.descriptor = n
		}
	}
	return at
}

// standardOutput is known by its file alone.
func standardOutput() place {
	info, _ := os.Stdout.Stat() // nil if it is closed
	return place{info: info}
}

func locateAll(names []string) (places []place) {
	for _, name := range names {
		if name != "" {
			places = append(places, locate(name))
		}
	}
	return places
}

func (p place) regular() bool { return p.info != nil && p.info.Mode().IsRegular() }

// is reports whether both are one file.
func (p place) is(q place) bool {
	rel, _ := filepath.Rel(p.path, q.path) // it ignores case where the system does
	return rel == "." || os.SameFile(p.info, q.info)
}

// holds reports whether q is p, or has a path below it.
func (p place) holds(q place) bool {
	rel, err := filepath.Rel(p.path, q.path)
	return p.is(q) || err == nil && filepath.IsLocal(rel)
}

// in reports whether dir holds p, or any link to it.
func (p place) in(dir place) (found bool) {
	if found = dir.holds(p); found || p.info == nil || dir.info == nil || !dir.info.IsDir() {
		return found
	}
	hardLinked := platform.MayBeLinked(p.info) || p.descriptor >= 0
	// The function returns no error, and a folder that cannot be read holds no input.
	_ = filepath.WalkDir(dir.path, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && (hardLinked || entry.Type() == fs.ModeSymlink) {
			if info, err := os.Stat(path); err == nil && os.SameFile(info, p.info) {
				found = true
				return fs.SkipAll
			}
		}
		return nil
	})
	return found
}
