package main

import (
	"os"
	"reflect"
	"strings"
	"testing"

	"rendercap/internal/testkit"
)

var withoutDevice = []string{"--adapter", "debug", "--validation", "off", "--size", "8x8"}

// threeFrames is a scenario whose header ends the run, with a delta for each frame.
const threeFrames = `{"scenario": 1, "frames": 3}
{"frame": 0, "ops": []}
{"frame": 1, "ops": []}
{"frame": 2, "ops": []}`

func TestWhatFollowsTheLastFrame(t *testing.T) {
	const late = `{"frame": 3, "ops": []}` + "\n" + `{"frame": 5, "ops": []}`
	level := scenarioFile(t, threeFrames, late)
	for frames, want := range map[string]string{"": "2 deltas", "1": "2 deltas", "4": "1 delta ", "6": ""} {
		out, args := newFolder(t), plus(withoutDevice, level)
		if frames != "" {
			args = plus(args, "--frames", frames)
		}
		said := out.capture(t, args...).exits(0).stderr.String()
		for _, text := range []string{said, strings.Join(out.run(t).Warnings, "")} {
			if !strings.Contains(text, want) || strings.Contains(text, "frame 5") != (want != "") {
				t.Errorf("--frames %s: want a warning of %q, got %q", frames, want, text)
			}
		}
	}
	mustContain(t, rendercap(t, "check", level).exits(0).stdout.String(), "delta 4 is for frame 5")

	const lost = `{"frame": 2, "ops": [{"op": "texture", "asset": 1, "image": "lost.png"}]}`
	short := newFolder(t).capture(t, plus(withoutDevice, scenarioFile(t, threeFrames, lost), "--frames", "1")...).exits(0)
	if short.stderr.Len() > 0 {
		t.Errorf("a run that the flag cuts short warns: %s", short.stderr.String())
	}

	for _, garbage := range []string{"oops", `{"frame": 6, "ops": [}`, `{"foo": 1}`, `{"ops": [{"op": "spwan"}]}`, `{"scenario": 1}`, "7"} {
		out, level := newFolder(t), scenarioFile(t, threeFrames, late, garbage)
		out.capture(t, plus(withoutDevice, level)...).fails(exitUsage, "level.json:7:")
		if out.run(t).Complete {
			t.Errorf("the capture is complete despite %s", garbage)
		}
		rendercap(t, "check", level).fails(exitVerdict, "parse")
	}
	newFolder(t).capture(t, plus(withoutDevice, scenarioFile(t, threeFrames, "oops"), "--frames", "1")...).fails(exitUsage, "level.json:5:")
}

func TestUnreadableInputLeavesTheOldCapture(t *testing.T) {
	out, film := newFolder(t), writeFile(t, "old.mp4", "the old video")
	out.capture(t, plus(withoutDevice, scenarioFile(t, threeFrames))...).exits(0)
	before := out.files(t)
	for _, fault := range []string{
		`{"ops": [}`,
		`{"ops": [{"op": "spwan"}]}`,
		`{"ops": [{"op": "texture", "asset": 1, "image": "lost.png"}]}`,
		`{"ops": [{"op": "texture", "asset": 1, "image": "corrupt.png"}]}`,
		`{"frame": 8, "ops": []} {"frame": 9, "ops": []} oops`,
	} {
		level := scenarioFile(t, threeFrames, fault)
		writeBeside(t, level, "corrupt.png", greyTexel(t, 1)[:40])
		out.capture(t, plus(withoutDevice, level, "--overwrite", "--video", film)...).fails(exitUsage, "level.json:5:")

		p := out.capture(t, plus(withoutDevice, "/dev/stdin", "--overwrite", "--video", film)...)
		file, err := os.Open(level)
		testkit.Must(t, err)
		p.Stdin = file
		p.fails(exitUsage, "stdin:5:")
		testkit.Must(t, file.Close())

		if !reflect.DeepEqual(out.files(t), before) || string(readFile(t, film)) != "the old video" {
			t.Fatalf("%s cost the old capture or video", fault)
		}
	}
}

func TestOverwriteRefusesAnotherProgramsRun(t *testing.T) {
	const theirs = `{"capture": 1, "scene": "lobby"}`
	run := writeFile(t, "run.json", theirs)
	out := folder(strings.TrimSuffix(run, "run.json"))
	for _, flag := range []string{"--overwrite", "--resume"} {
		out.capture(t, plus(withoutDevice, flag)...).fails(exitUsage, "not the run.json of a capture")
	}
	if string(readFile(t, run)) != theirs {
		t.Error("it was replaced")
	}
}
