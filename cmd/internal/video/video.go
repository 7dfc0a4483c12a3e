// Package video hands the colour images of a capture to ffmpeg.
package video

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"image"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"rendercap/adapter"
	"rendercap/capture"
	"rendercap/internal/outfile"
	"rendercap/internal/platform"
)

// Check refuses a name that [Encode] has no format for, and a machine whose
// ffmpeg lacks that format's encoder.
func Check(ctx context.Context, file string) error {
	f, err := formatOf(file)
	if err != nil {
		return err
	}
	if info, err := os.Stat(file); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s: not a regular file", file)
	}
	if _, err := exec.LookPath("ffmpeg"); err != nil {
		return adapter.Environmentf("ffmpeg is not on PATH; install it (%s)", platform.Install("ffmpeg", "see ffmpeg.org"))
	}
	list, err := exec.CommandContext(ctx, "ffmpeg", "-loglevel", "error", "-encoders").Output()
	if err != nil {
		return cmp.Or(ctx.Err(), adapter.Environmentf("ffmpeg cannot list its encoders: %w", err))
	}
	has := func(f format) bool { return bytes.Contains(list, []byte(" "+f.encoder+"  ")) }
	if has(f) {
		return nil
	}
	advice := "install one that has it"
	if has(formats[".webm"]) {
		advice += ", or name a .webm file"
	}
	return adapter.Environmentf("%s needs the encoder %s, which this ffmpeg lacks; %s", file, f.encoder, advice)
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
	draft, err := outfile.Create(file)
	if err != nil {
		return err
	}
	if err = run(ctx, &stream{capture: r, format: f}, draft.Name()); err == nil {
		err = f.sign(draft.File)
	}
	if err != nil {
		draft.Discard()
		return cmp.Or(ctx.Err(), err)
	}
	return draft.Commit()
}

func run(ctx context.Context, s *stream, file string) error {
	if err := s.advance(); err != nil {
		return err
	}
	cmd := exec.CommandContext(ctx, "ffmpeg", s.format.arguments(s.canvas.Rect.Size(), s.capture.Run.Settings.FPS, file)...)
	var complaints bytes.Buffer
	cmd.Stdin, cmd.Stderr = s, &complaints
	child, err := platform.Start(cmd) // Ctrl-C must reach ffmpeg through ctx alone
	if err == nil {
		err = <-child.Exited
	}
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
	// encoder is always named, since ffmpeg's own second choice is a poor one.
	encoder string
	// options holds ffmpeg's for the stream, between spaces.
	options string
	filters string
	// ending holds the signature.
	ending string
	// mostFPS, unless 0, is the rate above which frames are dropped.
	mostFPS float64
	// alpha is false if transparent pixels are laid over black.
	alpha bool
	// even is true if an odd width or height grows by one.
	even bool
}

const (
	// Left alone, ffmpeg converts by BT.601 and tags nothing, while players assume BT.709.
	// From version 7, the encoder takes its tags from the frames and not from its options.
	toYUV = "scale=out_color_matrix=bt709:out_range=tv:flags=bicubic+accurate_rnd," +
		"setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1:range=tv,format="
	srgbTag = " -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -color_range tv"
)

func h264(muxer, options, ending string) format {
	return format{muxer: muxer, encoder: "libx264", options: "-crf 18 " + options + srgbTag, filters: toYUV + "yuv420p", ending: ending, even: true}
}

var formats = map[string]format{
	".mp4": h264("mp4", "-movflags +faststart", freeBox),
	".mov": h264("mov", "-movflags +faststart", freeBox),
	".mkv": h264("matroska", "", voidElement),
	".webm": {
		muxer: "webm", encoder: "libvpx-vp9", options: "-crf 24 -b:v 0 -cpu-used 4 -row-mt 1" + srgbTag,
		filters: toYUV + "yuva420p", ending: voidElement, alpha: true,
	},
	// One palette for all would keep every frame in memory. A GIF's delays are in
	// hundredths of a second, and browsers play a delay of 1 as 10.
	".gif": {
		muxer: "gif", encoder: "gif", filters: "split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1",
		ending: gifComment, mostFPS: 50, alpha: true,
	},
}

// arguments returns ffmpeg's, for RGBA frames of that size on its standard input.
func (f format) arguments(size image.Point, fps float64, file string) []string {
	if f.mostFPS > 0 && fps > f.mostFPS {
		f.filters = fmt.Sprintf("fps=%g:eof_action=pass,%s", f.mostFPS, f.filters)
	}
	return slices.Concat(
		strings.Fields("-nostdin -y -loglevel error -f rawvideo -pixel_format rgba"),
		[]string{"-video_size", fmt.Sprintf("%dx%d", size.X, size.Y), "-framerate", strconv.FormatFloat(fps, 'f', -1, 64), "-i", "pipe:0", "-vf", f.filters},
		[]string{"-c:v", f.encoder}, strings.Fields(f.options),
		[]string{"-f", f.muxer, "file:" + file}, // or a colon in the name would make it a URL
	)
}
