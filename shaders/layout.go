package shaders

import "github.com/go-gl/mathgl/mgl32"

// This file says what the engine and the shaders agree on. tools/shadergen turns
// each constant and each struct into GLSL, in layout.glsl.
//
// "Scene space" is world space moved so that the eye is the origin, in metres.

// Mode holds the choices of a shader that the pipeline key does not make.
type Mode uint32

// The bits of a Mode.
const (
	ModeDirect         Mode = 1 << iota // meshes write display colour; there is no composite pass
	ModeNeutral                         // the tone curve
	ModeSunOnly                         // there is one light, and it is directional
	ModeUVTransforms                    // some map does not read plain uv0
	ModeNoUV0                           // the mesh lacks the set, which then reads as 0
	ModeNoUV1                           // likewise
	ModeMorphsSurface                   // the mesh's targets move texture coordinates or colours
	ModeSharedORM                       // occlusion is in the metallic-roughness map
	ModeOpaqueTexels                    // of a blended surface, only those with an alpha of 1 are drawn
	ModeClearTexels                     // or only the others
	ModeHalfTexels                      // or only those of at least a half
	ModeBehindGlass                     // only what no glass lies behind is drawn; see glass.glsl
	ModeBeforeGlass                     // or only the rest
	ModeShadows                         // some light casts them
	ModeCaster                          // meshes are drawn into a shadow view
	ModeBackdrop                        // there are layers behind the scene
	ModeOverlay                         // there are layers in front of it
	ModeEnvironmentMap                  // in place of the studio
	ModePost                            // the scene has been through post shaders
	ModeMarks                           // what is not finite is painted MARK
	ModeBare                            // a screen pass takes the scene to be empty; see history.glsl
	ModeRelay                           // mesh.vert sends on constants; see relay.glsl
	ModeFloor                           // meshes are one colour, for benchmarks
)

// The specialization constants.
const (
	ConstantKey     = iota // the low word of an adapter.PipelineKey
	ConstantKeyHigh        // its high word
	ConstantMode
	ConstantView // the screen.View that a window shows
	ConstantCount
)

// The descriptor sets.
const (
	SetFrame = iota
	SetDraw  // a material, or the images that a pass reads
	SetMesh
	SetCount
)

// The bindings of SetFrame.
const (
	BindFrame       = iota
	BindBatch       // a Caster, an Effect, an Emitter, a Layer or a Present
	BindPoses       // joints (three rows each), morph weights, then the cells of layers
	BindAreas       // the rectangles that screen passes and layers are drawn in
	BindShadowViews // a ShadowView for each layer of BindShadowMaps
	BindEnvironment // a mip level for each fifth of roughness
	BindBehind      // the picture that glass shows, with mip levels: linear, premultiplied, exposed
	BindGlassDepth  // the depth buffer of the glass alone
	BindShadowMaps  // reversed depth
	BindCount
)

// The bindings of SetDraw for a material. Its maps follow in their table's order.
const (
	BindMaterial = iota
	BindFirstMap
)

// The bindings of SetDraw for any other draw. A set holds only those in use; see the engine's link.go.
const (
	InputScene = iota + BindFirstMap // the 3D scene alone: linear, premultiplied
	InputBackdrop
	InputOverlay
	InputDepth
	InputNormal
	InputMotion
	InputHistory // the last frame's OutResolved
	InputTrace   // an OutTrace
	InputCover
	InputPreviousDepth
	InputPreviousNormal
	InputPreviousCover
	InputPost  // the last post shader's output
	InputImage // a glyph bank, the ids, or what a window shows
	InputCount
)

// The inputs of mesh.vert. It passes each attribute on at the same location.
const (
	InPosition = iota
	InNormal
	InTangent
	InUV0
	InUV1
	InColor
	InInstance // the start of an Instance, and the count of attributes
	InTransform
	InPrevious = InTransform + 3
)

// The other outputs of mesh.vert.
const (
	VaryingID = iota + InInstance
	VaryingClip
	VaryingPreviousClip
	VaryingScale
	VaryingConstants // see relay_mesh.glsl
	VaryingHarmonics = VaryingConstants + 11
)

// The inputs of particle.vert: an adapter.Particle as three vectors.
const (
	InPlace = iota
	InPreviousPlace
	InTint
	InParticleCount
)

// The outputs of taa.frag, after the two colour buffers. A pass writes an adapter.Buffer at its own number.
const (
	OutResolved = iota + 2
	OutTrace
)

// The outputs of export.frag: the parts of an adapter.Temporal.
const (
	ExportColor = iota
	ExportHistoryColor
	ExportNormal
	ExportHistoryNormal
	ExportGeometry
	ExportCount
)

