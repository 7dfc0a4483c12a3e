// Package job turns an input and a set of settings into a running renderer.
// It is the logic that the rendering commands share.
package job

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"rendercap/adapter"
	"rendercap/capture"
	"rendercap/capture/enginenative"
	"rendercap/capture/layout"
	"rendercap/capture/store"
	"rendercap/internal/assetfs"
	"rendercap/internal/words"
	"rendercap/renderer"
	"rendercap/scene"
	"rendercap/scene/scenario"
)

// Size is a width and a height, in pixels.
type Size [2]int

// Settings say how to render an input. A nil field was not given, so that
// settings can be layered with [Settings.Over]: flags, an input's own, defaults.
type Settings struct {
	scenario.Features

	Size   *Size
	Frames *int
	FPS    *float64
	// Time is that of frame 0, in seconds.
	Time *float64
	// Animation lists names or indices of a model's animations, or is "all" or "none".
	Animation *string
	// Variant is the name or index of one of a model's material variants.
	Variant *string

	// Eye and Target are in the input's world space, in metres.
	Eye, Target *mgl64.Vec3
	// FOV is the vertical field of view, in degrees.
	FOV *float32
	// Camera is the name or index of one of a model's cameras.
	Camera *string
	Orbit  *bool

	Buffers *adapter.BufferSet
	Tonemap *adapter.Tonemap
	// Background is linear RGBA with straight alpha.
	Background *mgl32.Vec4
	// Exposure is in stops.
	Exposure *float32
	AA       *adapter.AA
	// Environment is the path of a panorama, "studio" or "none".
	Environment *string
	// Shaders holds the paths of material shaders, each with any "MATERIAL=" before it.
	Shaders *[]string
	// Posts holds the paths of post shaders in the order run, and Resolve that of TAA's blend.
	Posts   *[]string
	Resolve *string
	// Kinds names the capture kinds to write beside render-frame.
	Kinds *[]string

	// Export names the format in which to write the buffers of TAA.
	Export *string
	// ExportFrames picks the frames to export; nil is all that have history.
	ExportFrames *enginenative.FrameSet
	// Reference is the number of samples in a frame's reference.
	Reference *int
	// ReferenceScale is how many times as wide and as tall as its frame a reference is.
	ReferenceScale *int

	Adapter, Device *string
	Validation      *adapter.Validation
	HangTimeout     *time.Duration
	// InputScript is the path of the debug adapter's player input.
	InputScript *string
	// GlyphSlots is how many glyph banks can be resident at once.
	GlyphSlots *int

	GamePart, Mission *string
	// Modules holds the paths of files to hash into each record, by name.
	Modules map[string]string
	// AssetRoot must hold the input and every file it refers to.
	// Without it, a model or a scenario reads only within its own folder.
	AssetRoot *string

	// fixed lists the flags that overrule an output op. It is nil until the settings
	// are complete, when they no longer show what was given.
	fixed []string
	// stored has the files of the bundle that the settings come from, if any.
	stored *assetfs.Store
	// like is [Options.Like], once a run has started.
	like *capture.Run
	// compiled has the shaders of the flags, while an input loads.
	compiled flagShaders
	// pinned stand for Posts and Resolve: see [Settings.PinPasses].
	pinned []*scene.SetShader
}

