package vulkan

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"rendercap/adapter"
	"rendercap/internal/testkit"
	rt "rendercap/renderer/rendertest"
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
			r.commands.CopyBuffer(r.data.handle, 0, r.readback["id"].handle, 0, 4)
		case 300: // over the readback, without a barrier
			r.commands.CopyBuffer(r.upload.staging.handle, 0, r.readback["id"].handle, 0, 4)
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

func TestAStaleDriverManifestIsNoValidationError(t *testing.T) {
	stale := filepath.Join(t.TempDir(), "absent_icd.json")
	testkit.Must(t, os.WriteFile(stale, []byte(`{"file_format_version": "1.0.0", "ICD": {"library_path": "/absent/libvulkan_gone.so", "api_version": "1.3.0"}}`), 0o600))
	t.Setenv("VK_ADD_DRIVER_FILES", stale)
	for _, name := range []string{"VK_DRIVER_FILES", "VK_ICD_FILENAMES"} { // either hides the first
		if list := os.Getenv(name); list != "" {
			t.Setenv(name, stale+":"+list)
		}
	}
	e := New()
	device, err := e.Start(adapter.Config{Validation: adapter.ValidationOn, InFlight: 1})
	testkit.Must(t, err)
	shutdown, err := e.Stop()
	if err != nil || !device.Validating || len(device.Startup)+len(shutdown) > 0 {
		t.Errorf("the device is %+v, and stopping gives %v and %v", device, shutdown, err)
	}
}
