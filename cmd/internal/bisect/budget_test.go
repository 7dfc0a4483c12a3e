package bisect

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"rendercap/cmd/internal/job"
	"rendercap/internal/testkit"
)

func TestBudgetGivesTheBestSetSoFar(t *testing.T) {
	ops := []string{`{"op": "remove", "id": 2}`}
	for n := range 63 {
		ops = append(ops, decoy(n))
	}
	good, bad := scenarioFile(t, plainHeader), scenarioFile(t, plainHeader, at(0, ops...))
	var left []int
	r := bisected(t, good, bad, Options{Budget: Budget{Replays: 7}, Progress: func(_, changes int) { left = append(left, changes) }})
	if got := fmt.Sprint(r.BudgetSpent, r.Replays, len(r.Causes), left); got != "true 7 16 [64 64 32 32 16]" {
		t.Errorf("got %s", got)
	}
	mustSay(t, r, "the budget is spent")
	saved := filepath.Join(t.TempDir(), "repro.json")
	testkit.Must(t, r.Save(saved))
	a, _ := captured(t, bad, job.Settings{}, 0)
	if b, _ := captured(t, saved, job.Settings{}, 0); a.PixelArtifact.SHA256 != b.PixelArtifact.SHA256 ||
		!slices.ContainsFunc(r.Causes, func(c Cause) bool { return c.Subject == "remove id 2" }) {
		t.Error("the set so far does not give BAD's frame")
	}
}

func TestAnIDIsOneSubjectHoweverItIsSpelt(t *testing.T) {
	good := scenarioFile(t, plainHeader, at(1, `{"op": "update", "id": 2, "position": [0.5, 0, 1]}`))
	bad := scenarioFile(t, plainHeader, at(1, `{"op": "update", "id": 2.0, "position": [0, 0.5, 1]}`))
	mustExplain(t, good, bad, Options{}, 1, "changed update id 2 3>3")
}
