package ibl

import "rendercap/scene"

// Sharp returns a valid map unblurred, as a mip chain like Light.Levels. Its first level
// has the map's own detail if that fits maxWidth, and is half as high as it is wide.
func Sharp(m *scene.EnvironmentMap, maxWidth int) (width int, levels [][]byte) {
	width = min(max(m.Width, 2*m.Height), maxWidth)
	p := &panorama{m.Width, m.Height, m.Pixels}
	for w := width; w >= 2; w /= 2 {
		p = p.resized(w)
		levels = append(levels, p.halves())
	}
	return width, levels
}
