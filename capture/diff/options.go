package diff

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"rendercap/scene"
)

// Tolerance says how far images may differ. The zero value is exact.
type Tolerance struct {
	// Color is the threshold of a colour channel, in 8-bit steps.
	Color int `json:"color,omitzero"`
	// Float is the threshold of a float channel, relative to the larger value or to 1.
	Float float64 `json:"float,omitzero"`
	// Ratio is the share of the pixels that may lie beyond the threshold.
	Ratio float64 `json:"ratio,omitzero"`
	// FLIP, unless 0, is the most that the mean FLIP error of colour may be. With
	// neither Color nor Ratio, it alone judges colour.
	FLIP float64 `json:"flip,omitzero"`
}

// Options configure [Compare]. The zero value is exact, and measures FLIP.
type Options struct {
	Judge     Judge
	Tolerance Tolerance
	// Objects replaces Tolerance for the pixels that show an object on either
	// side. Its Ratio is a share of those pixels, and its FLIP is not used.
	Objects map[scene.ObjectID]Tolerance
	// Local keeps Tolerance.Ratio from excusing a changed object or patch, however
	// small a share of the image it is. Shifted edges and scattered pixels still pass.
	Local bool
	// Numeric is how far numbers in records may differ, relative to the larger or to 1.
	Numeric float64
	// NoFLIP saves the time that FLIP takes, unless Tolerance.FLIP needs it.
	NoFLIP bool
	// AllowOutside lets a capture name files outside its folder, by a path or a link.
	AllowOutside bool
}

// Set changes the fields that text names, as in "color=2,ratio=0.01".
func (t *Tolerance) Set(text string) error {
	for part := range strings.SplitSeq(text, ",") {
		key, value, _ := strings.Cut(strings.TrimSpace(part), "=")
		var err error
		if field := map[string]*float64{"float": &t.Float, "ratio": &t.Ratio, "flip": &t.FLIP}[key]; field != nil {
			*field, err = strconv.ParseFloat(value, 64)
		} else if key == "color" {
			t.Color, err = strconv.Atoi(value)
		} else {
			return fmt.Errorf("%q is no tolerance; want color=STEPS, float=X, ratio=X or flip=X", part)
		}
		if err != nil {
			return fmt.Errorf("%q is no value for %s", value, key)
		}
	}
	return t.validate()
}

// SetObject gives an object a tolerance of its own, as in "13:color=40". The
// fields that text leaves out are those of o.Tolerance.
func (o *Options) SetObject(text string) error {
	number, fields, found := strings.Cut(text, ":")
	id, err := strconv.ParseUint(number, 10, 32)
	if err != nil || !found {
		return fmt.Errorf("%q is not an object's id and tolerance, such as 13:color=40", text)
	}
	t := o.Tolerance
	t.FLIP = 0
	if err := t.Set(fields); err != nil {
		return err
	}
	if t.FLIP != 0 {
		return errors.New("flip is a tolerance of the whole image, not of an object")
	}
	if o.Objects == nil {
		o.Objects = map[scene.ObjectID]Tolerance{}
	}
	o.Objects[scene.ObjectID(id)] = t
	return nil
}

// Validate refuses an unknown judge, and a tolerance that is out of range.
func (o *Options) Validate() error {
	for _, id := range slices.Sorted(maps.Keys(o.Objects)) {
		t := o.Objects[id]
		if err := t.validate(); err != nil {
			return fmt.Errorf("object %d: %w", id, err)
		}
	}
	if err := inRange("numeric", o.Numeric, 1); err != nil {
		return err
	}
	return cmp.Or(o.Judge.validate(), o.Tolerance.validate())
}

func (t *Tolerance) validate() error {
	return cmp.Or(inRange("color", float64(t.Color), 255), inRange("float", t.Float, 2),
		inRange("ratio", t.Ratio, 1), inRange("flip", t.FLIP, 1))
}

func inRange(name string, value, most float64) error {
	if value >= 0 && value <= most {
		return nil
	}
	return fmt.Errorf("the %s tolerance is %v; want 0 to %v", name, value, most)
}

// Preset returns the options named exact or cross-driver.
func Preset(name string) (Options, error) {
	switch name {
	case "exact":
		return Options{}, nil
	case "cross-driver":
		// Between lavapipe and SwiftShader, up to 0.6% of a 320x180 frame lies beyond
		// these thresholds, nearly all on edges, which the two place differently.
		return Options{Tolerance: Tolerance{Color: 8, Float: 0.02, Ratio: 0.01}, Local: true, Numeric: 1e-5}, nil
	}
	return Options{}, fmt.Errorf("unknown preset %q; want exact or cross-driver", name)
}
