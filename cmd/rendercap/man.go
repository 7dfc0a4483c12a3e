package main

import (
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"rendercap/cmd/internal/manpage"
)

var exitSection = manpage.Section{Title: "EXIT STATUS", Items: []manpage.Item{
	{Term: "0", Meaning: "success"},
	{Term: strconv.Itoa(exitVerdict), Meaning: "it ran, and the verdict is bad: a difference, a failed check or a validation error"},
	{Term: strconv.Itoa(exitUsage), Meaning: "bad usage or unreadable input"},
	{Term: strconv.Itoa(exitGlyphMiss), Meaning: "a layer needs a glyph bank that is not resident"},
	{Term: strconv.Itoa(exitEnvironment), Meaning: "the machine lacks something, such as a driver or disk space; see rendercap doctor"},
	{Term: strconv.Itoa(exitInterrupted), Meaning: "interrupted by a signal"},
}}

var filesSection = manpage.Section{Title: "FILES", Items: []manpage.Item{
	{Term: "PREFIX/share/doc/rendercap/README.md", Meaning: "the start of the manual, with the examples beside it; PREFIX is /usr for the Debian package"},
}}

// manCommand is for tools/dist.sh.
func manCommand() *cobra.Command {
	return &cobra.Command{
		Use:    "man DIR DATE",
		Short:  "Write a man page for each command into DIR, dated as in 2026-01-31",
		Hidden: true,
		Args:   cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			date, err := time.Parse(time.DateOnly, args[1])
			if err != nil {
				return err
			}
			cmd.Root().InitDefaultVersionFlag()
			for _, each := range manpage.Commands(cmd.Root()) {
				var more []manpage.Section
				if !each.HasParent() {
					more = []manpage.Section{exitSection, filesSection}
				}
				if err := os.WriteFile(filepath.Join(args[0], manpage.Name(each)+".1"), manpage.Page(each, date, more...), 0o666); err != nil {
					return err
				}
			}
			return nil
		},
	}
}
