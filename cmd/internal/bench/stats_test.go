package bench

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"rendercap/internal/testkit"
)

func TestPercentilesAreByNearestRank(t *testing.T) {
	for n, want := range map[int]Times{1: {1, 1, 1, 1, 1}, 10: {5.5, 5, 10, 10, 10}, 200: {100.5, 100, 190, 198, 200}} {
		samples := make([]sample, n)
		for i := range samples {
			samples[i].done = time.Duration(n-i) * time.Millisecond
		}
		if got := summarize(samples, (*sample).latency); got != want {
			t.Errorf("1 to %d ms give %v, want %v", n, got, want)
		}
	}
}

// simulated returns the report of 400 frames of about ms each. Their cost swells
// over the run, as in an orbit, and each inherits 80% of the last one's noise.
func simulated(random *rand.Rand, ms float64) *Report {
	r := run{name: runLatency, samples: make([]sample, 400)}
	noise := random.NormFloat64()
	for i := range r.samples {
		noise = 0.8*noise + 0.6*random.NormFloat64()
		took := time.Duration(1e6 * ms * (1 + 0.1*math.Sin(float64(i)/64)) * math.Exp(0.1*noise))
		r.samples[i] = sample{asked: r.elapsed, done: r.elapsed + took, end: r.elapsed + took, apply: took / 10}
		r.elapsed += took
	}
	pipelined := r
	pipelined.name = runThroughput
	return newReport(&Options{}, []*run{&pipelined, &r}, nil)
}

func TestIntervalsCoverTheTruthUnderCorrelatedNoise(t *testing.T) {
	const trials = 200
	random, covered, width := rand.New(rand.NewPCG(9, 9)), map[string]int{}, map[string]float64{}
	truth := map[string]float64{"fps": -20, "latency_ms.p50": 25, "latency_ms.p95": 25, "host_ms.p50": 25}
	for range trials {
		r := simulated(random, 12.5)
		testkit.Must(t, r.Compare(simulated(random, 10), 10))
		for _, c := range r.Baseline.Changes {
			if c.Interval[0] <= truth[c.Figure] && truth[c.Figure] <= c.Interval[1] {
				covered[c.Figure]++
			}
			width[c.Figure] += (c.Interval[1] - c.Interval[0]) / trials
		}
	}
	for figure := range truth {
		if covered[figure] < trials*90/100 || width[figure] > 25 {
			t.Errorf("%s: %d of %d intervals hold the truth, and they are %.1f points wide", figure, covered[figure], trials, width[figure])
		}
	}
}

func TestVerdicts(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	base := simulated(random, 10)
	for ms, want := range map[float64]string{5: improved, 10: within, 20: regressed} {
		r := simulated(random, ms)
		testkit.Must(t, r.Compare(base, 10))
		for _, c := range r.Baseline.Changes[:3] {
			if c.Verdict != want {
				t.Errorf("%g ms against 10: %s is %q, want %q", ms, c.Figure, c.Verdict, want)
			}
		}
		if err := r.Verdict(); (err != nil) != (want == regressed) {
			t.Errorf("%g ms against 10: the verdict is %v", ms, err)
		}
	}

	// A change just past the threshold fails only where there is no interval to excuse it.
	r := simulated(random, 10)
	r.FPS, r.Latency = 0.89*base.FPS, base.Latency
	for _, want := range []string{uncertain, regressed} {
		testkit.Must(t, r.Compare(base, 10))
		if got := r.Baseline.Changes[0].Verdict; got != want {
			t.Errorf("11%% fewer frames a second are %q, want %q", got, want)
		}
		r.Jackknife = nil
	}
}

func TestAnotherSetupIsCalledOut(t *testing.T) {
	base, r := &Report{}, &Report{}
	base.Setup.Device.Name, base.Setup.Version, r.Setup.Device.Name, r.Setup.Settings.Orbit = "a", "v1", "b", true
	testkit.Must(t, r.Compare(base, 10))
	var text strings.Builder
	r.Baseline.describe(&text)
	if want := "like:\n  device.name was \"a\", and is \"b\"\n  settings.orbit was absent, and is true\n"; !strings.HasSuffix(text.String(), want) {
		t.Errorf("got\n%s\nwant it to end in\n%s", &text, want)
	}
}

func TestHistogramBinsByRatio(t *testing.T) {
	times := []time.Duration{1e6, 1.5e6, 3e6, 16e6}
	var got strings.Builder
	histogram(&got, times)
	half := strings.Repeat("#", 22)
	want := "    1.000 - 2.000          2 " + half + half + "\n    2.000 - 4.000          1 " + half +
		"\n    4.000 - 8.000          0\n    8.000 - 16.000         1 " + half + "\n"
	if got.String() != want {
		t.Errorf("got\n%swant\n%s", &got, want)
	}
}
