package imagefile

import (
	"bytes"
	"image"
	"testing"
)

func TestLossyWebPIsVideoRange(t *testing.T) {
	// BT.601's black, white and blue.
	img := image.NewNYCbCrA(image.Rect(0, 0, 3, 1), image.YCbCrSubsampleRatio444)
	img.Y, img.Cb, img.Cr, img.A = []byte{16, 235, 41}, []byte{128, 128, 240}, []byte{128, 128, 110}, []byte{255, 7, 0}
	want := []byte{0, 0, 0, 255, 255, 255, 255, 7, 0, 0, 255, 0}
	if got := straightRGBA(fromVideoRange(img)); !bytes.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
