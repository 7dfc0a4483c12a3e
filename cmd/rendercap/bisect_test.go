package main

import (
	"bytes"
	"path/filepath"
	"testing"

	"github.com/go-json-experiment/json"

	"rendercap/cmd/internal/bisect"
	"rendercap/internal/testkit"
)

func TestBisect(t *testing.T) {
	const start = `{"scenario": 1, "frames": 2}
{"ops": [{"op": "mesh", "asset": 1, "shape": "cube"}, {"op": "spawn", "id": 1, "mesh": 1}]}
`
	good := writeFile(t, "good.json", start)
	bad := writeFile(t, "bad.json", start+`{"frame": 1, "ops": [{"op": "remove", "id": 1}]}`)
	repro := filepath.Join(t.TempDir(), "repro.json")

	var report bisect.Report
	out := rendercap(t, "bisect", good, bad, "--size", "96x64", "--json", "-o", repro).exits(1).stdout.String()
	testkit.Must(t, json.Unmarshal([]byte(out), &report))
	if len(report.Causes) != 1 || report.Causes[0].Bad.Line != 3 || report.Output != repro {
		t.Errorf("want line 3 as the one cause, got %s", out)
	}
	if !bytes.Equal(readFile(t, captured(t, repro).path(1, "color.png")), readFile(t, captured(t, bad).path(1, "color.png"))) {
		t.Error("the written scenario does not give BAD's frame")
	}

	mustContain(t, rendercap(t, "bisect", good, good).exits(0).stdout.String(), "nothing differs")
	rendercap(t, "bisect", good, bad, "--at", "2").fails(2, "frames 0 to 1")
	rendercap(t, "bisect", good, writeFile(t, "empty.gltf", `{"asset": {"version": "2.0"}}`)).fails(2, "one of each")
	rendercap(t, "bisect", good, bad, "--budget", "0").fails(2, "a number of replays")
	rendercap(t, "bisect", good, writeFile(t, "typo.json", start+`{"ops": [{"op": "remov"}]}`)).fails(2, "typo.json:3")
}

func TestBisectBundles(t *testing.T) {
	const start = `{"scenario": 1, "size": [48, 32]}
{"ops": [{"op": "mesh", "asset": 1, "shape": "cube"}, {"op": "spawn", "id": 1, "mesh": 1}]}
`
	bundle := func(text string, flags ...string) string {
		return string(captured(t, append([]string{writeFile(t, "s.json", text), "--bundle"}, flags...)...))
	}
	good := bundle(start)
	for want, bad := range map[string]string{
		"inserted remove id 1":              bundle(start + `{"ops": [{"op": "remove", "id": 1}]}`),
		"header: view unset -> eye [3,3,3]": bundle(start, "--eye", "3,3,3"),
		"header: environment unset -> none": bundle(start, "--environment", "none"),
	} {
		mustContain(t, rendercap(t, "bisect", good, bad).exits(1).stdout.String(), "by 1 change", want)
	}
}
