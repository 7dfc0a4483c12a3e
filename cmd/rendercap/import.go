package main

import (
	"errors"
	"log/slog"

	"github.com/spf13/cobra"

	"rendercap/cmd/internal/importer"
	"rendercap/cmd/internal/job"
	"rendercap/internal/outfile"
	"rendercap/internal/words"
)

func importCommand() *cobra.Command {
	var patterns importer.Patterns
	var dir string
	var overwrite bool
	cmd := &cobra.Command{
		Use:   "import --color PATTERN -o DIR",
		Short: "Make a capture of the images that another engine wrote",
		Long: `Make a capture of numbered images, for diff, check, inspect and view. A PATTERN
has %d or %04d in place of the frame's number. With ids, diff names the object
that changed. It needs no GPU.`,
		Example: `  rendercap import --color 'f/%04d.png' -o out/imported
  rendercap import --color 'f/%04d.png' --id 'id/%04d.exr' --names names.json -o out/imported`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			switch {
			case patterns.Color == "":
				return errors.New("import needs images: --color 'f/%04d.png'")
			case dir == "":
				return errors.New("import needs a folder to write to: -o DIR")
			case patterns.Names != "" && patterns.ID == "":
				return errors.New("--names gives names to ids, so it needs --id")
			}
			source, err := importer.Sequence(cmd.Context(), patterns, func(inputs []string) error {
				return outfile.Plan{Parts: job.CaptureParts(dir), Overwrite: overwrite, Inputs: func() []string { return inputs }}.Check()
			})
			if err != nil {
				return err
			}
			if err := source.Write(cmd.Context(), dir, overwrite); err != nil {
				return err
			}
			for _, text := range source.Warnings {
				slog.Warn(text)
			}
			count, first, last := source.Span()
			cmd.Printf("%s: imported %s, from %d to %d\n", dir, words.Count(count, "frame"), first, last)
			return nil
		},
	}
	fs := cmd.Flags()
	fs.StringVar(&patterns.Color, "color", "", "the colour images, as a `PATTERN`: PNG, JPEG, WebP, OpenEXR or Radiance")
	fs.StringVar(&patterns.ID, "id", "", "the object ids, as a `PATTERN`: grey or RGB PNG, or OpenEXR")
	fs.StringVar(&patterns.Depth, "depth", "", "the depth images, as a `PATTERN`: OpenEXR, or grey PNG")
	fs.StringVar(&patterns.Names, "names", "", "a JSON `FILE` with an object from id to name")
	fs.StringVarP(&dir, "output", "o", "", "write the capture to `DIR`, which must be new or empty")
	fs.BoolVar(&overwrite, "overwrite", false, "replace the capture that DIR holds")
	return cmd
}