// The values of Frame.History.
const (
	HistoryNone = iota
	HistoryChanged
	HistoryStill
)

// CoverTile is the side in pixels of a tile that cover.frag marks.
const CoverTile = 16

// The most frames that TAA blends: in a still image, on a pixel at rest, and at a pixel a frame.
const (
	StillFrames   = 32
	RestingFrames = 12
	MovingFrames  = 7
)

// EmptyLevel stands in an OutTrace for the depth of a pixel that has nothing in it or beside it.
const EmptyLevel = 128

// MaxParams is how many numbers a user's shader can be given.
const MaxParams = 32

// MaxLights keeps a Frame within the 16 KiB that every device can bind.
const MaxLights = 240

// Rows is an affine transform.
type Rows [3]mgl32.Vec4

// Instance is the per-instance input of mesh.vert.
type Instance struct {
	Object, Joints, Weights, _ uint32 // the id, and the first words of the poses
	Transform, Previous        Rows   // from object space to scene space
}

// Light is a punctual light.
type Light struct {
	Position  mgl32.Vec4 // scene space; w is 1 / range^2, or 0
	Direction mgl32.Vec4 // towards the light; w is 1 if it is directional
	Color     mgl32.Vec4 // times intensity
	Cone      mgl32.Vec4 // the cone's factor is cos(angle) * x + y; z is its first ShadowView, and w their number
}

// ShadowView is an adapter.ShadowView.
type ShadowView struct {
	X, Y, Z, W mgl32.Vec4 // the rows from scene space to its clip space
	Until      mgl32.Vec4 // x, in metres
}

// Caster is the block of the draws of a shadow view.
type Caster struct {
	ToClip mgl32.Mat4 // from scene space
}

// Frame is the block that every shader may read.
type Frame struct {
	ToClip            mgl32.Mat4 // from scene space, unjittered
	PreviousToClip    mgl32.Mat4 // from the previous frame's scene space
	ToView            mgl32.Mat4 // a rotation
	SkyToPrevious     mgl32.Mat4 // from (clip x, clip y, 1, 0) to the previous frame's clip space
	ToEye             Rows       // from (pixel x, pixel y, 1) to a direction towards the eye, in scene space
	Background        mgl32.Vec4 // linear, premultiplied
	DisplayBackground mgl32.Vec4
	Forward           mgl32.Vec4 // the view axis; w is 1 if the camera is orthographic
	Eye               mgl32.Vec4 // world space
	Times             mgl32.Vec4 // seconds: this frame's, and the last one's
	Size              mgl32.Vec2 // pixels
	Jitter            mgl32.Vec2 // clip space
	Exposure          float32    // a factor
	LightCount        uint32
	Planes            mgl32.Vec2 // near and far, metres
	Environment       mgl32.Vec3 // the cosine and sine of its rotation, and its intensity
	History           uint32
	Irradiance        [9]mgl32.Vec4 // of the environment map; see ibl.Light
	Lights            [MaxLights]Light
	HistoryLength     float32 // frames back to the last reset
}

// Layer is the block of an adapter.Layer.
type Layer struct {
	Bounds                 mgl32.Vec4 // pixels: left, top, right, bottom
	Color                  mgl32.Vec4 // linear, premultiplied
	Origin, MotionOffset   mgl32.Vec2 // pixels
	Window                 [2]int32   // cells
	Tile                   [2]int32   // texels
	Zoom, MotionScale      float32
	FirstCell, BankColumns int32
	ID                     uint32
}

// Effect is the block of a post or resolve shader.
type Effect struct{ Params [MaxParams / 4]mgl32.Vec4 }

// Emitter is the block of a draw of particles.
type Emitter struct {
	Spread, PreviousSpread mgl32.Vec2 // clip space to a metre across the view
	ID                     uint32
}

// Present is the block that places a frame in a window.
type Present struct {
	Origin mgl32.Vec2 // window pixels
	Depths mgl32.Vec2 // metres: shown as white, and as dark
	Lens   mgl32.Vec2 // the magnifier's centre, in window pixels
	Scale  float32    // window pixels to a frame's
	Radius float32    // half the magnifier's side, in window pixels; 0 for none
	Zoom   float32    // as Scale, in the magnifier
	Mark   uint32     // 1 to mark values that are not finite
}

// MapTransform gives a map's coordinates: dot(U or V, vec4(uv0, uv1)) + Offset.xy.
// A material's block has a vec4 for each factor, and then one of these for each map, then an Effect's Params.
type MapTransform struct{ U, V, Offset mgl32.Vec4 }

// Deformation begins a mesh's buffer of influences and morph targets.
type Deformation struct{ VertexCount, SetCount, JointCount, TargetCount uint32 }
