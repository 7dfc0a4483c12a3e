//go:build shareddata

package difftest

import (
	"bytes"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"rendercap/adapter"
	"rendercap/capture/diff"
	"rendercap/cmd/internal/job"
	"rendercap/internal/jsonx"
	"rendercap/internal/testkit"
)

// editedPair is two models, and what testdata/edits.mjs did to make B of A.
type editedPair struct {
	Label string `json:"label"`
	A     string `json:"a"`
	B     string `json:"b"`
	// Edit is a key of editWords, or empty if there are only harmless edits.
	Edit string `json:"edit"`
	// Names are those, before and after, of what was edited and of the nodes that show it.
	Names    []string `json:"names"`
	Harmless []string `json:"harmless"`
}

// editWords holds, for each edit, the words of which a true headline has one.
var editWords = map[string]string{
	"move":      `moved|position|translation`,
	"turn":      `turned|rotat`,
	"scale":     `scale`,
	"recolour":  `colou?r`,
	"roughness": `roughness`,
	"metallic":  `metal`,
	"emissive":  `emissi`,
	"resize":    `32x32 to 4x4`,
	"repaint":   `texture|texels`,
	"decimate":  `vertices|triangles|indices`,
	"remove":    `removed|only in A|missing`,
	"add":       `added|only in B`,
	"dim":       `intensity`,
	"tint":      `colou?r`,
}

// toldBy reports whether a headline names the edited thing and the edit.
func (p *editedPair) toldBy(headline string) bool {
	return regexp.MustCompile(editWords[p.Edit]).MatchString(headline) &&
		slices.ContainsFunc(p.Names, func(name string) bool { return strings.Contains(headline, name) })
}

func editedPairs(t *testing.T) (pairs []editedPair) {
	const seeds = "48"
	args := []string{t.TempDir(), seeds}
	model := func(set, name string) {
		path, err := filepath.Abs(filepath.Join(testkit.Data(t, set), name))
		testkit.Must(t, err)
		args = append(args, path)
	}
	model("cases", "model-edits/base.gltf")
	for _, name := range []string{
		"CesiumMilkTruck", "Duck", "Fox", "BoxAnimated", "BoxTextured", "OrientationTest", "NegativeScaleTest", "TextureCoordinateTest",
	} {
		model("gltf", name+"/glTF-Binary/"+name+".glb")
	}
	model("gltf-extensions", "EmissiveStrengthTest/glTF-Binary/EmissiveStrengthTest.glb")
	testkit.Must(t, jsonx.Unmarshal(testkit.Node(t, "testdata/edits.mjs", args...), &pairs))
	return pairs
}

// blamedPixels counts the pixels that a report lays to anything, or cannot explain.
func blamedPixels(r *diff.Report) (n int) {
	for _, f := range r.Frames {
		n += f.Unexplained
		for _, c := range f.Findings {
			n += c.Pixels
		}
		for _, o := range f.Objects {
			n += o.Pixels
		}
	}
	return n
}

// The models are framed and exposed automatically, so an edit may move the camera too.
func TestTheTrueCauseIsTheHeadline(t *testing.T) {
	var host job.Host
	settings := job.Settings{Size: &job.Size{64, 48}, Validation: new(adapter.ValidationOff)}
	testkit.Must(t, host.LoadEnvironment(settings))
	dirs := map[string]string{}
	captured := func(model string) string {
		if dirs[model] == "" {
			dirs[model] = model + ".capture"
			j, err := job.Start(job.Open(model), job.Options{Settings: settings, Host: &host, Dir: dirs[model]})
			testkit.Must(t, err)
			_, err = j.Capture(t.Context(), nil)
			testkit.Must(t, err)
		}
		return dirs[model]
	}
	var visible, right, harmless, blamed int
	for _, p := range editedPairs(t) {
		a, b := captured(p.A), captured(p.B)
		r, err := diff.Compare(t.Context(), a, b, diff.Options{NoFLIP: true})
		testkit.Must(t, err)
		colorA, _ := colorAndIDs(t, a, 0)
		colorB, _ := colorAndIDs(t, b, 0)
		switch same := bytes.Equal(colorA, colorB); {
		case p.Edit == "":
			if harmless++; !same {
				t.Errorf("%s: %q changed the picture: %s", p.Label, p.Harmless, r.Summary)
			} else if n := blamedPixels(r); n > 0 {
				blamed++
				t.Errorf("%s: %q got %d pixels: %s", p.Label, p.Harmless, n, r.Summary)
			}
		case same: // the edit is out of sight, and has no pixels to be the cause of
		case p.toldBy(r.Summary):
			visible, right = visible+1, right+1
		default:
			visible++
			t.Logf("miss: %s: %s of %q with %q: %s", p.Label, p.Edit, p.Names, p.Harmless, r.Summary)
		}
	}
	_, err := host.Close()
	testkit.Must(t, err)
	t.Logf("the true cause is the headline of %d of %d visible edits; %d of %d harmless ones got pixels", right, visible, blamed, harmless)
	if visible < 300 || 100*right < 98*visible {
		t.Error("want at least 98% of at least 300")
	}
}
