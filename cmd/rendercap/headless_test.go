package main

import (
	"debug/elf"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rendercap/internal/testkit"
)

// windowLibraries lists the X and GL libraries that a program cannot start without.
func windowLibraries(t *testing.T, path string) []string {
	t.Helper()
	file, err := elf.Open(path)
	testkit.Must(t, err)
	defer file.Close()
	names, err := file.ImportedLibraries()
	testkit.Must(t, err)
	return slices.DeleteFunc(names, func(name string) bool {
		return !strings.HasPrefix(strings.ToLower(name), "libx") && !strings.HasPrefix(name, "libGL")
	})
}

func TestTheHeadlessBuildNeedsNoX(t *testing.T) {
	headless := filepath.Join(t.TempDir(), "rendercap")
	if out, err := exec.CommandContext(t.Context(), "go", "build", "-tags", "headless", "-o", headless, ".").CombinedOutput(); err != nil {
		t.Fatalf("go build: %v\n%s", err, out)
	}
	if without, with := windowLibraries(t, headless), windowLibraries(t, executable); len(without) > 0 || len(with) == 0 {
		t.Errorf("the headless build needs %v, and the usual one %v", without, with)
	}
	use := func(p *process) *process {
		p.Path = headless
		return p
	}
	use(rendercap(t, "view")).fails(exitEnvironment, "headless tag", "rendercap capture")
	use(rendercap(t, "serve", "--window")).fails(exitEnvironment, "headless tag")
	use(newFolder(t).capture(t, "--frames", "1")).exits(0)
}
