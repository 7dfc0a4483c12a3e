package job

import (
	"fmt"
	"path/filepath"
	"slices"

	"rendercap/capture"
)

// IsModel reports whether the input is a glTF model, in a bundle or not. Its deltas
// then place the camera and play the clips that the settings ask for.
func (in *Input) IsModel() bool { return in.isModel }

// Read loads the input without an engine, under complete settings. The content's
// settings have what loading chose. The caller must close it.
func (in *Input) Read(s Settings) (Content, error) {
	c, err := in.load(s)
	if err != nil {
		return Content{}, err
	}
	c.adopt(in, s)
	return c, nil
}

// Chose reports whether loading chose something that the settings left open.
func (c *Content) Chose(what capture.Choice) bool { return slices.Contains(c.staging.automatic, what) }

// Lighting returns what tells one --environment from another, and words for it.
func (s Settings) Lighting() (identity, words string, err error) {
	e, err := loadEnvironment(s, nil)
	switch {
	case s.Environment == nil:
		return "", "unset", nil
	case e.sha256 == "":
		return *s.Environment, *s.Environment, err
	}
	return e.sha256, fmt.Sprintf("%q (%.8s)", filepath.Base(*s.Environment), e.sha256), nil
}

// CopyLighting gives s the --environment of from, also if a bundle holds its file.
func (s *Settings) CopyLighting(from Settings) {
	s.Environment, s.stored = from.Environment, from.stored
}
