package main

import (
	"bytes"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rendercap/internal/testkit"
)

// desk is a working folder with inputs of each kind, two captures and a file of the user's.
type desk struct {
	folder
	t *testing.T
}

func newDesk(t *testing.T) desk {
	d := desk{folder(t.TempDir()), t}
	const cube = `{"scenario": 1, "size": [16, 16], "frames": 2}
{"ops": [{"op": "mesh", "asset": 1, "shape": "cube"}, {"op": "spawn", "id": 1, "mesh": 1}]}
`
	for name, text := range map[string]string{
		"good.json":  cube,
		"bad.json":   cube + `{"frame": 1, "ops": [{"op": "remove", "id": 1}]}`,
		"typo.json":  cube + `{"frame": 1, "ops": [{"op": "remov"}]}`,
		"names.json": "\ufeff" + cube + `{"frame": 1, "ops": [{"op": "texture", "image": "t.gif"}, {"op": "model", "file": "m.gltf"}]}`,
		"m.gltf":     `{"buffers": [{"uri": "m%2Ebin"}]}`,
		"m.glb":      "glTF................" + `{"images": [{"uri": "t.gif"}]}` + "\x00\x01",
		"m.bin":      "bin", "t.gif": "texture", "sky.hdr": "sky", "token": "secret", "mine": "mine",
		"recording": string(readFile(t, "../../cmd/internal/compat/testdata/v1/recording.json")),
		"base.json": string(readFile(t, "../../cmd/internal/compat/testdata/v1/bench.json")),
	} {
		testkit.Must(t, os.WriteFile(d.join(name), []byte(text), 0o600))
	}
	d.do("capture good.json -o a").exits(0)
	d.do("capture bad.json -o b").exits(0)
	testkit.Must(t, os.Symlink("good.json", d.join("link")))
	testkit.Must(t, os.Link(d.join("good.json"), d.join("hard")))
	testkit.Must(t, os.Link(d.join("a/frames/000000.json"), d.join("hard-frame")))
	return d
}

// do prepares a quick run in the folder. A last word such as "<FILE" is its standard input.
func (d desk) do(line string) *process {
	line, stdin, piped := strings.Cut(line, " <")
	args := strings.Fields(line)
	switch args[0] {
	case "bench":
		args = append(args, "--adapter", "null", "--frames", "2", "--warmup", "1")
	case "capture", "serve", "bisect":
		args = append(args, "--adapter", "debug", "--validation", "off")
	}
	p := rendercap(d.t, args...)
	p.Dir = string(d.folder)
	if piped {
		file, err := os.Open(d.join(stdin))
		testkit.Must(d.t, err)
		d.t.Cleanup(func() { _ = file.Close() })
		p.Stdin = file
	}
	return p
}

func TestNoOutputReplacesAnInputOrAnother(t *testing.T) {
	d := newDesk(t)
	before := d.files(t)
	for want, lines := range map[string][]string{
		"an input": {
			"bench good.json --csv ./good.json", "bench good.json --trace link", "bench link --cpuprofile hard",
			"bench names.json --memprofile m.bin", "bench m.glb --csv t.gif", "bench --baseline base.json --csv base.json",
			"bench --environment sky.hdr --csv sky.hdr", "bench --module game=mine --csv mine",
			"bisect good.json bad.json -o hard", "bisect good.json names.json -o t.gif",
			"diff a b --html a/run.json", "diff a b --html b/frames/000001.color.png", "diff a b --html hard-frame",
			"diff a/run.json b/run.json --html b/deltas.jsonl", "diff t.gif sky.hdr --html t.gif",
			"serve --record recording <recording", "serve --token-file token --record token", "serve --asset-root . --record t.gif",
			"view names.json --record m.gltf", "capture names.json -o new --video t.gif",
			"capture --environment a/frames/000000.id.exr -o a",
		},
		"two outputs":    {"bench --csv new --trace ./new"},
		"another output": {"bench -o new --csv new/run.json", "serve -o a --record a/deltas.jsonl", "capture -o new.gif --video new.gif"},
	} {
		for _, line := range lines {
			name, rest, _ := strings.Cut(line, " ")
			d.do(name+" --overwrite "+rest).fails(exitUsage, want)
		}
	}
	if !maps.EqualFunc(before, d.files(t), bytes.Equal) {
		t.Error("a refused run changed a file")
	}
}

func TestAnOutputReplacesOnlyItsOwnKind(t *testing.T) {
	d := newDesk(t)
	outputs := []struct {
		file, line string
		code       int
	}{
		{"csv", "bench --csv FILE", 0}, {"trace", "bench --trace FILE", 0},
		{"cpu", "bench --cpuprofile FILE", 0}, {"mem", "bench --memprofile FILE", 0},
		{"page", "diff a b --html FILE", 1}, {"repro", "bisect good.json bad.json -o FILE", 1},
		{"recording", "serve --record FILE <good.json", 0}, // the release's is there
	}
	for _, o := range outputs {
		for _, file := range []string{o.file, o.file, os.DevNull} {
			d.do(strings.Replace(o.line, "FILE", file, 1)).exits(o.code)
		}
	}
	for _, o := range outputs {
		to := func(file string) *process { return d.do(strings.Replace(o.line, "FILE", file, 1)) }
		for _, other := range outputs {
			if other != o {
				to(other.file).fails(exitUsage, other.file, "--overwrite")
			}
		}
		to("typo.json").fails(exitUsage, "typo.json", "--overwrite")
		testkit.Must(t, os.WriteFile(d.join("mine"), []byte("mine"), 0o600))
		to("mine --overwrite").exits(o.code)
		to("mine").exits(o.code)
	}
	mustContain(t, d.do("bench --csv /dev/stdout").exits(0).stdout.String(), "run,frame,", "delta to pixels")
	d.do("diff a b --html b/report.html").exits(1)
}

func TestAFailedRunKeepsTheOldFile(t *testing.T) {
	d := newDesk(t)
	for _, line := range []string{"bench typo.json --overwrite --csv mine", "bisect good.json typo.json --overwrite -o mine", "serve --overwrite --record mine <typo.json"} {
		if d.do(line).exits(exitUsage); string(readFile(t, d.join("mine"))) != "mine" {
			t.Fatalf("%s lost the old file", line)
		}
	}
	drafts, err := filepath.Glob(d.join("mine.*.partial"))
	if err != nil || len(drafts) != 1 {
		t.Fatalf("want the failed run's recording beside the old file, got %v", drafts)
	}
	d.do("capture -o replay " + filepath.Base(drafts[0])).exits(0)
}
