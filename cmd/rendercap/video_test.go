package main

import (
	"image"
	"image/color"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"rendercap/internal/testkit"
)

func output(t *testing.T, name string, args ...string) []byte {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), name, args...).Output()
	testkit.Must(t, err)
	return out
}

func TestVideoShowsTheFramesInOrder(t *testing.T) {
	// The middle is red, green and then blue; the last frame is of another size.
	level := scenarioFile(t, strings.Replace(redQuad, "[8, 8]", "[65, 49]", 1),
		`{"frame": 0, "ops": [{"op": "update", "id": 7, "scale": [2, 2, 2]}]}`,
		`{"frame": 1, "ops": [{"op": "material", "asset": 2, "color": [0, 0.5, 0, 1], "unlit": true}]}`,
		`{"frame": 2, "ops": [{"op": "material", "asset": 2, "color": [0, 0, 1, 1], "unlit": true}, {"op": "output", "size": [100, 30]}]}`)
	middles := []color.NRGBA{{255, 0, 0, 255}, {0, 188, 0, 255}, {0, 0, 255, 255}}
	const tagged = "|color_space=bt709|color_transfer=iec61966-2-1|color_primaries=bt709"
	out := newFolder(t)
	for _, c := range []struct {
		file, probe string
		decoder     []string
		size        image.Point
		cornerAlpha uint8
	}{
		{"a:b %d.MP4", "width=66|height=50" + tagged, nil, image.Pt(66, 50), 255},
		{"new/a.webm", "width=65|height=49" + tagged, []string{"-c:v", "libvpx-vp9"}, image.Pt(65, 49), 0},
		{"a.mkv", "width=66|height=50" + tagged, nil, image.Pt(66, 50), 255},
		{"a.gif", "width=65|height=49", nil, image.Pt(65, 49), 0},
	} {
		file := out.join(c.file)
		for _, dir := range []folder{out, newFolder(t)} { // the second replaces a video of ours
			rendercap(t, "capture", level, "-o", string(dir), "--validation", "off", "--background", "1,1,1,0", "--resume", "--video", file).exits(0)
		}
		if said, err := exec.CommandContext(t.Context(), "ffprobe", "-v", "warning", file).CombinedOutput(); err != nil || len(said) > 0 {
			t.Errorf("%s: ffprobe gave %v and said %s", c.file, err, said)
		}
		probe := output(t, "ffprobe", "-of", "compact", "-show_entries", "stream=width,height,color_space,color_transfer,color_primaries,r_frame_rate", file)
		mustContain(t, string(probe), c.probe, "r_frame_rate=10/1")
		pixels := output(t, "ffmpeg", plus(c.decoder, "-i", file, "-f", "rawvideo", "-pix_fmt", "rgba", "-")...)
		bytes := 4 * c.size.X * c.size.Y
		if len(pixels) != len(middles)*bytes {
			t.Fatalf("%s decodes to %d bytes, and a frame has %d", c.file, len(pixels), bytes)
		}
		for i, want := range middles {
			frame := &image.NRGBA{Pix: pixels[i*bytes:], Stride: 4 * c.size.X, Rect: image.Rectangle{Max: c.size}}
			got, corner := frame.NRGBAAt(32, 24), frame.NRGBAAt(0, 0)
			near := func(a, b uint8) bool { return max(a, b)-min(a, b) <= 8 }
			if !near(got.R, want.R) || !near(got.G, want.G) || !near(got.B, want.B) || !near(got.A, want.A) {
				t.Errorf("%s: frame %d has %v in the middle, want %v", c.file, i, got, want)
			}
			if !near(corner.A, c.cornerAlpha) || c.cornerAlpha > 0 && !near(corner.G, 0) {
				t.Errorf("%s: frame %d has %v in the corner", c.file, i, corner)
			}
		}
	}
}

func TestAVideoThatCannotBeMade(t *testing.T) {
	out, mine := newFolder(t), writeFile(t, "mine.mp4", "mine")
	file := filepath.Join(filepath.Dir(mine), "new.mp4")
	run := func(args ...string) *process {
		return out.capture(t, plus([]string{"--adapter", "debug", "--validation", "off", "--frames", "2", "--video"}, args...)...)
	}
	run(file).with("PATH=").fails(exitEnvironment, "ffmpeg", "install")
	run(file, "--buffers", "id").fails(exitUsage, "color buffer")
	run("a.txt").fails(exitUsage, "a.txt", ".webm")
	run(filepath.Join(mine, "a.mp4")).fails(exitUsage, "no folder")
	run(mine).fails(exitUsage, "mine.mp4", "--overwrite")
	run(mine, "--resume").fails(exitUsage, "mine.mp4", "remove it")
	broken := writeFile(t, "ffmpeg", "#!/bin/sh\ncase $* in *-encoders) echo ' V....D libvpx-vp9   VP9'; echo ' V....D mpeg4   MPEG-4'; echo \" V....D $H264   H.264\"; exit;; esac\n"+
		"echo out of memory >&2\nexit 1\n")
	testkit.Must(t, os.Chmod(broken, 0o700))
	run(file).with("PATH="+filepath.Dir(broken), "H264=libopenh264").fails(exitEnvironment, "libx264", ".webm")
	out.mustNotExist(t)

	run(file).with("PATH="+filepath.Dir(broken), "H264=libx264").fails(exitEnvironment, "out of memory", "--resume")
	folder(file).mustNotExist(t)
	if !out.run(t).Complete {
		t.Error("the capture is lost with the video")
	}

	if run(mine, "--resume").exits(0); string(readFile(t, mine)) != "mine" {
		t.Error("--resume replaced a file")
	}
	if run(mine, "--overwrite").with("PATH="+filepath.Dir(broken), "H264=libx264").exits(exitEnvironment); string(readFile(t, mine)) != "mine" {
		t.Error("a run that failed lost the old file")
	}
	run(mine, "--overwrite").exits(0)
	mustContain(t, string(output(t, "ffprobe", "-show_entries", "stream=nb_frames", mine)), "nb_frames=2")
}
