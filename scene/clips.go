package scene

import (
	"iter"
	"maps"
	"slices"
)

// Clips yields the scene's clips, ascending by id.
func (s *Scene) Clips() iter.Seq2[AssetID, *Clip] {
	return func(yield func(AssetID, *Clip) bool) {
		for _, id := range slices.Sorted(maps.Keys(s.assets)) {
			if c, ok := s.assets[id].(*Clip); ok && !yield(id, c) {
				return
			}
		}
	}
}
