package enginenative

import "path"

// Written is all that a manifest needs to know of an exported frame.
type Written struct {
	Frame     int
	Reference bool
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
		c.Buffers.Metadata = &Entry{Path: path.Join(c.Label, MetadataFile), Format: "json_metadata", Semantic: "the frame's size, cameras and jitter"}
		m.Captures = append(m.Captures, c)
	}
	return m
}
