package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"image"
	"image/png"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"rendercap/capture"
	"rendercap/capture/enginenative"
	"rendercap/capture/layout"
	"rendercap/internal/testkit"
)

var killRounds = flag.Int("kills", 1, "how many runs TestResume kills again and again")

// eventful is a scenario of 30 frames with TAA, particles, a cut and a rejected
// delta, which makes its exit code 1. Its texture is texel.png, beside it.
func eventful(t *testing.T) []string {
	parts := []string{redQuad, `{"frame": 0, "ops": [
		{"op": "texture", "asset": 3, "image": "texel.png"},
		{"op": "spawn", "id": 9}, {"op": "fx_create", "id": 9, "rate": 50}]}`}
	for frame := 1; frame < 30; frame++ {
		parts = append(parts, fmt.Sprintf(`{"frame": %d, "ops": [{"op": "update", "id": 7, "position": [%g, 0, 0]}]}`, frame, float64(frame)/31))
		switch frame {
		case 2:
			parts = append(parts, `{"ops": [{"op": "remove", "id": 8}]}`)
		case 5:
			parts = append(parts, `{"ops": [{"op": "cut"}]}`)
		}
	}
	level := scenarioFile(t, parts...)
	writeBeside(t, level, "texel.png", greyTexel(t, 10))
	return []string{level, "--size", "33x21", "--validation", "off", "--kinds", "all", "--export", "engine-native", "--reference", "2"}
}

func greyTexel(t *testing.T, grey byte) string {
	var file bytes.Buffer
	testkit.Must(t, png.Encode(&file, &image.Gray{Pix: []byte{grey}, Stride: 1, Rect: image.Rect(0, 0, 1, 1)}))
	return file.String()
}

func plus(args []string, more ...string) []string { return slices.Concat(args, more) }

// mustEqual checks that two captures have the same files, diagnostics aside.
func (f folder) mustEqual(t *testing.T, want folder) {
	t.Helper()
	got, all := f.files(t), want.files(t)
	if a, b := slices.Sorted(maps.Keys(got)), slices.Sorted(maps.Keys(all)); !slices.Equal(a, b) {
		t.Fatalf("got the files %q, want %q", a, b)
	}
	mustMatchFrames(t, f, want)
	for name, data := range all {
		if !strings.HasPrefix(name, "frames/") && !bytes.Equal(got[name], data) {
			t.Errorf("%s differs", name)
		}
	}
}

// mustBePartOf checks that each record in f has every file that its frame has in
// whole, that the manifest lists no other frame, and that `complete` tells the truth.
func (f folder) mustBePartOf(t *testing.T, whole folder) {
	t.Helper()
	r, err := capture.Open(string(f))
	testkit.Must(t, err)
	defer r.Close()
	if r.Run.Complete {
		f.mustEqual(t, whole)
	}
	got := f.files(t)
	for name, data := range whole.files(t) {
		var frame int
		if _, rest, ok := strings.Cut(name, "/"); !ok || name == layout.ManifestPath {
			continue
		} else if _, err := fmt.Sscanf(rest, "%d", &frame); err != nil {
			t.Fatal(name, err)
		}
		listed := strings.HasPrefix(name, enginenative.Dir) && bytes.Contains(got[layout.ManifestPath], []byte(enginenative.FrameDir(frame)+"/"))
		if (listed || slices.Contains(r.Frames, frame)) && name != layout.RecordPath(frame) && !bytes.Equal(got[name], data) {
			t.Errorf("frame %d is claimed, but %s is not whole", frame, name)
		}
	}
	for _, frame := range r.Frames {
		_, err := r.Record(frame)
		testkit.Must(t, err)
	}
}

// await returns once a started run has made a condition true.
func await(t *testing.T, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(200 * time.Microsecond) {
		if time.Now().After(deadline) {
			t.Fatal("the run makes no progress")
		}
	}
}

func (f folder) has(frame int) func() bool {
	return func() bool {
		_, err := os.Stat(f.path(frame, "json"))
		return err == nil
	}
}

func (f folder) join(name string) string { return filepath.Join(string(f), name) }

