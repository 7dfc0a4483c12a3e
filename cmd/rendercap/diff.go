package main

import (
	"bytes"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"rendercap/adapter"
	"rendercap/capture/diff"
	"rendercap/internal/job"
)

// diffFlags are the flags that make a comparison's options.
type diffFlags struct {
	preset               string
	tolerances, objects  []string
	numeric              float64
	noFLIP, allowOutside bool
}

func diffCommand() *cobra.Command {
	var flags diffFlags
	var asJSON bool
	var html string
	cmd := &cobra.Command{
		Use:   "diff A B",
		Short: "Compare two captures, or two images, and explain the difference",
		Long: `Compare two captures, two sets of records or two images, and say which frame,
which object and which delta differ. It needs no GPU. The exit code is 0 if
they are identical or within tolerance, 1 if they differ, and 2 if they cannot
be compared.`,
		Example: `  rendercap diff good bad --html report.html
  rendercap diff lavapipe swiftshader --preset cross-driver
  rendercap diff good bad --tolerance color=2,ratio=0.001 --object 13:ratio=1
  rendercap diff a.png b.png --json`,
		Args: cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			options, err := flags.options(cmd.Flags().Changed("numeric"))
			if err != nil {
				return err
			}
			report, err := diff.Compare(cmd.Context(), args[0], args[1], options)
			if err != nil {
				return err
			}
			write := report.WriteText
			if asJSON {
				write = report.WriteJSON
			}
			if err := write(cmd.OutOrStdout()); err != nil {
				return err
			}
			if html != "" {
				if err := writeDiffPage(html, report); err != nil {
					return err
				}
			}
			if report.Verdict == diff.Different {
				return &job.VerdictError{Reason: args[0] + " and " + args[1] + " differ"}
			}
			return nil
		},
	}
	fs := cmd.Flags()
	fs.BoolVar(&asJSON, "json", false, "print the report as JSON")
	fs.StringVar(&html, "html", "", "also write the report as one offline page, to `FILE`")
	fs.StringVar(&flags.preset, "preset", "exact", "start from the tolerances of a `PRESET`: exact or cross-driver")
	fs.StringArrayVar(&flags.tolerances, "tolerance", nil, "how far images may differ: a `LIST` of color=STEPS, float=X, ratio=X, flip=X")
	fs.StringArrayVar(&flags.objects, "object", nil, "the same for one object's pixels, as `ID:LIST`; may be repeated")
	fs.Float64Var(&flags.numeric, "numeric", 0, "let numbers in records differ by `X`, relative to the larger or to 1")
	fs.BoolVar(&flags.noFLIP, "no-flip", false, "do not measure FLIP, unless a tolerance needs it")
	fs.BoolVar(&flags.allowOutside, "allow-outside", false, "let a capture name files outside its folder")
	return cmd
}

func (f *diffFlags) options(numericGiven bool) (diff.Options, error) {
	o, err := diff.Preset(f.preset)
	if err != nil {
		return o, err
	}
	o.NoFLIP, o.AllowOutside = f.noFLIP, f.allowOutside
	if numericGiven {
		o.Numeric = f.numeric
	}
	for _, text := range f.tolerances {
		if err := o.Tolerance.Set(text); err != nil {
			return o, fmt.Errorf("--tolerance: %w", err)
		}
	}
	for _, text := range f.objects {
		if err := o.SetObject(text); err != nil {
			return o, fmt.Errorf("--object: %w", err)
		}
	}
	return o, nil
}

func writeDiffPage(path string, report *diff.Report) error {
	var page bytes.Buffer
	if err := report.WriteHTML(&page); err != nil {
		return err
	}
	if err := os.WriteFile(path, page.Bytes(), 0o666); err != nil {
		return adapter.Environmentf("cannot write the report: %w", err)
	}
	return nil
}
