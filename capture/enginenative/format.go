// Package enginenative holds the engine-native export, which the
// dsfb-computer-graphics tools replay. docs/temporal.md describes it.
package enginenative

import "path"

// Name is the export's name in a run's settings.
const Name = "engine-native"

// The names of an export: Dir lies in the capture's folder, ManifestFile in Dir.
const (
	Dir          = "engine_native"
	ManifestFile = "manifest.json"
)

// Values that the consumer gives a meaning.
const (
	// FormatVersion is the one that it replays, though its docs give another.
	FormatVersion = "dsfb_external_capture_v1"
	SourceKind    = "engine_native"
)

// DepthNormalized is the encoding (z - near) / (far - near), with 1 for the sky.
const DepthNormalized = "normalized"

// Manifest is manifest.json.
type Manifest struct {
	FormatVersion string    `json:"format_version"`
	Description   string    `json:"description"`
	Source        Source    `json:"source"`
	Captures      []Capture `json:"captures"`
	// Buffers counts only if Captures is empty.
	Buffers       *Buffers      `json:"buffers,omitzero"`
	Normalization Normalization `json:"normalization"`
	Notes         []string      `json:"notes"`
}

// Source says what made an export.
type Source struct {
	Kind          string `json:"kind"`
	EngineType    string `json:"engine_type"`
	EngineVersion string `json:"engine_version,omitzero"`
	CaptureTool   string `json:"capture_tool,omitzero"`
	CaptureNote   string `json:"capture_note,omitzero"`
}

// Normalization states the conventions in words. The consumer holds colour to
// 0..1 if Color has "linear RGB" or "[0,1]" in it, and normals to length 1 if
// Normals has "unit".
type Normalization struct {
	Color         string `json:"color"`
	MotionVectors string `json:"motion_vectors"`
	Depth         string `json:"depth"`
	Normals       string `json:"normals"`
}

// Capture is one frame with its history.
type Capture struct {
	Label   string  `json:"label"`
	Buffers Buffers `json:"buffers"`
}

// Buffers names a capture's files. An absent one is nil.
type Buffers = BuffersOf[Entry]

// BuffersOf is [Buffers] for a reader that has its own type of entry.
type BuffersOf[E any] struct {
	CurrentColor   *E `json:"current_color,omitzero"`
	HistoryColor   *E `json:"history_color,omitzero"`
	MotionVectors  *E `json:"motion_vectors,omitzero"`
	CurrentDepth   *E `json:"current_depth,omitzero"`
	HistoryDepth   *E `json:"history_depth,omitzero"`
	CurrentNormals *E `json:"current_normals,omitzero"`
	HistoryNormals *E `json:"history_normals,omitzero"`
	Metadata       *E `json:"metadata,omitzero"`

	// Other engines may use these in place of the three history keys.
	ReprojectedHistory *E `json:"reprojected_history,omitzero"`
	ReprojectedDepth   *E `json:"reprojected_depth,omitzero"`
	ReprojectedNormals *E `json:"reprojected_normals,omitzero"`

	OptionalMask        *E `json:"optional_mask,omitzero"`
	OptionalReference   *E `json:"optional_reference,omitzero"`
	OptionalGroundTruth *E `json:"optional_ground_truth,omitzero"`
	OptionalVariance    *E `json:"optional_variance,omitzero"`

	// These name a reference that is larger than the frame. The consumer would refuse
	// it under the keys above, and ignores these.
	ScaledReference *E `json:"scaled_reference,omitzero"`
	ScaledVariance  *E `json:"scaled_variance,omitzero"`
}

// Entry names one file.
type Entry struct {
	// Path is absolute, or relative to the manifest's folder.
	Path     string `json:"path"`
	Format   string `json:"format"`
	Semantic string `json:"semantic"`
	// Width, Height and Channels matter for raw files alone.
	Width    int `json:"width,omitzero"`
	Height   int `json:"height,omitzero"`
	Channels int `json:"channels,omitzero"`
}

