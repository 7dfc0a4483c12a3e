package bench

import (
	"runtime"
	"testing"

	"rendercap/adapter"
	"rendercap/cmd/internal/bench/workload"
	"rendercap/cmd/internal/job"
	"rendercap/internal/testkit"
)

func TestAFrameOnTheDeviceAllocatesLittle(t *testing.T) {
	// A slot allocates on its first frame, and the number of slots follows the CPUs.
	// With two, the warm-up reaches every slot.
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	for _, name := range []string{"objects", "crowd", "tiles"} {
		w, err := workload.Find(name, new(20))
		testkit.Must(t, err)
		o := Options{Workload: &w, Warmup: 8, Settings: job.Settings{Size: &job.Size{32, 32}, Frames: new(40), AA: new(adapter.AATAA)}}
		_, err = o.resolve()
		testkit.Must(t, err)
		r := run{name: runThroughput}
		testkit.Must(t, r.measure(t.Context(), &o))
		if r.allocations > 2*40 {
			t.Errorf("%s: %d allocations in 40 frames", name, r.allocations)
		}
	}
}
