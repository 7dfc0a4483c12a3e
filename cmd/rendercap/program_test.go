package main

import (
	"context"
	"fmt"
	"image/color"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	"rendercap/capture"
	"rendercap/internal/testkit"
	"rendercap/internal/testkit/xtest"
)

// buildEngine builds the layer, and testdata/engine, whose first lines describe its frames and its switches.
var buildEngine = sync.OnceValues(func() (string, error) {
	steps := [][]string{{"sh", "../internal/program/layer/build.sh", filepath.Join(scratch, "librendercap_layer.so")}}
	for name, stage := range map[string]string{"VERTEX": "vert", "FRAGMENT": "frag", "DIM": "frag", "COMPUTE": "comp"} {
		steps = append(steps, []string{"glslc", "-D" + name, "-fshader-stage=" + stage, "-mfmt=c", "-o", filepath.Join(scratch, name+".inc"), "testdata/engine/engine.glsl"})
	}
	path := filepath.Join(scratch, "engine")
	for _, step := range append(steps, []string{"cc", "-std=c11", "-Wall", "-Wextra", "-Werror", "-I", scratch, "-o", path, "testdata/engine/engine.c", "-lvulkan", "-lxcb"}) {
		if out, err := exec.CommandContext(context.Background(), step[0], step[1:]...).CombinedOutput(); err != nil {
			return "", fmt.Errorf("%s: %w\n%s", step[0], err, out)
		}
	}
	return path, nil
})

// testEngine is that program, and a display for it.
type testEngine struct{ path, display string }

func newTestEngine(t *testing.T) testEngine {
	t.Helper()
	path, err := buildEngine()
	testkit.Must(t, err)
	return testEngine{path, xtest.Start(t).Env()}
}

// run prepares a capture of four frames into f.
func (e testEngine) run(t *testing.T, f folder, switches string, flags ...string) *process {
	args := slices.Concat([]string{"run", "-o", string(f), "--frames", "4"}, flags, []string{"--", e.path}, strings.Fields(switches))
	return rendercap(t, args...).with(e.display)
}

// captured makes a capture that must succeed with no validation message.
func (e testEngine) captured(t *testing.T, switches string) folder {
	t.Helper()
	f := newFolder(t)
	mustHaveEnded(t, e.run(t, f, switches, "--validation", "on").exits(0))
	for frame := range 4 {
		if v := readJSON[capture.Record](t, f.path(frame, "json")).Validation; !v.Clean() {
			t.Errorf("%q, frame %d: validation says %v", switches, frame, v.Messages)
		}
	}
	return f
}

// mustHaveEnded checks that the process whose id the engine printed is gone.
func mustHaveEnded(t *testing.T, p *process) {
	t.Helper()
	_, rest, _ := strings.Cut(p.stderr.String(), "process ")
	line, _, _ := strings.Cut(rest, "\n")
	pid, err := strconv.Atoi(line)
	testkit.Must(t, err)
	if syscall.Kill(pid, 0) == nil {
		t.Errorf("%q left its program running", p.Args[1:])
	}
}

