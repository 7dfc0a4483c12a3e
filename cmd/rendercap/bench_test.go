package main

import (
	"bytes"
	"encoding/csv"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"rendercap/cmd/internal/bench"
	"rendercap/internal/testkit"
)

func smallBench(t *testing.T, args ...string) *process {
	return rendercap(t, append([]string{"bench", "--size", "96x64", "--warmup", "3", "--frames", "30"}, args...)...)
}

func benchReport(t *testing.T, p *process) (r bench.Report) {
	t.Helper()
	testkit.Must(t, json.Unmarshal([]byte(p.stdout.String()), &r))
	return r
}

func partNames(parts []bench.Part) string {
	var names []string
	for _, p := range parts {
		if p.Max > 0 {
			names = append(names, p.Name)
		}
	}
	return strings.Join(names, " ")
}

func TestBenchWritesEveryOutput(t *testing.T) {
	f, dir := newFolder(t), t.TempDir()
	at := func(name string) string { return filepath.Join(dir, name) }
	r := benchReport(t, smallBench(t, "--workload", "objects", "--scale", "20", "--json", "-o", string(f),
		"--csv", at("csv"), "--trace", at("trace"), "--cpuprofile", at("cpu"), "--memprofile", at("mem")).exits(0))

	if min(r.FPS, r.FPSToFiles, r.FirstFrame, r.Host.P50) <= 0 || r.Host.P50 >= r.Latency.P50 || r.PeakRSS < 10e6 || r.Setup.Device.Validating {
		t.Errorf("the report is %+v", r)
	}
	if got := partNames(r.Stages) + "; " + partNames(r.Passes); got != "apply plan record submit wait encode write; scene readback" {
		t.Errorf("the parts that took time are %s", got)
	}
	if run := f.run(t); !run.Complete || len(run.Frames) != 33 || run.Settings.Frames != 33 {
		t.Errorf("the capture is %+v", run)
	}

	rows, err := csv.NewReader(bytes.NewReader(readFile(t, at("csv")))).ReadAll()
	testkit.Must(t, err)
	var latencies []float64
	for _, row := range rows {
		if row[0] == "latency" {
			ms, err := strconv.ParseFloat(row[slices.Index(rows[0], "latency_ms")], 64)
			testkit.Must(t, err)
			latencies = append(latencies, ms)
		}
	}
	if slices.Sort(latencies); len(rows) != 1+4*30 || latencies[14] != r.Latency.P50 || latencies[29] != r.Latency.Max {
		t.Errorf("the CSV has %d rows and latencies %v; the report has %+v", len(rows), latencies, r.Latency)
	}

	mustNest(t, at("trace"), 4*30)
	for _, name := range []string{"cpu", "mem"} {
		if !bytes.HasPrefix(readFile(t, at(name)), []byte("\x1f\x8b")) {
			t.Errorf("the %s profile is not gzipped, as pprof's are", name)
		}
	}
}

// mustNest checks that on each thread of a trace, any two spans are apart or one holds the other.
func mustNest(t *testing.T, path string, frames int) {
	t.Helper()
	type event struct {
		Name     string `json:"name"`
		Thread   int    `json:"tid"`
		Start    int    `json:"ts"`
		Duration int    `json:"dur"`
	}
	open, count := map[int][]int{}, map[string]int{} // by thread, the ends of the spans that are open
	last := map[int]int{}
	for _, e := range readJSON[struct {
		Events []event `json:"traceEvents"`
	}](t, path).Events {
		ends := slices.DeleteFunc(open[e.Thread], func(end int) bool { return end <= e.Start })
		if e.Start < last[e.Thread] || len(ends) > 0 && e.Start+e.Duration > slices.Min(ends) {
			t.Fatalf("%+v does not fit in spans that end at %v", e, ends)
		}
		open[e.Thread], last[e.Thread] = append(ends, e.Start+e.Duration), e.Start
		count[e.Name]++
	}
	if count["frame"] != frames || count["scene"] == 0 || count["encode"] == 0 {
		t.Errorf("the trace has %v", count)
	}
}

