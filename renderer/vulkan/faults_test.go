package vulkan

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rendercap/adapter"
	"rendercap/internal/testkit"
	"rendercap/internal/testkit/faultlayer"
	"rendercap/renderer"
	rt "rendercap/renderer/rendertest"
	"rendercap/renderer/vulkan/internal/vk"
	"rendercap/scene"
)

func wantEnvironment(t *testing.T, err error, words ...string) {
	t.Helper()
	if _, ok := errors.AsType[*adapter.EnvironmentError](err); !ok {
		t.Fatalf("got %v; want an EnvironmentError with %q", err, words)
	}
	for _, word := range words {
		if !strings.Contains(err.Error(), word) {
			t.Errorf("%q lacks %q", err, word)
		}
	}
}

// drawQuad starts an engine, draws one frame, and stops it.
func drawQuad(t *testing.T) (err, stopErr error) {
	o := rt.Options(4, 4, adapter.Color)
	o.Validation, o.InFlight, o.Profile = adapter.ValidationOff, 1, true
	r, err := renderer.New(New(), o)
	if err != nil {
		return err, nil
	}
	err = r.Apply(&scene.Delta{Ops: []scene.Op{rt.Shape(t, 1, "quad"), rt.Unlit(2, white, scene.AlphaOpaque), rt.Spawn(1, 1, 2, origin, 1)}})
	if err == nil {
		_, err = r.Draw()
	}
	_, stopErr = r.Close()
	return err, stopErr
}

func TestAnyCallMayFailAndNothingLeaks(t *testing.T) {
	layer := faultlayer.Build(t).Install(t)
	for _, call := range strings.Fields(`vkCreateDevice vkCreateCommandPool vkCreateDescriptorSetLayout vkCreatePipelineLayout
		vkAllocateCommandBuffers vkCreateFence vkCreateBuffer vkAllocateMemory vkMapMemory vkBindBufferMemory
		vkCreateDescriptorPool vkAllocateDescriptorSets vkCreateQueryPool vkCreateImage vkBindImageMemory vkCreateImageView vkCreateSampler
		vkCreateRenderPass vkCreateFramebuffer vkCreateShaderModule vkCreateGraphicsPipelines vkBeginCommandBuffer vkEndCommandBuffer vkQueueSubmit
		vkInvalidateMappedMemoryRanges`) {
		t.Run(call, func(t *testing.T) {
			for skip := 0; ; skip++ {
				layer.Arm(t, faultlayer.Fault{Call: call, Skip: skip, Result: faultlayer.OutOfDeviceMemory})
				err, stopErr := drawQuad(t)
				report := layer.Report(t)
				if stopErr != nil || report.Objects != 0 {
					t.Fatalf("after call %d, stopping gives %v and leaves %d objects", skip, stopErr, report.Objects)
				}
				if report.Struck == 0 && skip > 0 {
					testkit.Must(t, err)
					return
				}
				wantEnvironment(t, err, "out of GPU memory", call)
			}
		})
	}
}

func TestAHangIsWaitedOutOnce(t *testing.T) {
	layer := faultlayer.Build(t).Install(t)
	for skip, during := range []string{"start", "upload", "frame"} {
		t.Run(during, func(t *testing.T) {
			layer.Arm(t, faultlayer.Fault{Call: faultlayer.Execution, Skip: skip, Result: faultlayer.Timeout})
			err, _ := drawQuad(t)
			wantEnvironment(t, err, "hangs")
			if r := layer.Report(t); r.Waited != adapter.DefaultHangTimeout+glance || r.Objects == 0 {
				t.Errorf("waited %v, and left the device %d objects; want one timeout, and nothing destroyed", r.Waited, r.Objects)
			}
		})
	}
}

func TestAFenceIsNotTrustedAfterALoss(t *testing.T) {
	layer := faultlayer.Build(t).Install(t)
	layer.Arm(t, faultlayer.Fault{Call: "vkQueueSubmit", Skip: 2, Result: faultlayer.DeviceLost})
	e := New()
	_, err := e.Start(adapter.Config{Validation: adapter.ValidationOn, InFlight: 2})
	testkit.Must(t, err)
	plan := &adapter.Plan{Frame: 7, Output: rt.Options(4, 4, adapter.Color).Output}
	testkit.Must(t, e.Submit(0, plan))
	wantEnvironment(t, e.Submit(1, plan), "frame 7", "the device was lost")
	_, err = e.Wait(0)
	wantEnvironment(t, err, "the device was lost")
	if messages, err := e.Stop(); err != nil || len(messages) > 0 || layer.Report(t).Objects != 0 {
		t.Errorf("stopping gives %v and %v, and leaves %d objects", err, messages, layer.Report(t).Objects)
	}
}

func TestABadPipelineCacheIsIgnored(t *testing.T) {
	layer := faultlayer.Build(t).Install(t)
	home := t.TempDir()
	t.Setenv("XDG_CACHE_HOME", home)
	t.Setenv("MESA_SHADER_CACHE_DISABLE", "true")
	draw := func(t *testing.T) { testkit.Must(t, errors.Join(drawQuad(t))) }
	draw(t)
	paths, _ := filepath.Glob(filepath.Join(home, "rendercap", "pipelines-*"))
	if len(paths) != 1 {
		t.Fatalf("the caches are %q", paths)
	}
	path := paths[0]
	good, err := os.ReadFile(path)
	testkit.Must(t, err)
	signed := func(body []byte) []byte { return append(new(sha256.Sum256(body))[:], body...) }
	junk := bytes.Repeat([]byte{0xa5}, 999)

	for name, c := range map[string]struct {
		content []byte
		loads   bool
		fault   faultlayer.Fault
	}{
		"whole":                 {content: good, loads: true},
		"empty":                 {},
		"truncated":             {content: good[:len(good)-1]},
		"junk":                  {content: junk},
		"junk after the header": {content: slices.Concat(good[:sha256.Size+32], junk)},
		"another driver's":      {content: signed(junk), loads: true}, // and the driver drops it
		"refused by the driver": {content: good, fault: faultlayer.Fault{Call: "vkCreatePipelineCache", Result: faultlayer.Result(vk.InitializationFailed)}},
	} {
		t.Run(name, func(t *testing.T) {
			testkit.Must(t, os.WriteFile(path, c.content, 0o600))
			layer.Arm(t, c.fault)
			e, o := New(), rt.Options(1, 1, adapter.Color)
			o.Validation = adapter.ValidationOff
			r := rt.New(t, e, o)
			if loaded := e.cache.loaded != nil; loaded != c.loads {
				t.Errorf("loaded is %v", loaded)
			}
			s := r.Shoot(rt.Shape(t, 1, "quad"), rt.Unlit(2, white, scene.AlphaOpaque), rt.Spawn(1, 1, 2, origin, 9))
			_, err := r.Close()
			testkit.Must(t, err)
			file, err := os.ReadFile(path)
			testkit.Must(t, err)
			if mended := bytes.Equal(file, signed(file[sha256.Size:])); !mended || s.Color(0, 0) != [4]byte{255, 255, 255, 255} {
				t.Errorf("the pixel is %v, and mended is %v", s.Color(0, 0), mended)
			}
		})
	}

	t.Setenv("XDG_CACHE_HOME", path) // a file, in which not even root can make a folder
	draw(t)
}
