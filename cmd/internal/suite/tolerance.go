package suite

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"rendercap/capture/diff"
	"rendercap/scene"
)

// tolerance is a layer of diff.Options: a nil field keeps what lies beneath.
type tolerance struct {
	Preset string `json:"preset,omitzero" schema:"enum=exact|cross-driver" doc:"Replaces the defaults' tolerance; the other keys then adjust it."`
	thresholds
	FLIP    *float64              `json:"flip,omitzero" schema:"min=0 max=1" doc:"Unless 0, the most that the mean FLIP error may be."`
	Numeric *float64              `json:"numeric,omitzero" schema:"min=0 max=1" doc:"How far numbers in records may differ, relative to the larger or to 1."`
	Objects map[string]thresholds `json:"objects,omitzero" doc:"By object id: what holds instead for the pixels that show that object."`
}

type thresholds struct {
	Color *int     `json:"color,omitzero" schema:"min=0 max=255" doc:"The threshold of a colour channel, in 8-bit steps."`
	Float *float64 `json:"float,omitzero" schema:"min=0 max=1" doc:"The threshold of a float channel, relative to the larger value or to 1."`
	Ratio *float64 `json:"ratio,omitzero" schema:"min=0 max=1" doc:"The share of the pixels that may lie beyond the threshold."`
}

func (t tolerance) over(o diff.Options, at string) (diff.Options, *fault) {
	if t.Preset != "" {
		var err error
		if o, err = diff.Preset(t.Preset); err != nil {
			return o, &fault{at + "/preset", err.Error()}
		}
	}
	bad := cmp.Or(t.apply(&o.Tolerance, at), set(&o.Tolerance.FLIP, t.FLIP, 1, at+"/flip"), set(&o.Numeric, t.Numeric, 1, at+"/numeric"))
	objects := map[scene.ObjectID]diff.Tolerance{}
	maps.Copy(objects, o.Objects)
	for _, key := range slices.Sorted(maps.Keys(t.Objects)) {
		id, err := strconv.ParseUint(key, 10, 32)
		if err != nil || key[0] == '0' {
			return o, &fault{at + "/objects", fmt.Sprintf("%q is not an object id, a whole number above 0", key)}
		}
		var limit diff.Tolerance
		bad = cmp.Or(bad, t.Objects[key].apply(&limit, at+"/objects/"+key))
		objects[scene.ObjectID(id)] = limit
	}
	o.Objects = objects
	return o, bad
}

func (t thresholds) apply(to *diff.Tolerance, at string) *fault {
	return cmp.Or(set(&to.Color, t.Color, 255, at+"/color"), set(&to.Float, t.Float, 1, at+"/float"), set(&to.Ratio, t.Ratio, 1, at+"/ratio"))
}

func set[T int | float64](field, given *T, most T, at string) *fault {
	switch {
	case given == nil:
	case *given < 0 || *given > most:
		return &fault{at, fmt.Sprintf("want a number from 0 to %v", most)}
	default:
		*field = *given
	}
	return nil
}