func TestBenchFloorDrawsOneColour(t *testing.T) {
	f := newFolder(t)
	out := smallBench(t, "--workload", "triangles", "--scale", "300", "--floor", "--frames", "1", "--detail=false", "-o", string(f)).exits(0).stdout.String()
	mustContain(t, out, "triangles at scale 300 in a constant colour", "vulkan: ", "software driver", "to files", "delta to pixels", "###")
	img, colours := f.color(t, 3), map[uint32]bool{}
	for i := range 96 * 64 {
		red, _, _, _ := img.At(i%96, i/96).RGBA()
		colours[red] = true
	}
	if len(colours) != 2 {
		t.Errorf("the frame has %d colours, want the mesh's and the background's", len(colours))
	}
}

func TestBenchJudgesABaseline(t *testing.T) {
	run := func(args ...string) *process {
		return smallBench(t, append([]string{"--workload", "tiles", "--scale", "9", "--adapter", "null", "--detail=false"}, args...)...)
	}
	base := benchReport(t, run("--json").exits(0))
	scaled := func(speed float64) string {
		r := base
		r.FPS, r.Latency.P50, r.Latency.P95 = r.FPS*speed, r.Latency.P50/speed, r.Latency.P95/speed
		var text strings.Builder
		testkit.Must(t, r.WriteJSON(&text))
		return writeFile(t, "base.json", text.String())
	}
	run("--baseline", scaled(1e6)).fails(exitVerdict, "worse than the baseline by more than 10%", "fps -", "latency_ms.p50 +")
	slow, out := scaled(1e-6), newFolder(t)
	mustContain(t, run("--baseline", slow).exits(0).stdout.String(), "improved")
	for args, want := range map[string]string{
		"--scale 16":         "scale was 9, and is 16",
		"--workload objects": `settings.input was "tiles", and is "objects"`,
		"--size 8x8":         "settings.size was [96,64], and is [8,8]",
		"--adapter debug":    "device.name was",
		"--frames 31":        "settings.frames was 30, and is 31",
	} {
		run(plus(strings.Fields(args), "--baseline", slow, "-o", string(out))...).fails(exitUsage, want, "--force-baseline")
	}
	out.mustNotExist(t)
	forced := []string{"--baseline", slow, "--scale", "16", "--force-baseline"}
	mustContain(t, run(forced...).exits(0).stdout.String(), "improved", "scale was 9, and is 16")
	mustContain(t, run(plus(forced, "--json")...).exits(0).stderr.String(), "scale was 9, and is 16")
}

func TestBenchKnowsAnInputByItsContent(t *testing.T) {
	run := func(name, text string, args ...string) *process {
		return smallBench(t, plus(args, writeFile(t, name, text), "--adapter", "null", "--detail=false")...)
	}
	base := writeFile(t, "base.json", run("a.json", `{"scenario": 1}`, "--json").exits(0).stdout.String())
	run("renamed.json", `{"scenario": 1}`, "--baseline", base, "--threshold", "1000000").exits(0)
	run("a.json", `{"scenario": 1} {"ops": []}`, "--baseline", base).fails(exitUsage, "input_sha256")
}

func TestBenchTimesTheRestOfAScenario(t *testing.T) {
	path := writeFile(t, "s.json", `{"scenario": 1} {"frame": 24, "ops": [{"op": "remove", "id": 1}]}`)
	p := rendercap(t, "bench", path, "--adapter", "null", "--json").exits(exitVerdict)
	mustContain(t, p.stderr.String(), "1 delta did not apply")
	if got := benchReport(t, p).Setup.Settings.Frames; got != 25-bench.DefaultWarmup {
		t.Errorf("%d frames were timed", got)
	}
	mustContain(t, smallBench(t, path, "--adapter", "null").exits(exitVerdict).stdout.String(), "ends with frame 24, but frames 3 to 32")
}

