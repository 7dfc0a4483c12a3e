package job

import (
	"testing"

	"rendercap/adapter"
	"rendercap/capture"
	"rendercap/capture/check"
	"rendercap/internal/testkit"
	"rendercap/scene"
)

const visit = `{"scenario": 1, "size": [16, 16], "frames": 4}
	{"ops": [{"op": "mesh", "asset": 1, "shape": "cube"}, {"op": "spawn", "id": 1, "mesh": 1}, {"op": "fx_create", "id": 2}]}
	{"frame": 1, "ops": [{"op": "output", "size": [24, 8], "aa": "msaa", "exposure": 2, "tonemap": "none", "background": [0, 0, 1]}, {"op": "clock", "time": 0.5, "rate": 0}]}
	{"frame": 2, "expect": "invalid_value", "ops": [{"op": "output", "size": [0, 0], "aa": "none"}]}
	{"frame": 3, "ops": [{"op": "clock", "time": 0}]}`

func TestFlagsOverruleOutputOps(t *testing.T) {
	type output struct {
		size     Size
		aa       adapter.AA
		exposure float32
	}
	for flags, want := range map[string]output{
		"--kinds fx-lifecycle,frame-trace": {Size{24, 8}, adapter.AAMSAA, 2},
		"--size 16x16":                     {Size{16, 16}, adapter.AAMSAA, 2},
		"--aa none --exposure -1":          {Size{24, 8}, adapter.AANone, -1},
		"--export engine-native":           {Size{16, 16}, adapter.AATAA, 2},
	} {
		t.Run(flags, func(t *testing.T) {
			given, err := parse(flags)
			testkit.Must(t, err)
			dir := t.TempDir()
			j, err := Start(scenarioInput(t, visit), Options{Settings: given, Dir: dir})
			testkit.Must(t, err)
			_, err = j.CaptureTwice(t.Context(), nil) // the second run has only complete settings
			testkit.Must(t, err)
			r, err := capture.Open(dir)
			testkit.Must(t, err)
			defer r.Close()
			last, err := r.Record(3)
			testkit.Must(t, err)
			if got := (output{Size{last.PixelArtifact.Width, last.PixelArtifact.Height}, last.Output.AA, last.Output.Exposure}); got != want {
				t.Errorf("got %v, want %v", got, want)
			}
			report, err := check.Path(dir, check.Options{})
			testkit.Must(t, err)
			if !report.OK(false) {
				t.Errorf("check says %+v", report.Results)
			}
		})
	}
}

func TestLiveOverrulesAllButDerivedDeltas(t *testing.T) {
	given, err := parse("--size 16x16 --adapter null")
	testkit.Must(t, err)
	l, err := Start(Peer{}.Input(), Options{Settings: given})
	testkit.Must(t, err)
	ops := []scene.Op{&scene.SetOutput{Size: &[2]int{24, 8}}}
	testkit.Must(t, l.Apply(&scene.Delta{Ops: ops}))
	overruled := l.Renderer.Options().Width
	testkit.Must(t, l.Apply(&scene.Delta{Derived: true, Ops: ops}))
	if derived := l.Renderer.Options().Width; overruled != 16 || derived != 24 {
		t.Errorf("the width is %d and then %d, want 16 and 24", overruled, derived)
	}
	testkit.Must(t, l.Close(nil))
}