// table has a row for each field of Settings: its flag, traits, default, syntax and help.
var table = []Setting{
	{"size", Pixels | PerInput, "1280x720", parsed(parseSize), "image size in pixels, as `WxH`"},
	{"frames", Extent, "1", parsed(whole(1, store.MaxFrames)), "render `N` frames"},
	{"fps", Pixels, "60", parsed(between(0.001, 1e6)), "`F` frames to a second of scene time"},
	{"time", Pixels, "0", parsed(between(0.0, 1e9)), "the time of frame 0, in `SECONDS`"},
	{"animation", Pixels | OneInput, "", text(allClips, none), "loop the model's animations: a `LIST` of names or indices, all or none (default: the first)"},
	{"variant", Pixels | OneInput, "", text(), "draw the model in its material variant `NAME`"},

	{"eye", Pixels | OneInput, "", parsed(parsePoint), "camera position `X,Y,Z` in metres (default: framed from the bounds)"},
	{"target", Pixels | OneInput, "", parsed(parsePoint), "the point `X,Y,Z` looked at (default: the centre of the bounds)"},
	{"fov", Pixels | PerInput, "", parsed(between[float32](0.01, 179)), "vertical field of view in `DEGREES` (default 45)"},
	{"camera", Pixels | OneInput, "", text(), "use the model's camera `NAME_OR_INDEX`"},
	{"orbit", Pixels | PerInput, "false", parsed(strconv.ParseBool), "circle the scene once over the run"},

	{"buffers", Extent, "color,id", parsed(adapter.ParseBuffers, append(adapter.AllBuffers.Names(), none)...),
		"`LIST` of " + words.List(adapter.AllBuffers.Names(), "and") + ", or none"},
	{"tonemap", Pixels, "neutral", asHeader, "tone `CURVE`: none or neutral"},
	{"background", Pixels, "0.02,0.02,0.02,1", parsed(parseColor), "linear colour `R,G,B[,A]`"},
	{"exposure", Pixels, "0", asHeader, "brighten by `STOPS` before the tone curve; unless given, a model's bright lights lower it"},
	{"aa", Pixels | PerInput, "none", asHeader, "smooth edges by `METHOD`: none, msaa or taa"},
	{"environment", Pixels | File, "", text("studio", none), "light with the .hdr or .exr panorama `FILE`, studio or none (default studio)"},
	{"shadows", Pixels | PerInput, "false", parsed(strconv.ParseBool), "have every light cast shadows, unless it says otherwise"},
	{"skybox", Pixels | PerInput, "false", parsed(strconv.ParseBool), "draw the environment behind the scene"},
	{"anisotropy", Pixels, "1", asHeader, "sharpen slanted textures with up to `N` samples, 1 to 16; view takes 16 on a GPU"},
	{"shader", Pixels | File | OneInput, "", parsed(parseShader), "shade a model's materials, or one of them, with GLSL: `[MATERIAL=]FILE`; repeatable"},
	{"post", Pixels | File | PerInput, "", text(), "run the post-process shader in `FILE` on each frame; repeatable"},
	{"resolve", Pixels | File | PerInput, "", text(), "blend TAA's frames with the shader in `FILE`; implies --aa taa"},
	{"kinds", 0, "", parsed(layout.ParseKinds, append(slices.Clone(layout.OptionalKinds), "all")...),
		"also record a `LIST` of frame-trace, animation-pose and fx-lifecycle, or all"},

	{"export", Exporting, "", oneOf(enginenative.Name), "also write the buffers of TAA in `FORMAT`: engine-native; implies --aa taa"},
	{"export-frames", Exporting, "", parsed(enginenative.ParseFrameSet), "export a `LIST` of frames, such as 5,10-20 (default: all that have history)"},
	{"reference", Exporting, "", parsed(whole(1, renderer.MaxReference)), "print TAA's error against an `N`-sample reference, which an export or a peer also gets"},
	{"reference-scale", Exporting, "", parsed(whole(1, renderer.MaxReferenceScale)), "draw the reference `N` times as wide and as tall as the frame"},

	{"adapter", File | Machine | Trusted, "vulkan", text(engineNames()...), "the `ENGINE` that draws: " + strings.Join(engineNames(), ", ") + " or a library's path"},
	{"input-script", File, "", text(), "the player input that the debug adapter gives serve, as a JSON `FILE`"},
	{"device", Machine | Trusted, "", text(), "device `NAME_OR_INDEX`, as doctor lists them (default: the best)"},
	{"validation", Machine, "auto", oneOf("auto", "on", "off"), "validation `MODE`: auto, on or off"},
	{"hang-timeout", Machine, "1m", parsed(parseTimeout), "end the run if the device finishes nothing for this `DURATION`"},
	{"glyph-slots", Pixels, strconv.Itoa(scene.DefaultGlyphSlots), asHeader, "keep up to `N` glyph banks resident"},

	{"game-part", 0, "part1", asHeader, "the records' game_part, a `PART`: part1 or part2"},
	{"mission", 0, "", text(), "the records' mission `NAME` (default: the input's base name)"},
	{"module", File, "", syntax{set: addModule}, "add a file's SHA-256 to module_hashes, as `NAME=FILE`; repeatable"},
	{"asset-root", Trusted, "", text(), "let the input name any file under `DIR`, which must hold it too (default: its own folder)"},
}

