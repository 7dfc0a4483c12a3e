package main

import (
	"encoding/binary"
	"math"
	"path/filepath"
	"reflect"
	"testing"

	"rendercap/adapter"
	"rendercap/capture"
	"rendercap/internal/testkit"
)

// capturedBy captures on a built-in adapter that needs no Vulkan driver, and has none.
func capturedBy(t *testing.T, name string, args ...string) folder {
	t.Helper()
	f := newFolder(t)
	f.capture(t, append([]string{"--adapter", name, "--validation", "auto"}, args...)...).with(noDriver(t)...).exits(0)
	return f
}

// frameOf returns a frame's record and those of its buffers that are asked for.
func frameOf(t *testing.T, f folder, frame int, buffers ...adapter.Buffer) (record *capture.Record, pixels [adapter.BufferCount][]byte) {
	t.Helper()
	r, err := capture.Open(string(f))
	testkit.Must(t, err)
	defer r.Close()
	record, err = r.Record(frame)
	testkit.Must(t, err)
	for _, b := range buffers {
		img, err := r.Image(record, b)
		testkit.Must(t, err)
		pixels[b] = img.Pixels
	}
	return record, pixels
}

// mustAgreeAcrossAdapters captures two frames on each built-in adapter. All must
// record the same draws. Where debug or vulkan has a surface, 99% of their ids
// must be equal, and 99% of their depths within 0.1%.
func mustAgreeAcrossAdapters(t *testing.T, args ...string) {
	t.Helper()
	args = append(args, "--frames", "2", "--aa", "none")
	none := capturedBy(t, "null", append(args, "--buffers", "none")...)
	args = append(args, "--buffers", "depth,id")
	flat, full := capturedBy(t, "debug", args...), captured(t, args...)
	for frame := range 2 {
		want, wantPixels := frameOf(t, full, frame, adapter.Depth, adapter.ID)
		byDebug, gotPixels := frameOf(t, flat, frame, adapter.Depth, adapter.ID)
		byNull, _ := frameOf(t, none, frame)
		for name, got := range map[string]*capture.Record{"debug": byDebug, "null": byNull} {
			if len(want.Draws) == 0 || got.SceneHash != want.SceneHash || !reflect.DeepEqual(got.Draws, want.Draws) {
				t.Errorf("frame %d: %s records %+v, and vulkan %+v", frame, name, got.Draws, want.Draws)
			}
		}
		for _, b := range []adapter.Buffer{adapter.Depth, adapter.ID} {
			agreed, judged := agreement(b, gotPixels[b], wantPixels[b])
			t.Logf("frame %d: %d of %d %s pixels agree", frame, agreed, judged, b)
			if 100*agreed < 99*judged {
				t.Error("want 99%")
			}
		}
	}
}

func agreement(b adapter.Buffer, got, want []byte) (agreed, judged int) {
	for i := 0; i < len(want); i += 4 {
		x, y := binary.LittleEndian.Uint32(got[i:]), binary.LittleEndian.Uint32(want[i:])
		if x == 0 && y == 0 {
			continue
		}
		judged++
		if x == y || b == adapter.Depth && math.Abs(float64(math.Float32frombits(x)/math.Float32frombits(y))-1) <= 0.001 {
			agreed++
		}
	}
	return agreed, judged
}

func TestBuiltInAdaptersAgreeOnTheExamples(t *testing.T) {
	for _, name := range []string{"demo", "fountain", "tiles-and-text"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			mustAgreeAcrossAdapters(t, filepath.Join(testkit.Root(t), "examples", name+".json"), "--fps", "2", "--size", "160x90")
		})
	}
}

func TestOnlyDefaultBuffersNarrowToTheAdapter(t *testing.T) {
	if record, _ := frameOf(t, capturedBy(t, "null", "--frames", "1"), 0); record.PixelArtifact != nil || len(record.Buffers) > 0 {
		t.Errorf("null recorded pixels: %+v, %+v", record.PixelArtifact, record.Buffers)
	}
	mustShowSomething(t, capturedBy(t, "debug", "--frames", "1").color(t, 0))

	header := writeFile(t, "header.json", `{"scenario": 1, "buffers": ["color"]}`)
	for want, args := range map[string][]string{
		"null lacks the buffer color":    {"--adapter", "null", header},
		"debug lacks the buffer normal":  {"--adapter", "debug", "--buffers", "id,normal"},
		"debug lacks the capability taa": {"--adapter", "debug", "--aa", "taa"},
	} {
		f := newFolder(t)
		f.capture(t, append(args, "--validation", "auto")...).fails(exitEnvironment, want)
		f.mustNotExist(t)
	}
}

func TestABadChoiceOfEngineIsNamed(t *testing.T) {
	script := writeFile(t, "input.json", `[{"frame": 3, "actions": {"jump": 2}}]`)
	f := newFolder(t)
	f.capture(t, "--adapter", "metal").fails(exitUsage, `"metal"`, "debug, null, vulkan")
	f.capture(t, "--input-script", script).fails(exitUsage, "needs --adapter debug")
	f.capture(t, "--adapter", "debug", "--input-script", script).fails(exitUsage, script+":1:26: /0/actions: the action jump is 2")
	f.capture(t, "--adapter", "debug", "--input-script", script+".absent").fails(exitUsage, "--input-script", script+".absent")
	f.mustNotExist(t)
}

func TestDoctorListsTheAdaptersWithoutADriver(t *testing.T) {
	report := rendercap(t, "doctor").with(noDriver(t)...).exits(exitEnvironment).stdout.String()
	mustContain(t, report, "debug: interface 2; buffers color,depth,id; capabilities player_input", "null: interface 2; buffers none; capabilities shadows", "vulkan: ")
}