func TestResume(t *testing.T) {
	args, whole := eventful(t), newFolder(t)
	resume := plus(args, "--resume")
	verdict := whole.capture(t, resume...).exits(exitVerdict).stderr.String() // no folder: a new run
	mustContain(t, verdict, "1 rejected delta", "at frame 2")
	finish := func(t *testing.T, out folder) string {
		t.Helper()
		p := out.capture(t, resume...).exits(exitVerdict)
		if got := strings.ReplaceAll(p.stderr.String(), string(out), string(whole)); got != verdict {
			t.Errorf("the verdict is %q, want %q", got, verdict)
		}
		out.mustEqual(t, whole)
		return p.stdout.String()
	}

	t.Run("after kills", func(t *testing.T) {
		random := rand.New(rand.NewPCG(1, 2))
		for range *killRounds {
			// The first kill comes as --overwrite deletes, the rest as --resume draws.
			out := whole.copied(t)
			for frame := -1; frame < 30; frame += 1 + random.IntN(20) {
				p, ready := out.capture(t, resume...), out.has(frame)
				if frame < 0 {
					p, ready = out.capture(t, plus(args, "--overwrite")...), func() bool { return !out.run(t).Complete }
				}
				testkit.Must(t, p.Start())
				await(t, ready)
				time.Sleep(time.Duration(random.IntN(4000)) * time.Microsecond)
				_ = p.Process.Kill() // it may have ended
				_ = p.Wait()
				out.mustBePartOf(t, whole)
			}
			finish(t, out)
		}
	})

	t.Run("holes, damage and a torn log", func(t *testing.T) {
		out := whole.copied(t)
		log := readFile(t, out.join("deltas.jsonl"))
		testkit.Must(t, errors.Join(
			os.Remove(out.path(3, "json")), os.Remove(out.path(8, "id.exr")), os.Remove(out.path(9, "frame-trace.json")),
			os.Remove(out.join("engine_native/000012/variance.exr")), os.Truncate(out.path(20, "color.png"), 60),
			os.Truncate(out.path(21, "json"), 0), os.WriteFile(out.path(22, "json.partial"), nil, 0o600),
			os.Truncate(out.join("deltas.jsonl"), int64(bytes.Index(log, []byte(`{"frame":27,`))+20)),
		))
		mustContain(t, finish(t, out), "30 of 30 frames", "kept 21 frames")
		if !bytes.Equal(readFile(t, out.path(26, "json")), readFile(t, whole.path(26, "json"))) {
			t.Error("a whole frame was drawn again")
		}
	})

	t.Run("damage in a complete capture", func(t *testing.T) {
		edit := func(old, with string) func([]byte) []byte {
			return func(data []byte) []byte { return bytes.Replace(data, []byte(old), []byte(with), 1) }
		}
		flip := func(data []byte) []byte { data[len(data)-20] ^= 1; return data }
		add := func(data []byte) []byte { return append(data, "oops"...) }
		dropLast := func(data []byte) []byte { return data[:bytes.LastIndexByte(data[:len(data)-1], '\n')+1] }
		type damage map[string]func([]byte) []byte
		for _, c := range []struct {
			damage
			kept int
		}{
			{damage{
				"frames/000000.color.png": flip, "frames/000001.id.exr": flip, "frames/000002.json": edit(`"near":0.1`, `"near":0.2`),
				"frames/000003.frame-trace.json": edit("end_frame", "end_flame"), "frames/000004.fx-lifecycle.jsonl": dropLast,
				"engine_native/000007/history_color.exr": flip, "engine_native/000009/metadata.json": edit("TAA", "AAA"),
			}, 23},
			{damage{"engine_native/manifest.json": edit("000003", "000004")}, 30},
			{damage{"deltas.jsonl": add}, 30},
			{damage{"deltas.jsonl": dropLast}, 29},
			{damage{"deltas.jsonl": edit(`"id":8`, `"id":6`)}, 2},
		} {
			out := whole.copied(t)
			for name, change := range c.damage {
				testkit.Must(t, os.WriteFile(out.join(name), change(readFile(t, out.join(name))), 0o600))
			}
			rendercap(t, "check", string(out)).fails(exitVerdict, "checksums")
			mustContain(t, finish(t, out), fmt.Sprintf("kept %d frames", c.kept))
		}
	})

	t.Run("after a full disk", func(t *testing.T) {
		// The log is the first file to outgrow the limit. SwiftShader would die of
		// it, as it keeps compiled code in a memory file.
		out, whole := newFolder(t), newFolder(t)
		whole.capture(t, args...).with(testkit.Lavapipe).exits(exitVerdict)
		p := out.capture(t, args...).with(testkit.Lavapipe)
		p.under("prlimit", fmt.Sprint("--fsize=", len(readFile(t, whole.join("deltas.jsonl")))-300))
		p.fails(exitEnvironment, "cannot write", string(out), "file too large")
		if run := out.run(t); run.Complete || !strings.Contains(run.Cause, "file too large") {
			t.Errorf("run.json has complete %v and the cause %q", run.Complete, run.Cause)
		}
		out.mustBePartOf(t, whole)
		out.capture(t, resume...).with(testkit.Lavapipe).exits(exitVerdict)
		out.mustEqual(t, whole)
	})

	t.Run("complete", func(t *testing.T) {
		out := whole.copied(t)
		testkit.Must(t, os.Chtimes(out.join("run.json"), time.Unix(1, 0), time.Unix(1, 0)))
		mustContain(t, finish(t, out), "kept 30 frames")
		info, err := os.Stat(out.join("run.json"))
		testkit.Must(t, err)
		if info.ModTime().Unix() != 1 || !reflect.DeepEqual(out.files(t), whole.files(t)) {
			t.Error("a complete capture was written to")
		}
	})

	t.Run("refusals", func(t *testing.T) {
		out := whole.copied(t)
		testkit.Must(t, os.Remove(out.path(0, "json")))
		before := out.files(t)
		out.capture(t, plus(resume, "--overwrite")...).fails(exitUsage, "--resume", "--overwrite")
		out.capture(t, plus(resume, "--size", "8x8", "--eye", "1,2,3", "--module", "game="+args[0])...).
			fails(exitUsage, "settings.size was [33,21] and is [8,8]", "settings.eye was not set", "module game")
		writeBeside(t, args[0], "texel.png", greyTexel(t, 11))
		out.capture(t, resume...).fails(exitUsage, "a file that the input refers to", "texture with asset id 3")
		writeBeside(t, args[0], "level.json", string(readFile(t, args[0]))+"\n")
		out.capture(t, resume...).fails(exitUsage, "the input has changed")
		if !reflect.DeepEqual(out.files(t), before) {
			t.Error("a refused run changed the capture")
		}
	})
}

