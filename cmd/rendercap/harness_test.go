package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"rendercap/capture"
	"rendercap/internal/testkit"
)

// The tests in this package use the built program, as a user would. It lies in
// scratch, with a pipeline cache that they share.
var scratch, executable string

func TestMain(m *testing.M) {
	if err := buildAndTest(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func buildAndTest(m *testing.M) (err error) {
	if scratch, err = os.MkdirTemp("", "rendercap-test"); err != nil {
		return err
	}
	executable = filepath.Join(scratch, "rendercap")
	if out, buildErr := exec.CommandContext(context.Background(), "go", "build", "-o", executable, ".").CombinedOutput(); buildErr != nil {
		err = fmt.Errorf("go build: %w\n%s", buildErr, out)
	} else {
		m.Run()
	}
	return errors.Join(err, os.RemoveAll(scratch))
}

// process is one run of the program.
type process struct {
	*exec.Cmd
	t              *testing.T
	stdout, stderr strings.Builder
}

// rendercap prepares a run. Nothing happens until exits or fails is called.
func rendercap(t *testing.T, args ...string) *process {
	p := &process{Cmd: exec.CommandContext(t.Context(), executable, args...), t: t}
	p.Stdout, p.Stderr = &p.stdout, &p.stderr
	p.Env = append(os.Environ(), "XDG_CACHE_HOME="+scratch)
	return p
}

// with sets environment variables, each NAME=VALUE.
func (p *process) with(env ...string) *process {
	p.Env = append(p.Env, env...)
	return p
}

// exits runs the program, unless it has been started, and checks its exit code.
func (p *process) exits(code int) *process {
	p.t.Helper()
	if p.Process == nil {
		testkit.Must(p.t, p.Start())
	}
	if err := p.Wait(); p.ProcessState.ExitCode() != code {
		p.t.Fatalf("%q: got %v, want exit %d\n%s%s", p.Args[1:], err, code, &p.stdout, &p.stderr)
	}
	return p
}

// fails is exits, for a run whose standard error must be one line with all words.
func (p *process) fails(code int, words ...string) {
	p.t.Helper()
	line := p.exits(code).stderr.String()
	if !strings.HasPrefix(line, "rendercap: ") || strings.Count(line, "\n") != 1 {
		p.t.Errorf("%q: want one line of error, got %q", p.Args[1:], line)
	}
	mustContain(p.t, line, words...)
}

func mustContain(t *testing.T, text string, words ...string) {
	t.Helper()
	for _, word := range words {
		if !strings.Contains(text, word) {
			t.Errorf("%q is missing from %q", word, text)
		}
	}
}

// folder is the path of a capture.
type folder string

// newFolder returns a path at which nothing exists.
func newFolder(t *testing.T) folder { return folder(filepath.Join(t.TempDir(), "out")) }

// capture prepares a small, validated capture into f. Args may override both.
func (f folder) capture(t *testing.T, args ...string) *process {
	return rendercap(t, append([]string{"capture", "-o", string(f), "--size", "96x64", "--validation", "on"}, args...)...)
}

// captured makes a capture that must succeed with no validation message.
func captured(t *testing.T, args ...string) folder {
	t.Helper()
	f := newFolder(t)
	mustContain(t, f.capture(t, args...).exits(0).stdout.String(), "validation clean")
	return f
}

// path returns the path of a frame's file, such as "color.png" or "json".
func (f folder) path(frame int, suffix string) string {
	return filepath.Join(string(f), "frames", fmt.Sprintf("%06d.%s", frame, suffix))
}

func (f folder) run(t *testing.T) capture.Run {
	t.Helper()
	return readJSON[capture.Run](t, filepath.Join(string(f), "run.json"))
}

func (f folder) color(t *testing.T, frame int) image.Image {
	t.Helper()
	img, err := png.Decode(bytes.NewReader(readFile(t, f.path(frame, "color.png"))))
	testkit.Must(t, err)
	return img
}

// files returns the content of every file, by its path within f.
func (f folder) files(t *testing.T) map[string][]byte {
	t.Helper()
	files := map[string][]byte{}
	testkit.Must(t, fs.WalkDir(os.DirFS(string(f)), ".", func(name string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() {
			files[name] = readFile(t, filepath.Join(string(f), name))
		}
		return err
	}))
	return files
}

func (f folder) mustNotExist(t *testing.T) {
	t.Helper()
	if _, err := os.Stat(string(f)); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a refused run left %s behind", f)
	}
}

// mustMatchFrames checks that two captures have the same images, byte for byte,
// and the same records outside diagnostics.
func mustMatchFrames(t *testing.T, a, b folder) {
	t.Helper()
	left, right := a.files(t), b.files(t)
	if len(left) != len(right) || left["frames/000000.json"] == nil {
		t.Fatalf("the captures have %d and %d files", len(left), len(right))
	}
	for name, x := range left {
		y := right[name]
		if !strings.HasPrefix(name, "frames/") {
			continue
		}
		if strings.HasSuffix(name, ".json") {
			x, y = withoutDiagnostics(t, x), withoutDiagnostics(t, y)
		}
		if !bytes.Equal(x, y) {
			t.Errorf("%s differs", name)
		}
	}
}

func withoutDiagnostics(t *testing.T, record []byte) []byte {
	t.Helper()
	var keys map[string]jsontext.Value
	testkit.Must(t, json.Unmarshal(record, &keys))
	delete(keys, "diagnostics")
	record, err := json.Marshal(keys, json.Deterministic(true))
	testkit.Must(t, err)
	return record
}

func readFile(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	testkit.Must(t, err)
	return data
}

func readJSON[T any](t *testing.T, path string) (v T) {
	t.Helper()
	testkit.Must(t, json.Unmarshal(readFile(t, path), &v))
	return v
}

// writeFile writes a file in a new folder and returns its path.
func writeFile(t *testing.T, name, content string) string {
	t.Helper()
	return writeBeside(t, filepath.Join(t.TempDir(), name), name, content)
}

// writeBeside writes a file in the folder of other and returns its path.
func writeBeside(t *testing.T, other, name, content string) string {
	t.Helper()
	path := filepath.Join(filepath.Dir(other), name)
	testkit.Must(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}
