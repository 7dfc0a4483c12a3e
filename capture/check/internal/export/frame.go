package export

import (
	"cmp"
	"errors"
	"fmt"

	"rendercap/internal/jsonx"
	"rendercap/internal/limit"
)

// Frame is one capture, loaded. A buffer that is absent or at fault is nil.
type Frame struct {
	Label string
	// Motion is in pixels, current to previous, x right and y down.
	Color, HistoryColor, Motion, Depth, HistoryDepth, Normals, HistoryNormals *Image
	// Reference is the ground truth if there is one.
	Reference, Variance *Image
	// Scaled is the mean and the variance of a reference that is larger than the frame.
	Scaled [2]*Image
	Extras

	MetadataFaults, BufferFaults []error
	// Unread says why the buffers could not be read.
	Unread string

	width, height int
}

type metadata struct {
	FrameIndex          *uint64  `json:"frame_index"`
	HistoryFrameIndex   *uint64  `json:"history_frame_index"`
	Width               *uint32  `json:"width"`
	Height              *uint32  `json:"height"`
	SourceKind          *string  `json:"source_kind"`
	ExternallyValidated *bool    `json:"externally_validated"`
	Notes               []string `json:"notes"`
	RealExternalData    bool     `json:"real_external_data"`
	ScenarioID          *string  `json:"scenario_id"`
	DataDescription     *string  `json:"data_description"`
}

// Extras is the metadata that the consumer ignores.
type Extras struct {
	// Jitter shifts the image, in pixels, x right and y down.
	JitterX         float64 `json:"jitter_x"`
	JitterY         float64 `json:"jitter_y"`
	PreviousJitterX float64 `json:"previous_jitter_x"`
	PreviousJitterY float64 `json:"previous_jitter_y"`
	Camera          *Camera `json:"camera"`
	PreviousCamera  *Camera `json:"previous_camera"`
	// Near and Far are in the cameras' unit of length.
	Near           *float64 `json:"near"`
	Far            *float64 `json:"far"`
	DepthEncoding  string   `json:"depth_encoding"`
	HistoryReset   bool     `json:"history_reset"`
	MovingObjects  *bool    `json:"moving_objects"`
	ReferenceScale uint8    `json:"reference_scale"`
}

// Camera holds row-major matrices without jitter. View space looks along -z,
// and clip space has y up.
type Camera struct {
	View       [16]float64 `json:"view"`
	Projection [16]float64 `json:"projection"`
}

// allStill is true if the metadata says that only the camera moved.
func (e *Extras) allStill() bool { return e.MovingObjects != nil && !*e.MovingObjects }

// Load reads a capture that has a label and buffers.
func (m *Manifest) Load(c Capture) *Frame {
	f, b := &Frame{Label: *c.Label}, c.Buffers
	if f.MetadataFaults = m.loadMetadata(f, b.Metadata); f.width == 0 {
		f.Unread = "needs the size in the metadata of " + f.Label
		return f
	}
	for _, s := range []struct {
		name         string
		entry, alias *Entry
		kind         kind
		optional     bool
		into         **Image
	}{
		{"current_color", b.CurrentColor, nil, colorKind, false, &f.Color},
		{"history_color", b.HistoryColor, b.ReprojectedHistory, colorKind, false, &f.HistoryColor},
		{"motion_vectors", b.MotionVectors, nil, motionKind, false, &f.Motion},
		{"current_depth", b.CurrentDepth, nil, scalarKind, false, &f.Depth},
		{"history_depth", b.HistoryDepth, b.ReprojectedDepth, scalarKind, false, &f.HistoryDepth},
		{"current_normals", b.CurrentNormals, nil, normalKind, false, &f.Normals},
		{"history_normals", b.HistoryNormals, b.ReprojectedNormals, normalKind, false, &f.HistoryNormals},
		{"optional_mask", b.OptionalMask, nil, maskKind, true, new(*Image)},
		{"optional_reference", b.OptionalReference, nil, colorKind, true, &f.Reference},
		{"optional_ground_truth", b.OptionalGroundTruth, nil, colorKind, true, &f.Reference},
		{"optional_variance", b.OptionalVariance, nil, scalarKind, true, &f.Variance},
		{"scaled_reference", b.ScaledReference, nil, colorKind, true, &f.Scaled[0]},
		{"scaled_variance", b.ScaledVariance, nil, scalarKind, true, &f.Scaled[1]},
	} {
		scale := 1
		if s.into == &f.Scaled[0] || s.into == &f.Scaled[1] {
			scale = max(int(f.ReferenceScale), 1)
		}
		var err error
		switch entry := cmp.Or(s.entry, s.alias); {
		case s.entry != nil && s.alias != nil:
			err = errors.New("it is given twice, once by its reprojected_ name")
		case entry != nil:
			*s.into, err = m.loadImage(entry, s.kind, f.width*scale, f.height*scale)
		case !s.optional:
			err = errors.New("the buffer is missing")
		}
		if err != nil {
			f.BufferFaults = append(f.BufferFaults, fmt.Errorf("%s: %w", s.name, err))
		}
	}
	return f
}

func (m *Manifest) loadMetadata(f *Frame, e *Entry) []error {
	if e == nil {
		return missing(key{"the metadata entry", false})
	}
	data, err := m.readEntry(e, "json_metadata")
	if err != nil {
		return []error{err}
	}
	var d metadata
	if err := decodeJSON(*e.Path, data, &d); err != nil {
		return []error{err}
	}
	// Another engine may use these keys in its own way, which is no fault.
	if jsonx.Unmarshal(data, &f.Extras) != nil {
		f.Extras = Extras{}
	}
	faults := missing(
		key{"frame_index", d.FrameIndex != nil}, key{"history_frame_index", d.HistoryFrameIndex != nil},
		key{"width", d.Width != nil}, key{"height", d.Height != nil}, key{"source_kind", d.SourceKind != nil},
		key{"externally_validated", d.ExternallyValidated != nil}, key{"notes", d.Notes != nil})
	if d.FrameIndex != nil && d.HistoryFrameIndex != nil && *d.HistoryFrameIndex > *d.FrameIndex {
		faults = append(faults, fmt.Errorf("history_frame_index %d is past frame_index %d", *d.HistoryFrameIndex, *d.FrameIndex))
	}
	if d.Width == nil || d.Height == nil {
		return faults
	}
	if err := limit.Image(int(*d.Width), int(*d.Height)); err != nil {
		return append(faults, err)
	}
	f.width, f.height = int(*d.Width), int(*d.Height)
	return faults
}
