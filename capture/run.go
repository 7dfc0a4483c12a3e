// Package capture reads capture folders: run.json, the delta log, and a record
// and images for each frame. docs/capture.md describes the files, and package
// headless writes them.
package capture

import (
	"errors"
	"fmt"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"rendercap/adapter"
	"rendercap/capture/layout"
	"rendercap/internal/jsonx"
	"rendercap/scene"
	"rendercap/scene/scenario"
)

// FormatVersion is the version of a capture folder's layout. Keys may be added
// within a version.
const FormatVersion = 1

// Run is run.json.
type Run struct {
	Format int `json:"capture" schema:"min=1" doc:"The version of the folder's layout."`

	Settings Settings `json:"settings"`
	// GamePart defaults to part1, and Mission to Settings.Input.
	GamePart     string            `json:"game_part"`
	Mission      string            `json:"mission"`
	ToolVersion  string            `json:"tool_version"`
	ModuleHashes map[string]SHA256 `json:"module_hashes" schema:"pattern=^[0-9a-f]{64}$"`
	Adapter      Adapter           `json:"adapter"`
	// Device.Startup becomes Validation.Startup.
	Device adapter.Device `json:"device"`
	// Notes are copied into every record. Warnings stand here alone.
	Notes    []string `json:"notes"`
	Warnings []string `json:"warnings"`

	Validation  RunValidation `json:"validation"`
	Frames      []int         `json:"frames" schema:"min=0" doc:"The frames written, ascending. Filled in when the run ends."`
	Complete    bool          `json:"complete" doc:"True only if the run reached its end."`
	Cause       string        `json:"cause,omitzero" doc:"Why the run ended early."`
	GlyphMiss   *GlyphMiss    `json:"glyph_miss,omitzero" doc:"The cause in detail, if it was an absent glyph bank."`
	LogsIgnored bool          `json:"logs_ignored,omitzero" doc:"True if the log has a digest of each glTF extension that was not drawn."`
	// Automatic, Framed and Origin are absent unless the input is a model.
	Automatic []Choice    `json:"automatic,omitzero" schema:"enum=camera|exposure" doc:"What was chosen from the model because no flag gave it."`
	Framed    *Bounds     `json:"framed,omitzero" doc:"The box that an automatic camera was framed on, unless there was nothing to draw."`
	Origin    *mgl64.Vec3 `json:"origin,omitzero" doc:"For a model far from the origin, the point of its space that records and the log take as their origin. Metres."`
	// Imported is absent unless the capture was made from image files.
	Imported *Imported `json:"imported,omitzero" doc:"Present if the capture was made from image files. Its records then have no scene, camera or draws."`
	// Checksums is absent from a run that was killed, and from those of the first release.
	Checksums map[string]string `json:"checksums,omitzero" schema:"pattern=^[0-9a-f]{8}$" doc:"The CRC-32C of the log and of the export's manifest, by path. Filled in when the run ends."`
}

// Bounds is a box in a model's own space, whatever [Run.Origin] is.
type Bounds struct {
	Min mgl64.Vec3 `json:"min" doc:"The model's own space, metres."`
	Max mgl64.Vec3 `json:"max" doc:"The model's own space, metres."`
}

// Choice names something that a run can choose for itself.
type Choice string

// The choices.
const (
	ChoiceCamera   Choice = "camera"
	ChoiceExposure Choice = "exposure"
)

