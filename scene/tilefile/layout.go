// Package tilefile reads and writes .tiles files, the binary form of a tile
// scene. docs/glyphs.md gives the layout.
//
// The package checks the layout. Whether the layers make sense is judged by
// the scene, as it is for inline layers.
package tilefile

import (
	"encoding/binary"

	"rendercap/scene"
)

// version is the layout that Encode writes and Decode reads.
const version = 1

const magic = "RCTS"

var order = binary.LittleEndian

// stream moves values between a file and memory, in either direction, so that
// the layout of a layer is stated once. what names the value in an error.
type stream interface {
	fixed(what string, pointer any)
	text(what string, s *string)
}

// option is a field that a layer may leave out.
type option struct {
	present bool
	move    func(stream) // allocates the field if it is absent
}

// options lists a layer's optional fields in file order. Option i is in the
// file if bit i of the layer's field mask is set.
func options(l *scene.LayerData) []option {
	return []option{
		textOption("text", &l.Text),
		textOption("name", &l.Name),
		fixedOption("id", &l.ID),
		fixedOption("front", &l.Front),
		fixedOption("position", &l.Position),
		fixedOption("scroll", &l.Scroll),
		fixedOption("zoom", &l.Zoom),
		fixedOption("opacity", &l.Opacity),
		fixedOption("color", &l.Color),
		fixedOption("wrap", &l.Wrap),
		fixedOption("visible", &l.Visible),
	}
}

func fixedOption[T any](what string, field **T) option {
	return option{*field != nil, func(s stream) { s.fixed(what, allocated(field)) }}
}

func textOption(what string, field **string) option {
	return option{*field != nil, func(s stream) { s.text(what, allocated(field)) }}
}

func allocated[T any](field **T) *T {
	if *field == nil {
		*field = new(T)
	}
	return *field
}
