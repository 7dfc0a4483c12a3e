package capture

import (
	"github.com/go-gl/mathgl/mgl32"

	"rendercap/capture/layout"
	"rendercap/scene"
)

// Pose is an animation-pose record: what one clip set on one node in a frame.
type Pose struct {
	Envelope
	ClipID         uint64         `json:"clip_id" doc:"The asset id's 32 bits, unsigned."`
	NodeIndex      int            `json:"node_index" doc:"The node's index in its glTF file."`
	ObjectID       scene.ObjectID `json:"object_id,omitzero"`
	SampleTime     float64        `json:"sample_time" doc:"In seconds from the clip's 0."`
	NumericProfile string         `json:"numeric_profile"`
	Translation    mgl32.Vec3     `json:"translation" doc:"The parent's space, metres."`
	RotationQuat   mgl32.Vec4     `json:"rotation_quat" doc:"x, y, z, w."`
	Scale          mgl32.Vec3     `json:"scale"`
	Weights        []float32      `json:"weights,omitempty" doc:"One for each morph target."`
	MatrixHash     SHA256         `json:"matrix_hash" schema:"pattern=^[0-9a-f]{64}$" doc:"Of the object-to-parent matrix: 16 little-endian float32, row-major, zeros positive."`
}

// ParsePose is [ParseRecord] for an animation-pose record.
func ParsePose(data []byte) (*Pose, error) { return parse[Pose](data, layout.KindAnimationPose) }
