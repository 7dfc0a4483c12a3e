package capture

import (
	"bytes"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-json-experiment/json"

	"rendercap/adapter"
	"rendercap/capture/layout"
	"rendercap/scene"
)

// Record describes one frame. Keys that the fparkan format does not list are
// optional in the schema, so that other implementations' records fit it.
type Record struct {
	Envelope
	Time float64 `json:"time" schema:"optional" doc:"In seconds."`

	SceneVersion   uint64      `json:"scene_version" schema:"optional"`
	SceneHash      SHA256      `json:"scene_hash" schema:"optional pattern=^[0-9a-f]{64}$" doc:"Covers the scene's content, not slots or history."`
	RejectedDeltas []Rejection `json:"rejected_deltas" schema:"optional" doc:"The deltas refused since the frame before."`

	Output           Output                  `json:"output" schema:"optional"`
	Camera           Camera                  `json:"camera"`
	History          History                 `json:"history" schema:"optional"`
	Lights           []Light                 `json:"lights" schema:"optional"`
	Environment      Environment             `json:"environment" schema:"optional"`
	VisibleObjectIDs []scene.ObjectID        `json:"visible_object_ids" doc:"The objects drawn, ascending."`
	Draws            []Draw                  `json:"draws" doc:"In the order run."`
	Shadows          *Shadows                `json:"shadows,omitzero" doc:"Absent unless a light casts them on something in view."`
	Shaders          []Shader                `json:"shaders,omitzero" doc:"The user's shaders that the frame ran: those of materials, the resolve, and the post shaders in order."`
	PipelineKeys     []adapter.PipelineState `json:"pipeline_keys" doc:"Each distinct key, ascending."`
	ResourceIDs      []uint64                `json:"resource_ids" doc:"The assets that the draws use, ascending."`
	Program          *Program                `json:"program,omitzero" doc:"Only in a capture of another program."`

	Validation    Validation          `json:"validation"`
	PixelArtifact *Artifact           `json:"pixel_artifact" doc:"The color buffer; null if it was not captured."`
	Buffers       map[string]Artifact `json:"buffers" schema:"optional" doc:"Every other captured buffer, by name."`
	Diagnostics   Diagnostics         `json:"diagnostics" schema:"optional" doc:"Differs between equal runs."`
}

// Shader is a user's shader that a frame ran.
type Shader struct {
	Asset     uint64      `json:"asset" doc:"The asset id's 32 bits, unsigned."`
	Stage     scene.Stage `json:"stage" schema:"enum=shader|post|resolve"`
	Name      string      `json:"name" doc:"The file's base name."`
	SHA256    SHA256      `json:"sha256" schema:"pattern=^[0-9a-f]{64}$" doc:"Of the stage, the parameters, and the source with its includes and without comments."`
	Remembers bool        `json:"remembers,omitzero" doc:"True if it reads its own last output."`
}

// Matrix is 4x4 and row-major: a translation is at indices 3, 7 and 11.
type Matrix [16]float32

// Output is how a frame's light became pixels.
type Output struct {
	Width      int             `json:"width" schema:"min=1"`
	Height     int             `json:"height" schema:"min=1"`
	Background mgl32.Vec4      `json:"background" doc:"Linear RGBA with straight alpha."`
	Tonemap    adapter.Tonemap `json:"tonemap"`
	Exposure   float32         `json:"exposure" doc:"In stops."`
	AA         adapter.AA      `json:"aa" schema:"optional" doc:"How edges were smoothed."`
	Shadows    bool            `json:"shadows,omitzero" doc:"True if lights cast shadows unless they say otherwise."`
	Skybox     bool            `json:"skybox,omitzero" doc:"True if the environment is drawn in place of the background."`
	Anisotropy int             `json:"anisotropy,omitzero" doc:"The most samples that a slanted texture may take; absent for 1."`
}

// Environment is the light that reaches the scene from all round.
type Environment struct {
	Intensity float32 `json:"intensity"`
	Rotation  float32 `json:"rotation" doc:"In degrees about +y."`
	SHA256    SHA256  `json:"sha256,omitzero" schema:"pattern=^[0-9a-f]{64}$" doc:"Of the map's content; absent for the built-in studio."`
}

// Camera is a frame's point of view, without jitter in its matrices.
type Camera struct {
	View               Matrix     `json:"view" doc:"Row-major. World to view space: x right, y up, looking along -z."`
	Projection         Matrix     `json:"projection" doc:"Row-major. View to clip space: y up, z/w from 1 (near) to 0 (far)."`
	PreviousView       Matrix     `json:"previous_view" schema:"optional"`
	PreviousProjection Matrix     `json:"previous_projection" schema:"optional"`
	Jitter             mgl32.Vec2 `json:"jitter" schema:"optional" doc:"In pixels, x right and y down."`
	Near               float32    `json:"near" schema:"optional" doc:"In metres."`
	Far                float32    `json:"far" schema:"optional" doc:"In metres."`
}

// History says how a frame stands to those before it.
type History struct {
	Reset  adapter.Reset `json:"reset" doc:"Why the frame has no history: start, resize, cut, resync or mode. Empty if it has."`
	Length int           `json:"length" schema:"min=0" doc:"The frames before this one, back to the last reset."`
}

// Light is a light in world space.
type Light struct {
	scene.Light
	Position mgl32.Vec3 `json:"position" doc:"World space, metres."`
}

