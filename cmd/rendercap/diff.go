package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"rendercap/adapter"
	"rendercap/capture/diff"
	"rendercap/cmd/internal/job"
	"rendercap/internal/outfile"
)

// diffFlags are the flags that make a comparison's options.
type diffFlags struct {
	preset, judge        string
	tolerances, objects  []string
	numeric              float64
	noFLIP, allowOutside bool
}

func diffCommand() *cobra.Command {
	var flags diffFlags
	var asJSON, overwrite bool
	var html string
	cmd := &cobra.Command{
		Use:   "diff A B",
		Short: "Compare two captures, or two images, and explain the difference",
		Long: `Compare two captures, two sets of records, two images or two folders of images,
and say which frame, which object and which delta differ. It needs no GPU. The
exit code is 0 if they are identical or within tolerance, 1 if they differ, and
2 if they cannot be compared.`,
		Example: `  rendercap diff good bad --html report.html
  rendercap diff lavapipe swiftshader --preset cross-driver
  rendercap diff good bad --tolerance color=2,ratio=0.001 --object 13:ratio=1
  rendercap diff before after --judge pixels
  rendercap diff a.png b.png --json`,
		Args: cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			options, err := flags.options(cmd.Flags().Changed("numeric"))
			if err != nil {
				return err
			}
			if err := diffOutputs(html, overwrite, args).Check(); err != nil {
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
				if err := outfile.Write(html, report.WriteHTML); err != nil {
					return pageError(err)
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
	fs.BoolVar(&overwrite, "overwrite", false, "let --html replace a FILE that is not such a page")
	fs.StringVar(&flags.judge, "judge", string(diff.JudgeAll), "`WHAT` decides: all, or pixels, which lets the scene, the commands and the ids differ")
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
	o.Judge, o.NoFLIP, o.AllowOutside = diff.Judge(f.judge), f.noFLIP, f.allowOutside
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

var diffPage = outfile.Kind{Name: "a page of diff", Is: func(r *io.SectionReader) bool {
	head := outfile.Head(r, 1024)
	return bytes.HasPrefix(head, []byte("<!doctype html>\n")) && bytes.Contains(head, []byte("\n<title>rendercap: "))
}}

// diffOutputs lets the page lie in a folder that is compared, but not in place of anything there.
func diffOutputs(html string, overwrite bool, sides []string) outfile.Plan {
	p := outfile.Plan{Files: []outfile.File{{Flag: "--html", Path: html, Kind: diffPage}}, Overwrite: overwrite}
	var inputs []string
	for _, path := range sides {
		if info, err := os.Stat(path); err != nil || !info.IsDir() {
			inputs = append(inputs, path)
			if !strings.HasPrefix(strings.ToLower(filepath.Ext(path)), ".json") {
				continue
			}
			path = filepath.Dir(path) // records name the files beside them
		}
		inputs, p.Sources = append(inputs, job.CaptureParts(path)...), append(p.Sources, path)
	}
	p.Inputs = func() []string { return inputs }
	return p
}

// pageError tells a disk that fails from a capture that cannot be shown.
func pageError(err error) error {
	if e, ok := errors.AsType[*os.PathError](err); ok && e.Op == "write" {
		return adapter.Environmentf("cannot write the report: %w", err)
	}
	return err
}
