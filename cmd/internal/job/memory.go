package job

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"

	"rendercap/scene"
)

// The garbage that may pile up between collections is as much as is live, but at
// most garbageBytes or garbagePercent of what is live, whichever is more.
const (
	garbageBytes   = 32 << 20
	garbagePercent = 10
)

// paceCollector keeps a large heap near its live size, unless the user has set
// GOGC. Most of such a heap is a scene that stays, and by default Go would let
// it double.
var paceCollector = sync.OnceFunc(func() {
	if os.Getenv("GOGC") == "" {
		pace(struct{}{})
	}
})

// pace runs again after each collection.
func pace(struct{}) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	percent := 100 * garbageBytes / max(live[0].Value.Uint64(), garbageBytes)
	debug.SetGCPercent(max(int(percent), garbagePercent))
	runtime.AddCleanup(new(*byte), pace, struct{}{})
}

// sweepObjects is the fewest new objects that are worth a garbage collection.
const sweepObjects = 1 << 15

// sweeping returns the memory of the ops that have spawned many objects, before
// the next frame takes its own.
type sweeping struct {
	scene.Source
	world   *scene.Scene
	objects int // at the last sweep
}

func (s *sweeping) Next(frame int) (*scene.Delta, error) {
	d, err := s.Source.Next(frame)
	if n := s.world.ObjectCount(); d == nil && n >= s.objects+max(sweepObjects, s.objects/2) {
		s.objects = n
		debug.FreeOSMemory()
	}
	return d, err
}
