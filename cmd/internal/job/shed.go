package job

import (
	"runtime/debug"
	"slices"

	"rendercap/scene"
)

// shedBytes is the least memory that is worth a garbage collection to return.
const shedBytes = 8 << 20

// shedding is the source of a model. Once the first delta has applied, it frees
// the host's copy of the textures, which is half of a textured model's memory.
//
// Nothing may read the pixels again: the engine must have made its own copy, no
// later delta may change a material, and no snapshot may be taken.
type shedding struct {
	scene.Source
	textures []*scene.Texture // of the delta returned last
}

func (s *shedding) Next(frame int) (*scene.Delta, error) {
	if s.textures != nil {
		large := s.large()
		for _, t := range s.textures {
			t.KeepByDigest()
		}
		s.textures = nil
		if large {
			debug.FreeOSMemory() // before the first frame takes its own
		}
	}
	d, err := s.Source.Next(frame)
	if d == nil {
		return nil, err
	}
	byID := map[scene.AssetID]*scene.Texture{}
	for _, op := range d.Ops {
		if set, ok := op.(*scene.SetTexture); ok {
			s.textures, byID[set.Asset] = append(s.textures, set.Texture), set.Texture
		}
	}
	for _, op := range d.Ops {
		// An engine makes a mask's levels anew for each cutoff and alpha, which may be animated.
		if set, ok := op.(*scene.SetMaterial); ok && set.Material != nil && set.Alpha == scene.AlphaMask && set.ColorMap != nil {
			s.textures = slices.DeleteFunc(s.textures, func(t *scene.Texture) bool { return t == byID[set.ColorMap.Texture] })
		}
	}
	if s.large() {
		debug.FreeOSMemory() // what decoding left, before both copies make the peak
	}
	return d, err
}

func (s *shedding) large() bool {
	bytes := 0
	for _, t := range s.textures {
		bytes += len(t.Pixels)
	}
	return bytes >= shedBytes
}
