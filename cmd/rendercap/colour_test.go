//go:build shareddata

package main

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"math"
	"os"
	"strings"
	"testing"

	"rendercap/internal/testkit"
)

// colourCase is a row of colour/cases.json, whose README describes it.
type colourCase struct {
	Name        string            `json:"name"`
	Variant     string            `json:"variant"`
	Model       string            `json:"model"`
	Size        [2]int            `json:"size"`
	Eye         []float64         `json:"eye"`
	Target      []float64         `json:"target"`
	FOV         float64           `json:"fov"`
	Background  []float64         `json:"background"`
	Environment string            `json:"environment"`
	References  map[string]string `json:"references"`
	Mask        string            `json:"mask"`
	Bound       float64           `json:"bound"`
}

func (c colourCase) args(t *testing.T) []string {
	list := func(v []float64) string { return strings.ReplaceAll(strings.Trim(fmt.Sprint(v), "[]"), " ", ",") }
	var model string
	for _, home := range []string{"colour", "gltf", "gltf-extensions"} {
		model = testkit.Data(t, home) + "/" + c.Model
		if _, err := os.Stat(model); err == nil {
			break
		}
	}
	environment := "none"
	if c.Environment != "" {
		environment = testkit.Data(t, "colour/"+c.Environment)
	}
	args := []string{
		model, "--size", fmt.Sprintf("%dx%d", c.Size[0], c.Size[1]), "--eye", list(c.Eye), "--target", list(c.Target),
		"--fov", fmt.Sprint(c.FOV), "--background", list(c.Background), "--environment", environment,
		"--exposure", "0", "--animation", "none", "--buffers", "color",
	}
	if c.Variant != "" {
		args = append(args, "--variant", c.Variant)
	}
	return args
}

func colourImage(t *testing.T, name string) image.Image {
	t.Helper()
	img, err := png.Decode(bytes.NewReader(readFile(t, testkit.Data(t, "colour/"+name))))
	testkit.Must(t, err)
	return img
}

// maskedError is the mean difference in 8-bit steps where the mask is not black.
func maskedError(a, b, mask image.Image) float64 {
	var sum, n float64
	for y := range mask.Bounds().Dy() {
		for x := range mask.Bounds().Dx() {
			if on, _, _, _ := mask.At(x, y).RGBA(); on > 0 {
				r1, g1, b1, _ := a.At(x, y).RGBA()
				r2, g2, b2, _ := b.At(x, y).RGBA()
				sum, n = sum+float64(max(r1, r2)-min(r1, r2)+max(g1, g2)-min(g1, g2)+max(b1, b2)-min(b1, b2))/257, n+3
			}
		}
	}
	return sum / n
}

func TestColourMatchesOtherRenderers(t *testing.T) {
	for _, c := range readJSON[[]colourCase](t, testkit.Data(t, "colour/cases.json")) {
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			ours, mask, least := captured(t, c.args(t)...).color(t, 0), colourImage(t, c.Mask), math.Inf(1)
			for _, reference := range c.References {
				least = min(least, maskedError(ours, colourImage(t, reference), mask))
			}
			if !(least <= c.Bound) {
				t.Errorf("the mean error to the nearer reference is %.2f steps, past %v", least, c.Bound)
			}
		})
	}
}
