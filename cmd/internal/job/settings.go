// Package job turns an input and a set of settings into a running renderer.
// It is the logic that the rendering commands share.
package job

import (
	"cmp"
	"errors"
	"maps"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter"
	"rendercap/capture/enginenative"
	"rendercap/renderer"
	"rendercap/scene"
)

// Size is a width and a height, in pixels.
type Size [2]int

// Settings say how to render an input. A nil field was not given, so that
// settings can be layered with [Settings.Over]: flags, an input's own, defaults.
type Settings struct {
	Size   *Size
	Frames *int
	FPS    *float64
	// Time is that of frame 0, in seconds.
	Time *float64
	// Animation is the name or index of one of a model's animations, or "none".
	Animation *string

	// Eye and Target are in world space, in metres.
	Eye, Target *mgl32.Vec3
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
	// Kinds names the capture kinds to write beside render-frame.
	Kinds *[]string

	// Export names the format in which to write the buffers of TAA.
	Export *string
	// ExportFrames picks the frames to export; nil is all that have history.
	ExportFrames *enginenative.FrameSet
	// Reference is the number of samples in each exported frame's reference.
	Reference *int

	Adapter, Device *string
	Validation      *adapter.Validation
	// InputScript is the path of the debug adapter's player input.
	InputScript *string
	// GlyphSlots is how many glyph banks can be resident at once.
	GlyphSlots *int

	GamePart, Mission *string
	// Modules holds the paths of files to hash into each record, by name.
	Modules map[string]string
	// AssetRoot, unless empty, must hold the input and every file it refers to.
	// Without it, a model or a scenario reads only within its own folder.
	AssetRoot *string

	fixed *fixed // nil until the settings are complete
}

// Defaults returns the settings of a run that is told nothing. Those that
// depend on the input, the camera's, Animation, Environment and Mission, are nil.
func Defaults() Settings {
	return Settings{
		Size: &Size{1280, 720}, Frames: new(1), FPS: new(60.0), Time: new(0.0),
		Orbit:      new(false),
		Buffers:    new(adapter.Buffers(adapter.Color, adapter.ID)),
		Tonemap:    new(adapter.TonemapNeutral),
		Background: &mgl32.Vec4{0.02, 0.02, 0.02, 1},
		Exposure:   new(float32(0)),
		AA:         new(adapter.AANone),
		Adapter:    new("vulkan"), Device: new(""), Validation: new(adapter.ValidationAuto),
		GamePart: new("part1"), AssetRoot: new(""), GlyphSlots: new(scene.DefaultGlyphSlots),
	}
}

// Over returns s with base's value wherever s has none.
func (s Settings) Over(base Settings) Settings {
	modules := map[string]string{}
	maps.Copy(modules, base.Modules)
	maps.Copy(modules, s.Modules)
	return Settings{
		fixed:        cmp.Or(s.fixed, base.fixed),
		Size:         cmp.Or(s.Size, base.Size),
		Frames:       cmp.Or(s.Frames, base.Frames),
		FPS:          cmp.Or(s.FPS, base.FPS),
		Time:         cmp.Or(s.Time, base.Time),
		Eye:          cmp.Or(s.Eye, base.Eye),
		Target:       cmp.Or(s.Target, base.Target),
		FOV:          cmp.Or(s.FOV, base.FOV),
		Camera:       cmp.Or(s.Camera, base.Camera),
		Orbit:        cmp.Or(s.Orbit, base.Orbit),
		Buffers:      cmp.Or(s.Buffers, base.Buffers),
		Tonemap:      cmp.Or(s.Tonemap, base.Tonemap),
		Background:   cmp.Or(s.Background, base.Background),
		Exposure:     cmp.Or(s.Exposure, base.Exposure),
		AA:           cmp.Or(s.AA, base.AA),
		Environment:  cmp.Or(s.Environment, base.Environment),
		Animation:    cmp.Or(s.Animation, base.Animation),
		Kinds:        cmp.Or(s.Kinds, base.Kinds),
		Export:       cmp.Or(s.Export, base.Export),
		ExportFrames: cmp.Or(s.ExportFrames, base.ExportFrames),
		Reference:    cmp.Or(s.Reference, base.Reference),
		Adapter:      cmp.Or(s.Adapter, base.Adapter),
		Device:       cmp.Or(s.Device, base.Device),
		Validation:   cmp.Or(s.Validation, base.Validation),
		InputScript:  cmp.Or(s.InputScript, base.InputScript),
		GlyphSlots:   cmp.Or(s.GlyphSlots, base.GlyphSlots),
		GamePart:     cmp.Or(s.GamePart, base.GamePart),
		Mission:      cmp.Or(s.Mission, base.Mission),
		Modules:      modules,
		AssetRoot:    cmp.Or(s.AssetRoot, base.AssetRoot),
	}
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
	}
	return s.checkExport()
}

// options returns what complete settings ask of the renderer.
func (s Settings) options() renderer.Options {
	o := renderer.Options{
		Output: s.output(), FPS: *s.FPS, Start: *s.Time, Device: *s.Device, Validation: *s.Validation,
		GlyphSlots: *s.GlyphSlots, Reference: orZero(s.Reference),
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
	}
}
