package check

import (
	"cmp"
	"fmt"
)

// maxDetails bounds a result, so that a fault in every frame costs no memory.
const maxDetails = 10

// rule is one row of a rule set. S is the subject, which a walk moves from item
// to item, such as the frames of a capture. A new kind of input is a subject
// type, a table of rules and a walk.
type rule[S any] struct {
	name     string
	advisory bool
	// pass, fail and idle are the messages for each outcome; idle is for a
	// skip because the subject held nothing to judge.
	pass, fail, idle string
	// step sees each item, and end the subject after the last. Either may be nil.
	step, end func(S, *tally)
}

// tally gathers what one rule finds.
type tally struct {
	judged   bool
	gap      string // why a part of the subject could not be judged
	measure  string // if set, the message of a pass
	faults   int
	details  []string
	advisory bool
}

// require judges one fact.
func (t *tally) require(ok bool, format string, args ...any) {
	t.judged = true
	if !ok {
		t.failf(format, args...)
	}
}

func (t *tally) failf(format string, args ...any) {
	if t.faults++; len(t.details) < maxDetails {
		t.details = append(t.details, fmt.Sprintf(format, args...))
	}
}

// missed notes a part that could not be judged: the rule can no longer pass.
func (t *tally) missed(why string) { t.gap = cmp.Or(t.gap, why) }

// judge runs a rule set. The walk calls step each time it has moved the subject.
func judge[S any](rules []rule[S], subject S, walk func(step func())) []Result {
	tallies := make([]tally, len(rules))
	for i, r := range rules {
		tallies[i].advisory = r.advisory
	}
	walk(func() {
		for i, r := range rules {
			if r.step != nil {
				r.step(subject, &tallies[i])
			}
		}
	})
	results := make([]Result, len(rules))
	for i, r := range rules {
		if r.end != nil {
			r.end(subject, &tallies[i])
		}
		results[i] = r.result(&tallies[i])
	}
	return results
}

func (r rule[S]) result(t *tally) Result {
	res := Result{Rule: r.name, Status: Skip, Details: t.details, Faults: t.faults, Advisory: t.advisory}
	switch {
	case t.faults > 0:
		res.Status, res.Message = Fail, r.fail
	case t.gap != "":
		res.Message = t.gap
	case !t.judged:
		res.Message = r.idle
	default:
		res.Status, res.Message = Pass, cmp.Or(t.measure, r.pass)
	}
	return res
}