// Settings are the choices that decide what a run draws.
type Settings struct {
	Input       string  `json:"input" doc:"The input's base name."`
	InputSHA256 SHA256  `json:"input_sha256,omitzero" schema:"pattern=^[0-9a-f]{64}$"`
	Size        [2]int  `json:"size" schema:"min=0" doc:"Width and height in pixels."`
	Frames      int     `json:"frames" schema:"min=0" doc:"The number of frames asked for."`
	FPS         float64 `json:"fps"`
	Time        float64 `json:"time" doc:"The time of frame 0, in seconds."`
	AA          string  `json:"aa"`
	// Buffers holds the names of [adapter.Buffer] values.
	Buffers    []string           `json:"buffers"`
	Tonemap    adapter.Tonemap    `json:"tonemap"`
	Exposure   float32            `json:"exposure" doc:"In stops."`
	Background mgl32.Vec4         `json:"background" doc:"Linear RGBA with straight alpha."`
	Validation adapter.Validation `json:"validation" doc:"The mode asked for; device.validating says whether the layer ran."`
	GlyphSlots int                `json:"glyph_slots,omitzero" schema:"min=1"`
	// Features are absent at their defaults.
	scenario.Features

	// The rest are flags, absent unless given.
	Eye       *mgl64.Vec3 `json:"eye,omitzero" doc:"World space, metres."`
	Target    *mgl64.Vec3 `json:"target,omitzero" doc:"World space, metres."`
	FOV       float32     `json:"fov,omitzero" doc:"Vertical, in degrees."`
	Camera    string      `json:"camera,omitzero"`
	Orbit     bool        `json:"orbit,omitzero"`
	Scene     string      `json:"scene,omitzero"`
	Animation string      `json:"animation,omitzero"`
	Variant   string      `json:"variant,omitzero"`
	Export    string      `json:"export,omitzero"`

	ExportFrames string `json:"export_frames,omitzero" doc:"The frames to export, as given."`
	Reference    int    `json:"reference,omitzero" schema:"min=1" doc:"The samples in a frame's reference."`

	ReferenceScale int `json:"reference_scale,omitzero" schema:"min=1" doc:"How many times as wide and as tall as its frame a reference is."`

	Shaders       []string `json:"shader,omitzero" doc:"The base names of the material shaders, each after any MATERIAL=."`
	Posts         []string `json:"post,omitzero" doc:"The base names of the post shaders, in the order run."`
	Resolve       string   `json:"resolve,omitzero" doc:"The resolve shader's base name."`
	ShadersSHA256 []SHA256 `json:"shaders_sha256,omitzero" schema:"pattern=^[0-9a-f]{64}$" doc:"The digests of all those shaders, in that order. Each covers the includes."`

	Kinds             []string `json:"kinds,omitzero" schema:"enum=frame-trace|animation-pose|fx-lifecycle" doc:"The kinds of record written beside render-frame."`
	Environment       string   `json:"environment,omitzero" doc:"The environment map's base name."`
	EnvironmentSHA256 SHA256   `json:"environment_sha256,omitzero" schema:"pattern=^[0-9a-f]{64}$" doc:"Of that file."`

	Skip       int  `json:"skip,omitzero" schema:"min=1" doc:"The presents of a program that came before frame 0."`
	FixedClock bool `json:"fixed_clock,omitzero" doc:"True if a program's clock was stepped by 1/fps at each present."`
}

// SHA256 is a hash as 64 lower-case hex digits.
type SHA256 = string

// Adapter names the engine that drew a run.
type Adapter struct {
	Name    string `json:"name"`
	Version string `json:"version"`
}

// RunValidation holds the validation messages that belong to no frame.
type RunValidation struct {
	Startup  Validation  `json:"startup"`
	Shutdown *Validation `json:"shutdown" doc:"Null until the run has ended."`
}

func readRun(f layout.Folder) (*Run, error) {
	data, err := f.Read(layout.RunPath)
	if err != nil {
		return nil, f.Fail(layout.RunPath, err)
	}
	// The version comes first: another version's keys may not fit a Run.
	var head struct {
		Format int `json:"capture"`
	}
	run := new(Run)
	switch err = jsonx.Unmarshal(data, &head); {
	case err != nil:
	case head.Format < 1:
		err = errors.New("not the run.json of a capture")
	case head.Format > FormatVersion:
		err = fmt.Errorf("the capture has format %d; this program knows up to %d", head.Format, FormatVersion)
	default:
		err = jsonx.Unmarshal(data, run)
	}
	if err != nil {
		return nil, f.Fail(layout.RunPath, err)
	}
	return run, nil
}

// GlyphMiss is the absent glyph bank that ended a run.
type GlyphMiss struct {
	Phase    string        `json:"phase" schema:"enum=bind|draw"`
	Frame    int           `json:"frame" schema:"min=0" doc:"The frame that could not be drawn."`
	Scene    scene.AssetID `json:"scene" doc:"The tile scene."`
	Layer    int           `json:"layer" schema:"min=0" doc:"The layer's place in the tile scene, from 0."`
	Missing  scene.AssetID `json:"missing" doc:"The bank that the layer names."`
	Resident []Slot        `json:"resident"`
}
