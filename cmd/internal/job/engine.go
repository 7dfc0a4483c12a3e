package job

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"rendercap/adapter"
	"rendercap/adapter/debug"
	"rendercap/adapter/native"
	"rendercap/adapter/null"
	"rendercap/internal/assetfs"
	"rendercap/renderer/vulkan"
)

// engines makes each built-in engine, by its --adapter name.
var engines = map[string]func() adapter.Engine{
	"debug":  func() adapter.Engine { return debug.New(debug.Options{}) },
	"null":   func() adapter.Engine { return null.New() },
	"vulkan": func() adapter.Engine { return vulkan.New() },
}

// Adapters lists the names of the built-in engines, sorted.
func Adapters() []string { return slices.Sorted(maps.Keys(engines)) }

// NewEngine returns the engine that --adapter names, not yet started. A name
// that has a slash or ends in .so is the path of a library.
func NewEngine(name string) (adapter.Engine, error) {
	if strings.ContainsRune(name, filepath.Separator) || filepath.Ext(name) == ".so" {
		return native.Open(name)
	}
	create, ok := engines[name]
	if !ok {
		return nil, fmt.Errorf("unknown adapter %q; want one of %s, or the path of a library", name, strings.Join(Adapters(), ", "))
	}
	return create(), nil
}

// engineChoice holds the settings that decide which engine is made.
type engineChoice struct{ adapter, inputScript string }

func (c engineChoice) open() (adapter.Engine, error) {
	if c.inputScript == "" {
		return NewEngine(c.adapter)
	}
	if c.adapter != "debug" {
		return nil, fmt.Errorf("--input-script needs --adapter debug, not %s", c.adapter)
	}
	data, err := assetfs.ReadFile(c.inputScript, "")
	if err != nil {
		return nil, fmt.Errorf("--input-script: %w", err)
	}
	script, err := debug.ParseScript(data)
	if err != nil {
		return nil, fmt.Errorf("%s:%w", c.inputScript, err)
	}
	return debug.New(debug.Options{Input: script}), nil
}
