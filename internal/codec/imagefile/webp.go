package imagefile

import (
	"image"

	_ "golang.org/x/image/webp" // registers the format
)

// animatedWebP reads the flag in a WebP file's extended header.
func animatedWebP(data []byte) bool {
	const animation = 1 << 1
	return len(data) > 20 && string(data[8:16]) == "WEBPVP8X" && data[20]&animation != 0
}

// fromVideoRange converts a lossy WebP image to RGB, and returns any other as it
// is. Its samples are BT.601 with black at 16 and white at 235, which package
// image would read as JPEG's full range, and so wash out.
func fromVideoRange(img image.Image) image.Image {
	var src image.NYCbCrA
	switch img := img.(type) {
	case *image.YCbCr:
		src.YCbCr = *img
	case *image.NYCbCrA:
		src = *img
	default:
		return img
	}
	round := func(fixed int) byte { return byte(min(max((fixed+1<<15)>>16, 0), 255)) } // from 16.16
	out := image.NewNRGBA(src.Rect)
	for y := range src.Rect.Dy() {
		for x := range src.Rect.Dx() {
			c := src.YCbCrAt(x, y)
			luma, cb, cr := 76309*(int(c.Y)-16), int(c.Cb)-128, int(c.Cr)-128
			texel := [4]byte{round(luma + 104597*cr), round(luma - 25675*cb - 53279*cr), round(luma + 132201*cb), 255}
			if src.A != nil {
				texel[3] = src.A[src.AOffset(x, y)]
			}
			copy(out.Pix[out.PixOffset(x, y):], texel[:])
		}
	}
	return out
}
