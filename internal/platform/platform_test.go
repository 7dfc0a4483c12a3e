package platform_test

import (
	"errors"
	"os"
	"testing"
	"time"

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

func TestTheClockHasFineStepsAndTheRightRate(t *testing.T) {
	finest := time.Hour
	for range 1000 { // a busy machine can only spoil some
		began := platform.Now()
		for platform.Since(began) == 0 {
			continue
		}
		finest = min(finest, platform.Since(began))
	}
	if finest > 100*time.Microsecond {
		t.Errorf("the finest step is %v", finest)
	}
	const coarse = 20 * time.Millisecond // a step of Go's own clock, at most
	outer, began := time.Now(), platform.Now()
	time.Sleep(5 * coarse)
	if took, most := platform.Since(began), time.Since(outer); took < 4*coarse || took > most+coarse {
		t.Errorf("%v passed, within %v", took, most)
	}
}
