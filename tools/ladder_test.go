// Package tools_test holds the rules on what imports what; see docs/architecture.md.
package tools_test

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"rendercap/internal/testkit"
)

// ladder lists the top folders, lowest first.
var ladder = []string{"internal", "shaders", "docs", "scene", "adapter", "capture", "renderer", "examples", "cmd", "tools"}

type listed struct {
	ImportPath, Dir                          string
	Imports, TestImports, XTestImports, Deps []string
}

// list returns the packages that match a pattern, as a system builds them.
func list(t *testing.T, system, pattern string) (packages []listed) {
	cmd := exec.CommandContext(t.Context(), "go", "list", "-e", "-tags=shareddata",
		"-json=ImportPath,Dir,Imports,TestImports,XTestImports,Deps", pattern)
	cmd.Dir, cmd.Env, cmd.Stderr = "..", append(os.Environ(), "GOOS="+system, "CGO_ENABLED=1"), t.Output()
	out, err := cmd.Output()
	testkit.Must(t, err)
	for d := jsontext.NewDecoder(strings.NewReader(string(out))); d.PeekKind() != 0; {
		var p listed
		testkit.Must(t, json.UnmarshalDecode(d, &p))
		// Go reuses a test's result until something changes that the test itself has read.
		_, err := os.ReadDir(p.Dir)
		testkit.Must(t, err)
		packages = append(packages, p)
	}
	if len(packages) == 0 {
		t.Fatalf("no package matches %s", pattern)
	}
	return packages
}

// rung returns the place of a package's folder in the ladder, or -1.
func rung(path string) int {
	return slices.IndexFunc(ladder, func(folder string) bool { return under(path, "rendercap/"+folder) })
}

func under(path, parent string) bool { return strings.HasPrefix(path+"/", parent+"/") }

func TestFoldersImportOnlyDownwards(t *testing.T) {
	for _, system := range []string{"linux", "windows"} {
		for _, p := range list(t, system, "./...") {
			own, imports := rung(p.ImportPath), p.Imports
			if own < 0 {
				t.Errorf("%s is in no folder of the ladder", p.ImportPath)
				continue
			}
			if own == 0 { // elsewhere, a test may drive its package from above
				imports = slices.Concat(imports, p.TestImports, p.XTestImports)
			}
			for _, path := range imports {
				if rung(path) > own {
					t.Errorf("on %s, %s imports %s, which stands above it", system, p.ImportPath, path)
				}
			}
		}
	}
}

func TestHeadlessBringsOnlyTheLoopAndTheWriter(t *testing.T) {
	deps := list(t, "linux", "./renderer/headless")[0].Deps
	if !slices.Contains(deps, "rendercap/capture/store") {
		t.Fatalf("the writer is not among %v", deps)
	}
	for what, parents := range map[string][]string{
		"flags":     {"flag", "github.com/spf13"},
		"examples":  {"rendercap/examples"},
		"video":     {"rendercap/cmd"},
		"C":         {"rendercap/adapter/native", "runtime/cgo"},
		"an engine": {"rendercap/renderer/vulkan", "rendercap/adapter/debug", "rendercap/adapter/null"},
	} {
		for _, path := range deps {
			if slices.ContainsFunc(parents, func(parent string) bool { return under(path, parent) }) {
				t.Errorf("headless brings in %s: %s", what, path)
			}
		}
	}
}
