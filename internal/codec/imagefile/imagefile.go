// Package imagefile decodes PNG, JPEG, WebP and KTX2 files to 8-bit RGBA.
package imagefile

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	_ "image/jpeg" // registers the format
	_ "image/png"  // registers the format

	"rendercap/internal/codec/pngfast"
	"rendercap/internal/limit"
)

// Image is a decoded file.
type Image struct {
	Width, Height int
	// Pixels is RGBA with straight alpha, encoded as in the file, top row first, without padding.
	Pixels []byte
	// Mips are the smaller levels that a KTX2 file stores, in the same form.
	Mips [][]byte
}

// ErrFormat is the error for a file of any other format.
var ErrFormat = errors.New("not a PNG, JPEG, WebP or KTX2 image")

// Size returns the size in pixels of an image that is within the limits,
// from its header alone.
func Size(data []byte) (width, height int, err error) {
	if isKTX2(data) {
		return sizeKTX2(data)
	}
	size, _, err := imageHeader(data)
	return size.Width, size.Height, err
}

func imageHeader(data []byte) (size image.Config, format string, err error) {
	size, format, err = image.DecodeConfig(bytes.NewReader(data))
	switch {
	case errors.Is(err, image.ErrFormat):
		err = ErrFormat
	case err != nil:
		err = fmt.Errorf("cannot decode the %s header: %w", format, err)
	case animatedWebP(data):
		err = errors.New("an animated WebP image is not supported")
	default:
		err = limit.Image(size.Width, size.Height)
	}
	return size, format, err
}

// Decode decodes a PNG, JPEG, WebP or KTX2 file. It keeps the colour of
// transparent texels, rounds 16-bit samples to 8 bits, and ignores colour profiles.
func Decode(data []byte) (*Image, error) {
	if isKTX2(data) {
		return decodeKTX2(data)
	}
	size, format, err := imageHeader(data)
	if err == nil && format == "jpeg" {
		// A scan of a few bytes can make the decoder visit every pixel.
		err = limit.JPEGScans.Check(bytes.Count(data, []byte("\xff\xda\x00")))
	}
	if err != nil {
		return nil, err
	}
	if eightBit := size.ColorModel == color.RGBAModel || size.ColorModel == color.NRGBAModel; format == "png" && eightBit {
		img, err := pngfast.Decode(data)
		if err != nil {
			return nil, fmt.Errorf("cannot decode the png image: %w", err)
		}
		return &Image{Width: img.Width, Height: img.Height, Pixels: img.Pixels}, nil
	}
	img, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("cannot decode the %s image: %w", format, err)
	}
	if format == "webp" {
		img = fromVideoRange(img)
	}
	return &Image{Width: size.Width, Height: size.Height, Pixels: straightRGBA(img)}, nil
}

// straightRGBA returns the texels of a decoder's image, in its own memory where
// the layout allows. The decoders use premultiplied types only for opaque
// images; nothing else may pass through one, or it would lose colour.
func straightRGBA(img image.Image) []byte {
	switch img := img.(type) {
	case *image.NRGBA:
		return img.Pix
	case *image.RGBA:
		return img.Pix
	case *image.NRGBA64:
		return narrow(img.Pix)
	case *image.RGBA64:
		return narrow(img.Pix)
	case *image.Gray16:
		return straightRGBA(&image.Gray{Pix: narrow(img.Pix), Stride: img.Stride / 2, Rect: img.Rect})
	case *image.Paletted:
		return expand(img)
	}
	out := image.NewRGBA(img.Bounds())
	draw.Draw(out, out.Rect, img, out.Rect.Min, draw.Src)
	return out.Pix
}

// narrow rounds big-endian 16-bit samples to 8 bits.
func narrow(wide []byte) []byte {
	out := make([]byte, len(wide)/2)
	for i := range out {
		out[i] = byte((uint32(wide[2*i])<<8 + uint32(wide[2*i+1]) + 128) / 257)
	}
	return out
}

func expand(img *image.Paletted) []byte {
	var palette [256][4]byte
	for i, c := range img.Palette {
		n, _ := color.NRGBAModel.Convert(c).(color.NRGBA)
		palette[i] = [4]byte{n.R, n.G, n.B, n.A}
	}
	out := make([]byte, 4*len(img.Pix))
	for i, index := range img.Pix {
		*(*[4]byte)(out[4*i:]) = palette[index]
	}
	return out
}
