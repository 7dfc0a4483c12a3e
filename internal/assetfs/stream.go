package assetfs

import (
	"os"
	"path/filepath"
)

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

// Path returns the path of the file rel, for a loader that opens it by itself
// and confines it. It refuses the names that [Dir.Read] does.
func (d Dir) Path(rel string) (string, error) {
	name := slashes(rel)
	if name == "" || absolute.MatchString(name) || scheme.MatchString(name) {
		_, err := d.Read(rel)
		return "", err
	}
	return filepath.Join(d.dir, name), nil
}
