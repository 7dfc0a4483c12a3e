package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/spf13/cobra"

	"rendercap/cmd/internal/manpage"
	"rendercap/internal/testkit"
)

// typeset returns a page as a terminal shows it, on one line. A warning is a failure.
func typeset(t *testing.T, page string) string {
	t.Helper()
	var warnings strings.Builder
	groff := exec.CommandContext(t.Context(), "groff", "-man", "-ww", "-Kutf8", "-Tutf8", "-P-cbou", page)
	groff.Stderr = &warnings
	out, err := groff.Output()
	if err != nil || warnings.Len() > 0 {
		t.Fatalf("groff %s: %v: %s", page, err, &warnings)
	}
	return oneSpace(string(out))
}

func oneSpace(text string) string { return strings.Join(strings.Fields(text), " ") }

func TestManPagesSayWhatHelpSays(t *testing.T) {
	dir := t.TempDir()
	rendercap(t, "man", dir, "2001-02-03").exits(0)
	root := rootCommand()
	root.InitDefaultCompletionCmd()
	flagLine := regexp.MustCompile(`(?m)^ +(-\w, )?--.*`)
	for _, cmd := range manpage.Commands(root) {
		page := typeset(t, filepath.Join(dir, manpage.Name(cmd)+".1"))
		help := rendercap(t, append(strings.Fields(cmd.CommandPath())[1:], "--help")...).exits(0).stdout.String()
		flags := flagLine.FindAllString(help, -1)
		if len(flags) == 0 {
			t.Fatalf("no flag in %q", help)
		}
		for _, part := range append(flags, "2001-02-03", cmd.Short, strings.ReplaceAll(cmd.Long, "#", ""), cmd.Example) {
			mustContain(t, page, oneSpace(part))
		}
	}
	if page := typeset(t, filepath.Join(dir, "rendercap-check.1")); strings.Contains(page, "--answer") {
		t.Error("a hidden flag is listed")
	}
	if _, err := os.Stat(filepath.Join(dir, "rendercap-man.1")); err == nil {
		t.Error("a hidden command has a page")
	}
}

func TestHelpStaysTextInAManPage(t *testing.T) {
	const text = ".glb files in C:\\new\\folder,\n'quoted' \"twice\" `thrice`,\n.SH ~/a^b --flag 100%d"
	root, cmd := &cobra.Command{Use: "a"}, &cobra.Command{Use: "b", Short: "c", Long: text}
	root.AddCommand(cmd)
	path := filepath.Join(t.TempDir(), "a-b.1")
	testkit.Must(t, os.WriteFile(path, manpage.Page(cmd, time.Unix(0, 0)), 0o666))
	mustContain(t, typeset(t, path), oneSpace(text))
}
