//go:build unix

package outfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func put(path, text string) error {
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600))
}

func TestTheRule(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, put("in", "ours, and read"), put("old", "ours"), put("mine", "mine"), put("empty", ""), put("far", "read by a link"),
		put("read/frame", "ours"), put("deep/er/x", "x"), put("source/asset", "a"), put("source/report", "ours"), put("was/part/in", "x"),
		os.Symlink("in", "link"), os.Link("in", "hard"), os.Link("read/frame", "hard-frame"), os.Symlink("../far", "read/far"),
		os.Symlink("deep/er", "er"), os.Symlink("new", "dangling"), os.Link("old", "hard-old"))
	absolute, err := filepath.Abs("in")
	must(t, err)
	check := func(paths string, overwrite bool) error {
		p := Plan{Overwrite: overwrite, Parts: []string{"out/part"}, Sources: []string{"source"}, Inputs: func() []string { return []string{"in", "read"} }}
		for path := range strings.FieldsSeq(paths) {
			p.Files = append(p.Files, File{Flag: "--flag", Path: path, Kind: StartsWith("one of ours", "ours")})
		}
		return p.Check()
	}
	for want, cases := range map[string][]string{
		"":               {"new", "old", "empty", "dangling", "out/new", "source/new", "source/report", "/dev/null /dev/null", "/dev/stderr"},
		"an input":       {"in", "./in", absolute, "link", "hard", "er/../../in", "read/frame", "read/new", "hard-frame", "far", "source/asset"},
		"two outputs":    {"new ./new", "new dangling", "old hard-old", "/dev/stderr /dev/fd/2"},
		"another output": {"out", "out/part", "out/part/x"},
		"is a folder":    {"deep", "new/"},
		"no folder":      {"absent/new", "mine/new"},
	} {
		for _, paths := range cases {
			for _, overwrite := range []bool{false, true} {
				if err := check(paths, overwrite); (err == nil) != (want == "") || !strings.Contains(fmt.Sprint(err), want) {
					t.Errorf("%s, overwrite %t: got %v, want %q", paths, overwrite, err, want)
				}
			}
		}
	}
	if err := check("mine", false); !strings.Contains(fmt.Sprint(err), "--flag: mine exists, and is not one of ours") {
		t.Errorf("another's file gave %v", err)
	}
	must(t, check("mine", true))
	if (Plan{Parts: []string{"was/part"}, Inputs: func() []string { return []string{"was/part/in"} }}).Check() == nil {
		t.Error("a part may replace an input")
	}
}

func TestWriteIsAllOrNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, put("old", "old"), os.Symlink("old", "link"))
	for _, c := range []struct {
		err  error
		want string
	}{{io.ErrShortWrite, "old"}, {nil, "new"}} {
		err := Write("link", func(w io.Writer) error {
			_, err := io.WriteString(w, "new")
			return errors.Join(err, c.err)
		})
		got, readErr := os.ReadFile("old")
		info, statErr := os.Stat("old")
		entries, listErr := os.ReadDir(".")
		must(t, readErr, statErr, listErr)
		if !errors.Is(err, c.err) || string(got) != c.want || info.Mode() != 0o600 || len(entries) != 2 || entries[0].Type() != fs.ModeSymlink {
			t.Errorf("got %v, %q with mode %v, and %v; want %v and %q", err, got, info.Mode(), entries, c.err, c.want)
		}
	}
}

func TestWriteContinuesADescriptor(t *testing.T) {
	f, err := os.Create(filepath.Join(t.TempDir(), "log"))
	must(t, err)
	defer f.Close()
	say := func(w io.Writer) error { _, err := io.WriteString(w, "ab"); return err }
	must(t, say(f), Write(fmt.Sprint("/dev/fd/", f.Fd()), say), say(f), Write(os.DevNull, say))
	if got, _ := os.ReadFile(f.Name()); string(got) != "ababab" {
		t.Errorf("the file holds %q", got)
	}
}
