package diff

import "rendercap/scene"

// Tolerance says how far images may differ. The zero value is exact.
type Tolerance struct {
	// Color is the threshold of a colour channel, in 8-bit steps.
	Color int `json:"color,omitzero"`
	// Float is the threshold of a float channel, relative to the larger value or to 1.
	Float float64 `json:"float,omitzero"`
	// Ratio is the share of the pixels that may lie beyond the threshold.
	Ratio float64 `json:"ratio,omitzero"`
	// FLIP, unless 0, is the most that the mean FLIP error of colour may be.
	FLIP float64 `json:"flip,omitzero"`
}

// Options configure [Compare]. The zero value is exact, and measures FLIP.
type Options struct {
	Tolerance Tolerance
	// Objects replaces Tolerance for the pixels that show an object on either
	// side. Its Ratio is a share of those pixels, and its FLIP is not used.
	Objects map[scene.ObjectID]Tolerance
	// Numeric is how far numbers in records may differ, relative to the larger or to 1.
	Numeric float64
	// NoFLIP saves the time that FLIP takes.
	NoFLIP bool
	// AllowOutside lets a record name an image outside its capture's folder.
	AllowOutside bool
}
