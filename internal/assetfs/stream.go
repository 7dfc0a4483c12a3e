package assetfs

import "os"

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
