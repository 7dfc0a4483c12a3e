package bench

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"rendercap/internal/assetfs"
	"rendercap/internal/jsonx"
)

// Comparison is a report set beside an earlier one.
type Comparison struct {
	Threshold   float64      `json:"threshold_percent"`
	Differences []Difference `json:"differences" doc:"Where the two setups differ, the tool's version aside."`
	Changes     []Change     `json:"changes"`
}

// Difference is a key of [Setup] on which two reports disagree.
type Difference struct {
	Key      string `json:"key"`
	Baseline string `json:"baseline" doc:"As JSON; empty if absent."`
	Current  string `json:"current" doc:"As JSON; empty if absent."`
}

func (d Difference) String() string {
	return fmt.Sprintf("%s was %s, and is %s", d.Key, cmp.Or(d.Baseline, "absent"), cmp.Or(d.Current, "absent"))
}

// Change is how one figure has moved.
type Change struct {
	Figure   string      `json:"figure"`
	Baseline float64     `json:"baseline"`
	Current  float64     `json:"current"`
	Percent  float64     `json:"percent"`
	Interval *[2]float64 `json:"interval_percent,omitzero" doc:"The 95% confidence interval; absent unless both reports have a jackknife."`
	Verdict  string      `json:"verdict,omitzero" schema:"enum=regressed|uncertain|within_threshold|improved" doc:"Absent for a figure that is not judged."`
}

// The verdicts on a figure.
const (
	regressed = "regressed" // its whole interval is worse than the threshold
	uncertain = "uncertain" // it is worse than the threshold, but its interval is not
	within    = "within_threshold"
	improved  = "improved" // its whole interval is better than the threshold
)

// figure is something that reports are compared by.
type figure struct {
	name      string
	whole     func(*Report) float64
	replicate func(*Replicate) float64 // nil for what a run observes once
	rate      bool                     // more is better
	judged    bool
}

var figures = []figure{
	{"fps", func(r *Report) float64 { return r.FPS }, func(b *Replicate) float64 { return b.FPS }, true, true},
	{"fps_to_files", func(r *Report) float64 { return r.FPSToFiles }, func(b *Replicate) float64 { return b.FPSToFiles }, true, true},
	{"latency_ms.p50", func(r *Report) float64 { return r.Latency.P50 }, func(b *Replicate) float64 { return b.LatencyP50 }, false, true},
	{"latency_ms.p95", func(r *Report) float64 { return r.Latency.P95 }, func(b *Replicate) float64 { return b.LatencyP95 }, false, true},
	// Host time is often microseconds, and counts towards the latency where it is more.
	{name: "host_ms.p50", whole: func(r *Report) float64 { return r.Host.P50 }, replicate: func(b *Replicate) float64 { return b.HostP50 }},
	{name: "first_frame_ms", whole: func(r *Report) float64 { return r.FirstFrame }},
	{name: "peak_rss_bytes", whole: func(r *Report) float64 { return float64(r.PeakRSS) }},
}

// ReadReport reads what [Report.WriteJSON] wrote.
func ReadReport(path string) (*Report, error) {
	data, err := assetfs.ReadFile(path, "")
	if err != nil {
		return nil, err
	}
	r := new(Report)
	if err := jsonx.Unmarshal(data, r); err != nil {
		return nil, jsonx.In(path, err)
	}
	if err := r.check(); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return r, nil
}

func (r *Report) check() error {
	switch {
	case r.Format < 1:
		return errors.New("not a report of bench --json")
	case r.Format > formatVersion:
		return fmt.Errorf("the report has format %d; this program knows up to %d", r.Format, formatVersion)
	case r.FPS == 0 || r.Latency.P50 == 0:
		return errors.New("the report lacks fps or latency_ms.p50")
	case len(r.Jackknife) != 0 && len(r.Jackknife) != blocks:
		return fmt.Errorf("jackknife has %d entries; want %d or none", len(r.Jackknife), blocks)
	}
	plausible := func(v float64) bool { return v >= 1e-12 && v <= 1e18 } // so that no ratio overflows
	for _, f := range figures {
		v := f.whole(r)
		if v == 0 {
			continue
		}
		if !plausible(v) {
			return fmt.Errorf("%s is %g, which no run gives", f.name, v)
		}
		for i := range r.Jackknife {
			if f.replicate != nil && !plausible(f.replicate(&r.Jackknife[i])) {
				return fmt.Errorf("%s of jackknife entry %d is %g, which no run gives", f.name, i, f.replicate(&r.Jackknife[i]))
			}
		}
	}
	return nil
}

