package main

import (
	"path/filepath"
	"testing"

	"rendercap/cmd/internal/suite"
)

func TestSuiteExitCodes(t *testing.T) {
	baselines, out := t.TempDir(), t.TempDir()
	path := writeFile(t, "suite.json", `{"suite": 1, "defaults": {"flags": ["--size", "32x32"]},
		"cases": [{"name": "a", "input": "empty.json"}, {"name": "b", "input": "empty.json"}]}`)
	writeBeside(t, path, "empty.json", `{"scenario": 1}`)
	test := func(args ...string) *process {
		return rendercap(t, append([]string{"test", path, "-o", out, "--baselines", baselines, "--validation", "on"}, args...)...)
	}
	missing := test()
	missing.fails(1, "2 failed")
	mustContain(t, missing.stdout.String(), filepath.Join(out, "report.html"))
	accept := " --validation=on --update --case b"
	mustContain(t, missing.stdout.String(), accept+"\n")
	mustContain(t, string(readFile(t, filepath.Join(out, "report.html"))), accept)
	mustContain(t, test("--update").exits(0).stdout.String(), "2 updated")
	one, two := t.TempDir(), t.TempDir()
	test("--shard", "1/2", "-o", one).exits(0)
	test("--shard", "2/2", "-o", two).exits(0)
	test("--merge", one).fails(1, "shard 2/2 is missing")
	if printed := test("--merge", one, two, "--json").exits(0).stdout.String(); printed != string(readFile(t, filepath.Join(out, "report.json"))) {
		t.Errorf("--json printed %s", printed)
	}

	test("--shard", "3/3").fails(2, "check nothing")
	test("--merge").fails(2, "folders")
	test("--asset-root", out).fails(2, "outside")
	test("--device", "no such device").exits(4)
	if r := readJSON[suite.Report](t, filepath.Join(out, "report.json")); r.Passed || r.Cases[1].Message != "not run" {
		t.Errorf("without a device, the report is %+v", r)
	}
}