func TestBenchRefuses(t *testing.T) {
	kept := writeFile(t, "kept.csv", "mine")
	baseline := func(text string) string { return "--baseline " + writeFile(t, "b.json", text) }
	for args, want := range map[string]string{
		"--workload trees":             "objects, triangles, crowd, tiles",
		"--workload crowd --scale 0":   "from 1 to",
		"--workload crowd a.glb":       "not both",
		"--scale 5":                    "needs --workload",
		"--warmup 0":                   "--warmup is 0",
		"--floor":                      "needs --adapter vulkan",
		"--threshold 5":                "needs --baseline",
		"--baseline b --threshold NaN": "--threshold is NaN",
		"--trace " + kept + "/t":       "there is no folder",
		"--overwrite --csv " + kept + " --trace " + kept:              "two outputs",
		"absent.glb --overwrite --csv " + kept:                        "absent.glb",
		"-o " + filepath.Dir(kept):                                    filepath.Dir(kept),
		baseline(`{"scenario": 1}`):                                   "b.json: not a report",
		baseline(`{"bench": 1, "fps": "many"}`):                       "b.json:1:",
		baseline(`{"bench": 1, "fps": -1, "latency_ms": {"p50": 1}}`): "fps is -1",
	} {
		smallBench(t, append(strings.Fields(args), "--adapter", "null")...).fails(exitUsage, want)
	}
	if got, _ := os.ReadFile(kept); string(got) != "mine" {
		t.Errorf("a refused run left %q in its CSV", got)
	}
}

func TestBenchBudget(t *testing.T) {
	r := benchReport(t, smallBench(t, "--adapter", "null", "--json", "--budget", "p95=1e-9,max=1e9").exits(1))
	if b := r.Budgets; len(b) != 2 || !b[0].Missed || b[0].Measured != r.Latency.P95 || b[1].Missed {
		t.Errorf("the budgets are %+v, for %+v", b, r.Latency)
	}
}

func TestBenchAgainstAnotherInput(t *testing.T) {
	dir := t.TempDir()
	other := filepath.Join(dir, "other.json")
	testkit.Must(t, os.WriteFile(other, []byte(`{"scenario":1,"frames":5}`), 0o666))
	r := benchReport(t, smallBench(t, "--adapter", "null", "--workload", "objects", "--scale", "2", "--environment", "none", "--frames", "2",
		"--json", "-o", filepath.Join(dir, "out"), "--against", other, "--rounds", "8", "--threshold", "1e6").exits(0))
	isInput := func(d bench.Difference) bool { return d.Key == "settings.input" }
	if m := r.Against; m.Frames != 2 || len(m.Slowdowns) != 4 || !slices.ContainsFunc(m.Differences, isInput) {
		t.Errorf("the result is %+v", m)
	}
	if left, err := os.ReadDir(dir); err != nil || len(left) != 2 {
		t.Errorf("beside the capture are %v, %v", left, err)
	}
}

func TestBenchAgainstAnotherBuild(t *testing.T) {
	// The other build is a script that reports frames faster than any real one.
	other := filepath.Join(t.TempDir(), "other")
	testkit.Must(t, os.WriteFile(other, []byte("#!/bin/sh\necho '{\"bench\":1,\"fps\":1e12,\"latency_ms\":{\"p50\":1e-9}}'\n"), 0o777))
	r := benchReport(t, smallBench(t, "--adapter", "null", "--workload", "objects", "--scale", "2", "--environment", "none", "--json", "--against", other, "--rounds", "8").exits(1))
	if m := r.Against; m.Verdict != "regressed" || m.Rounds != 8 || m.Frames != 30 || len(m.Slowdowns) != 2 {
		t.Errorf("the result is %+v", m)
	}
}
