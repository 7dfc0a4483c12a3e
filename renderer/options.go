package renderer

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"time"

	"rendercap/adapter"
	"rendercap/internal/limit"
	"rendercap/scene"
)

// Options are the settings of a run. Only the size has no default.
type Options struct {
	// An empty Output.Tonemap is adapter.TonemapNeutral, and an empty Output.AA adapter.AANone.
	adapter.Output
	// Frame n is at Start + n/FPS seconds, until a [scene.SetClock]. Zero FPS is 60.
	FPS, Start float64
	// FirstFrame is the number of the first frame drawn.
	FirstFrame int
	// Device is part of a device's name, or its index; empty picks the best.
	Device string
	// Validation is adapter.ValidationAuto if empty.
	Validation adapter.Validation
	// InFlight is how many frames Run may have between planning and the end of
	// their sink call. Zero picks a number from the CPUs and the frame's size.
	InFlight int
	// GlyphSlots is how many glyph banks can be resident. Zero is scene.DefaultGlyphSlots.
	GlyphSlots int
	// ExportFrames picks the frames that yield a Temporal while Output.Export is
	// set. Nil picks every frame that has history.
	ExportFrames func(frame int) bool
	// Reference is how many samples the Result.Reference of a frame with TAA has.
	// Zero draws none.
	Reference int
	// ReferenceScale is how many times as wide and as tall as its frame a reference is. Zero is 1.
	ReferenceScale int
	// ReferenceOnRequest leaves it to [Renderer.AskReference] which frames have one, besides those of an export.
	ReferenceOnRequest bool
	// Score, unless nil, is given the root mean square of each such frame's linear R, G and B less
	// its reference's, where no front layer shows. That is NaN if it is nowhere, or if the frame
	// has post shaders. Calls may be concurrent.
	Score func(frame int, rmse float64)
	// Profile asks the engine for each frame's adapter.Frame.Passes.
	Profile bool
	// HangTimeout is how long the device may finish nothing before the run ends: at
	// least a second, or zero for adapter.DefaultHangTimeout. A software driver that
	// is still working gets an hour, if that is longer.
	HangTimeout time.Duration
}

// MaxReference is the most samples that a reference can have.
const MaxReference = 4096

// MaxReferenceScale bounds Options.ReferenceScale.
const MaxReferenceScale = 8

const (
	maxInFlight = 64

	// By default there is a frame for each CPU to encode and one to draw, within
	// these bounds, but no more than have pixels that fit the budget.
	fewestSlots, mostSlots = 3, 12
	pixelBudget            = 640 << 20 // bytes
)

// resolve fills in the defaults and checks the result.
func (o Options) resolve() (Options, error) {
	o.FPS = cmp.Or(o.FPS, 60)
	o.Tonemap = cmp.Or(o.Tonemap, adapter.TonemapNeutral)
	o.AA = cmp.Or(o.AA, adapter.AANone)
	o.Validation = cmp.Or(o.Validation, adapter.ValidationAuto)
	o.HangTimeout = cmp.Or(o.HangTimeout, adapter.DefaultHangTimeout)
	o.GlyphSlots = cmp.Or(o.GlyphSlots, scene.DefaultGlyphSlots)
	if err := o.check(); err != nil {
		return o, err
	}
	o.InFlight = cmp.Or(o.InFlight, defaultInFlight(o, runtime.GOMAXPROCS(0)))
	return o, nil
}

