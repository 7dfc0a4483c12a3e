package job

import (
	"fmt"
	"maps"
	"slices"

	"rendercap/adapter"
	"rendercap/capture/store"
	"rendercap/internal/buildinfo"
)

// moduleHashes returns the SHA-256, in hex and by name, of the executable, the
// engine's modules and the user's files.
func moduleHashes(engine adapter.Info, files map[string]string) (map[string]string, error) {
	run, err := store.NewRun(engine)
	if err != nil {
		return nil, err
	}
	hashes := run.ModuleHashes
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if _, taken := hashes[name]; taken {
			return nil, fmt.Errorf("--module %s: that name is reserved for rendercap's own hash", name)
		}
		if hashes[name], err = buildinfo.HashFile(files[name]); err != nil {
			return nil, fmt.Errorf("--module %s: %w", name, err)
		}
	}
	return hashes, nil
}
