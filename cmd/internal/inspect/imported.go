package inspect

import (
	"fmt"
	"maps"
	"slices"

	"rendercap/adapter"
	"rendercap/capture"
	"rendercap/scene"
)

// importedObjects returns the objects that an imported id buffer shows. The buffer may be nil.
func (s *still) importedObjects(ids *capture.Image) map[scene.ObjectID]Object {
	objects := map[scene.ObjectID]Object{}
	for i := 0; ids != nil && i < ids.Width*ids.Height; i++ {
		if id := idAt(ids, i); id != 0 && (i == 0 || id != idAt(ids, i-1)) {
			objects[id] = Object{ID: id, Name: s.reader.Run.Imported.Name(id), Drawn: true, depth: 1}
		}
	}
	return objects
}

// importedScene is all that images tell of a scene.
func (s *still) importedScene() (*Scene, error) {
	buffers, err := readBuffers(s.reader, s.record)
	if err != nil {
		return nil, err
	}
	out, objects := new(Scene), s.importedObjects(buffers[adapter.ID])
	for _, id := range slices.Sorted(maps.Keys(objects)) {
		out.Objects = append(out.Objects, objects[id])
	}
	return out, nil
}

func (s *still) pickedImported(id scene.ObjectID, ids *capture.Image) (*Picked, error) {
	o, shown := s.importedObjects(ids)[id]
	if !shown {
		return nil, fmt.Errorf("frame %d shows no object %d", s.record.FrameID, id)
	}
	return &Picked{Object: o}, nil
}
