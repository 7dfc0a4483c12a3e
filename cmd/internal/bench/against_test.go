package bench

import (
	"context"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"rendercap/internal/testkit"
)

// busyMachine slows each round by a load that jumps between 1 and 3 times, and
// each figure by noise and bursts of its own.
type busyMachine struct {
	*rand.Rand
	load, noise float64
}

func (m *busyMachine) side(cost float64) Round {
	return func(context.Context) (*Report, error) {
		if m.Float64() < 0.15 {
			m.load = 1 + 2*m.Float64()
		}
		took := func(noise float64) float64 {
			ms := 10 * cost * m.load * math.Exp(noise*m.NormFloat64())
			if m.Float64() < 0.05 {
				ms *= 2
			}
			return ms
		}
		return &Report{FPS: 1000 / took(m.noise), FPSToFiles: 900 / took(m.noise), Latency: Times{P50: took(m.noise), P95: 1.5 * took(2*m.noise)}}, nil
	}
}

func TestAlternateUnderAChangingLoad(t *testing.T) {
	const trials = 400
	for _, c := range []struct {
		name                   string
		cost, noise, threshold float64
		verdict                string
		least, most            float64 // shares of the trials
	}{
		{"equal sides", 1, 0.12, 10, regressed, 0, 0.05},
		{"equal sides with no threshold", 1, 0.12, 0, regressed, 0, 0.05},
		{"equal sides in heavy noise", 1, 0.5, 10, regressed, 0, 0.05},
		{"heavy noise settles nothing", 1, 0.5, 10, inconclusive, 0.9, 1},
		{"20% slower", 1.2, 0.12, 10, regressed, 0.9, 1},
		{"thrice as fast", 0.33, 0.05, 10, improved, 0.9, 1},
	} {
		count := 0
		for seed := range uint64(trials) {
			machine := &busyMachine{rand.New(rand.NewPCG(seed, 1)), 1, c.noise}
			m, err := Alternate(t.Context(), machine.side(c.cost), machine.side(1), DefaultRounds, c.threshold)
			testkit.Must(t, err)
			if m.Verdict == c.verdict {
				count++
			}
		}
		t.Logf("%s: %s in %d of %d", c.name, c.verdict, count, trials)
		if share := float64(count) / trials; share < c.least || share > c.most {
			t.Errorf("%s: want a share of %g to %g", c.name, c.least, c.most)
		}
	}
}

func TestAlternateBalancesTheOrderAndStopsWhenClear(t *testing.T) {
	var order string
	side := func(name string) Round {
		return func(context.Context) (*Report, error) {
			order += name
			return &Report{FPS: 100, Latency: Times{P50: 10, P95: 12}}, nil
		}
	}
	m, err := Alternate(t.Context(), side("a"), side("b"), DefaultRounds, 10)
	testkit.Must(t, err)
	if order != "abbabaabbaababbabaababba" || m.Verdict != within {
		t.Errorf("the order was %s, and the result %+v", order, m)
	}
}

func TestCriticalRankSumsAreWilcoxons(t *testing.T) {
	for n, want := range map[int]int{MinRounds: 0, 12: 7, 20: 37, 30: 109} {
		if got := criticalRankSum(n); got != want {
			t.Errorf("%d pairs give %d; want %d", n, got, want)
		}
	}
}

func TestBudgetFigures(t *testing.T) {
	var times []time.Duration
	for i := range 1000 {
		times = append(times, time.Duration(i+1)*time.Millisecond)
	}
	for text, want := range map[string]float64{"p95=16.6": 950, "p99.9=1ms": 999, "p0.01=1": 1, "max=1": 1000, "mean=1": 500.5} {
		b, err := ParseBudget(text)
		if err != nil || b.of(times) != want {
			t.Errorf("%s gives %g, %v; want %g", text, b.of(times), err, want)
		}
	}
	for _, text := range []string{"", "16.6", "95=1", "p95", "p0=1", "p101=1", "pNaN=1", "p95=0", "p95=NaN", "p95=Inf", "fps=60"} {
		if _, err := ParseBudget(text); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}
