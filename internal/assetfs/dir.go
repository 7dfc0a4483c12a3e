// Package assetfs reads the files that models and scenarios refer to, and
// tells where a path leads.
package assetfs

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"unicode"

	"rendercap/internal/limit"
	"rendercap/internal/platform"
)

// Dir is the folder of a model or a scenario, in which the paths that it holds
// resolve. It holds nothing open, and is safe for concurrent use. The zero value
// is the working folder.
type Dir struct {
	dir, root string
	owner     Entry // the model or scenario
}

// New returns the folder dir. No file outside the folder root can be read,
// whether by ".." or by a symbolic link. An empty root is dir itself.
func New(dir, root string) Dir { return Dir{dir: dir, root: root} }

func (d Dir) bounds() string { return cmp.Or(d.root, d.dir, ".") }

var (
	errOutside    = errors.New("the file is outside the asset root")
	errOutsideOwn = errors.New("the file is outside the folder of the model or scenario that names it")
)

// refusal names a file that is out of bounds, and says how to allow it.
func (d Dir) refusal(rel string) error {
	err := errOutside
	if d.root == "" {
		err = errOutsideOwn
	}
	return named(rel, fmt.Errorf("%w; to allow it, give --asset-root a folder that holds both", err))
}

// Read returns the content of the regular file rel, in which a backslash
// counts as a slash. It refuses URLs and absolute paths. An error names the
// file as rel does, and holds no other path.
func (d Dir) Read(rel string) ([]byte, error) {
	path, err := d.Path(rel)
	if err != nil {
		return nil, err
	}
	data, err := d.Entry(rel).read(path, d.bounds())
	if errors.Is(err, errOutside) {
		return nil, d.refusal(rel)
	}
	return data, named(rel, err)
}

// Locate is [Dir.Path] for a file that names others in turn. It refuses one that
// lies out of bounds, or whose folder does.
func (d Dir) Locate(rel string) (string, error) {
	path, err := d.Path(rel)
	if err != nil || d.owner.Store != nil {
		return path, err
	}
	for _, p := range []string{path, filepath.Dir(path)} {
		if inside, err := Within(p, d.bounds()); err != nil {
			return "", named(rel, err)
		} else if !inside {
			return "", d.refusal(rel)
		}
	}
	return path, nil
}

// Path returns the path of the file rel, wherever that leads. It refuses URLs
// and absolute paths.
func (d Dir) Path(rel string) (string, error) {
	if err := limit.PathBytes.Check(len(rel)); err != nil {
		return "", named(fmt.Sprintf("%.40s...", rel), err)
	}
	name := slashes(rel)
	switch {
	case name == "":
		return "", errors.New("the path is empty")
	case absolute.MatchString(name):
		return "", named(rel, errors.New("an absolute path is not allowed; use a relative one"))
	case scheme.MatchString(name):
		return "", named(rel, errors.New("a URL is not allowed; use a relative path"))
	case slices.ContainsFunc(strings.Split(name, "/"), platform.Reserved):
		return "", named(rel, platform.ErrReserved)
	}
	return filepath.Join(d.dir, name), nil
}

// ReadFile is [Dir.Read] for a path that the user gave, which may be absolute.
// With an empty root, it may lie anywhere.
func ReadFile(path, root string) ([]byte, error) {
	data, err := read(path, root)
	return data, named(path, err)
}

// Open is [ReadFile] for a file that is read as a stream. Without a root, it
// may be a pipe.
func Open(path, root string) (*os.File, error) {
	if root == "" {
		f, err := os.Open(path)
		return f, named(path, err)
	}
	f, err := open(path, root)
	return f, named(path, err)
}

var (
	absolute = regexp.MustCompile(`^([A-Za-z]:|/)`) // with C:name, which is relative to a drive's own folder
	scheme   = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9+.-]*:`)
)

func slashes(path string) string { return strings.ReplaceAll(path, `\`, "/") }

// named puts name before err, in place of any path that the system put there.
func named(name string, err error) error {
	if err == nil {
		return nil
	}
	if strings.ContainsFunc(name, unicode.IsControl) {
		name = strconv.Quote(name)
	}
	return fmt.Errorf("%s: %w", name, pathless(err))
}

func pathless(err error) error {
	for {
		e, ok := errors.AsType[*fs.PathError](err)
		if !ok {
			return err
		}
		err = e.Err
	}
}

var errIrregular = errors.New("not a regular file")

// LFSPointer returns an error if data is the file that Git leaves in place of one that Git LFS holds.
func LFSPointer(data []byte) error {
	if bytes.HasPrefix(data, []byte("version https://git-lfs.")) {
		return errors.New(`the file is a Git LFS pointer, not the content; run "git lfs pull"`)
	}
	return nil
}

func read(path, root string) ([]byte, error) {
	f, err := open(path, root)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data, err := ReadAll(f)
	if err := LFSPointer(data); err != nil {
		return nil, err
	}
	return data, err
}

// ReadAll reads a regular file that has just been opened, unless it is past the limit.
func ReadAll(f *os.File) ([]byte, error) {
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() { // it may have been replaced since the opener looked
		return nil, errIrregular
	}
	if err := limit.FileBytes.Check(int(info.Size())); err != nil {
		return nil, err
	}
	data := make([]byte, info.Size())
	if _, err := io.ReadFull(f, data); err != nil {
		return nil, err
	}
	return data, nil
}

// OpenRegular opens a regular file in root. Anything else could block or never end.
func OpenRegular(root *os.Root, name string) (*os.File, error) {
	return openRegular(name, root.Stat, root.OpenFile)
}

// openRegular looks before it opens, since merely opening a device or a named
// pipe has effects.
func openRegular(path string, stat func(string) (fs.FileInfo, error), open func(string, int, fs.FileMode) (*os.File, error)) (*os.File, error) {
	if info, err := stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, errIrregular
	}
	return open(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
}

func open(path, root string) (*os.File, error) {
	if root == "" {
		return openRegular(path, os.Stat, os.OpenFile)
	}
	r, err := os.OpenRoot(root)
	if err != nil {
		return nil, fmt.Errorf("cannot open the asset root: %w", pathless(err))
	}
	defer r.Close()
	// Comparing real paths lets a link that stays inside work. The confinement
	// itself is r's, so it holds even if a link changes meanwhile.
	rel, err := relative(path, root)
	if err != nil {
		return nil, err
	}
	if !filepath.IsLocal(rel) {
		return nil, errOutside
	}
	return OpenRegular(r, rel)
}
