//go:build linux

package program

import (
	"bytes"
	"encoding/binary"
	"errors"
	"image"
	"image/draw"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/image/bmp"

	"rendercap/adapter"
	"rendercap/capture"
	"rendercap/internal/testkit"
	"rendercap/internal/testkit/xtest"
)

// useDebiansVulkan gives Debian's programs the driver and the layers that they were packaged with. Even when they
// run alone, vkd3d cannot start on SwiftShader, and a newer validation layer finds faults in all three.
func useDebiansVulkan(t *testing.T) {
	for _, variable := range []string{testkit.Lavapipe, "VK_LAYER_PATH=/usr/share/vulkan/explicit_layer.d", "LD_LIBRARY_PATH="} {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
}

func TestDebianProgramsRepeatAndValidateCleanly(t *testing.T) {
	useDebiansVulkan(t)
	env := []string{xtest.StartGLX(t).Env(), "MESA_LOADER_DRIVER_OVERRIDE=zink", "GALLIUM_DRIVER=zink", "LIBGL_ALWAYS_SOFTWARE=1"}
	for name, draws := range map[string]int{"vkcube": 1, "glxgears": 12, "vkd3d-gears": 6} {
		t.Run(name, func(t *testing.T) {
			o, dir := Options{Command: []string{name}, Env: env, Skip: 2, Frames: 3, FixedClock: true, Validation: adapter.ValidationOn}, t.TempDir()
			summary, err := Capture(t.Context(), o, dir, false)
			testkit.Must(t, err)
			if summary.Frames != 3 || summary.ValidationErrors+summary.ValidationWarnings > 0 {
				t.Errorf("got %+v; want 3 frames and no message", summary)
			}
			testkit.Must(t, Repeat(t.Context(), o, dir))
			r, err := capture.Open(dir)
			testkit.Must(t, err)
			defer r.Close()
			first, errFirst := r.Record(0)
			last, errLast := r.Record(2)
			testkit.Must(t, errors.Join(errFirst, errLast))
			if len(last.Program.Commands) != draws || first.PixelArtifact.SHA256 == last.PixelArtifact.SHA256 {
				t.Errorf("got %d draws; want %d, and a picture that moves", len(last.Program.Commands), draws)
			}
		})
	}
}

func TestPixelsEqualThoseOfGfxreconstruct(t *testing.T) {
	useDebiansVulkan(t)
	display, dir := xtest.Start(t).Env(), t.TempDir()
	for _, command := range []string{
		"env VK_INSTANCE_LAYERS=VK_LAYER_LUNARG_gfxreconstruct GFXRECON_CAPTURE_FILE=cube.gfxr GFXRECON_CAPTURE_FILE_TIMESTAMP=false vkcube --c 6",
		"gfxrecon-replay --screenshots 5 cube.gfxr",
	} {
		args := strings.Fields(command)
		cmd := exec.CommandContext(t.Context(), args[0], args[1:]...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), display)
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", command, err, out)
		}
	}
	file, err := os.ReadFile(filepath.Join(dir, "screenshot_frame_5.bmp"))
	testkit.Must(t, err)
	shot, err := bmp.Decode(bytes.NewReader(file))
	testkit.Must(t, err)
	want := image.NewNRGBA(shot.Bounds())
	draw.Draw(want, want.Rect, shot, image.Point{}, draw.Src)
	var got []byte
	testkit.Must(t, Run(t.Context(), Options{Command: []string{"vkcube"}, Env: []string{display}, Skip: 4, Frames: 1}, func(f *Frame) error {
		got = slices.Clone(f.Pixels)
		return nil
	}))
	if !bytes.Equal(got, want.Pix) {
		t.Error("the fifth frame differs from that of the replay")
	}
}

func TestValidationMessagesReachTheFrame(t *testing.T) {
	var ids []string
	o := Options{Command: []string{"vkcube", "--force_errors"}, Env: []string{xtest.Start(t).Env()}, Frames: 1}
	testkit.Must(t, Run(t.Context(), o, func(f *Frame) error {
		for _, m := range f.Messages {
			ids = append(ids, m.ID)
		}
		return nil
	}))
	if !slices.Contains(ids, "VUID-VkFenceCreateInfo-sType-sType") {
		t.Errorf("got %v", ids)
	}
}

