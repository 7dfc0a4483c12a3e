package diff

import "fmt"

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
