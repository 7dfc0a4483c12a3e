package main

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"testing"
	"time"

	"rendercap/internal/testkit/faultlayer"
)

func TestAFailedDeviceKeepsWhatWasWritten(t *testing.T) {
	t.Parallel()
	// The device takes two uploads, frames 0 to 5, an upload, and frames 6 to 9.
	input := writeFile(t, "scene.json", `{"scenario": 1, "frames": 10, "size": [32, 32], "buffers": ["color"]}
	{"ops": [{"op": "mesh", "asset": 1, "shape": "cube"}, {"op": "material", "asset": 2, "unlit": true},
	  {"op": "spawn", "id": 1, "mesh": 1, "material": 2}]}
	{"frame": 6, "ops": [{"op": "mesh", "asset": 1, "shape": "quad"}]}`)
	layer, whole := faultlayer.Build(t), captured(t, input)

	for name, c := range map[string]struct {
		faultlayer.Fault
		fewest, most int // frames kept; those in flight at a loss cannot be trusted
		words        []string
	}{
		"lost":            {faultlayer.Fault{Call: faultlayer.Execution, Skip: 12, Result: faultlayer.DeviceLost}, 7, 9, []string{"the device was lost", "VK_ERROR_DEVICE_LOST"}},
		"hung in a frame": {faultlayer.Fault{Call: faultlayer.Execution, Skip: 10, Result: faultlayer.Timeout}, 7, 7, []string{"frame 7", "the device hangs", "60 seconds"}},
		"hung in upload":  {faultlayer.Fault{Call: faultlayer.Execution, Skip: 8, Result: faultlayer.Timeout}, 6, 6, []string{"the device hangs"}},
		"full in upload":  {faultlayer.Fault{Call: "vkCreateBuffer", Skip: 11, Result: faultlayer.OutOfDeviceMemory}, 6, 6, []string{"out of GPU memory", "mesh 1"}},
		"full in a frame": {faultlayer.Fault{Call: "vkQueueSubmit", Skip: 5, Result: faultlayer.OutOfDeviceMemory}, 3, 3, []string{"frame 3", "out of GPU memory"}},
	} {
		t.Run(name, func(t *testing.T) {
			layer.Arm(t, c.Fault)
			f := newFolder(t)
			// Two CPUs make three slots, which the counts above rest on.
			mustContain(t, f.capture(t, input).with(layer.Env()...).with("GOMAXPROCS=2").exits(4).stderr.String(), c.words...)
			run := f.run(t)
			mustContain(t, run.Cause, c.words...)
			if n := len(run.Frames); run.Complete || n < c.fewest || n > c.most || *run.Validation.Shutdown.ErrorCount > 0 {
				t.Errorf("complete is %v, with frames %v and %+v", run.Complete, run.Frames, run.Validation.Shutdown)
			}
			for _, frame := range run.Frames {
				if !bytes.Equal(readFile(t, f.path(frame, "color.png")), readFile(t, whole.path(frame, "color.png"))) {
					t.Errorf("frame %d differs from that of a whole run", frame)
				}
			}
			if _, err := os.Stat(f.path(c.most, "json")); !errors.Is(err, fs.ErrNotExist) {
				t.Errorf("frame %d was written", c.most)
			}
			// The minute starts again as each of the two other slots finishes its frame,
			// however late the machine lets that be. The layer's time is counted, not measured.
			if r := layer.Report(t); c.Result == faultlayer.Timeout && (r.Longest < time.Minute || r.Longest > 3*time.Minute+time.Second) {
				t.Errorf("gave up after %v", r.Longest)
			}
			f.capture(t, input, "--resume").exits(0)
			mustMatchFrames(t, whole, f)
		})
	}

	layer.Arm(t, faultlayer.Fault{Call: "vkAllocateMemory", Result: faultlayer.OutOfDeviceMemory})
	f := newFolder(t)
	f.capture(t, input).with(layer.Env()...).fails(4, "out of GPU memory", "32 MiB more, with 0 MiB held")
	f.mustNotExist(t)
}

func TestTheUserSetsTheHangTimeout(t *testing.T) {
	t.Parallel()
	layer := faultlayer.Build(t)
	layer.Arm(t, faultlayer.Fault{Call: faultlayer.Execution, Skip: 2, Result: faultlayer.Timeout})
	run := newFolder(t).capture(t, scenarioFile(t, redQuad), "--hang-timeout", "7s")
	mustContain(t, run.with(layer.Env()...).exits(4).stderr.String(), "the device hangs", "7 seconds")
}
