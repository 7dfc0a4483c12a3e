package capture

import (
	"strconv"

	"rendercap/scene"
)

// Imported describes a capture that was made from image files. It has no scene,
// camera, draws or deltas.
type Imported struct {
	Names  map[string]string `json:"names,omitzero" doc:"The name of each object, by its id in decimal."`
	Images []string          `json:"images,omitzero" doc:"For a folder of images, the file of each frame, by its path from that folder."`
}

// Name returns what an object is called. It is empty if that is unknown, or m is nil.
func (m *Imported) Name(id scene.ObjectID) string {
	if m == nil {
		return ""
	}
	return m.Names[strconv.FormatUint(uint64(id), 10)]
}
