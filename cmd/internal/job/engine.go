package job

import (
	"cmp"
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
	"rendercap/internal/jsonx"
	"rendercap/renderer/vulkan"
)

// engines makes each built-in engine, by its --adapter name.
var engines = map[string]func() adapter.Engine{
	"debug":  func() adapter.Engine { return debug.New(debug.Options{}) },
	"null":   func() adapter.Engine { return null.New() },
	"vulkan": func() adapter.Engine { return vulkan.New() },
}

// engineNames lists the names of the built-in engines, sorted.
func engineNames() []string { return slices.Sorted(maps.Keys(engines)) }

// NewEngine returns the engine that --adapter names, not yet started. A name
// that has a slash or ends in .so or .dll is the path of a library.
func NewEngine(name string) (adapter.Engine, error) {
	if ext := strings.ToLower(filepath.Ext(name)); filepath.Base(name) != name || ext == ".so" || ext == ".dll" {
		return native.Open(name)
	}
	create, ok := engines[name]
	if !ok {
		return nil, fmt.Errorf("unknown adapter %q; want one of %s, or the path of a library", name, strings.Join(engineNames(), ", "))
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
		return nil, jsonx.In(c.inputScript, err)
	}
	return debug.New(debug.Options{Input: script}), nil
}

// engine returns that of a run with complete settings s, not yet started.
func (o Options) engine(s Settings) (adapter.Engine, error) {
	choice := engineChoice{*s.Adapter, orZero(s.InputScript)}
	if o.Host != nil {
		return o.Host.lend(choice)
	}
	if o.Engine != nil && choice.adapter != "vulkan" {
		return nil, errWindowAdapter(choice.adapter)
	}
	engine, err := choice.open()
	switch {
	case err != nil:
		return nil, err
	case o.Floor && choice.adapter != "vulkan":
		return nil, fmt.Errorf("--floor needs --adapter vulkan, not %s", choice.adapter)
	case o.Floor:
		return vulkan.NewFloor(), nil
	}
	return cmp.Or(o.Engine, engine), nil
}

func errWindowAdapter(name string) error {
	return fmt.Errorf("a window needs --adapter vulkan, not %s", name)
}
