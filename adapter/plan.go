package adapter

import (
	"github.com/go-gl/mathgl/mgl32"

	"rendercap/scene"
)

// Tonemap is the curve from scene light to display light.
type Tonemap string

// The tone curves. Neutral is Khronos PBR Neutral.
const (
	TonemapNone    Tonemap = "none"
	TonemapNeutral Tonemap = "neutral"
)

// AA is a way to smooth edges. It changes the colour and HDR buffers alone.
type AA string

// The ways to smooth edges. Empty means AANone.
const (
	AANone AA = "none"
	AAMSAA AA = "msaa" // four samples a pixel
	AATAA  AA = "taa"  // jitter, blended with the frames before
)

// MaxAnisotropy bounds Output.Anisotropy.
const MaxAnisotropy = 16

// Output says what a frame is to look like and which images it yields.
type Output struct {
	// Width and Height are in pixels.
	Width, Height int
	Buffers       BufferSet
	// Background is linear RGBA with straight alpha. It skips the tone curve.
	Background mgl32.Vec4
	Tonemap    Tonemap
	// Exposure is in stops: light is scaled by 2^Exposure before the curve.
	Exposure float32
	AA       AA
	// Anisotropy is the most samples that a texture seen at a slant may take, up to
	// MaxAnisotropy. Zero is 1.
	Anisotropy int
	// Skybox draws the environment in place of Background.
	Skybox bool
	// MarkNonFinite paints magenta what a shader gives a value that is not finite.
	MarkNonFinite bool
	// Isolate, unless 0, has the planner list this object's draws alone. Others still cast shadows.
	Isolate scene.ObjectID
	// Export keeps what later frames need to yield a Temporal. It needs AATAA.
	Export bool
	// Shadows has each light cast them, unless the light says otherwise.
	Shadows bool
}

// Plan is everything an engine needs to draw one frame, besides the assets.
// The engine runs exactly this, and a capture records it.
type Plan struct {
	Frame int
	// Time is in seconds.
	Time float64
	// PreviousTime is that of the frame before, or Time after a reset.
	PreviousTime float64
	Output
	Camera  Camera
	History History
	// Temporal asks for Frame.Temporal. It needs Export.
	Temporal bool
	// Aside marks a sample of a reference that is larger than its frame. Drawing it
	// must leave the history of the run's frames alone.
	Aside bool
	// Lights always holds at least one light.
	Lights      []Light
	Environment scene.Environment
	// Draws ascend by phase, order and id.
	Draws []Draw
	// Batches cover Draws in order.
	Batches []Batch
	// Posts run in order, after anti-aliasing and before the tone curve.
	Posts []Pass
	// Resolve, if it has a Shader, takes the place of TAA's blend.
	Resolve Pass
	// MaterialShaders lists those among Resources, ascending.
	MaterialShaders []Pass
	// ShadowMaps has views only for an engine with CapShadows.
	ShadowMaps Shadows
	// Resources lists the assets that the draws and casters use, textures too, ascending.
	Resources []scene.AssetID
	// Joints (object space to world space) and Weights hold the poses that the
	// draws point into, and after those the casters'.
	Joints  []mgl32.Mat4
	Weights []float32
	// Layers and Cells hold the glyph layers that draws point to. A cell names
	// a tile that its bank has, or is empty; none holds a code point.
	Layers []Layer
	Cells  []scene.Cell
	// Particles holds those that draws point to.
	Particles []Particle
	// Effects is for the record alone, and ascends by object.
	Effects []Effect
}

// Pass is a user's shader, which has been committed.
type Pass struct {
	Asset scene.AssetID
	*scene.Shader
}

// View is a camera, with the draws that it may see. They are ordered and batched as a Plan's are.
type View struct {
	Camera  Camera
	Draws   []Draw
	Batches []Batch
}

// Main returns the view that the frame shows.
func (p *Plan) Main() View { return View{p.Camera, p.Draws, p.Batches} }

// Camera is a frame's point of view. Matrices are column-major and unjittered.
type Camera struct {
	// View takes world space to view space: x right, y up, looking along -z.
	View mgl32.Mat4
	// Projection takes view space to clip space: x right, y up, and z/w from 1
	// at the near plane to 0 at the far plane.
	Projection                       mgl32.Mat4
	PreviousView, PreviousProjection mgl32.Mat4
	// Jitter shifts the image, in pixels, x right and y down.
	Jitter, PreviousJitter mgl32.Vec2
	// Near and Far are in metres.
	Near, Far float32
}

