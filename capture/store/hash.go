package store

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding"
	"hash"

	"rendercap/adapter"
	"rendercap/capture"
	"rendercap/scene"
)

// savingHash is what the documentation of sha256.New promises.
type savingHash interface {
	hash.Hash
	encoding.BinaryAppender
	encoding.BinaryUnmarshaler
}

// hasher gives the hash that an engine's pixels will have once decoded, for one
// image of a buffer after another. Most images start with rows of background, so
// it remembers the hash's state after each such band of rows.
type hasher struct {
	sha savingHash
	// stride is the bytes in an engine's pixel, and size those that are stored.
	stride, size int
	packed       []byte

	background []byte // one pixel
	known      []milestone
	// While the image is all background so far, flat is true, and bands and at count it.
	flat      bool
	bands, at int
	err       error
}

// milestone is the hash's state after this many bytes of background.
type milestone struct {
	at    int
	state []byte
}

func newHasher(b adapter.Buffer) *hasher {
	sha, _ := sha256.New().(savingHash)
	return &hasher{sha: sha, stride: b.PixelBytes(), size: len(b.Spec().Channels) * b.Spec().Sample.Bytes()}
}

// begin starts an image.
func (h *hasher) begin() {
	h.sha.Reset()
	h.flat, h.bands, h.at, h.err = true, 0, 0, nil
}

// add takes the next band of the image, of one or more pixels.
func (h *hasher) add(band []byte) {
	if first := band[:h.stride]; h.at == 0 && h.flat && !bytes.Equal(first, h.background) {
		h.background, h.known = append(h.background[:0], first...), h.known[:0]
	}
	if h.flat = h.flat && bytes.HasPrefix(band, h.background) && bytes.HasPrefix(band, band[h.stride:]); !h.flat {
		h.write(band)
		return
	}
	h.at += len(band)
	if h.bands < len(h.known) && h.known[h.bands].at == h.at {
		h.err = cmp.Or(h.err, h.sha.UnmarshalBinary(h.known[h.bands].state))
	} else {
		h.write(band)
		state, err := h.sha.AppendBinary(nil)
		h.known, h.err = append(h.known[:h.bands], milestone{h.at, state}), cmp.Or(h.err, err)
	}
	h.bands++
}

// write hashes pixels, less the channel that is not stored.
func (h *hasher) write(pixels []byte) {
	size, stride := h.size, h.stride
	if size == stride {
		h.sha.Write(pixels)
		return
	}
	if h.packed == nil {
		h.packed = make([]byte, 16<<10)
	}
	for packed := h.packed; len(pixels) > 0; {
		n := 0
		for ; len(pixels) > 0 && n+stride <= len(packed); n, pixels = n+size, pixels[stride:] {
			// Whole words are quicker than copy; the next pixel covers the unused channel.
			*(*[8]byte)(packed[n:]) = [8]byte(pixels)
			if stride > 8 {
				*(*[8]byte)(packed[n+8:]) = [8]byte(pixels[8:])
			}
		}
		h.sha.Write(packed[:n])
	}
}

// end returns the image's hash.
func (h *hasher) end() (capture.SHA256, error) {
	return scene.Hash(h.sha.Sum(nil)).String(), h.err
}
