package job

import (
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"rendercap/capture"
	"rendercap/internal/floats"
	"rendercap/scene"
)

// Departures says how a model would have been framed or exposed otherwise, but for [Options.Like].
func (c *Content) Departures() []string { return c.staging.departures }

// frame returns the box to frame: the model's own, or that which like was framed on.
func (st *staging) frame(set *rehearsal, like *capture.Run) scene.Box {
	st.automatic = append(st.automatic, capture.ChoiceCamera)
	if !set.box.Empty() {
		st.framed = &capture.Bounds{Min: set.origin.Add(floats.Widen(set.box.Min)), Max: set.origin.Add(floats.Widen(set.box.Max))}
	}
	own := st.framed
	if like == nil || like.Framed == nil || own != nil && *own == *like.Framed {
		return set.box
	}
	held := like.Framed
	if was, now := formatBounds(held, held), formatBounds(own, held); was != now {
		st.departures = append(st.departures, fmt.Sprintf("the bounds changed from %s to %s", was, now))
	}
	st.framed = held
	return scene.Box{Min: pointOr(&held.Min, set.origin, mgl32.Vec3{}), Max: pointOr(&held.Max, set.origin, mgl32.Vec3{})}
}

// expose returns the exposure in stops: the one that suits the model, or that which was chosen for like.
func (st *staging) expose(set *rehearsal, like *capture.Run) float32 {
	stops := chooseExposure(set)
	if like != nil && slices.Contains(like.Automatic, capture.ChoiceExposure) && like.Settings.Exposure != stops {
		st.departures = append(st.departures, fmt.Sprintf("the exposure that suits the lights changed from %g to %g stops", like.Settings.Exposure, stops))
		stops = like.Settings.Exposure
	}
	st.exposure, st.automatic = &stops, append(st.automatic, capture.ChoiceExposure)
	return stops
}

// formatBounds writes b to about a thousandth of the size of scale, which hides rounding.
func formatBounds(b, scale *capture.Bounds) string {
	if b == nil {
		return "nothing"
	}
	digits := 3 - int(math.Floor(math.Log10(max(scale.Max.Sub(scale.Min).Len(), 1e-9))))
	corner := func(p mgl64.Vec3) string {
		for i, v := range p {
			if p[i] = mgl64.Round(v, max(digits, 0)); p[i] == 0 {
				p[i] = 0 // not -0
			}
		}
		return "[" + formatPoint(p) + "]"
	}
	return corner(b.Min) + ".." + corner(b.Max)
}
