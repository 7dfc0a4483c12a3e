// Package export reads an engine-native export from any engine as its consumer
// does, and measures its buffers. Its types tell an absent key from a zero
// value, which the writer's have no need to.
package export

import (
	"errors"
	"fmt"
	"path/filepath"

	"rendercap/capture/enginenative"
	"rendercap/internal/assetfs"
	"rendercap/internal/jsonx"
)

// Manifest lists an export's files. A nil field was absent or null.
type Manifest struct {
	FormatVersion *string `json:"format_version"`
	Description   *string `json:"description"`
	Source        struct {
		Kind          *string `json:"kind"`
		EngineType    *string `json:"engine_type"`
		EngineVersion *string `json:"engine_version"`
		CaptureTool   *string `json:"capture_tool"`
		CaptureNote   *string `json:"capture_note"`
	} `json:"source"`
	Captures      captures `json:"captures"`
	Buffers       *Buffers `json:"buffers"`
	Normalization struct {
		Color         *string `json:"color"`
		MotionVectors *string `json:"motion_vectors"`
		Depth         *string `json:"depth"`
		Normals       *string `json:"normals"`
	} `json:"normalization"`
	Notes []string `json:"notes"`

	dir, root string
}

// Capture is one frame's files.
type Capture struct {
	Label   *string  `json:"label"`
	Buffers *Buffers `json:"buffers"`
}

// captures may be absent, but not null.
type captures []Capture

func (c *captures) UnmarshalJSON(data []byte) error {
	if string(data) == "null" {
		return errors.New("must be a list, not null")
	}
	return jsonx.Unmarshal(data, (*[]Capture)(c))
}

// Buffers names a capture's files.
type Buffers = enginenative.BuffersOf[Entry]

// Entry names a file. Its sizes matter only for a raw one.
type Entry struct {
	Path     *string `json:"path"`
	Format   *string `json:"format"`
	Semantic *string `json:"semantic"`
	Width    *uint32 `json:"width"`
	Height   *uint32 `json:"height"`
	Channels *uint32 `json:"channels"`
}

// Parse decodes the manifest that lies at path. Unless allowOutside is set,
// no file outside its folder will be read.
func Parse(path string, data []byte, allowOutside bool) (*Manifest, error) {
	m := &Manifest{dir: filepath.Dir(path)}
	if !allowOutside {
		m.root = m.dir
	}
	return m, decodeJSON(filepath.Base(path), data, m)
}

// Faults lists why the consumer would refuse the manifest itself.
func (m *Manifest) Faults() []error {
	n := m.Normalization
	faults := missing(
		key{"format_version", m.FormatVersion != nil}, key{"description", m.Description != nil},
		key{"source.kind", m.Source.Kind != nil}, key{"source.engine_type", m.Source.EngineType != nil},
		key{"normalization.color", n.Color != nil}, key{"normalization.motion_vectors", n.MotionVectors != nil},
		key{"normalization.depth", n.Depth != nil}, key{"normalization.normals", n.Normals != nil},
		key{"notes", m.Notes != nil}, key{"captures or buffers", len(m.Captures) > 0 || m.Buffers != nil})
	if m.FormatVersion != nil && *m.FormatVersion != enginenative.FormatVersion {
		faults = append(faults, fmt.Errorf("format_version is %q, not %q", *m.FormatVersion, enginenative.FormatVersion))
	}
	for i, c := range m.Captures {
		at := fmt.Sprintf("captures[%d].", i)
		faults = append(faults, missing(key{at + "label", c.Label != nil}, key{at + "buffers", c.Buffers != nil})...)
	}
	return faults
}

// Frames returns the captures that the consumer would load.
func (m *Manifest) Frames() []Capture {
	if len(m.Captures) == 0 && m.Buffers != nil {
		return []Capture{{Label: new("buffers"), Buffers: m.Buffers}}
	}
	return m.Captures
}

func (m *Manifest) read(name string) ([]byte, error) {
	path := name
	if !filepath.IsAbs(name) {
		path = filepath.Join(m.dir, name)
	}
	data, err := assetfs.ReadFile(path, m.root)
	if err == nil {
		return data, nil
	}
	if err = errors.Unwrap(err); m.root != "" && assetfs.Escapes(path, m.root) {
		err = errors.New("the file is outside the manifest's folder; --allow-outside reads it")
	}
	return nil, fmt.Errorf("%q: %w", name, err)
}

func decodeJSON[T any](name string, data []byte, v *T) error {
	if len(jsonx.TrimBOM(data)) != len(data) {
		return fmt.Errorf("%s: dsfb-computer-graphics does not read JSON that starts with a byte-order mark", name)
	}
	return jsonx.In(name, jsonx.Unmarshal(data, v))
}

type key struct {
	name    string
	present bool
}

func missing(keys ...key) (faults []error) {
	for _, k := range keys {
		if !k.present {
			faults = append(faults, fmt.Errorf("%s is missing or null", k.name))
		}
	}
	return faults
}
