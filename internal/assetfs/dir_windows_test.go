package assetfs

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rendercap/internal/testkit"
)

func TestWindowsSpellingsStayInsideTheRoot(t *testing.T) {
	top := t.TempDir()
	t.Chdir(top)
	testkit.Must(t, os.MkdirAll(`Wurzel ü\sub`, 0o777))
	for _, name := range []string{"out", `Wurzel ü\sub\模型`} {
		testkit.Must(t, os.WriteFile(name, []byte("x"), 0o666))
	}
	root, out := filepath.Join(top, "Wurzel ü"), filepath.Join(top, "out")
	for _, dir := range []Dir{New(root, ""), New("Wurzel ü", strings.ToUpper(root)), New(filepath.ToSlash(root), `.\Wurzel ü\`)} {
		for want, names := range map[string][]string{
			"":         {`sub\模型`, "SUB/模型", `.\sub\..\sub\模型`},
			"outside":  {`..\out`, `sub\..\..\out`},
			"absolute": {out, out[:2] + "out", out[2:], `\\?\` + out, `\\.\` + out, `\??\` + out, `\\.\NUL`, `\\?\UNC\.\` + out[:1] + "$" + out[2:]},
			"a device": {"NUL", `sub\con`, "COM1", "CONIN$", `sub\模型:stream`, `sub\模型.`, `.. \out`, `sub\` + out},
		} {
			for _, name := range names {
				if _, err := dir.Read(name); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
					t.Errorf("%s in %v: got %v, want %q", name, dir, err, want)
				}
			}
		}
	}
	for _, path := range []string{out, `\\?\` + out, `\\.\` + out, out[:2] + "out", out[2:], "NUL", `\\.\pipe\x`} {
		if _, err := ReadFile(path, root); err == nil || !Escapes(path, root) {
			t.Errorf("%s is inside %s: %v", path, root, err)
		}
	}
}
