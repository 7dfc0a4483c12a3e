// Package native runs an engine from a shared library that implements
// rendercap_adapter.h, which lies beside this file.
package native

import "rendercap/adapter"

// Open loads the library at path.
func Open(path string) (adapter.Engine, error) {
	return nil, adapter.Environmentf("adapter %s: libraries cannot be loaded yet", path)
}
