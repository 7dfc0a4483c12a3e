package adapter

import "unsafe"

// Size returns that of the reference of a frame, in pixels.
func (r *Reference) Size(frame *Plan) (width, height int) {
	return frame.Width * max(r.Scale, 1), frame.Height * max(r.Scale, 1)
}

// MeanBytes views Mean as little-endian bytes.
func (r *Reference) MeanBytes() []byte { return floatBytes(r.Mean) }

// VarianceBytes views Variance as little-endian bytes.
func (r *Reference) VarianceBytes() []byte { return floatBytes(r.Variance) }

// floatBytes views floats as an engine's mapped buffers are: in the host's byte
// order, which is little-endian. A copy would take 100 MB at 3840x2160.
func floatBytes(values []float32) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), 4*len(values))
}
