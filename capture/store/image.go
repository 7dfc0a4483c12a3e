package store

import (
	"bytes"
	"crypto/sha256"
	"io"
	"math"
	"os"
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

// timedFile adds the time of its writes to a total.
type timedFile struct {
	file *os.File
	took *time.Duration
}

func (f timedFile) Write(p []byte) (int, error) {
	defer addSince(f.took, time.Now())
	return f.file.Write(p)
}

func (f timedFile) WriteAt(p []byte, offset int64) (int, error) {
	defer addSince(f.took, time.Now())
	return f.file.WriteAt(p, offset)
}

func addSince(total *time.Duration, began time.Time) { *total += time.Since(began) }

// put is [folder.put] for an image. It adds the time spent in the file system to
// e.writing, and the file to sum: by reading it back, since EXR's parts are not
// written in order.
func (e *encoder) put(dir folder, name string, sum layout.Checksum, encode func(timedFile) error) (string, error) {
	defer addSince(&e.writing, time.Now())
	err := dir.put(name, func(file *os.File) error {
		began := time.Now()
		err := encode(timedFile{file, &e.writing})
		if err == nil {
			_, err = io.CopyBuffer(sum, io.NewSectionReader(file, 0, math.MaxInt64), e.scratch[:])
		}
		e.writing -= time.Since(began)
		return err
	})
	return sum.String(), err
}
