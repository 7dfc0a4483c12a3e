package scenario

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-json-experiment/json"

	"rendercap/internal/jsonx"
	"rendercap/internal/limit"
	"rendercap/internal/schemagen"
)

// Version is the version of the format that this package reads and writes.
const Version = 1

// Header is a scenario's first value: the settings of a run. Nil leaves one to
// the command line or to its default.
type Header struct {
	Version    int         `json:"scenario" schema:"required min=1 max=1" doc:"The version of the format."`
	Size       *[2]int     `json:"size,omitzero" schema:"min=1" doc:"Width and height, in pixels."`
	Frames     *int        `json:"frames,omitzero" schema:"min=1" doc:"How many frames to draw. By default the run ends with the last delta's frame."`
	FPS        *float64    `json:"fps,omitzero" schema:"min=0.000001" doc:"Frames to a second."`
	Time       *float64    `json:"time,omitzero" doc:"The time of frame 0, in seconds."`
	Background *mgl32.Vec4 `json:"background,omitzero" doc:"Linear RGBA with straight alpha."`
	Tonemap    *string     `json:"tonemap,omitzero" schema:"enum=none|neutral" doc:"The curve from scene light to display light."`
	Exposure   *float32    `json:"exposure,omitzero" schema:"min=-64 max=64" doc:"In stops."`
	AA         *string     `json:"aa,omitzero" schema:"enum=none|msaa|taa" doc:"How edges are smoothed."`
	Buffers    []string    `json:"buffers,omitzero" doc:"The buffers to record."`
	GamePart   *string     `json:"game_part,omitzero" schema:"enum=part1|part2" doc:"The game_part of the frame records."`
	Mission    *string     `json:"mission,omitzero" doc:"The mission of the frame records."`
	Features
	GlyphSlots *int `json:"glyph_slots,omitzero" schema:"min=1 max=256" doc:"How many glyph banks can be resident at once."`
}

// Features holds the settings that a header, a command's flags and run.json
// declare together. Each is a pointer with omitzero, and its schema tag is its check.
type Features struct {
	Anisotropy *int  `json:"anisotropy,omitzero" schema:"min=1 max=16" doc:"The most samples that a texture seen at a slant may take."`
	Skybox     *bool `json:"skybox,omitzero" doc:"Whether the environment is drawn behind the scene."`
	Shadows    *bool `json:"shadows,omitzero" doc:"Whether lights cast shadows, unless a light says otherwise."`
}

// decodeHeader returns an error for explain.
func decodeHeader(data []byte) (Header, error) {
	// The version comes first, since another version has other keys.
	var first struct {
		Version *int `json:"scenario"`
	}
	var h Header
	if err := jsonx.Decode(data, &first); err != nil {
		return h, err
	}
	if first.Version == nil {
		return h, at("", errNoHeader)
	}
	if h.Version = *first.Version; h.Version != Version {
		return h, h.check()
	}
	if err := checkNulls(data, -1); err != nil {
		return h, err
	}
	if err := jsonx.Decode(data, &h, json.RejectUnknownMembers(true), valueHooks); err != nil {
		return h, err
	}
	return h, h.check()
}

var errNoHeader = errors.New(`a scenario must begin with a header such as {"scenario": 1}`)

// check returns the first fault in h.
func (h *Header) check() error {
	var first error
	add := func(pointer string, err error) { first = cmp.Or(first, at(pointer, err)) }
	if h.Version != Version {
		add("/scenario", fmt.Errorf("the version is %d; only %d is supported", h.Version, Version))
	}
	if h.Size != nil {
		add("/size", limit.Image(h.Size[0], h.Size[1]))
	}
	add("/frames", within(h.Frames, 1, maxFrame+1))
	if h.FPS != nil && !(*h.FPS >= 1e-6) {
		add("/fps", errors.New("want at least 0.000001"))
	}
	if c := h.Background; c != nil && !(min(c[0], c[1], c[2], c[3]) >= 0 && max(c[0], c[1], c[2], c[3]) <= 1) {
		add("/background", errors.New("want numbers from 0 to 1"))
	}
	for i, name := range h.Buffers {
		add(fmt.Sprint("/buffers/", i), oneOf("buffer", name, bufferNames...))
	}
	v := reflect.ValueOf(h).Elem()
	for _, f := range reflect.VisibleFields(v.Type()) {
		if field := v.FieldByIndex(f.Index); field.Kind() == reflect.Pointer && !field.IsNil() {
			key, _, _ := strings.Cut(f.Tag.Get("json"), ",")
			add("/"+key, obeys(key, field.Elem(), schemagen.Rules(f)))
		}
	}
	return first
}

// obeys holds a key's value to the words or the two bounds of its schema.
func obeys(key string, v reflect.Value, rules schemagen.Schema) error {
	switch {
	case rules.Enum != nil:
		return oneOf(strings.ReplaceAll(key, "_", " "), v.String(), rules.Enum...)
	case rules.Minimum != nil && rules.Maximum != nil && (v.CanInt() || v.CanFloat()):
		return within(new(v.Convert(reflect.TypeFor[float64]()).Float()), *rules.Minimum, *rules.Maximum)
	}
	return nil
}

func within[T int | float64](v *T, least, most T) error {
	if v == nil || *v >= least && *v <= most {
		return nil
	}
	return fmt.Errorf("want %v to %v", least, most)
}
