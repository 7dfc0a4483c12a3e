package exr

// Size returns the size in pixels that [Decode] would give, from the header alone.
func Size(data []byte) (width, height int, err error) {
	h, err := readHeader(&cursor{data: data})
	if err != nil {
		return 0, 0, err
	}
	return h.display.Dx(), h.display.Dy(), nil
}
