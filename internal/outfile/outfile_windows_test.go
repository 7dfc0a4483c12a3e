package outfile

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"rendercap/internal/testkit"
)

func TestTheRuleKnowsWindowsSpellings(t *testing.T) {
	top := t.TempDir()
	t.Chdir(top)
	testkit.Must(t, os.WriteFile("in", []byte("ours"), 0o666))
	in := filepath.Join(top, "in")
	for want, cases := range map[string][][]string{
		"":               {{"new"}, {"NUL", "nul"}},
		"an input":       {{"IN"}, {"in."}, {`.\in`}, {in}, {in[:2] + "in"}, {in[2:]}, {`\\?\` + in}},
		"two outputs":    {{"new", "NEW"}, {"new", filepath.ToSlash(top) + "/new"}},
		"another output": {{`OUT\Part\x`}},
	} {
		for _, paths := range cases {
			p := Plan{Overwrite: true, Parts: []string{"out/part"}, Inputs: func() []string { return []string{"in"} }}
			for _, path := range paths {
				p.Files = append(p.Files, File{Flag: "--flag", Path: path, Kind: StartsWith("one of ours", "ours")})
			}
			if err := p.Check(); (err == nil) != (want == "") || !strings.Contains(fmt.Sprint(err), want) {
				t.Errorf("%s: got %v, want %q", paths, err, want)
			}
		}
	}
}

func TestAFileThatIsOpenIsReplacedWholeOrNotAtAll(t *testing.T) {
	t.Chdir(t.TempDir())
	testkit.Must(t, os.WriteFile("é", []byte("old"), 0o666))
	viewer, err := os.Open("é")
	testkit.Must(t, err)
	replace := func(want string, before func()) {
		err := Write("é", func(w io.Writer) error { before(); _, err := io.WriteString(w, "new"); return err })
		got, _ := os.ReadFile("é")
		if entries, _ := os.ReadDir("."); string(got) != want || len(entries) != 1 || (err == nil) != (want == "new") {
			t.Errorf("got %v, %q and %v; want %q alone", err, got, entries, want)
		}
	}
	replace("old", func() {})
	replace("new", func() { time.AfterFunc(10*time.Millisecond, func() { _ = viewer.Close() }) })
}
