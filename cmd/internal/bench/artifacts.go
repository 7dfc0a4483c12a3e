package bench

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"encoding/binary"
	"encoding/csv"
	"io"
	"os"
	"runtime"
	"runtime/pprof"
	"slices"
	"strconv"
	"time"

	"rendercap/adapter"
	"rendercap/internal/outfile"
)

// Artifacts holds the paths of the files to write beside a report. An empty one is not written.
type Artifacts struct{ CSV, Trace, CPUProfile, MemProfile string }

// Files lists the files, for the caller to check before [Artifacts.Measure].
func (a Artifacts) Files() []outfile.File {
	return []outfile.File{
		{Flag: "--csv", Path: a.CSV, Kind: outfile.StartsWith("a table of bench", "run,frame,start_ms,read_ms,latency_ms,")},
		{Flag: "--trace", Path: a.Trace, Kind: outfile.StartsWith("a trace of bench", `{"traceEvents":[{"name":"process_name","ph":"M","pid":1,"tid":0,"ts":0,"args":{"name":"`)},
		{Flag: "--cpuprofile", Path: a.CPUProfile, Kind: profileKind("a CPU profile of rendercap", "nanoseconds")},
		{Flag: "--memprofile", Path: a.MemProfile, Kind: profileKind("a memory profile of rendercap", "alloc_objects")},
	}
}

// profileKind knows a pprof profile by its table of strings: a word for what it
// counts, and a function of ours or, as it may have no sample, the program's path.
func profileKind(name, counts string) outfile.Kind {
	return outfile.Kind{Name: name, Is: func(r *io.SectionReader) bool {
		unzipped, err := gzip.NewReader(r)
		if err != nil {
			return false
		}
		profile := outfile.Head(unzipped, 64<<20)
		has := func(text string) bool { return bytes.Contains(profile, []byte(text)) }
		const stringTag = '2' // field 6, of a length that follows
		whole := func(text string) bool {
			return has(string(binary.AppendUvarint([]byte{stringTag}, uint64(len(text)))) + text)
		}
		program, err := os.Executable()
		return whole(counts) && (has("rendercap/internal/") || has("/rendercap"+string(stringTag)) || err == nil && whole(program))
	}}
}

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

func writeHeapProfile(w io.Writer) error {
	runtime.GC() // the profile is as of the last collection
	return pprof.Lookup("allocs").WriteTo(w, 0)
}

func save(path string, write func(io.Writer) error) error {
	if err := outfile.Write(path, write); err != nil {
		return &adapter.EnvironmentError{Err: err}
	}
	return nil
}

// WriteCSV writes a row for each timed frame of each run. A cell is empty where
// its run does not measure that time.
func (r *Report) WriteCSV(w io.Writer) error {
	always := append([]stage{
		{"start", func(s *sample) time.Duration { return s.asked }},
		{"read", func(s *sample) time.Duration { return s.read }},
		{"latency", (*sample).latency},
	}, drawStages...)
	passes := r.runs[len(r.runs)-1].passes() // the detail run is last

	row := []string{"run", "frame"}
	for _, s := range slices.Concat(always, fileStages) {
		row = append(row, s.name+"_ms")
	}
	for _, p := range passes {
		row = append(row, "device_"+p.name+"_ms")
	}
	out := csv.NewWriter(w)
	_ = out.Write(row) // Error reports it
	for _, run := range r.runs {
		for i := range run.samples {
			row = append(row[:0], run.name, strconv.Itoa(run.warmup+i))
			cells := func(stages []stage, measured bool) {
				for _, s := range stages {
					if row = append(row, ""); measured {
						row[len(row)-1] = strconv.FormatFloat(millis(s.of(&run.samples[i])), 'f', 6, 64)
					}
				}
			}
			cells(always, true)
			cells(fileStages, run.wrote)
			cells(passes, run.name == runDetail)
			_ = out.Write(row)
		}
	}
	out.Flush()
	return out.Error()
}
