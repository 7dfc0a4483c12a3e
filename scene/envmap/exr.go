package envmap

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"rendercap/internal/codec/exr"
	"rendercap/internal/codec/half"
	"rendercap/scene"
)

// color is a layer of an EXR file that could be the picture.
type color struct {
	part          int
	width, height int
	layer         string
	channels      [3]string // red, green, blue
}

// rank is lower for a layer whose name is a surer sign of the finished picture.
func (c color) rank() int {
	_, pass := exr.SplitName(c.layer)
	switch {
	case c.layer == "":
		return 0
	case c.layer == "Composite.Combined": // Blender's, after compositing
		return 1
	case slices.Contains([]string{"combined", "beauty", "rgba", "rgb"}, strings.ToLower(pass)):
		return 2
	}
	return 3
}

// colors lists the layers of a part that have R, G and B, or Y as grey.
func colors(index int, part exr.Part) (found []color) {
	has := func(name string) bool {
		_, ok := slices.BinarySearch(part.Channels, name)
		return ok
	}
	for _, name := range part.Channels {
		layer, base := exr.SplitName(name)
		prefix := strings.TrimSuffix(name, base)
		c := color{part: index, width: part.Width, height: part.Height, layer: layer}
		r, g, b := prefix+"R", prefix+"G", prefix+"B"
		isVector := layer != "" && has(prefix+"X")
		switch {
		case base == "R" && has(g) && has(b):
			c.channels = [3]string{r, g, b}
		case base == "Y" && !isVector && !slices.ContainsFunc([]string{r, g, b, prefix + "RY"}, has):
			c.channels = [3]string{name, name, name}
		default:
			continue
		}
		found = append(found, c)
	}
	return found
}

// findColor chooses the picture from the headers. Of parts with the same layer
// it takes the first; between layers of one rank it does not guess.
func findColor(data []byte) (color, error) {
	parts, err := exr.Parts(data)
	if err != nil {
		return color{}, err
	}
	var found []color
	var channels, rivals []string
	for i, part := range parts {
		found, channels = append(found, colors(i, part)...), append(channels, part.Channels...)
	}
	if len(found) == 0 {
		return color{}, fmt.Errorf("an environment needs the channels R, G and B, or Y, but the image has %s", strings.Join(channels, ", "))
	}
	best := slices.MinFunc(found, func(a, b color) int { return a.rank() - b.rank() })
	for _, c := range found {
		if c.rank() == best.rank() {
			rivals = append(rivals, c.layer)
		}
	}
	slices.Sort(rivals)
	if rivals = slices.Compact(rivals); len(rivals) > 1 {
		return color{}, fmt.Errorf("any of the layers %q could be the environment; save one of them alone", rivals)
	}
	return best, nil
}

func decodeEXR(data []byte) (*scene.EnvironmentMap, error) {
	c, err := findColor(data)
	if err != nil {
		return nil, err
	}
	m, err := exr.DecodePart(data, c.part, c.channels[:])
	if err != nil {
		return nil, err
	}
	pixels := make([]float32, 3*m.Width*m.Height)
	for primary, name := range c.channels {
		for i, v := range m.Plane(name).Float32s() {
			pixels[3*i+primary] = v
		}
	}
	clampRadiance(pixels)
	return &scene.EnvironmentMap{Width: m.Width, Height: m.Height, Pixels: pixels}, nil
}

// clampRadiance makes NaN and negative samples 0; resampling and colour
// conversion leave them in many real maps. An infinite sample becomes as bright
// as any other, and at least the largest half: a sun is most often infinite because
// it did not fit in one.
func clampRadiance(samples []float32) {
	ceiling := float32(half.Max)
	for _, v := range samples {
		if v > ceiling && v <= math.MaxFloat32 {
			ceiling = v
		}
	}
	for i, v := range samples {
		if v > 0 {
			samples[i] = min(v, ceiling)
		} else {
			samples[i] = 0
		}
	}
}
