package enginenative

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"iter"
	"math/bits"

	"rendercap/adapter"
	"rendercap/internal/codec/exr"
)

// MetadataFile is the name of a frame's [Metadata], beside its images.
const MetadataFile = "metadata.json"

// FrameDir returns the name of a frame's folder in [Dir], which is also its label.
func FrameDir(frame int) string { return fmt.Sprintf("%06d", frame) }

// pixelSource is one of a result's interleaved buffers.
type pixelSource struct {
	name     string
	sample   exr.Type
	channels int
	// optional marks a part of the reference.
	optional bool
	pixels   func(*adapter.Result) []byte
}

func (s *pixelSource) stride() int { return s.channels * s.sample.Size() }

// size is in pixels.
func (s *pixelSource) size(res *adapter.Result) (width, height int) {
	if s.optional {
		return res.Reference.Size(res.Plan)
	}
	return res.Plan.Width, res.Plan.Height
}

// Image is one EXR file of a frame.
type Image struct {
	// File is its name in the frame's folder.
	File, semantic string
	source         *pixelSource
	// R, G and B take count channels of the source from first on, then zeros.
	first, count int
	entry        func(*Buffers) **Entry
}

var (
	colorSource         = pixelSource{"colour", exr.Half, 4, false, func(r *adapter.Result) []byte { return r.Frame.Temporal.Color }}
	historyColorSource  = pixelSource{"history colour", exr.Half, 4, false, func(r *adapter.Result) []byte { return r.Frame.Temporal.HistoryColor }}
	geometrySource      = pixelSource{"motion and depth", exr.Float, 4, false, func(r *adapter.Result) []byte { return r.Frame.Temporal.Geometry }}
	normalSource        = pixelSource{"normals", exr.Half, 4, false, func(r *adapter.Result) []byte { return r.Frame.Temporal.Normal }}
	historyNormalSource = pixelSource{"history normals", exr.Half, 4, false, func(r *adapter.Result) []byte { return r.Frame.Temporal.HistoryNormal }}
	meanSource          = pixelSource{"reference", exr.Float, 3, true, func(r *adapter.Result) []byte { return r.Reference.MeanBytes() }}
	varianceSource      = pixelSource{"variance", exr.Float, 1, true, func(r *adapter.Result) []byte { return r.Reference.VarianceBytes() }}
)

var frameImages = [...]Image{
	{"current_color.exr", "the jittered frame, before the TAA blend", &colorSource, 0, 3, func(b *Buffers) **Entry { return &b.CurrentColor }},
	{"history_color.exr", "the previous TAA result, reprojected", &historyColorSource, 0, 3, func(b *Buffers) **Entry { return &b.HistoryColor }},
	{"motion_vectors.exr", "pixels from the current to the previous frame", &geometrySource, 0, 2, func(b *Buffers) **Entry { return &b.MotionVectors }},
	{"current_depth.exr", "normalized linear depth", &geometrySource, 2, 1, func(b *Buffers) **Entry { return &b.CurrentDepth }},
	{"history_depth.exr", "the previous frame's depth, reprojected", &geometrySource, 3, 1, func(b *Buffers) **Entry { return &b.HistoryDepth }},
	{"current_normals.exr", "view-space normals", &normalSource, 0, 3, func(b *Buffers) **Entry { return &b.CurrentNormals }},
	{"history_normals.exr", "the previous frame's normals, reprojected", &historyNormalSource, 0, 3, func(b *Buffers) **Entry { return &b.HistoryNormals }},
	{"reference.exr", "the mean of many jittered samples of the frame", &meanSource, 0, 3, func(b *Buffers) **Entry { return &b.OptionalReference }},
	{"variance.exr", "the variance of the reference's samples", &varianceSource, 0, 1, func(b *Buffers) **Entry { return &b.OptionalVariance }},
}

// Images yields the images of a frame that has, or lacks, a reference.
func Images(reference bool) iter.Seq[*Image] {
	return func(yield func(*Image) bool) {
		for i := range frameImages {
			if m := &frameImages[i]; (reference || !m.source.optional) && !yield(m) {
				return
			}
		}
	}
}

