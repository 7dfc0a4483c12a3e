package bench

import (
	"context"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strings"
)

// The number of rounds that each side may make, and the frames timed in one.
const (
	MinRounds     = 8 // fewer have no 99% interval
	DefaultRounds = 48
	MaxRounds     = 500
	RoundFrames   = 20
)

// firstLook is the number of rounds at which they are first judged. It then
// doubles, as each look is another chance of a false alarm.
const firstLook = 12

// inconclusive is the verdict on rounds that show neither a regression nor that there is none.
const inconclusive = "inconclusive"

// Match is the result of alternating rounds with another input or build.
type Match struct {
	Other       string       `json:"other" doc:"The other input or build, as given."`
	Version     string       `json:"other_tool_version"`
	Threshold   float64      `json:"threshold_percent"`
	Rounds      int          `json:"rounds" doc:"How many each side made."`
	Frames      int          `json:"frames" doc:"Those timed in each round."`
	Verdict     string       `json:"verdict" schema:"enum=regressed|inconclusive|within_threshold|improved" doc:"The first of these that any figure has."`
	Slowdowns   []Slowdown   `json:"slowdowns"`
	Differences []Difference `json:"differences" doc:"Where the two setups differ; baseline is the other side."`
}

// Slowdown is how much more time this side takes than the other, by one figure.
type Slowdown struct {
	Figure   string     `json:"figure"`
	Other    float64    `json:"other" doc:"The median of its rounds."`
	Current  float64    `json:"current" doc:"The median of its rounds."`
	Percent  float64    `json:"percent" doc:"More time for a frame, from the paired ratios; positive is slower, for a rate too."`
	Interval [2]float64 `json:"interval_percent" doc:"The 99% confidence interval."`
	Verdict  string     `json:"verdict" schema:"enum=regressed|inconclusive|within_threshold|improved"`
}

// Round measures one side once.
type Round func(context.Context) (*Report, error)

// Alternate makes pairs of rounds until the verdict is clear, or each side has
// made most, which is at least [MinRounds]. Current may take threshold percent more time.
func Alternate(ctx context.Context, current, other Round, most int, threshold float64) (*Match, error) {
	sides := [2]Round{current, other}
	var reports [2][]*Report
	for look := min(firstLook, most); ; look = min(2*look, most) {
		for pair := len(reports[0]); pair < look; pair++ {
			// The Thue-Morse order: each side leads once in every two pairs, and no periodic load keeps step.
			first := bits.OnesCount(uint(pair)) % 2
			for _, side := range []int{first, 1 - first} {
				r, err := sides[side](ctx)
				if err != nil {
					return nil, err
				}
				reports[side] = append(reports[side], r)
			}
		}
		if m := judgeRounds(reports[0], reports[1], threshold, look == most); m.Verdict != inconclusive || look == most {
			var err error
			m.Differences, err = differ(reports[1][0].Setup, reports[0][0].Setup)
			return m, err
		}
	}
}

func judgeRounds(current, other []*Report, threshold float64, final bool) *Match {
	m := &Match{
		Version: other[0].Setup.Version, Threshold: threshold, Verdict: improved,
		Rounds: len(current), Frames: current[0].Setup.Settings.Frames,
	}
	worstFirst := []string{regressed, inconclusive, within, improved}
	for _, f := range figures {
		if !f.judged || f.whole(current[0]) == 0 || f.whole(other[0]) == 0 {
			continue
		}
		s := f.slowdown(current, other)
		s.Verdict = s.judge(threshold, final)
		m.Slowdowns = append(m.Slowdowns, s)
		if slices.Index(worstFirst, s.Verdict) < slices.Index(worstFirst, m.Verdict) {
			m.Verdict = s.Verdict
		}
	}
	return m
}

func (f figure) slowdown(current, other []*Report) Slowdown {
	var ours, theirs, logRatios []float64
	for i := range current {
		a, b := f.whole(current[i]), f.whole(other[i])
		ours, theirs = append(ours, a), append(theirs, b)
		if f.rate {
			a, b = b, a
		}
		logRatios = append(logRatios, math.Log(a/b))
	}
	slices.Sort(ours)
	slices.Sort(theirs)
	centre, low, high := shift(logRatios)
	percent := func(logRatio float64) float64 { return 100 * math.Expm1(logRatio) }
	return Slowdown{
		Figure: f.name, Other: median(theirs), Current: median(ours),
		Percent: percent(centre), Interval: [2]float64{percent(low), percent(high)},
	}
}

// judge gives the verdict. When no rounds are left, a side that is surely
// slower, and most likely by more than the threshold, has regressed.
func (s Slowdown) judge(threshold float64, final bool) string {
	switch low, high := s.Interval[0], s.Interval[1]; {
	case low > threshold, final && low > 0 && s.Percent > threshold:
		return regressed
	case high < -threshold:
		return improved
	case high <= threshold:
		return within
	}
	return inconclusive
}

// Summary gives the verdict in words, with the figures that led to it.
func (m *Match) Summary() string {
	var causes []string
	for _, s := range m.Slowdowns {
		if s.Verdict == m.Verdict {
			causes = append(causes, fmt.Sprintf("%s takes %+.1f%% time", s.Figure, s.Percent))
		}
	}
	switch m.Verdict {
	case regressed:
		return fmt.Sprintf("slower than %s by more than %g%%: %s", m.Other, m.Threshold, strings.Join(causes, ", "))
	case inconclusive:
		return fmt.Sprintf("inconclusive: %d rounds neither show nor rule out a slowdown of %g%% against %s; raise --rounds or --frames", m.Rounds, m.Threshold, m.Other)
	case improved:
		return fmt.Sprintf("faster than %s by more than %g%%", m.Other, m.Threshold)
	}
	return fmt.Sprintf("no more than %g%% slower than %s", m.Threshold, m.Other)
}

// Inconclusive reports whether the rounds settled nothing. M may be nil.
func (m *Match) Inconclusive() bool { return m != nil && m.Verdict == inconclusive }
