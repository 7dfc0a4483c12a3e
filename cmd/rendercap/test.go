package main

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"rendercap/cmd/internal/suite"
)

type testFlags struct {
	suite.Options
	assetRoot, baselines      string
	merge, json, allowOutside bool
}

func testCommand() *cobra.Command {
	var f testFlags
	cmd := &cobra.Command{
		Use:   "test SUITE [--merge DIR...]",
		Short: "Capture many cases and compare them with baselines",
		Long: `Capture each case of the file SUITE on one device, compare it with its baseline,
and write report.json, report.html and junit.xml. The exit code is 1 if a case
differs, has no baseline or cannot be captured.
With --merge, render nothing: join the results of the shards in each DIR.`,
		Example: `  rendercap test suite.json --update
  rendercap test suite.json
  rendercap test suite.json --shard 2/4 -o shards/2
  rendercap test suite.json --merge shards/*`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return runTest(cmd, args[0], args[1:], f) },
	}
	fs := cmd.Flags()
	fs.StringVarP(&f.Output, "output", "o", "test-results", "write the results to `DIR`, replacing earlier ones")
	fs.BoolVar(&f.json, "json", false, "print the report as JSON")
	fs.BoolVar(&f.Update, "update", false, "replace the baselines that differ, if every case is captured cleanly")
	fs.StringArrayVar(&f.Cases, "case", nil, "run only the cases whose names match `GLOB`; repeatable")
	fs.Var(&f.Shard, "shard", "run only part I of N, counted from 1")
	fs.BoolVar(&f.merge, "merge", false, "join the results of shards; fail unless each is there once")
	fs.StringVar(&f.baselines, "baselines", "", "keep the baselines in `DIR`, not where the suite says")
	fs.StringVar(&f.assetRoot, "asset-root", "", "let inputs name any file under `DIR`, which must hold the suite and all that it names (default: each input's folder)")
	fs.BoolVar(&f.allowOutside, "allow-outside", false, "let a baseline or a shard name files outside its folder")
	fs.BoolVar(&f.AllowCommands, "allow-commands", false, "run the cases that are programs, which can do whatever you can")
	cmd.MarkFlagsMutuallyExclusive("asset-root", "allow-outside")
	suite.BindMachine(fs, &f.Machine)
	for _, name := range []string{"update", "case", "shard"} {
		cmd.MarkFlagsMutuallyExclusive("merge", name)
	}
	return cmd
}

// wholeSuiteCommand returns the words of this command, less the flags that choose cases or what to do with them.
func wholeSuiteCommand(cmd *cobra.Command, path string) []string {
	if strings.HasPrefix(path, "-") {
		path = "./" + path
	}
	words := []string{cmd.Root().Name(), cmd.Name(), path}
	cmd.Flags().Visit(func(f *pflag.Flag) {
		if slices.Contains([]string{"update", "case", "shard", "merge", "json"}, f.Name) {
			return
		}
		values := []string{f.Value.String()}
		if list, ok := f.Value.(pflag.SliceValue); ok {
			values = list.GetSlice()
		}
		for _, value := range values {
			words = append(words, "--"+f.Name+"="+value)
		}
	})
	return words
}

func runTest(cmd *cobra.Command, path string, shards []string, f testFlags) error {
	if f.merge != (len(shards) > 0) {
		return errors.New("want one SUITE, or SUITE --merge and the shards' folders")
	}
	s, err := suite.Load(path, f.assetRoot, f.baselines)
	if err != nil {
		return err
	}
	s.AllowOutside, s.Command = f.allowOutside, wholeSuiteCommand(cmd, path)
	f.Done = func(r suite.Result) {
		if f.json {
			return
		}
		cmd.Println(oneLine(r.String()))
		if accept := s.AcceptCommand(r); accept != "" {
			cmd.Println("        to accept it:", accept)
		}
	}
	var report *suite.Report
	if f.merge {
		report, err = s.Merge(shards, f.Output, f.Done)
	} else {
		report, err = s.Run(cmd.Context(), f.Options)
	}
	switch {
	case report == nil:
		return err
	case f.json:
		err = cmp.Or(err, report.WriteJSON(cmd.OutOrStdout()))
	case err == nil:
		cmd.Println("report:", oneLine(filepath.Join(f.Output, suite.HTMLFile)))
		if report.Passed {
			cmd.Println(oneLine(report.Summary))
		}
	}
	return cmp.Or(err, report.Err())
}
