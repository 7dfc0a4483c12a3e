package job

// IsModel reports whether the input is a glTF model. Its deltas then place the
// camera and play the clips that the settings ask for.
func (in *Input) IsModel() bool { return in.isModel }

// Read loads the input without an engine. The content's settings are complete,
// and have what loading chose. The caller must close it.
func (in *Input) Read(given Settings) (Content, error) {
	s, err := in.Resolve(given)
	if err != nil {
		return Content{}, err
	}
	c, err := in.Load(s)
	if err != nil {
		return Content{}, err
	}
	c.adopt(in, s)
	return c, nil
}