func TestEndingsAreNamedAndLeaveNoProcess(t *testing.T) {
	for _, c := range []struct {
		script, display, want string
		timeout               time.Duration
	}{
		{"true", "unused", "never used Vulkan", 0},
		{"false", "", "xvfb-run", 0},
		{"wait", "unused", "did not use Vulkan within 2s", 2 * time.Second},
	} {
		var out bytes.Buffer
		err := Run(t.Context(), Options{
			Command: []string{"sh", "-c", "sleep 600 >/dev/null 2>&1 & echo $!; " + c.script},
			Env:     []string{"DISPLAY=" + c.display, "WAYLAND_DISPLAY="}, Output: &out, Timeout: c.timeout,
		}, nil)
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v; want %q", c.script, err, c.want)
		}
		pid, err := strconv.Atoi(strings.TrimSpace(out.String()))
		testkit.Must(t, err)
		xtest.Eventually(t, "the program's child to end", func() bool {
			stat, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
			return err != nil || bytes.Contains(stat, []byte(") Z "))
		})
	}
}

func TestSwapchainFormatsGiveTheSameOrange(t *testing.T) {
	for id, pixel := range map[uint32]uint64{
		37: 0x000080ff, 44: 0x00ff8000, 58: 1023<<20 | 514<<10, 64: 1023 | 514<<10, 91: 0x8080ffff, 97: 0x38003c00,
	} {
		f := formats[id]
		three := bytes.Repeat(binary.LittleEndian.AppendUint64(nil, pixel)[:f.bytes], 3)
		if got := f.toColor(three, 0); !bytes.Equal(got, bytes.Repeat([]byte{255, 128, 0, 255}, 3)) {
			t.Errorf("%s: got %v", f.name, got)
		}
	}
}

// FuzzDecoder makes a record of each line.
func FuzzDecoder(f *testing.F) {
	f.Add("device\npipeline\nstage\nconstant\n~raster.cull\ncreated\nenter\nbind\n=raster.cull\npush\nlabel\n>draw\nleave\npixels\npresent")
	f.Fuzz(func(_ *testing.T, lines string) {
		var stream []byte
		for line := range strings.SplitSeq(lines, "\n") {
			stream = append(binary.NativeEndian.AppendUint32(stream, uint32(len(line))), line...)
		}
		_ = newDecoder(0, false).read(bytes.NewReader(stream), func(*Frame) {}) // it must only not panic
	})
}

// BenchmarkVkcube gives CPU times, ours included, as multiples of vkcube's alone.
func BenchmarkVkcube(b *testing.B) {
	const frames = 1000
	display := xtest.Start(b).Env()
	spent := func() (seconds float64) {
		for _, who := range []int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
			var u syscall.Rusage
			testkit.Must(b, syscall.Getrusage(who, &u))
			seconds += float64(u.Utime.Nano()+u.Stime.Nano()) / 1e9
		}
		return seconds
	}
	totals := map[string]float64{}
	for b.Loop() {
		bare := exec.CommandContext(b.Context(), "vkcube", "--c", strconv.Itoa(frames))
		bare.Env = append(os.Environ(), display)
		began := spent()
		testkit.Must(b, bare.Run())
		totals["bare"] += spent() - began
		for name, o := range map[string]Options{
			"skipped":   {Skip: frames - 1, Frames: 1, Validation: adapter.ValidationOff},
			"captured":  {Frames: frames, Validation: adapter.ValidationOff},
			"validated": {Frames: frames},
		} {
			o.Command, o.Env, began = []string{"vkcube"}, []string{display}, spent()
			_, err := Capture(b.Context(), o, b.TempDir(), false)
			testkit.Must(b, err)
			totals[name] += spent() - began
		}
	}
	for name, total := range totals {
		b.ReportMetric(total/totals["bare"], name+"/bare")
	}
}
