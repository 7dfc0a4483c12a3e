package job

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"rendercap/adapter"
	"rendercap/adapter/null"
	"rendercap/renderer/vulkan"
)

// engines makes each built-in engine, by its --adapter name.
var engines = map[string]func() adapter.Engine{
	"null":   func() adapter.Engine { return null.New() },
	"vulkan": func() adapter.Engine { return vulkan.New() },
}

// Adapters lists the names of the built-in engines, sorted.
func Adapters() []string { return slices.Sorted(maps.Keys(engines)) }

// NewEngine returns the engine that --adapter names, not yet started.
func NewEngine(name string) (adapter.Engine, error) {
	create, ok := engines[name]
	if !ok {
		return nil, fmt.Errorf("unknown adapter %q; want one of %s", name, strings.Join(Adapters(), ", "))
	}
	return create(), nil
}
