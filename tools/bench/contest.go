package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const (
	// startsEach is how often a round times a start, which is short and so noisy.
	startsEach = 3
	// workloadFrames is few, as a software driver takes long over 100,000 objects.
	workloadFrames = "30"
)

// contest runs the programs and fills a table.
type contest struct {
	rendercap, python, peers string
	rounds, frames           int
	scratch                  string
	progress                 io.Writer

	hasPygfx, hasF3D bool
	failed           bool // rendercap did
	table
}

// play takes the programs in turn within each round, so that other load falls on all.
func (c *contest) play(ctx context.Context, models []model) {
	c.findPeers(ctx)
	c.about = fmt.Sprintf("1280x720; frames in a turn: %d; rounds: %d", c.frames, c.rounds)
	for round := 1; round <= c.rounds && ctx.Err() == nil; round++ {
		for _, m := range models {
			_, _ = fmt.Fprintf(c.progress, "round %d of %d: %s\n", round, c.rounds, m.name)
			c.starts(ctx, m)
			c.sequences(ctx, m)
		}
		_, _ = fmt.Fprintf(c.progress, "round %d of %d: workloads\n", round, c.rounds)
		c.workloads(ctx)
	}
}

func (c *contest) findPeers(ctx context.Context) {
	_, noDriver := os.Stat(filepath.Join(c.peers, pygfxDriver))
	_, noModule := c.execute(ctx, c.python, "-c", "import pygfx, trimesh, PIL")
	if noDriver != nil {
		c.note("pygfx was left out: %v. Set PEERS to the folder of its driver.", noDriver)
	}
	if noModule != nil {
		c.note("pygfx was left out: %s cannot import it. Install it with "+
			"`micromamba create -y -p ENV -c conda-forge pygfx trimesh pillow`, and set PYTHON=ENV/bin/python.", c.python)
	}
	_, noF3D := exec.LookPath("f3d")
	_, noXvfb := exec.LookPath("xvfb-run")
	if err := cmp.Or(noF3D, noXvfb); err != nil {
		c.note("f3d was left out: %v. Install it with `apt-get install f3d xvfb xauth`.", err)
	}
	c.hasPygfx, c.hasF3D = noDriver == nil && noModule == nil, noF3D == nil && noXvfb == nil
	for _, note := range c.notes { // now, as the rest takes minutes
		_, _ = fmt.Fprintln(c.progress, note)
	}
}

// ran reports whether a run of rendercap succeeded, and notes it if not.
func (c *contest) ran(subject string, err error) bool {
	if err != nil {
		c.failed = true
		c.note("rendercap failed on %s: %v", subject, err)
	}
	return err == nil
}

// starts times a process from its start to its exit with one PNG written. A first
// run of each goes uncounted: it fills the caches of files and of shaders.
func (c *contest) starts(ctx context.Context, m model) {
	for i := range 1 + startsEach {
		ours, err := c.capture(ctx, m, 1)
		if !c.ran(m.name, err) {
			return
		}
		var whole, alone float64
		if c.hasF3D {
			if whole, alone, err = c.f3d(ctx, m); err != nil {
				c.note("f3d failed on %s: %v", m.name, err)
				whole, alone = 0, 0
			}
		}
		if i > 0 {
			c.add(firstPNG, m.name, ours.seconds, whole)
			c.add(firstPNGAlone, m.name, ours.seconds, alone)
		}
	}
}

func (c *contest) sequences(ctx context.Context, m model) {
	ours, err := c.bench(ctx, orbit(m, c.frames, "-o", c.output())...)
	if !c.ran(m.name, err) {
		return
	}
	var peer pygfxResult
	if c.hasPygfx {
		if peer, err = c.pygfx(ctx, m); err != nil {
			c.note("pygfx failed on %s: %v", m.name, err)
			peer = pygfxResult{}
		} else if !strings.Contains(peer.Device, ours.Setup.Device.Name) {
			c.note("pygfx ran on another device: %s.", peer.Device)
		}
	}
	c.add(toFiles, m.name, ours.FPSToFiles, peer.ToFiles)
	c.add(toMemory, m.name, ours.FPS, peer.ToMemory)
	c.add(tail, m.name, ours.Latency.P99, ours.Latency.P50)
	c.add(allocations, m.name, ours.Allocations, 0)
	if p, err := c.capture(ctx, m, c.frames); c.ran(m.name, err) {
		c.add(memory, m.name, p.peakMB, peer.peakMB)
	}

	if r, err := c.bench(ctx, orbit(m, c.frames, "--floor")...); c.ran(m.name, err) {
		c.add(floor, m.name, ours.FPS, r.FPS)
	}
	if r, err := c.bench(ctx, orbit(m, c.frames, "--validation", "on")...); c.ran(m.name, err) {
		c.add(validation, m.name, r.FPS, ours.FPS)
	}
	if r, err := c.bench(ctx, orbit(m, c.frames, "--buffers", "color,id", "-o", c.output())...); c.ran(m.name, err) {
		c.add(buffersToMemory, m.name, r.FPS, ours.FPS)
		c.add(buffersToFiles, m.name, r.FPSToFiles, ours.FPSToFiles)
	}
}

func (c *contest) workloads(ctx context.Context) {
	measure := func(name string, more ...string) *report {
		r, err := c.bench(ctx, append([]string{"--workload", name, "--frames", workloadFrames, "--buffers", "color"}, more...)...)
		if !c.ran(name, err) {
			return nil
		}
		c.add(allocations, fmt.Sprintf("%s, %d", name, r.Setup.Scale), r.Allocations, 0)
		return r
	}
	if few, many := measure("objects", "--scale", "10000"), measure("objects", "--scale", "100000"); few != nil && many != nil {
		c.add(scaling, "objects", many.Host.P50, few.Host.P50)
	}
	for _, name := range []string{"triangles", "crowd", "tiles"} {
		measure(name)
	}
}
