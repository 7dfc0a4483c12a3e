package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"rendercap/capture"
	"rendercap/internal/job"
)

func captureCommand() *cobra.Command {
	var settings job.Settings
	var options job.CaptureOptions
	cmd := &cobra.Command{
		Use:   "capture [INPUT] -o DIR",
		Short: "Render headless and write a capture",
		Long: `Render INPUT, a .gltf or .glb file, with no display, and write each frame's
record and images to DIR. With no INPUT, render the built-in demo.`,
		Example: `  rendercap capture -o out
  rendercap capture Duck.glb -o out --orbit --frames 120
  rendercap capture Duck.glb -o out --overwrite --buffers color,depth,normal
  rendercap capture Duck.glb -o icon --size 256x256 --eye 2,2,3 --background 0,0,0,0`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return runCapture(cmd, args, settings, options)
		},
	}
	cmd.Flags().StringVarP(&options.Dir, "output", "o", "", "write the capture to `DIR`, which must be new or empty")
	cmd.Flags().BoolVar(&options.Overwrite, "overwrite", false, "replace the capture that DIR holds")
	settings.Bind(cmd.Flags(), job.Defaults())
	return cmd
}

func runCapture(cmd *cobra.Command, args []string, settings job.Settings, options job.CaptureOptions) error {
	if options.Dir == "" {
		return errors.New("capture needs a folder to write to: -o DIR")
	}
	input, err := inputArgument(args)
	if err != nil {
		return err
	}
	j, err := job.Start(input, settings)
	if err != nil {
		return err
	}
	device, frames := j.Renderer.Device(), *j.Settings.Frames
	bar := newProgress(frames, "frames")
	options.Written = bar.step
	summary, err := j.Capture(cmd.Context(), options)
	bar.clear()
	if summary.Frames > 0 {
		cmd.Printf("%s: %d of %s on %s; validation %s\n",
			options.Dir, summary.Frames, job.Count(frames, "frame"), device.Name, validationText(device.Validating, summary))
	}
	return err
}

func validationText(enabled bool, s capture.Summary) string {
	switch {
	case !enabled:
		return "off"
	case s.ValidationErrors+s.ValidationWarnings == 0:
		return "clean"
	}
	return fmt.Sprintf("gave %s and %s", job.Count(s.ValidationErrors, "error"), job.Count(s.ValidationWarnings, "warning"))
}
