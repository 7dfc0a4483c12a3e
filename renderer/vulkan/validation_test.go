package vulkan

import (
	"context"
	"os"
	"os/exec"
	"strings"
	"testing"

	"rendercap/adapter"
	rt "rendercap/internal/rendertest"
	"rendercap/internal/testkit"
	"rendercap/renderer/vulkan/internal/vk"
	"rendercap/scene"
)

func TestMessagesLandInTheirFrame(t *testing.T) {
	engine := New()
	r := rt.New(t, engine, rt.Options(8, 8, adapter.Color, adapter.ID))
	r.Do(rt.Shape(t, 1, "cube"), rt.Unlit(2, white, scene.AlphaOpaque), rt.Spawn(1, 1, 2, origin, 1))
	want := map[int]string{100: "VUID-vkCmdCopyBuffer-srcBuffer", 300: "SYNC-HAZARD-WRITE-AFTER-WRITE"}
	engine.recorded = func(r *recorder) {
		switch r.plan.Frame {
		case 100: // the slot's data is no source for copies
			r.commands.MemoryBarrier(vk.CopyWrite, vk.CopyWrite)
			r.commands.CopyBuffer(r.data.handle, 0, r.readback[targetID].handle, 0, 4)
		case 300: // over the readback, without a barrier
			r.commands.CopyBuffer(r.upload.staging.handle, 0, r.readback[targetID].handle, 0, 4)
		}
	}
	for frame := range 500 {
		result, err := r.Draw()
		testkit.Must(t, err)
		got := result.Frame.Messages
		if id, misused := want[frame]; misused != (len(got) > 0) || misused && !strings.HasPrefix(got[0].ID, id) {
			t.Fatalf("frame %d has %v, want %q", frame, got, id)
		}
	}
}

func TestCallbackKeepsGoPointerRules(t *testing.T) {
	cmd := exec.CommandContext(context.Background(), "go", "test", "-tags=headless", "-count=1", "-v", "-run=^TestMessagesLandInTheirFrame$", "-exec=env GOGC=1", ".")
	cmd.Env = append(os.Environ(), "GOEXPERIMENT=cgocheck2")
	if out, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(out), "--- PASS") {
		t.Fatalf("%v\n%s", err, out)
	}
}

func TestMissingLayerIsNeverTakenForClean(t *testing.T) {
	t.Setenv("VK_LAYER_PATH", t.TempDir())
	if _, err := New().Start(adapter.Config{Validation: adapter.ValidationOn, InFlight: 1}); err == nil || !strings.Contains(err.Error(), layerCure) {
		t.Errorf("validation on gives %v, want the cure", err)
	}
	o := rt.Options(1, 1)
	o.Validation = adapter.ValidationAuto
	if rt.New(t, New(), o).Device().Validating {
		t.Error("the device claims to validate")
	}
}
