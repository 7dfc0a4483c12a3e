package native_test

import (
	"errors"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"rendercap/adapter"
	"rendercap/adapter/native"
	"rendercap/internal/testkit"
)

// compile builds a shared library, and returns its path.
func compile(t testing.TB, compiler string, args ...string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "engine.so")
	if out, err := exec.Command(compiler, append([]string{"-shared", "-fPIC", "-o", path}, args...)...).CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", compiler, err, out)
	}
	return path
}

// hooks are the statements of C that testdata/hooked.c runs in each function.
type hooks struct{ entry, describe, start, commit, render, poll, stop string }

func (h hooks) build(t testing.TB, flags ...string) string {
	t.Helper()
	return compile(t, "cc", append(flags, "-I.", "testdata/hooked.c", "-DENTRY="+h.entry, "-DDESCRIBE="+h.describe,
		"-DSTART="+h.start, "-DCOMMIT="+h.commit, "-DRENDER="+h.render, "-DPOLL="+h.poll, "-DSTOP="+h.stop)...)
}

func open(t testing.TB, path string) adapter.Engine {
	t.Helper()
	engine, err := native.Open(path)
	testkit.Must(t, err)
	return engine
}

// wantRefusal checks that err blames the environment, and says each of parts.
func wantRefusal(t *testing.T, err error, parts ...string) {
	t.Helper()
	if _, ok := errors.AsType[*adapter.EnvironmentError](err); !ok {
		t.Fatalf("got %v; want an EnvironmentError with %q", err, parts)
	}
	for _, part := range parts {
		if !strings.Contains(err.Error(), part) {
			t.Errorf("%q lacks %q", err, part)
		}
	}
}