// under has another program, such as prlimit, start the run.
func (p *process) under(wrapper ...string) *process {
	p.Path, p.Args = "/usr/bin/env", slices.Concat([]string{"env"}, wrapper, p.Args)
	return p
}

func TestOneRunOwnsAFolderUntilItEnds(t *testing.T) {
	args := []string{"--adapter", "debug", "--validation", "off", "--orbit", "--frames", "1000000", "--size", "8x8"}
	out := newFolder(t)
	first := out.capture(t, args...)
	testkit.Must(t, first.Start())
	await(t, out.has(2))
	testkit.Must(t, first.Process.Signal(syscall.SIGSTOP))
	for _, flag := range []string{"--resume", "--overwrite"} {
		out.capture(t, plus(args, flag)...).fails(exitUsage, "another run is writing")
	}
	testkit.Must(t, errors.Join(first.Process.Signal(os.Interrupt), first.Process.Signal(syscall.SIGCONT)))
	first.fails(exitInterrupted, "interrupted")

	written := len(out.run(t).Frames)
	second := out.capture(t, plus(args, "--resume")...)
	testkit.Must(t, second.Start())
	await(t, out.has(written))
	testkit.Must(t, second.Process.Signal(os.Interrupt))
	mustContain(t, second.exits(exitInterrupted).stdout.String(), fmt.Sprintf("kept %d frames", written))
	if frames := out.run(t).Frames; len(frames) <= written || frames[len(frames)-1] != len(frames)-1 {
		t.Errorf("after %d frames and a resume, run.json lists %v", written, frames)
	}
}

func TestAFolderThatCannotBeWritten(t *testing.T) {
	locked := t.TempDir()
	testkit.Must(t, os.Chmod(locked, 0o555))
	for _, out := range []folder{folder(locked), folder(filepath.Join(locked, "below"))} {
		p := out.capture(t, "--adapter", "null", "--validation", "off")
		if os.Geteuid() == 0 { // who may write anywhere
			p.under("setpriv", "--bounding-set=-dac_override")
		}
		p.fails(exitEnvironment, string(out), fs.ErrPermission.Error())
	}
}

func TestTheAssetRootConfinesTheEnvironment(t *testing.T) {
	level, out := scenarioFile(t, redQuad), newFolder(t)
	args := []string{level, "--adapter", "null", "--validation", "off", "--asset-root", filepath.Dir(level), "--environment"}
	out.capture(t, plus(args, writeFile(t, "sky.hdr", greenSky))...).fails(exitUsage, "--environment", "outside the asset root")
	out.capture(t, plus(args, writeBeside(t, level, "sky.hdr", greenSky))...).exits(0)
}
