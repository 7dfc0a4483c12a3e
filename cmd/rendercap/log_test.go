package main

import (
	"errors"
	"log/slog"
	"strings"
	"testing"

	"github.com/schollz/progressbar/v3"
)

func TestALogRecordIsOneSentence(t *testing.T) {
	var out strings.Builder
	log := slog.New(sentences{w: &out})
	log.Debug("hidden")
	log.Info(`playing "Walk"`)
	peer := log.With("from", "a").WithGroup("hello")
	peer.Warn("refused a peer", "cause", errors.New("no token"))
	peer.Warn("refused a peer", "bytes", 3)
	log.Error("a.glsl:2: 'x' is undeclared\r\na.glsl:3: so is 'y'\n")
	log.Warn("é\x1b[2J\u009b\u202e\u2028\xff\nrendercap: forged", "name", "\a")
	want := `note: playing "Walk"
warning: refused a peer (from a, hello.cause no token)
warning: refused a peer (from a, hello.bytes 3)
error: a.glsl:2: 'x' is undeclared a.glsl:3: so is 'y'
warning: é�[2J���� rendercap: forged (name �)
`
	if out.String() != want {
		t.Errorf("got:\n%s\nwant:\n%s", &out, want)
	}
}

func TestALogLineTakesTheProgressBarsPlace(t *testing.T) {
	var out strings.Builder
	bar := showProgress(progressbar.NewOptions(3, progressbar.OptionSetWriter(&out)))
	defer bar.clear()
	bar.step()
	slog.New(sentences{w: &out}).Warn("late")
	if text := out.String(); !strings.Contains(text, "33%") || !strings.HasSuffix(text, " \rwarning: late\n") {
		t.Errorf("want the bar, then blanks over it, then the line: %q", text)
	}
}

// Each command prints a name from a file, on one stream or the other.
func TestANameCannotSteerTheTerminal(t *testing.T) {
	const name = `X\u001b[2J\nforged`
	model := writeFile(t, "m.gltf", `{"asset": {"version": "2.0"}, "extensionsUsed": ["`+name+`"], "scenes": [{"nodes": [0]}], "nodes": [{"name": "`+name+`"}]}`)
	needy := writeFile(t, "needy.gltf", `{"asset": {"version": "2.0"}, "extensionsRequired": ["`+name+`"]}`)
	suite := writeBeside(t, model, "suite.json", `{"suite": 1, "cases": [{"name": "m", "input": "m.gltf", "flags": ["--size", "16x16"]}]}`)
	warned := newFolder(t).capture(t, model).exits(0)
	if text := warned.stderr.String(); !strings.HasPrefix(text, "warning: ") || strings.Count(text, "\n") != 1 {
		t.Errorf("want one warning, got %q", text)
	}
	for _, p := range []*process{
		warned,
		newFolder(t).capture(t, needy).exits(exitUsage),
		rendercap(t, "check", model).exits(0),
		rendercap(t, "check", needy).exits(exitVerdict),
		rendercap(t, "inspect", model).exits(0),
		rendercap(t, "test", suite, "--update", "-o", t.TempDir()).exits(0),
		rendercap(t, "bench", model, "--size", "16x16", "--frames", "1", "--warmup", "1").exits(0),
	} {
		if text := p.stdout.String() + p.stderr.String(); !strings.Contains(text, "forged") || strings.Contains(text, "\x1b") || strings.Contains(text, "\nforged") {
			t.Errorf("%q printed %q", p.Args[1:], text)
		}
	}
}
