package platform_test

import (
	"errors"
	"os"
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
