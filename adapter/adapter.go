// Package adapter is the versioned interface between the frame loop and the
// engines that draw, and the plain data that crosses it.
package adapter

import (
	"fmt"
	"slices"
	"time"

	"rendercap/scene"
)

// Version is the newest version of the interface. The host runs engines of
// this version and of every earlier one. Version 2 adds [InputSource].
const Version = 2

// Engine draws plans. The host calls Describe, then Start, then Commit and
// Submit in any order, and last Stop, all from one goroutine at a time. Only
// Wait may be called concurrently.
type Engine interface {
	// Describe says what the engine is and can do. It needs no device.
	Describe() Info
	// Start readies the engine. After an error it holds nothing.
	Start(Config) (Device, error)
	// Commit passes on a delta that the scene has accepted. The engine may
	// keep the assets, but not the Commit.
	Commit(*scene.Commit) error
	// Submit starts drawing a plan in a slot below Config.InFlight, whose last
	// frame has been waited for. The plan stays unchanged until Wait returns.
	Submit(slot int, plan *Plan) error
	// Wait returns the frame submitted in slot, which stays valid until the
	// slot is submitted again.
	Wait(slot int) (*Frame, error)
	// Stop releases everything, and returns the validation messages that
	// belong to no frame since Start.
	Stop() ([]Message, error)
}

// Capability names something optional that an engine can do.
type Capability string

// The capabilities.
const (
	CapValidation Capability = "validation"
	CapMSAA       Capability = "msaa"
	// CapTAA covers AATAA and Output.Export.
	CapTAA Capability = "taa"
	// CapShaders covers a material's shader, Plan.Posts and Plan.Resolve.
	CapShaders Capability = "shaders"
	// CapShadows covers Plan.ShadowMaps.
	CapShadows Capability = "shadows"
	// CapAnisotropy and CapSkybox cover the fields of Output with their names.
	CapAnisotropy Capability = "anisotropy"
	CapSkybox     Capability = "skybox"
	// CapPlayerInput marks an [InputSource]. It needs interface version 2.
	CapPlayerInput Capability = "player_input"
)

// Info describes an engine.
type Info struct {
	Name    string
	Version string
	// Interface is the version of the interface that the engine implements.
	Interface    int
	Capabilities []Capability
	Buffers      BufferSet
	// Modules holds the SHA-256, in hex, of the code that decides the pixels,
	// such as "shaders", by name.
	Modules map[string]string
}

// Validation says whether an engine checks its own use of the graphics API.
type Validation string

// The validation modes. Auto is on where it is available, and warns elsewhere.
const (
	ValidationAuto Validation = "auto"
	ValidationOn   Validation = "on"
	ValidationOff  Validation = "off"
)

// Config starts an engine.
type Config struct {
	// Device is part of a device's name, or its index; empty picks the best.
	Device     string
	Validation Validation
	// InFlight is the number of slots, at least 1.
	InFlight int
	// Profile asks for Frame.Passes, which may slow frames a little.
	Profile bool
	// HangTimeout is how long the device may finish nothing before it counts as
	// hung. Zero is DefaultHangTimeout.
	HangTimeout time.Duration
}

// DefaultHangTimeout is the Config.HangTimeout of a run that sets none.
const DefaultHangTimeout = time.Minute

// Device describes what a started engine runs on.
type Device struct {
	Name string `json:"name"`
	// Type is discrete, integrated, virtual, cpu or other.
	Type   string `json:"type"`
	Driver string `json:"driver"`
	API    string `json:"api"`
	// Validating is true only if validation is really running.
	Validating bool `json:"validating"`
	// Startup holds the validation messages raised during Start.
	Startup []Message `json:"-"`
}

// EnvironmentError is a failure of the machine rather than of the input: no
// driver, an engine that does not fit, a lost device, a full disk.
type EnvironmentError struct{ Err error }

func (e *EnvironmentError) Error() string { return e.Err.Error() }
func (e *EnvironmentError) Unwrap() error { return e.Err }

// Environmentf formats an *EnvironmentError as [fmt.Errorf] does.
func Environmentf(format string, args ...any) error {
	return &EnvironmentError{fmt.Errorf(format, args...)}
}

// Has reports whether the engine offers a capability.
func (i Info) Has(c Capability) bool { return slices.Contains(i.Capabilities, c) }

// Require checks that the host can run the engine, and that the engine offers
// the buffers and capabilities. Its error is an *EnvironmentError.
func (i Info) Require(buffers BufferSet, capabilities ...Capability) error {
	if i.Interface < 1 || i.Interface > Version {
		return Environmentf("adapter %s has interface version %d; this program supports 1 to %d", i.Name, i.Interface, Version)
	}
	if lacking := buffers &^ i.Buffers; lacking != 0 {
		return Environmentf("adapter %s lacks the buffer %s; it offers %s", i.Name, lacking, i.Buffers)
	}
	for _, c := range capabilities {
		if !i.Has(c) {
			return Environmentf("adapter %s lacks the capability %s; it offers %s", i.Name, c, i.Capabilities)
		}
	}
	return nil
}
