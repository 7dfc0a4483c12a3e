package compat

import (
	"reflect"
	"slices"
	"testing"

	"rendercap/adapter"
	"rendercap/capture"
	"rendercap/capture/diff"
	"rendercap/capture/layout"
	"rendercap/cmd/internal/job"
	"rendercap/internal/testkit"
)

// replay captures an input, and returns the folder.
func replay(t *testing.T, input string) string {
	dir := t.TempDir()
	run, err := job.Start(job.Open(input), job.Options{Dir: dir, Settings: job.Settings{Validation: new(adapter.ValidationOff)}})
	testkit.Must(t, err)
	_, err = run.Capture(t.Context(), nil)
	testkit.Must(t, err)
	return dir
}

func TestEveryValueAndFileOfABundleIsRead(t *testing.T) {
	for dir, count := range map[string]int{v2 + "scenario-bundle": 7, v2 + "model-bundle": 7, v2 + "baselines/shots": 1} {
		index, files, err := layout.OpenBundle(dir)
		testkit.Must(t, err)
		mustHold(t, dir+"/bundle/index.json", index)
		if len(index.Files) != count {
			t.Errorf("%s: lists %v, want %d files", dir, index.Files, count)
		}
		for name := range index.Files {
			_, err := files.Read(name)
			testkit.Must(t, err)
		}
	}
}

// The pixels may differ, with the driver or with a release that corrects them.
func TestABundleReplaysItsScene(t *testing.T) {
	for _, dir := range []string{v2 + "scenario-bundle", v2 + "model-bundle"} {
		again := replay(t, dir)
		was, is := openCapture(t, dir), openCapture(t, again)
		is.Run.Settings.Validation = was.Run.Settings.Validation
		if !reflect.DeepEqual(is.Run.Settings, was.Run.Settings) {
			t.Errorf("%s: replays with %+v, want %+v", dir, is.Run.Settings, was.Run.Settings)
		}
		for _, frame := range was.Frames {
			want, err := was.Record(frame)
			testkit.Must(t, err)
			got, err := is.Record(frame)
			testkit.Must(t, err)
			sameKey := func(a, b capture.Draw) bool { return a.PipelineKey == b.PipelineKey }
			if got.SceneHash != want.SceneHash || got.Output != want.Output || !slices.Equal(got.Shaders, want.Shaders) || !slices.EqualFunc(got.Draws, want.Draws, sameKey) {
				t.Errorf("%s: frame %d replays as %+v, want %+v", dir, frame, got, want)
			}
		}
		report, err := diff.Compare(t.Context(), dir, again, diff.Options{})
		testkit.Must(t, err)
		if len(report.Problems) > 0 || report.FramesCompared != len(was.Frames) || report.Layer == diff.LayerScene {
			t.Errorf("%s: %s", dir, report.Summary)
		}
	}
}

func TestARecordingReplaysItsStoredModel(t *testing.T) {
	// That of its replay by the version that recorded it.
	const want = "fef3d3034dc288316e752b729bc00e34b21da12b091cd3076f4202e136aff364"
	record, err := openCapture(t, replay(t, v2+"recording.json")).Record(1)
	testkit.Must(t, err)
	if record.SceneHash != want || len(record.Draws) != 1 {
		t.Errorf("got %d draws of the scene %s, want one of %s", len(record.Draws), record.SceneHash, want)
	}
}
