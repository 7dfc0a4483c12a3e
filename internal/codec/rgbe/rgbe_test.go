package rgbe

import (
	"slices"
	"strings"
	"testing"
)

const (
	head     = "#?RADIANCE\n# a comment\nFORMAT=32-bit_rle_rgbe\n\n"
	one, two = "\x80\x00\x00\x81", "\x80\x00\x00\x82" // red
	// Eight texels: red has a literal and a run, and each other channel one run.
	runs = "\x02\x02\x00\x08" + "\x02\x40\xc0\x86\x80" + "\x88\x00\x88\x00\x88\x81"
)

func TestLayouts(t *testing.T) {
	for file, red := range map[string][]float32{
		head + "-Y 2 +X 1\n" + one + two:                                  {1, 2},
		head + "+Y 2 +X 1\n" + one + two:                                  {2, 1},
		head + "-Y 1 -X 2\n" + one + two:                                  {2, 1},
		"#?RGBE\r\n\r\n-Y 1 +X 2\r\n" + two + "\xff\x00\x00\x00":          {2, 0},
		head + "-Y 1 +X 8\n" + runs:                                       {0.5, 1.5, 1, 1, 1, 1, 1, 1},
		head + "-Y 1 +X 259\n" + two + "\x01\x01\x01\x02\x01\x01\x01\x01": slices.Repeat([]float32{2}, 259),
	} {
		var want []float32
		for _, r := range red {
			want = append(want, r, 0, 0)
		}
		if m, err := Decode([]byte(file)); err != nil || !slices.Equal(m.Pixels, want) {
			t.Errorf("%q: got %v, %v", file, m, err)
		}
		for n := range len(file) {
			if _, err := Decode([]byte(file[:n])); err == nil {
				t.Errorf("%q is accepted", file[:n])
			}
		}
	}
}

func TestFaults(t *testing.T) {
	for file, want := range map[string]string{
		"P6":                                             "not a Radiance",
		"#?RADIANCE\nFORMAT=32-bit_rle_xyze\n\n":         "xyze",
		head + "+X 1 -Y 1\n" + one:                       "size line",
		head + "-Y 0 +X 1\n":                             "not positive",
		head + "-Y 99999 +X 1\n":                         "limit",
		head + "-Y 8000 +X 16000\n" + one:                "too few",
		head + "-Y 1 +X 9\n" + runs:                      "row 0: it has 8 pixels",
		head + "-Y 2 +X 8\n" + runs + runs[:4] + "\x89a": "row 1: a run",
		head + "-Y 1 +X 8\n" + runs[:4] + "\x00":         "a run",
		head + "-Y 1 +X 2\n\x01\x01\x01\x01":             "a run",
		head + "-Y 1 +X 2\n" + one + "\x01\x01\x01\x02":  "a run",
	} {
		if _, err := Decode([]byte(file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", file, err, want)
		}
	}
}
