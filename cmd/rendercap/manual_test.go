package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"rendercap/internal/testkit"
)

// step is a block of commands in the manual, and the block of output that may follow it.
var step = regexp.MustCompile("(?s)```sh\n(.*?)```\n(?:\n```text\n(.*?)```\n)?")

// measured matches what depends on the driver: its name, counts of pixels, errors, digests,
// and what validation finds in vkcube.
var measured = regexp.MustCompile(`vkcube on .*| on .*; validation|[\d,]+ (changed )?pixels|\([\d.]+%\)|(mean|max|RMSE|PSNR|FLIP) [\d.]+|worst at frame \d+|\b[0-9a-f]{16}\b`)

// follow pastes a page's steps into a shell that starts in dir. A step must
// succeed, unless it ends with "# exits with 1", and must print the lines that
// the page shows, in their order. A line of "..." stands for any.
func follow(t *testing.T, page, dir string) {
	t.Helper()
	root, temp := testkit.Root(t), t.TempDir()
	steps := step.FindAllStringSubmatch(string(readFile(t, filepath.Join(root, page))), -1)
	if len(steps) == 0 {
		t.Fatalf("%s has no commands", page)
	}
	for _, s := range steps {
		commands, shown := strings.ReplaceAll(s[1], "# exits with 1", `&& exit 9 || test $? = 1`), s[2]
		shell := exec.CommandContext(t.Context(), "bash", "-ec", commands+`printf %s "$PWD" > "$TMPDIR/pwd"`)
		shell.Dir = dir
		shell.Env = append(os.Environ(), "PATH="+scratch+":"+os.Getenv("PATH"), "EXAMPLES="+filepath.Join(root, "examples"),
			"XDG_CACHE_HOME="+scratch, "TMPDIR="+temp)
		printed, err := shell.CombinedOutput()
		if err != nil {
			t.Fatalf("%s%s%v", s[1], printed, err)
		}
		dir = string(readFile(t, filepath.Join(temp, "pwd")))
		rest := "\n" + measured.ReplaceAllString(string(printed), "#")
		for line := range strings.Lines(shown) {
			if line == "...\n" {
				continue
			}
			_, after, found := strings.Cut(rest, "\n"+measured.ReplaceAllString(line, "#"))
			if !found {
				t.Fatalf("%s shows\n%sbut got\n%s", page, line, printed)
			}
			rest = "\n" + after
		}
	}
}

func TestTheWalksAreTrue(t *testing.T) {
	_, err := buildEngine() // for the layer of run
	testkit.Must(t, err)
	for _, page := range []string{"walk-models", "walk-shader", "walk-engine", "walk-temporal", "diff", "bisect"} {
		t.Run(page, func(t *testing.T) {
			dir := t.TempDir()
			testkit.Must(t, os.Symlink(filepath.Join(testkit.Root(t), "examples"), filepath.Join(dir, "examples")))
			follow(t, "docs/"+page+".md", dir)
		})
	}
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	root := testkit.Root(t)
	pages, err := filepath.Glob(filepath.Join(root, "docs", "*.md"))
	testkit.Must(t, err)
	link := regexp.MustCompile(`(?:\]\(|src=")([^:#)"]*)(?:#([^)]*))?[)"]`)
	heading, punctuation := regexp.MustCompile(`(?m)^#+ (.*)$`), regexp.MustCompile(`[^\w -]`)
	for _, page := range append(pages, filepath.Join(root, "README.md"), filepath.Join(root, "CHANGELOG.md")) {
		for _, l := range link.FindAllStringSubmatch(string(readFile(t, page)), -1) {
			target := page
			if l[1] != "" {
				target = filepath.Join(filepath.Dir(page), l[1])
			}
			_, err := os.Stat(target)
			found := err == nil && l[2] == ""
			if err == nil && !found {
				for _, h := range heading.FindAllStringSubmatch(string(readFile(t, target)), -1) {
					found = found || l[2] == strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(h[1]), ""), " ", "-")
				}
			}
			if !found {
				t.Errorf("%s: nothing is at %s", filepath.Base(page), l[0])
			}
		}
	}
}