// Draw is one visible object.
type Draw struct {
	ID          uint64              `json:"id" doc:"The same in every frame and run that draws the same thing."`
	Phase       string              `json:"phase" schema:"enum=Terrain|Opaque|AlphaTest|Transparent|Effects|Debug|Ui"`
	ObjectID    scene.ObjectID      `json:"object_id,omitzero"`
	Mesh        uint64              `json:"mesh" doc:"The asset id's 32 bits, unsigned."`
	Material    uint64              `json:"material" doc:"The asset id's 32 bits, unsigned; 2147483648 is the default material."`
	PipelineKey adapter.PipelineKey `json:"pipeline_key"`
	StableOrder uint64              `json:"stable_order"`
	Transform   Matrix              `json:"transform" doc:"Row-major. Object to world space."`
	Range       Range               `json:"range"`
	Particles   uint32              `json:"particles,omitzero" doc:"How many an emitter draws; range is that of one."`
}

// Range is a run of a mesh's indices.
type Range struct {
	Start uint32 `json:"start"`
	Count uint32 `json:"count" schema:"min=1"`
}

// Rejection says why a delta changed nothing.
type Rejection struct {
	Delta    int        `json:"delta" doc:"The delta's place in its stream, from 0; -1 if it is derived."`
	Op       int        `json:"op" schema:"min=-1" doc:"The op's place in the delta; -1 if the fault is the delta's own."`
	Code     scene.Code `json:"code"`
	Message  string     `json:"message"`
	Expected bool       `json:"expected" doc:"True if the delta declared this rejection."`
}

// Artifact names the image of one buffer.
type Artifact struct {
	FrameID int    `json:"frame_id" schema:"min=0"`
	Path    string `json:"path" schema:"pattern=^[^/]" doc:"Relative to the record."`
	Width   int    `json:"width" schema:"min=1"`
	Height  int    `json:"height" schema:"min=1"`
	SHA256  SHA256 `json:"sha256" schema:"pattern=^[0-9a-f]{64}$" doc:"Of the decoded pixels: channels interleaved, little-endian, top row first."`
	Seal    string `json:"seal,omitzero" schema:"pattern=^[0-9a-f]{8}$" doc:"The CRC-32C of sha256, width and height, as one line with a space between each, and then of the file as it was written."`
}

// Diagnostics is what may differ between equal runs.
type Diagnostics struct {
	Device      string            `json:"device" schema:"optional"`
	DrawCalls   int               `json:"draw_calls" schema:"optional min=0" doc:"Like draws share one instanced call."`
	Slots       []Slot            `json:"slots" schema:"optional" doc:"Where each drawn layer found its glyph bank, in the order drawn."`
	Timings     Timings           `json:"timings_ms" schema:"optional"`
	Program     *ProgramTimes     `json:"program_ms,omitzero" doc:"Only in a capture of another program."`
	RawMessages []adapter.Message `json:"raw_messages" schema:"optional" doc:"The validation messages, handles included."`
	Checksums   map[string]string `json:"checksums,omitzero" schema:"pattern=^[0-9a-f]{8}$" doc:"The CRC-32C of this record, and of the frame's other kinds and export, by path in the capture."`
}

// Timings are wall-clock milliseconds on the host: those of [adapter.Timings],
// and the time to hash, encode and write the images.
type Timings struct {
	Apply  float64 `json:"apply"`
	Plan   float64 `json:"plan"`
	Submit float64 `json:"submit"`
	Wait   float64 `json:"wait"`
	Encode float64 `json:"encode"`
}

// ParseRecord decodes a render-frame record. It ignores keys that it does not
// know, and leaves absent ones zero.
func ParseRecord(data []byte) (*Record, error) { return parse[Record](data, layout.KindRenderFrame) }

// Artifact returns the entry of a buffer, and whether the frame has one.
func (r *Record) Artifact(b adapter.Buffer) (Artifact, bool) {
	if b == adapter.Color && r.PixelArtifact != nil {
		return *r.PixelArtifact, true
	}
	a, ok := r.Buffers[b.String()]
	return a, ok
}

// Equal reports canonical equality: of everything but the diagnostics, notes,
// tool version and module hashes. A record that JSON cannot hold equals none.
func (r *Record) Equal(other *Record) bool {
	a, errA := r.canonical()
	b, errB := other.canonical()
	return errA == nil && errB == nil && bytes.Equal(a, b)
}

func (r *Record) canonical() ([]byte, error) {
	c := *r
	c.Diagnostics, c.Notes, c.ToolVersion, c.ModuleHashes = Diagnostics{}, nil, "", nil
	return json.Marshal(&c, layout.Encoding)
}

// Slot says where a glyph bank is resident.
type Slot struct {
	Slot  int           `json:"slot" schema:"min=0"`
	Asset scene.AssetID `json:"asset"`
}

// Validation is what a validation layer said during one span of a run.
type Validation struct {
	Enabled      bool              `json:"enabled" schema:"optional" doc:"False if no layer ran; the counts are then null."`
	ErrorCount   *int              `json:"error_count" schema:"min=0"`
	WarningCount *int              `json:"warning_count" schema:"min=0"`
	VUIDs        []string          `json:"vuids" schema:"pattern=^VUID-" doc:"Sorted and distinct."`
	Messages     []adapter.Message `json:"messages" schema:"optional" doc:"In order, with handles removed."`
}

// Clean reports whether a layer ran and had nothing to say.
func (v *Validation) Clean() bool {
	return v.ErrorCount != nil && *v.ErrorCount == 0 && v.WarningCount != nil && *v.WarningCount == 0
}
