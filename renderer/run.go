package renderer

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"rendercap/adapter"
	"rendercap/scene"
)

// Run draws the next frames, several at a time, with the deltas of src. The
// calling goroutine applies, plans and submits; a goroutine for each slot waits
// for the pixels and calls sink.Frame, which must not use the Renderer or its
// scene. Either of src and sink may be nil.
//
// A rejected delta does not stop the run. Cancellation or an error does, but
// every frame that was submitted is first finished and given to the sink. Of
// several errors, Run returns that of the earliest frame.
func (r *Renderer) Run(ctx context.Context, src scene.Source, frames int, sink adapter.Sink) error {
	return r.run(ctx, &pipeline{src: src, deltas: sink, sink: sink}, frames)
}

// Skip is [Renderer.Run] for frames that nobody will look at. It draws only what
// later frames depend on, the history of TAA, so that those are as after Run.
func (r *Renderer) Skip(ctx context.Context, src scene.Source, frames int, sink adapter.DeltaSink) error {
	return r.run(ctx, &pipeline{src: src, deltas: sink, unseen: true}, frames)
}

func (r *Renderer) run(ctx context.Context, p *pipeline, frames int) error {
	if r.refusal != nil {
		return r.refusal
	}
	if frames < 0 {
		return fmt.Errorf("cannot draw %d frames", frames)
	}
	p.Renderer, p.free = r, make(chan *worker, len(r.slots))
	workers := make([]worker, min(len(r.slots), frames))
	var running sync.WaitGroup
	for i := range workers {
		w := &workers[i]
		w.slot, w.start = &r.slots[i], make(chan struct{}, 1)
		p.free <- w
		running.Go(func() { p.work(w) })
	}
	var err error
	for i := 0; i < frames && err == nil && !p.stopped.Load(); i++ {
		err = p.step(ctx)
	}
	for i := range workers {
		close(workers[i].start)
	}
	running.Wait()

	earliest := r.frame
	for _, w := range workers {
		if w.fatal && r.refusal == nil {
			r.refusal = w.err
		}
		if w.err != nil && w.plan.Frame < earliest {
			err, earliest = w.err, w.plan.Frame
		}
	}
	return err
}

// pipeline is the state of one Run.
type pipeline struct {
	*Renderer
	src     scene.Source
	deltas  adapter.DeltaSink
	sink    adapter.Sink
	unseen  bool
	free    chan *worker
	parked  []*worker   // free, but beyond the slots that the frame's size allows
	stopped atomic.Bool // a worker has failed
}

// worker finishes the frames of one slot. It owns the slot from a signal on
// start until it returns itself to pipeline.free.
type worker struct {
	*slot
	start chan struct{}
	err   error
	fatal bool // err is the engine's
}

// step starts one frame, unless the run is to stop. It takes the slot before the
// deltas, so that they are as fresh as can be.
func (p *pipeline) step(ctx context.Context) error {
	w := <-p.free
	if err := ctx.Err(); err != nil || p.stopped.Load() {
		return err
	}
	if err := p.feed(); err != nil {
		return err
	}
	if w = p.withinBudget(w); p.stopped.Load() {
		return nil
	}
	if err := p.submit(w.slot, p.deltas, p.unseen); err != nil {
		return err
	}
	w.start <- struct{}{}
	return nil
}

// withinBudget returns w, or waits for another if the frames have grown too large
// for that many slots. A slot keeps its memory, so large frames use the first alone.
func (p *pipeline) withinBudget(w *worker) *worker {
	p.parked = slices.DeleteFunc(p.parked, func(idle *worker) bool {
		if idle.index < p.usable {
			p.free <- idle
		}
		return idle.index < p.usable
	})
	for w.index >= p.usable {
		p.parked = append(p.parked, w)
		w = <-p.free
	}
	return w
}

// feed applies the deltas of the next frame.
func (p *pipeline) feed() error {
	if p.src == nil {
		return nil
	}
	for {
		d, err := p.src.Next(p.frame)
		if d == nil || err != nil {
			return err
		}
		if _, err := p.deliver(d, p.deltas); err != nil {
			return err
		}
	}
}

func (p *pipeline) work(w *worker) {
	for range w.start {
		w.err = p.wait(w.slot)
		w.fatal = w.err != nil
		if w.err == nil && p.sink != nil {
			w.err = p.sink.Frame(&w.result)
		}
		if w.err != nil {
			p.stopped.Store(true)
		}
		p.free <- w
	}
}
