package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"rendercap/internal/testkit"
)

func TestTheReadmeDiffIsTrue(t *testing.T) {
	root, dir := testkit.Root(t), t.TempDir()
	testkit.Must(t, os.Symlink(filepath.Join(root, "examples"), filepath.Join(dir, "examples")))
	readme := string(readFile(t, filepath.Join(root, "README.md")))
	var last *process
	for _, command := range regexp.MustCompile(`(?m)^    \$ rendercap (.*)$`).FindAllStringSubmatch(readme, -1) {
		last = rendercap(t, strings.Fields(command[1])...)
		last.Dir = dir
		if last.Args[1] == "diff" {
			last.exits(exitVerdict)
		} else {
			last.exits(0)
		}
	}
	if last == nil {
		t.Fatal("the README shows no command")
	}
	explanation, _, found := strings.Cut(last.stdout.String(), "; ") // the count of pixels is the driver's
	if !found {
		t.Fatalf("got %q", &last.stdout)
	}
	mustContain(t, readme, "\n    "+explanation+"; ")
}
