// Package inspect says what a model holds, and what a frame of a capture shows.
// It draws nothing. docs/inspect.md describes it.
package inspect

import (
	"fmt"
	"io"
	"math"
	"os"
	"strconv"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-json-experiment/json/jsontext"

	"rendercap/capture"
	"rendercap/cmd/internal/job"
	"rendercap/internal/jsonx"
	"rendercap/scene"
)

// Options say what to look at.
type Options struct {
	// Variant and AssetRoot are for a model.
	Variant, AssetRoot string
	// Frame is that of a capture; nil is its first. Pixel, from the top left, or
	// Object narrows the report to one thing.
	Frame  *int
	Pixel  *[2]int
	Object *scene.ObjectID
	// AllowOutside lets a capture name files outside its folder.
	AllowOutside bool
}

// Path inspects a model's file or a capture's folder.
func Path(path string, o Options) (*Report, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case info.IsDir() && (o.Variant != "" || o.AssetRoot != ""):
		return nil, fmt.Errorf("%s: --variant and --asset-root are for a model, not for a capture", path)
	case info.IsDir():
		return inspectCapture(path, o)
	case !job.Open(path).IsModel():
		return nil, fmt.Errorf("%s: inspect takes a .gltf or .glb file, or a capture's folder; capture a scenario first", path)
	case o.Frame != nil || o.Pixel != nil || o.Object != nil:
		return nil, fmt.Errorf("%s: --frame, --pixel and --object are for a capture, not for a model", path)
	}
	return inspectModel(path, o)
}

// Report has either a Model or a Frame.
type Report struct {
	Path     string   `json:"path"`
	Warnings []string `json:"warnings" doc:"What the input holds that is not drawn as written."`
	Model    *Model   `json:"model,omitzero"`
	Frame    *Frame   `json:"frame,omitzero"`
}

// WriteJSON writes the report as one JSON object.
func (r *Report) WriteJSON(w io.Writer) error { return jsonx.WriteIndented(w, r) }

// Model is a glTF file's default scene, at rest.
type Model struct {
	Bounds   *Bounds  `json:"bounds" doc:"Around the visible meshes; null if there are none."`
	Nodes    []Node   `json:"nodes" doc:"Each after its parent. Several primitives or instances are children of their node."`
	Clips    []Clip   `json:"clips" doc:"Indexed as --animation counts them."`
	Cameras  []Camera `json:"cameras" doc:"Indexed as --camera counts them."`
	Variants []string `json:"variants"`
	Assets   []Asset  `json:"assets"`
}

// Bounds is a box.
type Bounds struct {
	Min mgl32.Vec3 `json:"min" doc:"World space, metres."`
	Max mgl32.Vec3 `json:"max" doc:"World space, metres."`
}

// Node is an object of a model.
type Node struct {
	Object
	Bounds *Bounds `json:"bounds,omitzero" doc:"Around its own mesh."`
}

// Clip is an animation of a model.
type Clip struct {
	Name     string  `json:"name"`
	Duration float64 `json:"duration" doc:"In seconds."`
	Channels int     `json:"channels"`
}

// Camera is a camera of a model.
type Camera struct {
	Name   string         `json:"name"`
	Object scene.ObjectID `json:"object,omitzero" doc:"The node that carries it."`
	FOV    float32        `json:"fov,omitzero" doc:"Vertical, in degrees; absent if it is orthographic."`
	Height float32        `json:"height,omitzero" doc:"Of an orthographic view, in metres."`
	Near   float32        `json:"near" doc:"In metres."`
	Far    float32        `json:"far" doc:"In metres."`
}

// Frame is a frame of a capture. It has a Scene, or else what was picked.
type Frame struct {
	Frame     int              `json:"frame"`
	Time      float64          `json:"time" doc:"In seconds."`
	SceneHash string           `json:"scene_hash"`
	Output    capture.Output   `json:"output"`
	Imported  bool             `json:"imported,omitzero" doc:"True if the capture was made from image files. Its objects are then those that the ids show."`
	Scene     *Scene           `json:"scene,omitzero" doc:"Absent with --pixel or --object."`
	Program   *capture.Program `json:"program,omitzero" doc:"In place of the scene, in a capture of another program."`
	Pixel     *Pixel           `json:"pixel,omitzero" doc:"With --object, the pixel of that object nearest its middle, if it has any."`
	Picked    *Picked          `json:"picked,omitzero" doc:"The object asked for, or that the id buffer has at the pixel."`
}