func (o Options) check() error {
	badChannel := func(v float32) bool { return !(v >= 0 && v <= math.MaxFloat32) }
	validations := []adapter.Validation{adapter.ValidationAuto, adapter.ValidationOn, adapter.ValidationOff}
	lookErr := (&scene.SetOutput{AA: (*string)(&o.AA), Tonemap: (*string)(&o.Tonemap), Exposure: &o.Exposure}).Check()
	switch {
	case o.Buffers>>adapter.BufferCount != 0:
		return fmt.Errorf("the buffer set %#x holds an unknown buffer", uint32(o.Buffers))
	case slices.ContainsFunc(o.Background[:], badChannel) || o.Background[3] > 1:
		return errors.New("background must be finite and not negative, with an alpha of at most 1")
	case lookErr != nil:
		return lookErr
	case o.Export && o.AA != adapter.AATAA:
		return fmt.Errorf("aa is %q; an export needs taa", o.AA)
	case o.Anisotropy < 0 || o.Anisotropy > adapter.MaxAnisotropy:
		return fmt.Errorf("anisotropy is %d; want 1 to %d", o.Anisotropy, adapter.MaxAnisotropy)
	case o.Reference < 0 || o.Reference > MaxReference:
		return fmt.Errorf("%d reference samples; want 1 to %d, or 0 for none", o.Reference, MaxReference)
	case o.ReferenceScale < 0 || o.ReferenceScale > MaxReferenceScale:
		return fmt.Errorf("the reference's scale is %d; want 1 to %d", o.ReferenceScale, MaxReferenceScale)
	case !(o.FPS >= 1e-6 && o.FPS <= math.MaxFloat64):
		return fmt.Errorf("fps is %g; want a finite number of at least 0.000001", o.FPS)
	case math.IsNaN(o.Start) || math.IsInf(o.Start, 0):
		return fmt.Errorf("the start time is %g; want a finite number of seconds", o.Start)
	case !slices.Contains(validations, o.Validation):
		return fmt.Errorf("validation is %q; want auto, on or off", o.Validation)
	case o.FirstFrame < 0 || o.FirstFrame >= math.MaxInt32:
		return fmt.Errorf("the first frame is %d; want 0 to %d", o.FirstFrame, math.MaxInt32-1)
	case o.InFlight < 0 || o.InFlight > maxInFlight:
		return fmt.Errorf("%d frames in flight; want 1 to %d, or 0 for the default", o.InFlight, maxInFlight)
	case o.HangTimeout < time.Second:
		return fmt.Errorf("the hang timeout is %v; want at least 1s, or 0 for the default", o.HangTimeout)
	case o.GlyphSlots < 1 || o.GlyphSlots > scene.MaxGlyphSlots:
		return fmt.Errorf("%d glyph slots; want 1 to %d, or 0 for the default", o.GlyphSlots, scene.MaxGlyphSlots)
	}
	if err := limit.Image(o.Width, o.Height); err != nil || o.ReferenceScale <= 1 {
		return err
	}
	if err := limit.Image(o.Width*o.ReferenceScale, o.Height*o.ReferenceScale); err != nil {
		return fmt.Errorf("the reference at a scale of %d: %w", o.ReferenceScale, err)
	}
	return nil
}

// fit checks that an engine offers what the options ask for.
func (o Options) fit(engine adapter.Info) error {
	var needs []adapter.Capability
	if o.Validation == adapter.ValidationOn {
		needs = append(needs, adapter.CapValidation)
	}
	switch o.AA {
	case adapter.AAMSAA:
		needs = append(needs, adapter.CapMSAA)
	case adapter.AATAA:
		needs = append(needs, adapter.CapTAA)
	}
	if o.Shadows {
		needs = append(needs, adapter.CapShadows)
	}
	if o.Anisotropy > 1 {
		needs = append(needs, adapter.CapAnisotropy)
	}
	if o.Skybox {
		needs = append(needs, adapter.CapSkybox)
	}
	buffers := o.Buffers
	if o.Reference > 0 {
		buffers |= adapter.Buffers(adapter.HDR)
	}
	return engine.Require(buffers, needs...)
}

// exports reports whether a planned frame is to yield a Temporal.
func (o *Options) exports(p *adapter.Plan) bool {
	if o.ExportFrames == nil {
		return p.Export && p.History.Reset == ""
	}
	return p.Export && o.ExportFrames(p.Frame)
}

func defaultInFlight(o Options, cpus int) int {
	bytes := 0
	for b := range o.Buffers.All() {
		bytes += b.PixelBytes()
	}
	if o.Export {
		bytes += adapter.TemporalPixelBytes
	}
	if o.Reference > 0 {
		bytes += referencePixelBytes * max(o.ReferenceScale*o.ReferenceScale, 1)
	}
	bytes *= o.Width * o.Height
	return max(1, min(max(cpus+1, fewestSlots), mostSlots, pixelBudget/max(bytes, 1)))
}