// check refuses complete settings that contradict each other.
func (s Settings) check() error {
	aimed := s.Eye != nil || s.Target != nil
	switch {
	case *s.Orbit && (aimed || s.Camera != nil):
		return errors.New("--orbit places the camera, so it cannot go with --eye, --target or --camera")
	case s.Camera != nil && aimed:
		return errors.New("--camera places the camera, so it cannot go with --eye or --target")
	case s.Eye != nil && s.Target != nil && *s.Eye == *s.Target:
		return errors.New("--eye must differ from --target")
	case s.Resolve != nil && *s.AA != adapter.AATAA:
		return fmt.Errorf("--resolve replaces the blend of TAA, so it cannot go with --aa %s", *s.AA)
	}
	return s.checkExport()
}

// checkReference refuses complete settings whose reference cannot be made, or has no use. A peer can ask for one.
func (s Settings) checkReference(peer bool) error {
	switch {
	case s.Reference == nil && s.ReferenceScale != nil:
		return errors.New("--reference-scale enlarges the reference, so it needs --reference N")
	case orZero(s.ReferenceScale) > 1 && *s.Adapter != "vulkan":
		return errors.New("--reference-scale needs the vulkan adapter")
	case !peer && s.Export == nil && s.Reference != nil && *s.AA != adapter.AATAA:
		return errors.New("--reference measures the error of TAA, so it needs --aa taa, --resolve FILE or --export engine-native")
	}
	return nil
}

// checkExport refuses complete settings whose export cannot be made.
func (s Settings) checkExport() error {
	switch {
	case s.Export == nil && s.ExportFrames != nil:
		return errors.New("--export-frames picks the frames of an export, so it needs --export engine-native")
	case s.Export == nil:
		return nil
	case *s.AA != adapter.AATAA:
		return fmt.Errorf("--export writes the buffers of TAA, so it cannot go with --aa %s", *s.AA)
	case *s.Frames < 2:
		return errors.New("--export needs --frames 2 or more, because the first frame has no history")
	}
	for _, r := range orZero(s.ExportFrames) {
		if r[1] >= *s.Frames {
			return fmt.Errorf("--export-frames names frame %d, but the run has frames 0 to %d", r[1], *s.Frames-1)
		}
	}
	return nil
}

// checkScenario refuses the flags that only a model can use.
func (s Settings) checkScenario() error {
	switch {
	case s.Camera != nil:
		return errors.New("--camera chooses among a model's cameras, and a scenario has only one")
	case s.Variant != nil:
		return errors.New(`--variant chooses among a model's variants; a scenario uses the "variant" key of the "model" op`)
	case s.Shaders != nil:
		return errors.New(`--shader shades a model's materials; a scenario uses the "shader" op`)
	case s.Animation != nil:
		return errors.New(`--animation chooses among a model's animations; a scenario uses the "play" op`)
	}
	return nil
}

// options returns what complete settings ask of the renderer.
func (s Settings) options() renderer.Options {
	o := renderer.Options{
		Output: s.output(), FPS: *s.FPS, Start: *s.Time, Device: orZero(s.Device), Validation: *s.Validation,
		GlyphSlots: *s.GlyphSlots, HangTimeout: *s.HangTimeout,
		Reference: orZero(s.Reference), ReferenceScale: orZero(s.ReferenceScale),
	}
	if s.ExportFrames != nil {
		o.ExportFrames = s.ExportFrames.Has
	}
	return o
}

// output returns what complete settings ask of each frame.
func (s Settings) output() adapter.Output {
	return adapter.Output{
		Width: s.Size[0], Height: s.Size[1], Buffers: *s.Buffers,
		Background: *s.Background, Tonemap: *s.Tonemap, Exposure: *s.Exposure, AA: *s.AA, Export: s.Export != nil,
		Shadows: *s.Shadows, Skybox: *s.Skybox, Anisotropy: *s.Anisotropy,
	}
}
