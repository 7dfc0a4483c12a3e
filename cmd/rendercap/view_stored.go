package main

import (
	"cmp"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"rendercap/adapter"
	"rendercap/cmd/internal/browse"
	"rendercap/cmd/internal/job"
	"rendercap/cmd/internal/sandbox"
)

// storedFlags are those of view that mean something where no scene is drawn.
var storedFlags = []string{"at", "size", "hud", "vsync", "device", "validation", "hang-timeout", "allow-outside"}

// namesCaptures reports whether view's arguments stand for captures, which are folders.
func namesCaptures(args []string) bool {
	if len(args) != 1 {
		return len(args) > 1
	}
	info, err := os.Stat(args[0])
	return err == nil && info.IsDir()
}

// viewStored browses the stored frames of one capture or two.
func viewStored(cmd *cobra.Command, paths []string, o sandbox.Options, allowOutside bool, open browse.Opener) (err error) {
	cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
		if f.Changed && f.Name != "replay" && !slices.Contains(storedFlags, f.Name) {
			err = fmt.Errorf("--%s does not apply to stored frames; view --replay CAPTURE draws a bundle's scene again", f.Name)
		}
	})
	if err != nil {
		return err
	}
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && !info.IsDir() {
			return fmt.Errorf("%s: not a capture; view takes one scene, or one or two captures' folders", path)
		}
	}
	s := o.Settings.Over(job.Defaults())
	return browse.Run(cmd.Context(), browse.Options{
		Paths: paths, At: o.At, Size: o.Settings.Size, HUD: o.HUD, Out: cmd.OutOrStdout(), AllowOutside: allowOutside,
		Engine: adapter.Config{Device: *cmp.Or(s.Device, new("")), Validation: *s.Validation, HangTimeout: *s.HangTimeout},
	}, open)
}
