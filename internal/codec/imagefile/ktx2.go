package imagefile

import (
	"bytes"
	"fmt"

	"rendercap/internal/codec/ktx2"
)

func isKTX2(data []byte) bool { return bytes.HasPrefix(data, []byte(ktx2.Magic)) }

// MipPixels returns how many pixels Decode would put in Image.Mips, from the header alone.
func MipPixels(data []byte) int {
	f, err := ktx2.Parse(data)
	if err != nil {
		return 0
	}
	return f.Pixels() - f.Width*f.Height
}

func sizeKTX2(data []byte) (width, height int, err error) {
	f, err := ktx2.Parse(data)
	if err != nil {
		return 0, 0, fmt.Errorf("cannot decode the KTX2 header: %w", err)
	}
	return f.Width, f.Height, nil
}

func decodeKTX2(data []byte) (*Image, error) {
	f, err := ktx2.Parse(data)
	var levels [][]byte
	if err == nil {
		levels, err = f.Decode()
	}
	if err != nil {
		return nil, fmt.Errorf("cannot decode the KTX2 image: %w", err)
	}
	// A copy of the list, so that it does not keep the first level alive.
	return &Image{Width: f.Width, Height: f.Height, Pixels: levels[0], Mips: append([][]byte(nil), levels[1:]...)}, nil
}
