package store

import (
	"bytes"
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
	"rendercap/internal/platform"
)

// encoder holds the buffers that writing one frame needs.
type encoder struct {
	png     pngfast.Encoder
	exr     exr.Encoder
	export  enginenative.Encoder
	text    bytes.Buffer
	hashers map[adapter.Buffer]*hasher
	// writing is the time that the frame has spent in the file system.
	writing time.Duration
	record  []byte
	// checksums has those of the frame's files so far, but for its sealed images.
	checksums map[string]string
	// scratch takes a part of a file that is read back.
	scratch [64 << 10]byte
}

// encode writes an engine's pixels as the buffer's file, and returns the hash
// that they will have once decoded.
func (e *encoder) encode(w timedFile, b adapter.Buffer, width, height int, pixels []byte) (capture.SHA256, error) {
	h := e.hashers[b]
	if h == nil {
		h = newHasher(b)
		e.hashers[b] = h
	}
	h.begin()
	var err error
	if b.Spec().File == adapter.FilePNG {
		e.png.Visit = h.add
		err = e.png.Encode(w, width, height, pixels)
	} else {
		e.exr.Visit = h.add
		err = e.exr.EncodeAt(w, width, height, b.PixelBytes(), pixels, layout.Channels(b))
	}
	if err != nil {
		return "", err
	}
	return h.end()
}

// timedFile adds the time of its writes to a total.
type timedFile struct {
	file *os.File
	took *time.Duration
}

func (f timedFile) Write(p []byte) (int, error) {
	defer addSince(f.took, platform.Now())
	return f.file.Write(p)
}

func (f timedFile) WriteAt(p []byte, offset int64) (int, error) {
	defer addSince(f.took, platform.Now())
	return f.file.WriteAt(p, offset)
}

func addSince(total *time.Duration, began time.Time) { *total += platform.Since(began) }

// put is [folder.put] for an image. It adds the time spent in the file system to
// e.writing, and the file to the checksum that encode begins: by reading it back,
// since EXR's parts are not written in order.
func (e *encoder) put(dir folder, name string, encode func(timedFile) (layout.Checksum, error)) (checksum string, err error) {
	defer addSince(&e.writing, platform.Now())
	err = dir.put(name, func(file *os.File) error {
		began := platform.Now()
		sum, err := encode(timedFile{file, &e.writing})
		if err == nil {
			_, err = io.CopyBuffer(sum, io.NewSectionReader(file, 0, math.MaxInt64), e.scratch[:])
			checksum = sum.String()
		}
		e.writing -= platform.Since(began)
		return err
	})
	return checksum, err
}
