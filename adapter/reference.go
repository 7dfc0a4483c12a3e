package adapter

import "rendercap/internal/floats"

// Reference is a frame drawn many times with different jitter, without AA or
// front layers. Rows run from the top.
type Reference struct {
	Samples int
	// Scale is how many times as wide and as tall as its frame it is. Zero is 1.
	Scale int
	// Mean is linear R, G, B for each pixel, as in the HDR buffer.
	Mean []float32
	// Variance is that of a pixel's samples, averaged over R, G and B.
	Variance []float32
}

// Size returns that of the reference of a frame, in pixels.
func (r *Reference) Size(frame *Plan) (width, height int) {
	return frame.Width * max(r.Scale, 1), frame.Height * max(r.Scale, 1)
}

// MeanBytes views Mean as little-endian bytes.
func (r *Reference) MeanBytes() []byte { return floats.Bytes(r.Mean) }

// VarianceBytes views Variance as little-endian bytes.
func (r *Reference) VarianceBytes() []byte { return floats.Bytes(r.Variance) }
