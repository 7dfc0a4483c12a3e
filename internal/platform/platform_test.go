package platform_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"rendercap/internal/platform"
	"rendercap/internal/testkit"
)

func TestALockHoldsUnderAnyNameAndAddsNoFile(t *testing.T) {
	dir := t.TempDir()
	unlock, err := platform.Lock(dir)
	testkit.Must(t, err)
	for range 2 { // a refusal must not free it
		refused, err := platform.Lock(dir + "/.")
		if refused(); !errors.Is(err, platform.ErrLocked) {
			t.Fatalf("a second lock gave %v", err)
		}
	}
	if entries, err := os.ReadDir(dir); err != nil || len(entries) > 0 {
		t.Errorf("the folder holds %v, %v", entries, err)
	}
	unlock()
	unlock, err = platform.Lock(dir)
	testkit.Must(t, err)
	unlock()
}

func TestRemoveFolderLeavesAFile(t *testing.T) {
	dir := t.TempDir()
	file := filepath.Join(dir, "a")
	testkit.Must(t, os.WriteFile(file, nil, 0o600))
	if platform.RemoveFolder(file) == nil || platform.RemoveFolder(dir) == nil {
		t.Fatal("a file was removed")
	}
	testkit.Must(t, os.Remove(file))
	testkit.Must(t, platform.RemoveFolder(dir))
}
