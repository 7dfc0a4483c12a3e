package check

import (
	"errors"
	"maps"
	"slices"

	"rendercap/capture/layout"
)

// bundleIsWhole reads every file that the capture's bundle lists.
func bundleIsWhole(f *folder, t *tally) {
	index, files, err := layout.OpenBundle(f.dir)
	if errors.Is(err, layout.ErrNoBundle) {
		return
	}
	if t.require(err == nil, "%v", err); err != nil {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(index.Files)) {
		_, err := files.Read(name)
		t.require(err == nil, "%s: %v", brief(name), err)
	}
	hash, stored := index.Files[index.Input]
	t.require(stored || index.Input == "", "%s lacks its input %s", layout.BundlePath, brief(index.Input))
	t.require(hash == f.Run.Settings.InputSHA256, "%s has another input than %s", layout.BundlePath, layout.RunPath)
}
