package layout

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"

	"rendercap/internal/assetfs"
	"rendercap/internal/jsonx"
)

// The names of a bundle in a capture folder. Each of its files stands in BundleDir under its hash.
const (
	BundleDir  = "bundle"
	BundlePath = BundleDir + "/index.json"
)

// BundleVersion is the version of [Bundle].
const BundleVersion = 1

// Bundle is bundle/index.json: what it takes to draw a capture again.
type Bundle struct {
	Format int               `json:"bundle" schema:"min=1" doc:"The version of this file."`
	Input  string            `json:"input" doc:"The name of the model or scenario among the files. Empty for the built-in demo."`
	Flags  []string          `json:"flags" doc:"The run's settings, each as FLAG=VALUE."`
	Fixed  []string          `json:"fixed" doc:"The flags that were given, and so overrule output ops and the automatic exposure."`
	Files  map[string]string `json:"files" schema:"pattern=^[0-9a-f]{64}$" doc:"The SHA-256 of each file, by its path from the input's folder, or as flag:FLAG/NAME."`
}

// StoredPath returns the name of a bundle's file, relative to the capture's folder.
func StoredPath(hash string) string { return path.Join(BundleDir, hash) }

func inBundle(name string) bool {
	return name == BundlePath || path.Dir(name) == BundleDir && assetfs.IsHash(path.Base(name))
}

// ErrNoBundle is the error of [OpenBundle] for a folder that has none.
var ErrNoBundle = errors.New("the folder holds no bundle; capture --bundle makes one")

// OpenBundle returns the bundle of the capture in dir, and its files. Nothing
// outside dir is read, and nothing is left open.
func OpenBundle(dir string) (*Bundle, *assetfs.Store, error) {
	read := func(name string) ([]byte, error) {
		root, err := os.OpenRoot(dir)
		if err != nil {
			return nil, err
		}
		defer root.Close()
		data, err := Folder{root}.Read(name)
		if e, ok := errors.AsType[*fs.PathError](err); ok {
			err = e.Err
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		return data, nil
	}
	data, err := read(BundlePath)
	if errors.Is(err, fs.ErrNotExist) {
		err = ErrNoBundle
	}
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", dir, err)
	}
	b, name := new(Bundle), path.Join(dir, BundlePath)
	if err := jsonx.Unmarshal(data, b); err != nil {
		return nil, nil, jsonx.In(name, err)
	}
	if b.Format != BundleVersion {
		return nil, nil, fmt.Errorf("%s: the bundle has format %d; this program knows %d", name, b.Format, BundleVersion)
	}
	return b, &assetfs.Store{Hashes: b.Files, Fetch: func(hash string) ([]byte, error) { return read(StoredPath(hash)) }}, nil
}