// Scene is the scene as a frame drew it.
type Scene struct {
	Camera      State           `json:"camera"`
	Environment State           `json:"environment"`
	Lights      []capture.Light `json:"lights" doc:"As drawn, in world space."`
	Objects     []Object        `json:"objects" doc:"Each after its parent."`
	Layers      []State         `json:"layers" doc:"Those of the bound tile scene."`
	Assets      []Asset         `json:"assets"`
}

// State is what a part of a scene holds.
type State struct {
	Fields   map[string]jsontext.Value `json:"fields" doc:"By their keys in a scenario, so a matrix is column-major."`
	Animated []string                  `json:"animated,omitzero" doc:"The fields that a clip last set. One whose value the log lacks is absent from fields."`
	Changed  *Change                   `json:"changed,omitzero" doc:"The last op to give it another value, clips aside."`
}

// Change names an op in the delta log.
type Change struct {
	Frame  int      `json:"frame"`
	Delta  int      `json:"delta" doc:"From 0; -1 if a flag asked for it."`
	Op     int      `json:"op" doc:"From 0."`
	Kind   string   `json:"kind"`
	Fields []string `json:"fields,omitzero" doc:"Absent if the op made or replaced the whole."`
}

// Object is a node of a scene.
type Object struct {
	ID        scene.ObjectID  `json:"id" doc:"As in the id buffer. Node i of a model is i+1."`
	Name      string          `json:"name"`
	Parent    scene.ObjectID  `json:"parent" doc:"0 is the world."`
	Transform *capture.Matrix `json:"transform" doc:"Row-major. Object to world space; null if a clip has moved it, and neither the log nor a draw says where."`
	Drawn     bool            `json:"drawn,omitzero" doc:"True if the frame has a draw of it."`
	State

	depth int
	uses  []scene.AssetID
}

// Asset is a mesh, material, texture, skin, clip, glyph bank or tile scene.
type Asset struct {
	ID       scene.AssetID `json:"id"`
	Kind     string        `json:"kind"`
	Name     string        `json:"name,omitzero"`
	Vertices int           `json:"vertices,omitzero" doc:"Of a model's mesh."`
	Size     [2]int        `json:"size,omitzero" doc:"Of a model's texture, in texels."`
	State
}

// Pixel is one place in every captured buffer.
type Pixel struct {
	X       int                 `json:"x" doc:"From the left."`
	Y       int                 `json:"y" doc:"From the top."`
	Buffers map[string][]Sample `json:"buffers" doc:"Each buffer's channels, as its file has them."`
}

// Sample is one channel of a pixel.
type Sample float64

func (s Sample) String() string {
	if s == Sample(math.Trunc(float64(s))) { // an id has more digits than a float32
		return strconv.FormatFloat(float64(s), 'f', -1, 64)
	}
	return strconv.FormatFloat(float64(s), 'g', -1, 32)
}

// MarshalJSON writes the numbers that JSON lacks as "NaN", "+Inf" and "-Inf".
func (s Sample) MarshalJSON() ([]byte, error) {
	if s*0 != 0 {
		return []byte(strconv.Quote(s.String())), nil
	}
	return []byte(s.String()), nil
}

// Picked is an object, with all that places and dresses it.
type Picked struct {
	Object    Object        `json:"object"`
	Draw      *capture.Draw `json:"draw" doc:"Null if it was not drawn."`
	Pixels    *int          `json:"pixels" doc:"How many the id buffer gives it; null without that buffer."`
	Ancestors []Object      `json:"ancestors" doc:"Its parent first."`
	Assets    []Asset       `json:"assets" doc:"Its mesh, material, skin and textures."`
}
