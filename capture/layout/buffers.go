package layout

import (
	"rendercap/adapter"
	"rendercap/internal/codec/exr"
)

// BufferNames returns the names of a set's buffers, in order.
func BufferNames(set adapter.BufferSet) []string {
	var names []string
	for b := range set.All() {
		names = append(names, b.String())
	}
	return names
}

// Channels lists what the file of each EXR buffer holds, in pixel order.
var Channels = [adapter.BufferCount][]exr.Channel{
	adapter.HDR:    packed(exr.Half, "R", "G", "B", "A"),
	adapter.Depth:  packed(exr.Float, "Z"),
	adapter.Normal: packed(exr.Half, "R", "G", "B"),
	adapter.Motion: packed(exr.Float, "R", "G"),
	adapter.ID:     packed(exr.Uint, "id"),
}

func packed(t exr.Type, names ...string) []exr.Channel {
	list := make([]exr.Channel, len(names))
	for i, name := range names {
		list[i] = exr.Channel{Name: name, Type: t, Offset: i * t.Size()}
	}
	return list
}
