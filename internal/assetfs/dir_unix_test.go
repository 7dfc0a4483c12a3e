//go:build unix

package assetfs_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"rendercap/internal/assetfs"
	"rendercap/internal/limit"
	"rendercap/internal/testkit"
)

// tree makes a working folder in which each file holds its own path.
func tree(t *testing.T) string {
	top := t.TempDir()
	t.Chdir(top)
	for _, name := range []string{"out", "root/a", "root/sub/é b", "root/..a", "root2/a", "root/huge"} {
		testkit.Must(t, os.MkdirAll(filepath.Dir(name), 0o755))
		testkit.Must(t, os.WriteFile(name, []byte(name), 0o644))
	}
	for link, target := range map[string]string{
		"root/in": "a", "root/away": "../out", "root/up": "..", "alias": "root", "root/dangling": "../gone",
		"root/full": filepath.Join(top, "root/a"), "root/full-away": filepath.Join(top, "out"),
	} {
		testkit.Must(t, os.Symlink(target, link))
	}
	testkit.Must(t, syscall.Mkfifo("root/pipe", 0o644))
	testkit.Must(t, os.Truncate("root/huge", limit.FileBytes.Max+1))
	return top
}

func TestRead(t *testing.T) {
	top := tree(t)
	root := filepath.Join(top, "root")
	own, free, confined := assetfs.New(root, ""), assetfs.New(root, "/"), assetfs.New(root, root)
	for _, c := range []struct {
		dir             assetfs.Dir
		rel, want, fail string
	}{
		{assetfs.Dir{}, "out", "out", ""},
		{free, "../out", "out", ""},
		{free, "away", "out", ""},
		{confined, `sub\é b`, "root/sub/é b", ""},
		{confined, "..a", "root/..a", ""},
		{confined, "in", "root/a", ""},
		{confined, "full", "root/a", ""},
		{assetfs.New("root/sub", root), "../a", "root/a", ""},
		{assetfs.New(root, "root"), "a", "root/a", ""},
		{assetfs.New("alias", "alias"), "a", "root/a", ""},
		{assetfs.New("alias", root), "a", "root/a", ""},
		{assetfs.New(root, "alias"), "a", "root/a", ""},

		{own, "../root/in", "root/a", ""},
		{own, "full", "root/a", ""},
		{assetfs.New("alias", ""), "a", "root/a", ""},
		{own, "../out", "", "../out: the file is outside the folder"},
		{own, "away", "", "--asset-root"},
		{own, "up/out", "", "--asset-root"},
		{own, "../out/x", "", "--asset-root"},
		{assetfs.Dir{}, "../out", "", "--asset-root"},

		{confined, "../out", "", "../out: the file is outside the asset root"},
		{confined, "../gone", "", "outside the asset root"},
		{confined, `..\out`, "", "outside the asset root"},
		{confined, "../root2/a", "", "outside the asset root"},
		{confined, "away", "", "outside the asset root"},
		{confined, "full-away", "", "outside the asset root"},
		{confined, "up/out", "", "outside the asset root"},
		{confined, "dangling", "", "outside the asset root"},
		{assetfs.New("root/sub", root), "../../out", "", "outside the asset root"},
		{assetfs.New(root, filepath.Join(top, "gone")), "a", "", "cannot open the asset root"},
		{confined, "gone", "", "gone: no such file"},
		{assetfs.New(root, "alias"), "gone", "", "gone: no such file"},
		{confined, "sub", "", "not a regular file"},
		{free, "pipe", "", "not a regular file"},
		{free, "huge", "", "past the limit"},
		{free, "", "", "empty"},
		{free, "a\nb", "", `"a\nb": no such file`},
		{free, filepath.Join(root, "a"), "", "absolute path"},
		{free, `C:\a`, "", "absolute path"},
		{free, "file:a", "", "URL"},
	} {
		data, err := c.dir.Read(c.rel)
		switch {
		case string(data) != c.want || (err == nil) != (c.fail == ""):
			t.Errorf("%q in %v: got %q, %v; want %q, %q", c.rel, c.dir, data, err, c.want, c.fail)
		case err == nil:
		case !strings.Contains(err.Error(), c.fail) || strings.Contains(strings.TrimPrefix(err.Error(), c.rel), top):
			t.Errorf("%q in %v: got %q, want %q and no host path", c.rel, c.dir, err, c.fail)
		}
	}
}

func TestTheRootIsFoundFromAWorkingFolderNamedByALink(t *testing.T) {
	top := tree(t)
	testkit.Must(t, os.Symlink("root/sub", "short"))
	t.Chdir(filepath.Join(top, "short"))
	for _, rel := range []string{"../a", "é b"} {
		if _, err := assetfs.New(".", "..").Read(rel); err != nil {
			t.Error(err)
		}
	}
}

func TestLocateRefusesAFileWhoseFolderIsOutside(t *testing.T) {
	tree(t)
	testkit.Must(t, os.Symlink("root/a", "back"))
	for rel, want := range map[string]bool{"in": true, "sub/gone": true, "away": false, "up/back": false} {
		if _, err := assetfs.New("root", "").Locate(rel); (err == nil) != want {
			t.Errorf("%s: got %v", rel, err)
		}
	}
}

func TestReadFileTakesAnAbsolutePath(t *testing.T) {
	top := tree(t)
	if data, err := assetfs.ReadFile(filepath.Join(top, "root/a"), "root"); string(data) != "root/a" {
		t.Errorf("got %q, %v", data, err)
	}
	if _, err := assetfs.ReadFile(filepath.Join(top, "root/gone"), "root"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v, want fs.ErrNotExist", err)
	}
}

func TestAGitLFSPointerIsNamed(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.glb")
	testkit.Must(t, os.WriteFile(path, []byte("version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 12\n"), 0o600))
	if _, err := assetfs.ReadFile(path, ""); err == nil || !strings.Contains(err.Error(), "git lfs pull") {
		t.Errorf("got %v", err)
	}
}
