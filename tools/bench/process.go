package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/go-json-experiment/json"
)

const pygfxDriver = "peer_pygfx.py"

// process is what a finished program printed and used.
type process struct {
	stdout  []byte
	seconds float64 // from its start to its exit
	peakMB  float64 // resident
}

// execute runs a program with an empty place at c.output().
func (c *contest) execute(ctx context.Context, program string, args ...string) (process, error) {
	if err := os.RemoveAll(c.output()); err != nil {
		return process{}, err
	}
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	cmd.Env = append(os.Environ(), "PYTHONDONTWRITEBYTECODE=1", "LC_NUMERIC=C")
	// A group of its own, so that an interrupt also ends the X server of xvfb-run.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
	start := time.Now()
	if err := cmd.Run(); err != nil {
		said := strings.TrimSpace(stdout.String() + stderr.String())
		return process{}, fmt.Errorf("%w: %s", err, said[strings.LastIndexByte(said, '\n')+1:])
	}
	p := process{stdout: stdout.Bytes(), seconds: time.Since(start).Seconds()}
	if usage, ok := cmd.ProcessState.SysUsage().(*syscall.Rusage); ok {
		p.peakMB = float64(usage.Maxrss) * 1024 / 1e6
	}
	return p, nil
}

// output is where a program writes its images.
func (c *contest) output() string { return filepath.Join(c.scratch, "out") }

// orbit returns the arguments that every run of rendercap on a model starts from.
func orbit(m model, frames int, more ...string) []string {
	return append([]string{
		m.path, "--size", "1280x720", "--orbit", "--frames", fmt.Sprint(frames), "--buffers", "color", "--validation", "off",
	}, more...)
}

func (c *contest) capture(ctx context.Context, m model, frames int) (process, error) {
	return c.execute(ctx, c.rendercap, append([]string{"capture"}, orbit(m, frames, "-o", c.output())...)...)
}

// bench runs `rendercap bench`, with as long a warm-up as the pygfx driver's.
func (c *contest) bench(ctx context.Context, args ...string) (*report, error) {
	p, err := c.execute(ctx, c.rendercap, append([]string{"bench", "--json", "--detail=false", "--warmup", "3"}, args...)...)
	if err != nil {
		return nil, err
	}
	r := new(report)
	if err := json.Unmarshal(p.stdout, r); err != nil {
		return nil, err
	}
	c.setup = &r.Setup
	return r, nil
}

// pygfxResult is the driver's RESULT line.
type pygfxResult struct {
	ToMemory float64 `json:"readback_fps"`
	ToFiles  float64 `json:"png_fps"`
	Device   string  `json:"info"`
	peakMB   float64
}

func (c *contest) pygfx(ctx context.Context, m model) (r pygfxResult, err error) {
	p, err := c.execute(ctx, c.python, filepath.Join(c.peers, pygfxDriver), m.path, c.output(), fmt.Sprint(c.frames))
	if err != nil {
		return r, err
	}
	r.peakMB = p.peakMB
	err = p.result(&r)
	return r, err
}

// f3d returns the seconds to one PNG, with the X server's start and stop and without.
func (c *contest) f3d(ctx context.Context, m model) (whole, alone float64, err error) {
	const timed = `TIMEFORMAT='RESULT %R'; { time "$@"; } 2>&1`
	image := c.output() + ".png"
	p, err := c.execute(ctx, "xvfb-run", "-a", "bash", "-c", timed, "bash",
		"f3d", "--dry-run", "--resolution", "1280,720", "--output", image, m.path)
	if err == nil {
		err = os.Remove(image) // it must have written one
	}
	if err == nil {
		err = p.result(&alone)
	}
	return p.seconds, alone, err
}

// result decodes the JSON on the line that starts with RESULT.
func (p process) result(into any) error {
	for line := range bytes.Lines(p.stdout) {
		if text, ok := bytes.CutPrefix(line, []byte("RESULT ")); ok {
			return json.Unmarshal(text, into)
		}
	}
	return fmt.Errorf("it printed no RESULT line, but %q", p.stdout)
}

// report is the part of `rendercap bench --json` that the contest reads.
type report struct {
	FPS         float64 `json:"fps"`
	FPSToFiles  float64 `json:"fps_to_files"`
	Allocations float64 `json:"allocations_per_frame"`
	Latency     times   `json:"latency_ms"`
	Host        times   `json:"host_ms"`
	Setup       setup   `json:"setup"`
}

// setup is what the figures of a report depend on.
type setup struct {
	Scale  int `json:"scale"`
	Device struct {
		Name string `json:"name"`
	} `json:"device"`
	Software bool `json:"software"`
	CPUs     int  `json:"cpus"`
}

// times are in milliseconds.
type times struct {
	P50 float64 `json:"p50"`
	P99 float64 `json:"p99"`
}