// Metadata is a capture's metadata.json.
type Metadata struct {
	FrameIndex          int      `json:"frame_index"`
	HistoryFrameIndex   int      `json:"history_frame_index"`
	Width               int      `json:"width"`
	Height              int      `json:"height"`
	SourceKind          string   `json:"source_kind"`
	ExternallyValidated bool     `json:"externally_validated"`
	RealExternalData    bool     `json:"real_external_data"`
	ScenarioID          string   `json:"scenario_id,omitzero"`
	DataDescription     string   `json:"data_description,omitzero"`
	Notes               []string `json:"notes"`

	// The consumer ignores the rest, and other engines may leave it out.

	// Jitter shifts the image, in pixels, x right and y down.
	JitterX         *float32 `json:"jitter_x,omitzero"`
	JitterY         *float32 `json:"jitter_y,omitzero"`
	PreviousJitterX *float32 `json:"previous_jitter_x,omitzero"`
	PreviousJitterY *float32 `json:"previous_jitter_y,omitzero"`
	Camera          *Camera  `json:"camera,omitzero"`
	PreviousCamera  *Camera  `json:"previous_camera,omitzero"`
	// Near and Far are in metres.
	Near          *float32 `json:"near,omitzero"`
	Far           *float32 `json:"far,omitzero"`
	DepthEncoding string   `json:"depth_encoding,omitzero"`
	// Exposure is in stops.
	Exposure *float32 `json:"exposure,omitzero"`
	// HistoryReset is true if history is a copy of the present.
	HistoryReset     bool   `json:"history_reset"`
	HistoryLength    *int   `json:"history_length,omitzero"`
	ReferenceSamples int    `json:"reference_samples,omitzero"`
	ReferenceScale   int    `json:"reference_scale,omitzero"`
	SceneName        string `json:"scene_name,omitzero"`
	// MovingObjects is false if all motion follows from depth and the cameras.
	MovingObjects *bool `json:"moving_objects,omitzero"`
}

// Camera holds row-major, unjittered matrices.
type Camera struct {
	// View takes world space to view space: x right, y up, looking along -z.
	View [16]float32 `json:"view"`
	// Projection takes view space to clip space: y up, z/w from 1 (near) to 0 (far).
	Projection [16]float32 `json:"projection"`
}

// Written is all that a manifest needs to know of an exported frame.
type Written struct {
	Frame     int
	Reference bool
	// Scaled is true if the reference is larger than the frame.
	Scaled bool
}

// NewManifest lists frames, in the order given, of the named scene.
func NewManifest(sceneName, toolVersion string, frames []Written) *Manifest {
	m := &Manifest{
		FormatVersion: FormatVersion,
		Description:   "rendercap's TAA inputs for " + sceneName,
		Source:        Source{Kind: SourceKind, EngineType: "custom", EngineVersion: toolVersion, CaptureTool: "rendercap"},
		Normalization: Normalization{
			Color:         "scene-linear HDR, pre-tonemap",
			MotionVectors: "pixels, current to previous, +x right, +y down, free of jitter",
			Depth:         "linear, (z - near) / (far - near); 1 for the sky",
			Normals:       "view space, unit length, x right, y up, +z towards the camera; (0, 0, 1) for the sky",
		},
		Notes: []string{"History colour, depth and normals are reprojected onto the current frame."},
	}
	for _, f := range frames {
		c := Capture{Label: FrameDir(f.Frame)}
		for image := range Images(f.Reference) {
			*image.entry(&c.Buffers) = &Entry{Path: path.Join(c.Label, image.File), Format: image.format(), Semantic: image.semantic}
		}
		if b := &c.Buffers; f.Scaled {
			b.ScaledReference, b.ScaledVariance, b.OptionalReference, b.OptionalVariance = b.OptionalReference, b.OptionalVariance, nil, nil
		}
		c.Buffers.Metadata = &Entry{Path: path.Join(c.Label, MetadataFile), Format: "json_metadata", Semantic: "the frame's size, cameras and jitter"}
		m.Captures = append(m.Captures, c)
	}
	return m
}
