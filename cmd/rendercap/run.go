package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"rendercap/capture"
	"rendercap/capture/store"
	"rendercap/cmd/internal/program"
	"rendercap/internal/words"
)

func runCommand() *cobra.Command {
	options := program.Options{Output: os.Stderr}
	var dir string
	var overwrite, twice bool
	cmd := &cobra.Command{
		Use:   "run -o DIR -- PROGRAM [ARGS]",
		Short: "Capture the frames of any Vulkan program",
		Long: `Start PROGRAM with a Vulkan layer, and write a capture to DIR: for each frame that it
presents, the pixels, the draws and dispatches, their pipelines and validation's messages.
The program needs no change, but it needs a display; xvfb-run gives it one.`,
		Example: `  rendercap run -o out/program --frames 30 -- vkcube
  xvfb-run -a rendercap run -o out/program --skip 100 --frames 10 --fixed-clock --determinism -- ./game --level 2`,
		RunE: func(cmd *cobra.Command, args []string) error {
			switch options.Command = args; {
			case dir == "":
				return errors.New("run needs a folder to write to: -o DIR")
			case cmd.Flags().Changed("frames") && options.Frames == 0:
				return fmt.Errorf("--frames is 0; want 1 to %d", store.MaxFrames)
			case options.FPS == 0 || options.Timeout == 0:
				return errors.New("--fps and --timeout must be more than 0")
			}
			return captureProgram(cmd, options, dir, overwrite, twice)
		},
	}
	flags := cmd.Flags()
	flags.SetInterspersed(false)
	flags.StringVarP(&dir, "output", "o", "", "write the capture to `DIR`, which must be new or empty")
	flags.BoolVar(&overwrite, "overwrite", false, "replace the capture that DIR holds")
	options.Bind(flags)
	flags.BoolVar(&twice, "determinism", false, "run twice, and name the first frame that differs")
	return cmd
}

func captureProgram(cmd *cobra.Command, options program.Options, dir string, overwrite, twice bool) error {
	summary, err := program.Capture(cmd.Context(), options, dir, overwrite)
	if summary.Frames > 0 {
		written, openErr := capture.Open(dir)
		if openErr != nil {
			return errors.Join(err, openErr)
		}
		defer written.Close()
		r := &written.Run
		cmd.Printf("%s: %s of %s on %s; validation %s\n",
			dir, words.Count(summary.Frames, "frame"), r.Settings.Input, r.Device.Name, validationText(r.Device.Validating, summary))
	}
	if err == nil && options.Frames == 0 && summary.Frames == program.DefaultFrames {
		cmd.Println("the program was ended there; --frames takes more or fewer")
	}
	if err == nil && twice {
		if err = program.Repeat(cmd.Context(), options, dir); err == nil {
			cmd.Println("deterministic: a second run gave the same frames")
		}
	}
	return err
}
