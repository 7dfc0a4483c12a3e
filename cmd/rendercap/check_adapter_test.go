package main

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"rendercap/capture/check"
	"rendercap/internal/testkit"
)

// exampleAdapter compiles the example, after replacing each old text by the new
// one that follows it.
func exampleAdapter(t *testing.T, edits ...string) string {
	t.Helper()
	root := testkit.Root(t)
	source := string(readFile(t, filepath.Join(root, "examples/adapter/flat.c")))
	for edit := range slices.Chunk(edits, 2) {
		mustContain(t, source, edit[0])
		source = strings.Replace(source, edit[0], edit[1], 1)
	}
	library := filepath.Join(t.TempDir(), "flat.so")
	cc := exec.CommandContext(t.Context(), "cc", "-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror", "-shared", "-fPIC",
		"-I", filepath.Join(root, "adapter/native"), "-o", library, writeFile(t, "flat.c", source), "-lm")
	if out, err := cc.CombinedOutput(); err != nil {
		t.Fatalf("cc: %v\n%s", err, out)
	}
	return library
}

// rulesWith returns the rules that have a status in the JSON report of a run.
func rulesWith(t *testing.T, status check.Status, p *process) (names []string) {
	t.Helper()
	var report check.Report
	testkit.Must(t, json.Unmarshal([]byte(p.stdout.String()), &report))
	for _, result := range report.Results {
		if result.Status == status {
			names = append(names, result.Rule)
		}
	}
	return names
}

func TestCheckPassesTheExampleAdapter(t *testing.T) {
	p := rendercap(t, "check", "flat.so", "--json")
	p.Dir = filepath.Dir(exampleAdapter(t))
	if skipped := rulesWith(t, check.Skip, p.exits(0)); !slices.Equal(skipped, []string{"motion", "validation"}) {
		t.Errorf("skipped %q", skipped)
	}
}

func TestCheckOutlivesALibrary(t *testing.T) {
	const poll = "input->action_count = 1;"
	for _, c := range []struct{ name, code, want string }{
		{"a crash", "*(volatile int *)(size_t)frame = 1;", "SIGSEGV"},
		{"an exit", `puts("{"); exit(0);`, "exit status 0"},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := rendercap(t, "check", exampleAdapter(t, poll, c.code), "--json").exits(exitVerdict)
			mustContain(t, p.stdout.String(), c.want, "--rule input")
			if failed := rulesWith(t, check.Fail, p); !slices.Equal(failed, []string{"input"}) {
				t.Errorf("failed %q", failed)
			}
		})
	}
	t.Run("a hang", func(t *testing.T) {
		library := exampleAdapter(t, "(void)host_version;", "(void)host_version; for (;;) {}")
		p := rendercap(t, "check", library, "--timeout", "50ms").exits(exitVerdict)
		mustContain(t, p.stdout.String(), "it hangs", "no answer after 50ms")
	})
}

func TestCheckOneAdapterRule(t *testing.T) {
	library := exampleAdapter(t, "if (key & RC_KEY_ALPHA_TEST && color[3] < s->material->cutoff) continue;", "")
	mustContain(t, rendercap(t, "check", library, "--rule", "alpha").exits(exitVerdict).stdout.String(), "id is wrong", "0 passed, 1 failed")
	rendercap(t, "check", library, "--rule", "geometry").exits(0)
}

func TestCheckRefusesAnAdapter(t *testing.T) {
	rendercap(t, "check", exampleAdapter(t, "sizeof table, 2,", "sizeof table, 99,")).fails(exitEnvironment, "99", "1 to 2")
	rendercap(t, "check", exampleAdapter(t, "*rendercap_adapter_entry", "*entry")).fails(exitEnvironment, "rendercap_adapter_entry")
	rendercap(t, "check", "--adapter", "metal").fails(exitUsage, "unknown adapter")
	rendercap(t, "check", "--adapter", "null", "--rule", "speed").fails(exitUsage, "unknown rule")
	rendercap(t, "check", "--adapter", "null", "--timeout", "0s").fails(exitUsage, "--timeout")
	rendercap(t, "check", "--adapter", "null", "out").fails(exitUsage, "either")
	rendercap(t, "check", "out", "--rule", "describe").fails(exitUsage, "for an adapter")
	rendercap(t, "check").fails(exitUsage, "either")
}