// Encoder holds the few rows that writing an [Image] needs. The zero value is
// ready; it serves one goroutine at a time.
type Encoder struct{ exr exr.Encoder }

// ErrNotFinite refuses an infinity or a NaN. The consumer would accept such a
// colour, and report a false regime.
var ErrNotFinite = errors.New("not finite")

// Encode writes the image straight from the buffers of a result that is
// [Exportable]. The consumer wants R, G and B in every file, whatever it holds.
// The first image of each buffer looks through all of it for [ErrNotFinite].
func (m *Image) Encode(w io.WriterAt, enc *Encoder, res *adapter.Result) error {
	s := m.source
	channels := [...]exr.Channel{{Name: "R"}, {Name: "G"}, {Name: "B"}}
	for i := range channels {
		channels[i].Type, channels[i].Offset = exr.Half, exr.Zero
		if i < m.count {
			channels[i].Type, channels[i].Offset = s.sample, (m.first+i)*s.sample.Size()
		}
	}
	enc.exr.Hasty = true // the motion of a turning camera is noise to ZIP in every pixel
	width, height := s.size(res)
	var fault error
	seen := 0 // bytes
	enc.exr.Visit = func(rows []byte) {
		if m.first > 0 || fault != nil {
			return
		}
		if at := s.firstNonFinite(rows); at >= 0 {
			pixel := (seen + at) / s.stride()
			fault = fmt.Errorf("frame %d cannot be exported: pixel (%d, %d) of its %s is %w",
				res.Plan.Frame, pixel%width, pixel/width, s.name, ErrNotFinite)
		}
		seen += len(rows)
	}
	if err := enc.exr.EncodeAt(w, width, height, s.stride(), s.pixels(res), channels[:]); err != nil {
		return err
	}
	return fault
}

// format is the consumer's name for what it decodes the file to, however stored.
func (m *Image) format() string {
	return [...]string{1: "exr_r32f", 2: "exr_rg32f", 3: "exr_rgb32f"}[m.count]
}

// Exportable refuses a result, which has a Temporal, if a buffer has the wrong size.
func Exportable(res *adapter.Result) error {
	p := res.Plan
	for m := range Images(res.Reference != nil) {
		s := m.source
		pixels := s.pixels(res)
		width, height := s.size(res)
		if want := width * height * s.stride(); len(pixels) != want {
			return adapter.Environmentf("frame %d: the engine gave %d bytes of %s; %dx%d takes %d",
				p.Frame, len(pixels), s.name, width, height, want)
		}
	}
	return nil
}

// firstNonFinite returns the offset of a byte of the first infinity or NaN, or
// -1. Adding one to an exponent of all ones carries into the sign's place.
func (s *pixelSource) firstNonFinite(pixels []byte) int {
	var exponents, ones, signs uint64 = 0x7f800000_7f800000, 0x00800000_00800000, 0x80000000_80000000
	if s.sample == exr.Half { // a word is a pixel, whose fourth channel is not exported
		exponents, ones, signs = 0x7c00_7c00_7c00, 0x0400_0400_0400, 0x8000_8000_8000
	}
	carries := func(p []byte) uint64 { return binary.LittleEndian.Uint64(p)&exponents + ones }
	const block = 64 // bytes
	from := 0
	for ; from+block <= len(pixels); from += block {
		p := (*[block]byte)(pixels[from:])
		if (carries(p[:])|carries(p[8:])|carries(p[16:])|carries(p[24:])|carries(p[32:])|carries(p[40:])|carries(p[48:])|carries(p[56:]))&signs != 0 {
			break
		}
	}
	var tail [block]byte
	copy(tail[:], pixels[from:])
	for at := 0; at < block; at += 8 {
		if c := carries(tail[at:]) & signs; c != 0 {
			return from + at + bits.TrailingZeros64(c)/8
		}
	}
	return -1
}