func TestProgramChangesAreExplained(t *testing.T) {
	e := newTestEngine(t)
	base := e.captured(t, "")
	mustContain(t, rendercap(t, "diff", string(base), string(e.captured(t, ""))).exits(0).stdout.String(), "identical: 4 frames")
	for switches, want := range map[string]string{
		"shader": "draw 'shadow/wheel' changed its fragment shader",
		"blend":  "draw 'shadow/wheel' changed its blend state (enable false to true)",
		"count":  "draw 'shadow/wheel' changed its count (vertices 6 to 3)",
		"tint":   "draw 'shadow/wheel' changed its push constants",
		"extra":  "draw 'shadow/mirror' is only in B",
		"groups": "dispatch 'cull' changed its count (groups x 2 to 4)",
		"swap":   "is at another place in the order",
	} {
		t.Run(switches, func(t *testing.T) {
			page := filepath.Join(t.TempDir(), "report.html")
			text := rendercap(t, "diff", string(base), string(e.captured(t, switches)), "--html", page).exits(1).stdout.String()
			mustContain(t, text, "first differs at frame 2: ", want)
			if strings.Count(text, "draw '")+strings.Count(text, "dispatch '") != 1 {
				t.Errorf("want one command named:\n%s", text)
			}
			for _, claim := range []string{"object", "delta", "drift", "unexplained"} {
				if strings.Contains(text, claim) {
					t.Errorf("the diff speaks of %q:\n%s", claim, text)
				}
			}
			mustContain(t, string(readFile(t, page)), want[strings.LastIndex(want, "'")+1:])
		})
	}
	t.Run("a cause that is not recorded", func(t *testing.T) {
		p := rendercap(t, "diff", string(base), string(e.captured(t, "grey")))
		mustContain(t, p.exits(1).stdout.String(), "frame 2: equal draws gave different pixels", "3,328 pixels")
	})
	t.Run("another moment", func(t *testing.T) {
		taken := func(switches string, flags ...string) string {
			f := newFolder(t)
			e.run(t, f, switches, flags...).exits(0)
			return string(f)
		}
		fixed := taken("", "--fixed-clock")
		for want, pair := range map[string][2]string{
			"frame 0: changed time from 0 to 0.016667, since --skip is 0 in A and 1 in B":         {fixed, taken("", "--fixed-clock", "--skip", "1")},
			"frame 1: changed time from 0.016667 to 0.033333, since --fps is 60 in A and 30 in B": {fixed, taken("", "--fixed-clock", "--fps", "30")},
			"frame 1: changed time from 0.016667 to 0, since only A has --fixed-clock":            {fixed, string(base)},
			"may be that --skip is 0 in A and 16 in B, or the contents":                           {taken("grey"), taken("grey", "--skip", "16")}, // the draws repeat
		} {
			mustContain(t, rendercap(t, "diff", pair[0], pair[1]).exits(1).stdout.String(), want)
		}
	})
	t.Run("dynamic state", func(t *testing.T) {
		p := rendercap(t, "diff", string(e.captured(t, "dynamic secondary")), string(e.captured(t, "dynamic secondary cull")))
		mustContain(t, p.exits(1).stdout.String(), "frame 2: draw 'shadow/wheel' changed its raster state")
	})
	t.Run("without labels", func(t *testing.T) {
		p := rendercap(t, "diff", string(e.captured(t, "bare")), string(e.captured(t, "bare extra shader")))
		mustContain(t, p.exits(1).stdout.String(), "frame 2: draw #2 changed its fragment shader", "draw #1 is only in B")
	})
	t.Run("check and inspect", func(t *testing.T) {
		rendercap(t, "check", string(base), "--strict").exits(0)
		mustContain(t, rendercap(t, "inspect", string(base)).exits(0).stdout.String(), "dispatch \"cull\"", "draw \"shadow/wheel\"", "vertices 6")
		mustContain(t, rendercap(t, "inspect", string(base), "--pixel", "20,4").exits(0).stdout.String(), "color  0 255 0")
	})
}

func TestProgramIsSeenHoweverItSubmits(t *testing.T) {
	e := newTestEngine(t)
	for _, switches := range []string{"reuse", "secondary reuse submit2", "dynamic indirect", "resize"} {
		t.Run(switches, func(t *testing.T) {
			f := e.captured(t, switches)
			for frame := range 4 {
				program := readJSON[capture.Record](t, f.path(frame, "json")).Program
				var got []string
				for _, c := range program.Commands {
					got = append(got, c.Kind+" "+c.Label)
				}
				want := []string{"dispatch cull", "draw shadow/body", "draw shadow/wheel", "draw main/body"}
				if strings.Contains(switches, "indirect") {
					want[2] = "draw_indirect shadow/wheel"
					mustContain(t, strings.Join(program.Unseen, "\n"), "indirect")
				}
				if !slices.Equal(got, want) {
					t.Errorf("frame %d has %q; want %q", frame, got, want)
				}
				width, height := 64, 64
				if switches == "resize" && frame >= 2 {
					width, height = 96, 48
				}
				img := f.color(t, frame)
				if size := img.Bounds().Size(); size.X != width || size.Y != height {
					t.Fatalf("frame %d is %v; want %dx%d", frame, size, width, height)
				}
				// In eighths of the window.
				for at, want := range map[[2]int]color.NRGBA{{1, 1}: {255, 0, 0, 255}, {3, 1}: {0, 255, 0, 255}, {1, 5}: {0, 0, 255, 255}, {7, 7}: {0, 0, 0, 255}} {
					if got := color.NRGBAModel.Convert(img.At(at[0]*width/8, at[1]*height/8)); got != want {
						t.Errorf("frame %d has %v at %v; want %v", frame, got, at, want)
					}
				}
			}
		})
	}
}

