package scenario

import "rendercap/scene"

// Follow names the scene to which each delta is applied before the next is
// decoded, so that content for which that scene has no room is not loaded. With
// nil, as at first, only what no scene has room for is left out. A
// [scene.Refused] stands in the place of such an op.
func (d *Decoder) Follow(s *scene.Scene) { d.scene = s }

// Follow is [Decoder.Follow].
func (r *Reader) Follow(s *scene.Scene) { r.decoder.Follow(s) }
