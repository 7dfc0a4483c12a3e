package main

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rendercap/internal/testkit"
)

// folder makes files, each executable, and returns where they are.
func folder(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, text := range files {
		path := filepath.Join(dir, name)
		testkit.Must(t, os.MkdirAll(filepath.Dir(path), 0o777))
		testkit.Must(t, os.WriteFile(path, []byte(text), 0o777))
	}
	return dir
}

func contains(t *testing.T, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			t.Errorf("%q is missing from:\n%s", want, text)
		}
	}
}

func TestEachModelIsFoundOnce(t *testing.T) {
	dir := folder(t, map[string]string{"a/Duck.gltf": "", "b/Duck.glb": "", "c/Duck.glb": "", "Box.gltf": "", "Box.bin": ""})
	models, err := findModels([]string{dir}, "")
	if err != nil || len(models) != 2 || models[0].name != "Box" || !strings.HasSuffix(models[1].path, "b/Duck.glb") {
		t.Errorf("got %v and %v", models, err)
	}
	if _, err := findModels([]string{dir}, "Duck,Fox"); err == nil || !strings.Contains(err.Error(), `"Fox"`) {
		t.Errorf("an absent name gave %v", err)
	}
	if _, err := findModels([]string{t.TempDir()}, ""); err == nil {
		t.Error("an empty folder was accepted")
	}
}

func TestRatiosAreTakenWithinRounds(t *testing.T) {
	var all table
	for _, round := range [][2]float64{{100, 20}, {90, 45}, {60, 25}} {
		all.add(toFiles, "Duck", round[0], round[1])
		all.add(toFiles, "WaterBottle", round[0], round[1])
	}
	all.add(allocations, "Duck", 10, 0)
	contains(t, all.markdown(),
		"| Duck | 90.0 | 25.0 | 2.40 (2.00 to 5.00) |", "| Duck | 10.0 |  |  |")
}

// Scripts stand in for the programs, so that every figure is known.
func TestAContestOfScripts(t *testing.T) {
	dir := folder(t, map[string]string{
		"Duck.glb": "", "Broken.glb": "", pygfxDriver: "",
		"python": "#!/bin/sh\n" + `echo 'RESULT {"readback_fps": 50, "png_fps": 40, "info": "other"}'`,
		"rendercap": `#!/bin/sh
fps=120 host=2
case "$*" in
*Broken*) echo 'not a model' >&2; exit 2 ;;
*--floor*) fps=240 ;;
*100000) host=22 ;;
esac
echo '{"fps": '$fps', "fps_to_files": 80, "host_ms": {"p50": '$host'}, "setup": {"device": {"name": "card"}}}'`,
	})
	t.Setenv("PATH", dir)
	var out bytes.Buffer
	err := run(t.Context(), []string{"-rendercap", "rendercap", "-python", "python", "-peers", dir, "-rounds", "1", dir}, &out, io.Discard)
	if !errors.Is(err, errFailed) {
		t.Errorf("got %v", err)
	}
	contains(t, out.String(),
		"| Duck | 80.0 | 40.0 | 2.00 |", "| Duck | 120 | 50.0 | 2.40 |",
		"the floor | Duck | 120 | 240 | 0.500 |", "| objects | 22.0 | 2.00 | 11.0 |",
		"apt-get install f3d", "pygfx ran on another device", "rendercap failed on Broken: exit status 2: not a model")
}
