package layout

import (
	"rendercap/adapter"
	"rendercap/internal/codec/exr"
)

// Channels lists what the file of an EXR buffer holds, in pixel order.
func Channels(b adapter.Buffer) []exr.Channel {
	spec := b.Spec()
	t := [...]exr.Type{adapter.SampleHalf: exr.Half, adapter.SampleFloat: exr.Float, adapter.SampleUint: exr.Uint}[spec.Sample]
	list := make([]exr.Channel, len(spec.Channels))
	for i, name := range spec.Channels {
		list[i] = exr.Channel{Name: name, Type: t, Offset: i * t.Size()}
	}
	return list
}