// Light is a scene light in world space.
type Light struct {
	scene.Light
	// Position is in metres. Direction has unit length.
	Position mgl32.Vec3
}

// Phase is a stage of a frame. Phases are drawn in order.
type Phase uint8

// The phases.
const (
	PhaseTerrain Phase = iota
	PhaseOpaque
	PhaseAlphaTest
	PhaseTransparent
	PhaseEffects
	PhaseDebug
	PhaseUI
)

// String returns the phase's name in a capture.
func (p Phase) String() string {
	return [...]string{"Terrain", "Opaque", "AlphaTest", "Transparent", "Effects", "Debug", "Ui"}[p]
}

// Draw is one visible object.
type Draw struct {
	// ID is the same in every frame and run that draws the same thing.
	ID uint64
	// Order sorts the draws of a phase. It follows from the draw alone, so that
	// adding one draw renumbers no other.
	Order  uint64
	Phase  Phase
	Key    PipelineKey
	Object scene.ObjectID
	// Material is scene.NoAsset for the default material.
	Mesh, Material scene.AssetID
	// Count is the number of indices drawn, from the first.
	Count uint32
	// Transform takes object space to world space; Previous did so one frame
	// ago. Both are the identity for a skinned mesh.
	Transform, Previous mgl32.Mat4
	// Joints is where this frame's Mesh.JointCount matrices from object to
	// world space start in Plan.Joints; the previous frame's follow. Weights
	// does the same for one weight a morph target.
	Joints, Weights uint32
	// Layer is the index in Plan.Layers of a draw with KeyLayer. Its Mesh is
	// then the tile scene, its Material the bank, and its Transform takes
	// texels to pixels.
	Layer uint32
	// FirstParticle and Particles are the run of Plan.Particles, far to near,
	// of a draw with KeyParticles.
	FirstParticle, Particles uint32
}

// Batch is a run of draws with one key, mesh and material: one instanced call.
// A layer or an emitter is a batch of its own.
type Batch struct{ First, Count int }

// Layer is the part of a glyph layer that a frame shows: a window of its cells.
// Pixel coordinates have x right and y down, with (0, 0) at the frame's top left
// corner. A pixel takes the one texel under its centre.
type Layer struct {
	// Slot is where the bank Glyphs is resident in this frame. An engine finds
	// the bank through the table in the last [scene.Commit] that had one.
	Glyphs scene.AssetID
	Slot   int
	// First is where the window's Columns x Rows cells start in Plan.Cells.
	First, Columns, Rows int
	// Wrap repeats the window to the right and downwards.
	Wrap bool
	// Origin is the window's top left corner, in pixels.
	Origin mgl32.Vec2
	// Zoom is in pixels to a texel.
	Zoom float32
	// Min and Max bound the pixels whose centres the layer covers; Max is outside.
	Min, Max [2]int
	// Color multiplies the texels. It is linear, with straight alpha.
	Color mgl32.Vec4
	// The motion of the point p is p*MotionScale + MotionOffset, in pixels.
	MotionScale  float32
	MotionOffset mgl32.Vec2
}

// Particle is a soft, unlit disc that faces the camera.
type Particle struct {
	// Position is in world space, and Size is the diameter, both in metres.
	Position mgl32.Vec3
	Size     float32
	// Previous and PreviousSize held one frame ago; a new particle has its present ones.
	Previous     mgl32.Vec3
	PreviousSize float32
	// Color is linear and premultiplied. An alpha of 0 adds light and hides nothing.
	Color mgl32.Vec4
}

// Effect says what one emitter, drawn or not, has done since the frame before.
type Effect struct {
	Object scene.ObjectID
	// Instance counts the emitters that the object's id has had, from 1.
	Instance int
	// Time is the emitter's age, in seconds.
	Time float64
	// Events lists the kinds of the ops that reached it, in order.
	Events []string
	// Emitted counts the particles born, and RandomCalls the numbers drawn for them.
	Emitted, RandomCalls int
	Alive                int
	// RandomState is the generator's state afterwards.
	RandomState uint64
}
