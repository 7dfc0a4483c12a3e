package store

import (
	"bytes"
	"crypto/sha256"
	"io"
	"math"
	"time"

	"rendercap/adapter"
	"rendercap/capture"
	"rendercap/capture/enginenative"
	"rendercap/capture/layout"
	"rendercap/internal/codec/exr"
	"rendercap/internal/codec/pngfast"
	"rendercap/scene"
)

// encoder holds the buffers that writing one frame needs.
type encoder struct {
	png    pngfast.Encoder
	exr    exr.Encoder
	export enginenative.Encoder
	text   bytes.Buffer
	// writing is the time that the frame has spent in the file system.
	writing time.Duration
	record  []byte
	// checksums has those of the frame's files so far, but for its sealed images.
	checksums map[string]string
	// scratch takes a part of a file that is read back, or of an image that is hashed.
	scratch [64 << 10]byte
}

// encode writes an engine's pixels as the buffer's file.
func (e *encoder) encode(w timedFile, b adapter.Buffer, width, height int, pixels []byte) error {
	if b.Spec().File == adapter.FilePNG {
		return e.png.Encode(w, width, height, pixels)
	}
	return e.exr.EncodeAt(w, width, height, b.PixelBytes(), pixels, layout.Channels(b))
}

// sum adds to c a file that has just been written. It reads the file back, since
// EXR's parts are not written in order.
func (e *encoder) sum(c layout.Checksum, w timedFile) (string, error) {
	_, err := io.CopyBuffer(c, io.NewSectionReader(w.file, 0, math.MaxInt64), e.scratch[:])
	return c.String(), err
}

// hash returns the hash that an engine's pixels will have once decoded.
func (e *encoder) hash(b adapter.Buffer, pixels []byte) capture.SHA256 {
	size, stride := len(b.Spec().Channels)*b.Spec().Sample.Bytes(), b.PixelBytes()
	if size == stride {
		return (&capture.Image{Pixels: pixels}).SHA256()
	}
	h := sha256.New()
	for len(pixels) > 0 {
		n := 0
		for ; len(pixels) > 0 && n+stride <= len(e.scratch); n, pixels = n+size, pixels[stride:] {
			// Whole words are quicker than copy; the next pixel covers the unused channel.
			*(*[8]byte)(e.scratch[n:]) = [8]byte(pixels)
			if stride > 8 {
				*(*[8]byte)(e.scratch[n+8:]) = [8]byte(pixels[8:])
			}
		}
		h.Write(e.scratch[:n])
	}
	return scene.Hash(h.Sum(nil)).String()
}