func TestProgramThatEndsEarlyKeepsItsFrames(t *testing.T) {
	e := newTestEngine(t)
	for switches, want := range map[string]string{"crash": "segmentation fault", "exit": "exited"} {
		f := newFolder(t)
		p := e.run(t, f, switches).exits(1)
		mustHaveEnded(t, p)
		mustContain(t, p.stderr.String(), want)
		if run := f.run(t); run.Complete || !slices.Equal(run.Frames, []int{0, 1}) || !strings.Contains(run.Cause, want) {
			t.Errorf("%s: complete is %v, with the frames %v and the cause %q", switches, run.Complete, run.Frames, run.Cause)
		}
		f.color(t, 1)
	}
}

func TestProgramThatNeverPresentsIsEnded(t *testing.T) {
	p := newTestEngine(t).run(t, newFolder(t), "never", "--timeout", "1s").exits(1)
	mustContain(t, p.stderr.String(), "--timeout", "was ended")
	if strings.Contains(p.stderr.String(), "process ") { // a busy machine may not have let it get that far
		mustHaveEnded(t, p)
	}
}

func TestProgramBench(t *testing.T) {
	e := newTestEngine(t)
	args := []string{"bench", "--frames", "20", "--warmup", "2"}
	mustContain(t, rendercap(t, append(args, "--", e.path)...).with(e.display).exits(0).stdout.String(), "20 frames after 2", "CPU time", "between presents")
	out := rendercap(t, append(args, "--json", "--", e.path)...).with(e.display).exits(0).stdout.String()
	type times struct {
		P50 float64 `json:"p50"`
		Max float64 `json:"max"`
	}
	report := readJSON[struct {
		CPU     times `json:"cpu_ms"`
		Present times `json:"present_ms"`
	}](t, writeFile(t, "bench.json", out))
	for _, got := range []times{report.CPU, report.Present} {
		if got.P50 <= 0 || got.Max < got.P50 {
			t.Errorf("got the times %+v", got)
		}
	}
	rendercap(t, "bench", "--orbit", "--", e.path).fails(2, "--orbit")
}

func TestProgramAsSuiteCase(t *testing.T) {
	e := newTestEngine(t)
	const text = `{"suite": 1, "cases": [{"name": "cart", "command": ["./game"%s], "flags": ["--frames", "3"]}]}`
	path, out := writeFile(t, "suite.json", fmt.Sprintf(text, "")), filepath.Join(t.TempDir(), "results")
	testkit.Must(t, os.Symlink(e.path, filepath.Join(filepath.Dir(path), "game")))
	test := func(args ...string) *process {
		return rendercap(t, append([]string{"test", path, "-o", out}, args...)...).with(e.display)
	}
	test("--update").fails(2, "cart", "--allow-commands")
	folder(out).mustNotExist(t)
	test("--allow-commands", "--update").exits(0)
	test("--allow-commands").exits(0)
	writeBeside(t, path, "suite.json", fmt.Sprintf(text, `, "shader"`))
	mustContain(t, test("--allow-commands").exits(1).stdout.String(), "frame 2: draw 'shadow/wheel' changed its fragment shader")
	mustContain(t, string(readFile(t, filepath.Join(out, "junit.xml"))), "changed its fragment shader")
	writeBeside(t, path, "suite.json", fmt.Sprintf(text, `, "crash"`))
	test("--allow-commands", "--update").exits(1)
}
