package diff

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"rendercap/adapter"
	"rendercap/capture/diff/internal/cause"
)

// Frames are measured at once as far as memoryBudget allows, each taking about
// pixelBytes for a pixel while its images, or FLIP's planes, are decoded.
const (
	memoryBudget = 2 << 30
	pixelBytes   = 96
)

// comparison is the state of comparing two sources.
type comparison struct {
	a, b    *source
	options Options
	report  *Report
	// platform and modules name what differs beneath the commands: a driver, say, and a shader.
	platform, modules []string
	// numbering matches the logs when first asked.
	numbering func() *cause.Numbering
	// ignored holds the changes to extensions that are not drawn, by frame.
	ignored map[int][]Finding
}

// Compare compares two captures, two sets of records, two images or two folders of them.
// A fault within a capture, such as a missing frame or a corrupt image, is part of the
// report. An error means that there was nothing to compare.
func Compare(ctx context.Context, a, b string, o Options) (*Report, error) {
	plainA, errA := isImage(a)
	plainB, errB := isImage(b)
	if err := cmp.Or(o.Validate(), errA, errB); err != nil {
		return nil, err
	}
	r := &Report{Verdict: Identical, A: a, B: b, AllowOutside: o.AllowOutside}
	folders, err := r.galleries()
	switch {
	case err != nil:
	case folders != nil:
		err = compareGalleries(ctx, r, &o, folders[0], folders[1])
	case plainA && plainB:
		err = comparePlain(r, &o)
	case plainA || plainB:
		err = fmt.Errorf("cannot compare %s with %s: want two captures or two images", a, b)
	default:
		err = compareSources(ctx, r, &o)
	}
	if err != nil {
		return nil, err
	}
	return r, nil
}

func compareSources(ctx context.Context, r *Report, o *Options) error {
	v, err := r.viewer()
	if err != nil {
		return err
	}
	defer v.close()
	c := &comparison{a: v.sources[0], b: v.sources[1], options: *o, report: r}
	c.numbering = sync.OnceValue(func() *cause.Numbering { return cause.Match(c.a.reader, c.b.reader) })
	c.compareRuns()
	c.readLogs()
	frames := union(c.a.frames, c.b.frames)
	if r.FramesCompared = len(frames); len(frames) == 0 {
		r.Problems = append(r.Problems, "neither side has a frame")
	} else if len(without(c.a.kinds, c.b.kinds)) == len(c.a.kinds) {
		r.Problems = append(r.Problems, "the sides have no kind of record in common")
	}
	for _, p := range c.pairs() {
		r.only(p[0]).Kinds = without(p[0].kinds, p[1].kinds)
	}
	if err := c.compareManifests(); err != nil {
		return err
	}
	x := &explainer{comparison: c, lastInput: -1}
	defer x.close()
	if err := c.each(ctx, frames, x.add); err != nil {
		return err
	}
	if !o.NoFLIP {
		r.addFLIP(v)
	}
	r.conclude()
	r.Summary = r.summary() + r.caveat()
	return nil
}

// each measures frames in parallel, and passes them to use in order.
func (c *comparison) each(ctx context.Context, frames []int, use func(*evidence)) error {
	type outcome struct {
		e   *evidence
		err error
	}
	var running sync.WaitGroup
	defer running.Wait()
	// Quick frames may finish ahead of a slow one, up to the length of the queue.
	slots := make(chan struct{}, c.workers())
	var queue []chan outcome
	for len(frames)+len(queue) > 0 {
		for ; len(frames) > 0 && len(queue) < 4*cap(slots); frames = frames[1:] {
			frame, done := frames[0], make(chan outcome, 1)
			queue = append(queue, done)
			slots <- struct{}{}
			running.Go(func() {
				e, err := c.measure(frame)
				done <- outcome{e, err}
				<-slots
			})
		}
		next := <-queue[0]
		queue = queue[1:]
		if err := cmp.Or(ctx.Err(), next.err); err != nil {
			return err
		}
		c.judge(next.e)
		use(next.e)
	}
	return nil
}

func (c *comparison) workers() int {
	pixels := 1920.0 * 1080
	for _, s := range []*source{c.a, c.b} {
		if s.reader != nil {
			size := s.reader.Run.Settings.Size
			pixels = max(pixels, float64(size[0])*float64(size[1]))
		}
	}
	return max(1, min(runtime.GOMAXPROCS(0), int(memoryBudget/(pixelBytes*pixels))))
}

// first returns the first frame with the worst verdict, or nil.
func (r *Report) first() *Frame {
	if len(r.Frames) == 0 {
		return nil
	}
	return &r.Frames[max(0, slices.IndexFunc(r.Frames, func(f Frame) bool { return f.Verdict == Different }))]
}

// color returns the measures of the colour buffer, or nil if that does not differ.
func (f *Frame) color() *Buffer {
	if f == nil || len(f.Buffers) == 0 || f.Buffers[0].Name != adapter.Color.String() {
		return nil
	}
	return &f.Buffers[0]
}

// worst returns the frame whose colour has the largest mean difference, or nil.
func (r *Report) worst() (worst *Frame) {
	for i := range r.Frames {
		if f := &r.Frames[i]; f.color() != nil && (worst == nil || f.color().Mean > worst.color().Mean) {
			worst = f
		}
	}
	return worst
}

// addFLIP measures the first and the worst frame. FLIP costs many times what
// the rest of a frame does, and here it decides nothing.
func (r *Report) addFLIP(v *viewer) {
	for _, f := range []*Frame{r.first(), r.worst()} {
		if color := f.color(); color != nil && color.FLIP == nil {
			if a, b := v.images(f.Frame); sameSize(a.color, b.color) {
				color.FLIP = measureFLIP(a.color, b.color)
			}
		}
	}
}

// conclude fills in what follows from the frames and the problems.
func (r *Report) conclude() {
	if f := r.first(); f != nil {
		r.Verdict, r.FirstDivergentFrame, r.Layer, r.Objects = f.Verdict, new(f.Frame), f.Layer, f.Objects
		if color := f.color(); color != nil {
			r.FLIP = color.FLIP
		}
	}
	if len(r.Problems) > 0 {
		r.Verdict = Different
	}
}
