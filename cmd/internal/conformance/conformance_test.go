package conformance

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"rendercap/adapter"
	"rendercap/adapter/debug"
	"rendercap/adapter/null"
	"rendercap/capture/check"
	"rendercap/internal/testkit"
	"rendercap/renderer/vulkan"
)

func newDebug() adapter.Engine { return debug.New(debug.Options{}) }

func factory(create func() adapter.Engine) Factory {
	return func() (adapter.Engine, error) { return create(), nil }
}

func TestBuiltInEnginesPass(t *testing.T) {
	for _, c := range []struct {
		create  func() adapter.Engine
		judged  []string // if not nil, the rules that are not skipped
		skipped []string
	}{
		{create: func() adapter.Engine { return null.New() }, judged: []string{"describe", "restart", "buffers", "plans", "read-only"}},
		{create: newDebug, skipped: []string{"motion", "validation"}},
		{create: func() adapter.Engine { return vulkan.New() }, skipped: []string{"input"}},
	} {
		t.Run(c.create().Describe().Name, func(t *testing.T) {
			t.Parallel()
			for _, name := range Rules() {
				want := check.Pass
				if slices.Contains(c.skipped, name) || c.judged != nil && !slices.Contains(c.judged, name) {
					want = check.Skip
				}
				got, err := Judge(name, factory(c.create))
				testkit.Must(t, err)
				if got.Status != want {
					t.Errorf("got %+v, want a %s", got, want)
				}
			}
		})
	}
}

func TestEachRuleFailsAWrongEngine(t *testing.T) {
	covered := map[string]bool{}
	for _, c := range wrongEngines() {
		covered[c.rule] = true
		t.Run(c.rule+"/"+c.name, func(t *testing.T) {
			got, err := Judge(c.rule, factory(func() adapter.Engine { return &faulty{Engine: newDebug(), flaw: c.flaw} }))
			testkit.Must(t, err)
			if got.Status != check.Fail || !strings.Contains(strings.Join(got.Details, "\n"), c.want) {
				t.Errorf("got %+v, want a failure with %q", got, c.want)
			}
		})
	}
	for _, name := range Rules() {
		if !covered[name] {
			t.Errorf("no wrong engine fails %s", name)
		}
	}
}

func TestNothingToJudge(t *testing.T) {
	tooNew := factory(func() adapter.Engine {
		return &faulty{Engine: newDebug(), flaw: flaw{info: func(i *adapter.Info) { i.Interface = adapter.Version + 1 }}}
	})
	if _, err := Judge("describe", tooNew); !errors.As(err, new(*adapter.EnvironmentError)) {
		t.Errorf("a newer interface: got %v", err)
	}
	if _, err := Judge("speed", tooNew); err == nil || !strings.Contains(err.Error(), "describe, restart") {
		t.Errorf("an unknown rule: got %v", err)
	}
}
