package shader

import (
	"errors"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"rendercap/internal/testkit"
	"rendercap/scene"
)

const identity = "vec4 post(ivec2 p) { return rc_color(p); }\n"

func loadFrom(files map[string]string) (*scene.Shader, error) {
	disk := fstest.MapFS{}
	for name, text := range files {
		disk[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return Load(scene.StagePost, "fx/a.glsl", disk.ReadFile)
}

func TestAFaultNamesTheUsersFileAndLineAndRejectsTheDelta(t *testing.T) {
	for want, files := range map[string]map[string]string{
		"a.glsl:5: 'frame' : undeclared": {"fx/a.glsl": "#version 450\n#include \"../lib.glsl\"\n/*\n*/\nfloat x = frame;\n" + identity, "lib.glsl": "\n\n\n"},
		"lib.glsl:2: ":                   {"fx/a.glsl": "#include \"lib.glsl\"\n" + identity, "fx/lib.glsl": "#include \"lib.glsl\"\nfloat 3;"},
		"must define vec4 post":          {"fx/a.glsl": "// " + identity},
		`may not use "layout"`:           {"fx/a.glsl": "layout(set = 3, binding = 0) uniform sampler2D mine;\n" + identity},
	} {
		s, err := loadFrom(files)
		testkit.Must(t, err)
		world := scene.New()
		_, err = world.Apply(&scene.Delta{Ops: []scene.Op{&scene.Spawn{ID: 1}, &scene.SetShader{Asset: 1, Shader: s}}})
		if _, ok := errors.AsType[*scene.Rejection](err); !ok || !strings.Contains(err.Error(), want) || world.ObjectCount() != 0 {
			t.Errorf("got %v, want a rejection with %q", err, want)
		}
	}
}

func TestEveryIncludeGoesThroughTheReader(t *testing.T) {
	for _, line := range []string{`#include "/etc/hosts"`, "#inc\\\nlude \"x\"", `#/**/include "x"`, "\r#include \"x\"", `#include <x>`, `#include "../../x"`} {
		if _, err := loadFrom(map[string]string{"fx/a.glsl": line + "\n" + identity}); err == nil || !strings.Contains(err.Error(), "fx/a.glsl:") {
			t.Errorf("%q: got %v", line, err)
		}
	}
}

func TestTheDigestIgnoresHowAFileWasSavedAndTheCacheSparesTheCompiler(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	a, err := loadFrom(map[string]string{"fx/a.glsl": "\n" + identity})
	testkit.Must(t, err)
	t.Setenv("PATH", "")
	b, err := loadFrom(map[string]string{"fx/a.glsl": "\ufeff// caf\xe9\r\n" + strings.ReplaceAll(identity, "\n", " \r\n\r\n")})
	if err != nil || a.Digest() != b.Digest() || a.Digest() == (scene.Hash{}) {
		t.Errorf("got %v, and %q for %q", err, b.Source, a.Source)
	}
	if _, err := loadFrom(map[string]string{"fx/a.glsl": "float x;" + identity}); !errors.Is(err, ErrNoCompiler) {
		t.Errorf("without glslc: %v", err)
	}
}

// What reaches the compiler has no include.
func FuzzExpand(f *testing.F) {
	f.Add("#include \"a\"\n/* \\\n*/ # \\\ninclude \"b\" // c\n")
	f.Fuzz(func(t *testing.T, text string) {
		e := expander{read: func(rel string) ([]byte, error) {
			if len(rel) > 1 {
				return nil, fs.ErrNotExist
			}
			return []byte(text), nil
		}}
		if e.expand("x", text) != nil {
			return
		}
		for _, line := range lines(e.out.String()) {
			if directive.MatchString(line) {
				t.Errorf("%q is left in %q", line, e.out.String())
			}
		}
	})
}
