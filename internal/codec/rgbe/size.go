package rgbe

// Size returns the size in pixels, from the header alone.
func Size(data []byte) (width, height int, err error) {
	h, _, err := readHeader(data)
	return h.width, h.height, err
}
