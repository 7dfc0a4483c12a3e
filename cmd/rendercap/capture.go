package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"rendercap/capture/store"
	"rendercap/cmd/internal/job"
	"rendercap/internal/words"
)

func captureCommand() *cobra.Command {
	var options job.Options
	var twice bool
	cmd := &cobra.Command{
		Use:   "capture [INPUT] -o DIR",
		Short: "Render headless and write a capture",
		Long: `Render INPUT, a scenario, a .gltf or .glb file or a bundle, with no display, and write
each frame's record and images to DIR. With no INPUT, render the built-in demo.
Flags override a scenario's header, and the header overrides the defaults.`,
		Example: `  rendercap capture -o out/scene
  rendercap capture level.json -o out/scene --determinism
  rendercap capture Duck.glb -o out/scene --orbit --frames 120
  rendercap capture Duck.glb -o out/scene --orbit --frames 600 --resume --video duck.mp4
  rendercap capture Fox.glb -o out/scene --animation Run --frames 60 --aa msaa --environment sky.hdr
  rendercap capture Duck.glb -o out/scene --orbit --frames 60 --export engine-native --export-frames 30-39 --reference 64
  rendercap capture Duck.glb -o out/scene --overwrite --buffers color,depth,normal
  rendercap capture Duck.glb -o icon --size 256x256 --eye 2,2,3 --background 0,0,0,0`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return runCapture(cmd, args, options, twice)
		},
	}
	cmd.Flags().StringVarP(&options.Dir, "output", "o", "", "write the capture to `DIR`, which must be new or empty")
	cmd.Flags().BoolVar(&options.Overwrite, "overwrite", false, "replace the capture that DIR holds, and the video")
	cmd.Flags().BoolVar(&options.Resume, "resume", false, "continue the capture that DIR holds, if any")
	cmd.Flags().StringVar(&options.Video, "video", "", "have ffmpeg make the frames into `FILE`: .mp4, .mov, .mkv, .webm or .gif")
	cmd.Flags().BoolVar(&options.Bundle, "bundle", false, "also store the input's files and the settings, so that DIR can be an INPUT")
	cmd.Flags().BoolVar(&twice, "determinism", false, "run twice, and name the first frame that differs")
	options.Settings.Bind(cmd.Flags(), job.Defaults())
	return cmd
}

func runCapture(cmd *cobra.Command, args []string, options job.Options, twice bool) error {
	if options.Dir == "" {
		return errors.New("capture needs a folder to write to: -o DIR")
	}
	if options.Overwrite && options.Resume {
		return errors.New("--resume keeps the capture that DIR holds, so it cannot go with --overwrite")
	}
	if err := options.CheckOutputs(args); err != nil {
		return err
	}
	options.Scores = new(job.Scores)
	j, err := job.Start(inputArgument(args), options)
	if err != nil {
		return err
	}
	device, frames := j.Renderer.Device(), j.Frames
	run, steps := j.Capture, frames
	if twice {
		run, steps = j.CaptureTwice, 2*frames
	}
	bar := newProgress(steps, "frames")
	summary, err := run(cmd.Context(), bar.step)
	bar.clear()
	cmd.Print(options.Scores.Text())
	if summary.Frames > 0 {
		cmd.Printf("%s: %d of %s on %s; validation %s\n",
			options.Dir, summary.Frames, words.Count(frames, "frame"), device.Name, validationText(device.Validating, summary))
	}
	if summary.Kept > 0 {
		cmd.Printf("resumed: kept %s of an earlier run\n", words.Count(summary.Kept, "frame"))
	}
	if twice && err == nil {
		cmd.Println("deterministic: a second run gave the same frames")
	}
	return err
}

func validationText(enabled bool, s store.Summary) string {
	switch {
	case !enabled:
		return "off"
	case s.ValidationErrors+s.ValidationWarnings == 0:
		return "clean"
	}
	return fmt.Sprintf("gave %s and %s", words.Count(s.ValidationErrors, "error"), words.Count(s.ValidationWarnings, "warning"))
}
