package check

import (
	"slices"
	"strings"
	"testing"

	"rendercap/internal/jsonx"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func succeed(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// outcome names, space-separated and in order, the rules that fail and those
// that are skipped. The others pass. The text of the report holds words.
type outcome struct{ fail, skip, words string }

func (want outcome) of(t *testing.T, r *Report) {
	t.Helper()
	rules := map[Status][]string{}
	for _, res := range r.Results {
		rules[res.Status] = append(rules[res.Status], res.Rule)
	}
	text := r.text(Format{})
	if strings.Join(rules[Fail], " ") != want.fail || strings.Join(rules[Skip], " ") != want.skip || !strings.Contains(text, want.words) {
		t.Errorf("want %+v, got:\n%s", want, text)
	}
}

func eachFails[S any](t *testing.T, rules []rule[S], outcomes []outcome) {
	t.Helper()
	for _, r := range rules {
		if !slices.ContainsFunc(outcomes, func(o outcome) bool { return slices.Contains(strings.Fields(o.fail), r.name) }) {
			t.Errorf("no case fails the rule %s", r.name)
		}
	}
}

func TestVerdict(t *testing.T) {
	pass, skip, fail, advice := Result{Status: Pass}, Result{Status: Skip}, Result{Status: Fail}, Result{Status: Fail, Advisory: true}
	for _, c := range []struct {
		results    []Result
		ok, strict bool
	}{
		{nil, false, false},
		{[]Result{skip, skip}, false, false},
		{[]Result{skip, advice}, false, false},
		{[]Result{pass, skip}, true, true},
		{[]Result{pass, advice}, true, false},
		{[]Result{pass, skip, fail}, false, false},
	} {
		if r := (Report{Results: c.results}); r.OK(false) != c.ok || r.OK(true) != c.strict {
			t.Errorf("%+v: OK is %v, and %v when strict", c, r.OK(false), r.OK(true))
		}
	}
}

func TestOutput(t *testing.T) {
	r := &Report{Subject: "x", Results: judge([]rule[int]{
		{name: "good", pass: "fine", end: func(_ int, t *tally) { t.require(true, "") }},
		{name: "bad", fail: "broken", step: func(_ int, t *tally) { t.missed("unseen"); t.failf("here") }},
		{name: "meh", fail: "odd", advisory: true, end: func(_ int, t *tally) { t.failf("there") }},
	}, 0, func(step func()) {
		for range maxDetails + 2 {
			step()
		}
	})}
	bad := "FAIL  bad   broken\n" + strings.Repeat("        here\n", maxDetails) + "        and 2 more\n"
	for format, want := range map[Format]string{
		{Quiet: true}:               bad,
		{Quiet: true, Strict: true}: bad + "FAIL  meh   odd\n        there\n",
		{}: "pass  good  fine\n" + bad + "fail  meh   odd (advisory)\n        there\n" +
			"x: 1 passed, 2 failed, 0 skipped; 1 advisory, which only --strict counts\n",
	} {
		if got := r.text(format); got != want {
			t.Errorf("%+v: got\n%swant\n%s", format, got, want)
		}
	}
	var out strings.Builder
	succeed(t, r.Write(&out, Format{JSON: true, Quiet: true}))
	var back struct {
		OK *bool `json:"ok"`
		Report
	}
	succeed(t, jsonx.Unmarshal([]byte(out.String()), &back))
	if back.OK == nil || *back.OK || back.text(Format{}) != r.text(Format{}) {
		t.Errorf("the JSON is not the report:\n%s", &out)
	}
}