// Compare sets r.Baseline. A figure may be worse than base's by threshold percent.
func (r *Report) Compare(base *Report, threshold float64) error {
	differences, err := differ(base.Setup, r.Setup)
	r.Baseline = &Comparison{Threshold: threshold, Differences: differences}
	for _, f := range figures {
		if f.whole(base) > 0 && f.whole(r) > 0 {
			r.Baseline.Changes = append(r.Baseline.Changes, f.compare(base, r, threshold))
		}
	}
	return err
}

func (f figure) compare(base, now *Report, threshold float64) Change {
	percent := func(ratio float64) float64 { return 100 * (ratio - 1) }
	ratio := f.whole(now) / f.whole(base)
	c := Change{Figure: f.name, Baseline: f.whole(base), Current: f.whole(now), Percent: percent(ratio)}
	low, high := c.Percent, c.Percent
	if f.replicate != nil && len(base.Jackknife) > 0 && len(now.Jackknife) > 0 {
		var ratios [blocks]float64
		for i := range ratios {
			ratios[i] = f.replicate(&now.Jackknife[i]) / f.replicate(&base.Jackknife[i])
		}
		m := margin(ratios)
		low, high = percent(ratio/m), percent(ratio*m)
		c.Interval = &[2]float64{low, high}
	}
	loss := c.Percent
	if f.rate {
		loss, low, high = -loss, -high, -low
	}
	switch {
	case !f.judged:
	case low > threshold:
		c.Verdict = regressed
	case loss > threshold:
		c.Verdict = uncertain
	case high < -threshold:
		c.Verdict = improved
	default:
		c.Verdict = within
	}
	return c
}

// regressions says which figures have regressed, and by how much. C may be nil.
func (c *Comparison) regressions() (reasons []string) {
	if c == nil {
		return nil
	}
	for _, change := range c.Changes {
		if change.Verdict == regressed {
			reasons = append(reasons, fmt.Sprintf("%s %+.1f%%", change.Figure, change.Percent))
		}
	}
	return reasons
}

// like refuses a baseline's setup that differs in what is drawn, or on what.
func (s Setup) like(base Setup) error {
	// How many frames are in flight is the program's own choice, and device.validating tells what the mode came to.
	base.InFlight, base.Settings.Validation = s.InFlight, s.Settings.Validation
	// A file is known by its content, not by its name.
	was, is := &base.Settings, &s.Settings
	if is.InputSHA256 != "" && is.InputSHA256 == was.InputSHA256 {
		was.Input = is.Input
	}
	if is.EnvironmentSHA256 != "" && is.EnvironmentSHA256 == was.EnvironmentSHA256 {
		was.Environment = is.Environment
	}
	differences, err := differ(base, s)
	if differences == nil {
		return err
	}
	var texts []string
	for _, d := range differences {
		texts = append(texts, d.String())
	}
	return fmt.Errorf("the baseline measured something else: %s; --force-baseline compares all the same", strings.Join(texts, "; "))
}

// differ compares two setups key by key, so that a new setting needs no code here.
func differ(base, now Setup) ([]Difference, error) {
	base.Version = now.Version // a new version is what a baseline is for
	was, is := map[string]string{}, map[string]string{}
	for _, side := range []struct {
		setup Setup
		keys  map[string]string
	}{{base, was}, {now, is}} {
		value, err := json.Marshal(side.setup, jsontext.AllowInvalidUTF8(true))
		if err == nil {
			err = flatten(side.keys, "", value)
		}
		if err != nil {
			return nil, err
		}
	}
	both := maps.Clone(was)
	maps.Copy(both, is)
	var differences []Difference
	for _, key := range slices.Sorted(maps.Keys(both)) {
		if was[key] != is[key] {
			differences = append(differences, Difference{key, was[key], is[key]})
		}
	}
	return differences, nil
}

// flatten adds an object's values to keys, those of inner objects as "outer.inner".
func flatten(keys map[string]string, prefix string, object jsontext.Value) error {
	var members map[string]jsontext.Value
	if err := json.Unmarshal(object, &members); err != nil {
		return err
	}
	for name, value := range members {
		if value.Kind() != '{' {
			keys[prefix+name] = string(value)
		} else if err := flatten(keys, prefix+name+".", value); err != nil {
			return err
		}
	}
	return nil
}
