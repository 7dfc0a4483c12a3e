package bench

import (
	"encoding/csv"
	"io"
	"slices"
	"strconv"
	"time"
)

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
