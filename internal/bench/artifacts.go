package bench

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"runtime/pprof"

	"rendercap/adapter"
)

// Artifacts holds the paths of the files to write beside a report. An empty one is not written.
type Artifacts struct{ CSV, Trace, CPUProfile, MemProfile string }

// Measure is [Measure], and then writes the files. None is touched unless all
// runs finish. One that cannot be written costs neither the others nor the report.
func (a Artifacts) Measure(ctx context.Context, o Options) (*Report, error) {
	var report *Report
	var cpu bytes.Buffer
	files := []struct {
		path  string
		write func(io.Writer) error
	}{
		{a.MemProfile, writeHeapProfile},
		{a.CPUProfile, func(w io.Writer) error { _, err := cpu.WriteTo(w); return err }},
		{a.CSV, func(w io.Writer) error { return report.WriteCSV(w) }},
		{a.Trace, func(w io.Writer) error { return report.WriteTrace(w) }},
	}
	taken := map[string]bool{}
	for _, f := range files {
		if err := checkPath(f.path, o.Dir, taken); err != nil {
			return nil, err
		}
	}

	if a.CPUProfile != "" {
		if err := pprof.StartCPUProfile(&cpu); err != nil {
			return nil, err
		}
	}
	report, err := Measure(ctx, o)
	if a.CPUProfile != "" {
		pprof.StopCPUProfile()
	}
	if err != nil {
		return nil, err
	}
	if a.CPUProfile != "" {
		report.Warnings = append(report.Warnings, "the CPU profiler ran, and adds to the times and the allocations")
	}
	for _, f := range files {
		if f.path != "" {
			err = cmp.Or(err, save(f.path, f.write))
		}
	}
	return report, err
}

// checkPath refuses, before any time is spent, a path that is plainly of no use.
// The capture's folder need not exist yet.
func checkPath(path, captureDir string, taken map[string]bool) error {
	if path == "" {
		return nil
	}
	clean := filepath.Clean(path)
	isDir := func(path string) bool {
		info, err := os.Stat(path)
		return err == nil && info.IsDir() || captureDir != "" && path == filepath.Clean(captureDir)
	}
	switch {
	case taken[clean]:
		return fmt.Errorf("%s: it is named for two outputs", path)
	case isDir(clean):
		return fmt.Errorf("%s: it is a folder", path)
	case !isDir(filepath.Dir(clean)):
		return fmt.Errorf("%s: there is no folder %s", path, filepath.Dir(clean))
	}
	taken[clean] = true
	return nil
}

func writeHeapProfile(w io.Writer) error {
	runtime.GC() // the profile is as of the last collection
	return pprof.Lookup("allocs").WriteTo(w, 0)
}

func save(path string, write func(io.Writer) error) error {
	file, err := os.Create(path)
	if err == nil {
		err = cmp.Or(write(file), file.Close())
	}
	if err != nil {
		return &adapter.EnvironmentError{Err: err}
	}
	return nil
}
