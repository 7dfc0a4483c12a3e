// Package video hands the colour images of a capture to ffmpeg.
package video

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"rendercap/adapter"
	"rendercap/capture"
)

// Check refuses a file that [Encode] could not write, and a machine without ffmpeg.
func Check(file string) error {
	if _, err := formatOf(file); err != nil {
		return err
	}
	if info, err := os.Stat(file); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s: not a regular file", file)
	}
	if _, err := exec.LookPath("ffmpeg"); err != nil {
		return adapter.Environmentf("ffmpeg is not on PATH; install the package ffmpeg")
	}
	// Encode makes the folders that are absent.
	for dir := filepath.Dir(file); ; dir = filepath.Dir(dir) {
		err := unix.Access(dir+"/", unix.W_OK|unix.X_OK)
		if err == nil {
			return nil
		}
		if !errors.Is(err, fs.ErrNotExist) || dir == filepath.Dir(dir) {
			return adapter.Environmentf("cannot write %s: %w", file, err)
		}
	}
}

func formatOf(file string) (format, error) {
	f, ok := formats[strings.ToLower(filepath.Ext(file))]
	if !ok {
		return f, fmt.Errorf("%s: want a name that ends in one of %s", file, strings.Join(slices.Sorted(maps.Keys(formats)), ", "))
	}
	return f, nil
}

// Encode makes a video of the complete capture in dir, at its fps and the size of
// its first frame. The file appears whole, or not at all.
func Encode(ctx context.Context, dir, file string) error {
	f, err := formatOf(file)
	if err != nil {
		return err
	}
	r, err := capture.Open(dir)
	if err != nil {
		return err
	}
	defer r.Close()
	if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
		return err
	}
	partial := file + ".partial"
	defer os.Remove(partial) // absent after success
	if err := run(ctx, &stream{capture: r, format: f}, partial); err != nil {
		return cmp.Or(ctx.Err(), err)
	}
	return os.Rename(partial, file)
}

func run(ctx context.Context, s *stream, file string) error {
	if err := s.advance(); err != nil {
		return err
	}
	cmd := exec.CommandContext(ctx, "ffmpeg", s.format.arguments(s.canvas.Rect.Size(), s.capture.Run.Settings.FPS, file)...)
	var complaints bytes.Buffer
	cmd.Stdin, cmd.Stderr = s, &complaints
	// Ctrl-C must reach ffmpeg through ctx alone, and it must not outlive a kill.
	// The latter signal follows the thread that started it.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	err := cmd.Run()
	// Some versions exit with 0 when the disk fills as they write the trailer.
	switch complaint, _, _ := strings.Cut(strings.TrimSpace(complaints.String()), "\n"); {
	case s.err != nil:
		return s.err
	case complaint != "":
		return fmt.Errorf("ffmpeg: %s", complaint)
	case err != nil:
		return fmt.Errorf("ffmpeg: %w", err)
	}
	return nil
}

// format is a kind of video file.
type format struct {
	muxer string
	// codec holds ffmpeg's options for the stream, between spaces.
	codec   string
	filters string
	// mostFPS, unless 0, is the rate above which frames are dropped.
	mostFPS float64
	// alpha is false if transparent pixels are laid over black.
	alpha bool
	// even is true if an odd width or height grows by one.
	even bool
}

const (
	// Left alone, ffmpeg converts by BT.601 and tags nothing, while players assume BT.709.
	toYUV   = "scale=out_color_matrix=bt709:out_range=tv:flags=bicubic+accurate_rnd,format="
	srgbTag = " -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -color_range tv"
	// The codec is ffmpeg's default, which is H.264 wherever it has that.
	h264 = "-crf 18" + srgbTag
)

var formats = map[string]format{
	".mp4":  {muxer: "mp4", codec: h264 + " -movflags +faststart", filters: toYUV + "yuv420p", even: true},
	".mov":  {muxer: "mov", codec: h264 + " -movflags +faststart", filters: toYUV + "yuv420p", even: true},
	".mkv":  {muxer: "matroska", codec: h264, filters: toYUV + "yuv420p", even: true},
	".webm": {muxer: "webm", codec: "-c:v libvpx-vp9 -crf 24 -b:v 0 -cpu-used 4 -row-mt 1" + srgbTag, filters: toYUV + "yuva420p", alpha: true},
	// One palette for all would keep every frame in memory. A GIF's delays are in
	// hundredths of a second, and browsers play a delay of 1 as 10.
	".gif": {muxer: "gif", filters: "split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1", mostFPS: 50, alpha: true},
}

// arguments returns ffmpeg's, for RGBA frames of that size on its standard input.
func (f format) arguments(size image.Point, fps float64, file string) []string {
	if f.mostFPS > 0 && fps > f.mostFPS {
		f.filters = fmt.Sprintf("fps=%g:eof_action=pass,%s", f.mostFPS, f.filters)
	}
	return slices.Concat(
		strings.Fields("-nostdin -y -loglevel error -f rawvideo -pixel_format rgba"),
		[]string{"-video_size", fmt.Sprintf("%dx%d", size.X, size.Y), "-framerate", strconv.FormatFloat(fps, 'f', -1, 64), "-i", "pipe:0", "-vf", f.filters},
		strings.Fields(f.codec),
		[]string{"-f", f.muxer, "file:" + file}, // or a colon in the name would make it a URL
	)
}
