package gltf

import (
	"cmp"
	"runtime"
	"sync"
	"sync/atomic"
)

// tasks runs functions in the background, as many at once as there are cores.
// One goroutine calls its methods.
type tasks struct {
	slots     chan struct{}
	running   sync.WaitGroup
	results   []*error
	abandoned atomic.Bool
}

func newTasks() *tasks { return &tasks{slots: make(chan struct{}, runtime.GOMAXPROCS(0))} }

// start runs f when a core is free, and does not wait for that.
func (t *tasks) start(f func() error) {
	result := new(error)
	t.results = append(t.results, result)
	t.running.Go(func() {
		t.slots <- struct{}{}
		if !t.abandoned.Load() {
			*result = f()
		}
		<-t.slots
	})
}

// finish waits for the tasks, dropping those not yet begun if err is not nil.
// It returns err, or else the error of the earliest task, whatever the timing.
func (t *tasks) finish(err error) error {
	t.abandoned.Store(err != nil)
	t.running.Wait()
	for _, result := range t.results {
		err = cmp.Or(err, *result)
	}
	return err
}
