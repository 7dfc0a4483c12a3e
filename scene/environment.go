package scene

import (
	"errors"
	"fmt"
	"math"

	"rendercap/internal/limit"
)

// The environment is kept in assets with reserved ids.
const (
	// EnvironmentAsset holds the *EnvironmentMap, unless the studio is in use.
	EnvironmentAsset = NoAsset + 1
	// environmentSettingsAsset holds intensity and rotation, unless both have
	// their defaults.
	environmentSettingsAsset = NoAsset + 2
)

// reserved reports whether an id is kept from an asset.
func reserved(id AssetID, a Asset) bool {
	switch a.(type) {
	case *EnvironmentMap, *environmentSettings:
		return false
	}
	return id <= environmentSettingsAsset
}

// Environment is the light that reaches every surface from far away.
type Environment struct {
	Intensity float32         // a factor on the radiance
	Rotation  float32         // degrees about +y
	Map       *EnvironmentMap // nil for the built-in studio
}

// Environment returns the environment: at first the studio, at intensity 1.
func (s *Scene) Environment() Environment {
	e := Environment{Intensity: 1}
	if set, ok := s.assets[environmentSettingsAsset].(*environmentSettings); ok {
		e.Intensity, e.Rotation = set.intensity, set.rotation
	}
	e.Map, _ = s.assets[EnvironmentAsset].(*EnvironmentMap)
	return e
}

// SetEnvironment changes the parts of the environment that it gives.
type SetEnvironment struct {
	Intensity *float32 `json:"intensity,omitzero"`
	Rotation  *float32 `json:"rotation,omitzero"`
	*EnvironmentMap
	// Studio goes back to the built-in studio.
	Studio bool `json:"studio,omitzero"`
}

// Kind returns "environment".
func (*SetEnvironment) Kind() string { return "environment" }

func (op *SetEnvironment) apply(s *Scene) error {
	e := s.Environment()
	switch {
	case op.EnvironmentMap != nil && op.Studio:
		return errors.New("give either a map or studio, not both")
	case op.EnvironmentMap != nil:
		if err := setAsset(s, EnvironmentAsset, op.EnvironmentMap); err != nil {
			return err
		}
	case op.Studio && e.Map != nil:
		s.putAsset(EnvironmentAsset, nil)
	}
	set := &environmentSettings{intensity: e.Intensity, rotation: e.Rotation}
	assign(&set.intensity, op.Intensity)
	assign(&set.rotation, op.Rotation)
	switch {
	case set.intensity == e.Intensity && set.rotation == e.Rotation:
		return nil
	case set.intensity == 1 && set.rotation == 0:
		s.putAsset(environmentSettingsAsset, nil) // to hash as a scene that never set them
		return nil
	}
	return setAsset(s, environmentSettingsAsset, set)
}

// EnvironmentMap is an equirectangular image of radiance: linear RGB, top row
// first. The direction (x, y, z) is at u = 0.5 + atan2(x, -z)/2π, v = acos(y)/π.
type EnvironmentMap struct {
	Width  int       `json:"width,omitzero"`
	Height int       `json:"height,omitzero"`
	Pixels []float32 `json:"pixels,omitzero"`

	sealed sealed
}

func (*EnvironmentMap) noun() string    { return "environment map" }
func (m *EnvironmentMap) op(AssetID) Op { return &SetEnvironment{EnvironmentMap: m} }

// Digest returns the SHA-256 of the content.
func (m *EnvironmentMap) Digest() Hash { return m.sealed.sum(m.seal()) }

func (m *EnvironmentMap) seal() error {
	return m.sealed.do(m.check, func(d *digester) {
		hashSlice(d, []int32{int32(m.Width)})
		hashSlice(d, m.Pixels)
	})
}

func (m *EnvironmentMap) check() error {
	if err := limit.Image(m.Width, m.Height); err != nil {
		return err
	}
	if want := m.Width * m.Height * 3; len(m.Pixels) != want {
		return fmt.Errorf("pixels has %d numbers, but %dx%d RGB takes %d", len(m.Pixels), m.Width, m.Height, want)
	}
	for i, v := range m.Pixels {
		if !isRadiance(v) {
			return fmt.Errorf("pixel (%d, %d) holds %v, but must be finite and not negative", i/3%m.Width, i/3/m.Width, v)
		}
	}
	return nil
}

func isRadiance(v float32) bool { return v >= 0 && v <= math.MaxFloat32 }

// environmentSettings is apart from the map, so that turning or dimming the
// light does not make an engine filter the map again.
type environmentSettings struct {
	intensity, rotation float32

	sealed sealed
}

func (*environmentSettings) noun() string { return "environment setting" }
func (e *environmentSettings) op(AssetID) Op {
	return &SetEnvironment{Intensity: new(e.intensity), Rotation: new(e.rotation)}
}

// Digest returns the SHA-256 of the content.
func (e *environmentSettings) Digest() Hash { return e.sealed.sum(e.seal()) }

func (e *environmentSettings) seal() error {
	return e.sealed.do(e.check, func(d *digester) {
		hashSlice(d, []float32{e.intensity + 0, e.rotation + 0}) // adding 0 turns -0 into 0
	})
}

func (e *environmentSettings) check() error {
	if !isRadiance(e.intensity) {
		return fmt.Errorf("intensity is %v, but must be finite and not negative", e.intensity)
	}
	if !isRadiance(max(e.rotation, -e.rotation)) {
		return fmt.Errorf("rotation is %v, but must be finite", e.rotation)
	}
	return nil
}
