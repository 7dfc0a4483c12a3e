package job

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"sync"

	"rendercap/adapter"
)

// executableModule names the program itself in module_hashes.
const executableModule = "rendercap"

var executableHash = sync.OnceValues(func() (string, error) {
	path, err := os.Executable()
	if err != nil {
		return "", err
	}
	return hashFile(path)
})

// moduleHashes returns the SHA-256, in hex and by name, of the executable, the
// engine's modules and the user's files.
func moduleHashes(engine adapter.Info, files map[string]string) (map[string]string, error) {
	self, err := executableHash()
	if err != nil {
		return nil, adapter.Environmentf("cannot hash the executable: %w", err)
	}
	hashes := map[string]string{executableModule: self}
	maps.Copy(hashes, engine.Modules)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if _, taken := hashes[name]; taken {
			return nil, fmt.Errorf("--module %s: that name is reserved for rendercap's own hash", name)
		}
		if hashes[name], err = hashFile(files[name]); err != nil {
			return nil, fmt.Errorf("--module %s: %w", name, err)
		}
	}
	return hashes, nil
}

func hashFile(path string) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	h := sha256.New()
	if _, err := io.Copy(h, f); err != nil {
		return "", err
	}
	return hex.EncodeToString(h.Sum(nil)), nil
}
