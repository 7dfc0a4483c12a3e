package suite

import (
	"os/exec"
	"strings"
	"testing"

	"rendercap/capture/diff"
	"rendercap/internal/testkit"
)

func TestAcceptCommandSurvivesTheShell(t *testing.T) {
	words := []string{"suite.json", "", "my suite's.json", "$HOME `id` $(id) !1 *", "~", "a\nb\t'\\\xff1", "é;#"}
	s := &Suite{Command: append([]string{"printf", "%s|"}, words...)}
	command := s.AcceptCommand(Result{Name: "a-1", Status: Failed, Diff: new(diff.Report)})
	out, err := exec.CommandContext(t.Context(), "bash", "-c", command).Output()
	testkit.Must(t, err)
	if want := strings.Join(words, "|") + "|--update|--case|a-1|"; string(out) != want || strings.ContainsAny(command, "\n\t") {
		t.Errorf("%s gives %q; want %q", command, out, want)
	}
}

func TestAcceptCommandIsOnlyForWhatAnUpdateMends(t *testing.T) {
	s := &Suite{Command: []string{"rendercap"}}
	for _, r := range []Result{
		{Status: Passed, Diff: new(diff.Report)}, {Status: Updated}, {Status: Errored}, {Status: Failed, Message: "a validation error"},
		{Status: Failed, Diff: &diff.Report{Problems: []string{lostValidation}}},
	} {
		if got := s.AcceptCommand(r); got != "" {
			t.Errorf("%v is offered %s", r, got)
		}
	}
}

func TestWordsAreQuotedForTheShellsOfWindows(t *testing.T) {
	for word, want := range map[string]string{
		"--case": "--case", "a-1.json": "a-1.json", `C:\my é\s.json`: `"C:\my é\s.json"`, "a&b,c": `"a&b,c"`, "-o.x": `"-o.x"`,
		"$(it's)": "'$(it''s)'", "%PATH%": "'%PATH%'", `a b\`: `'a b\'`, "“a’": "'“a’’'",
	} {
		if got := windowsWord(word); got != want {
			t.Errorf("%s is quoted as %s; want %s", word, got, want)
		}
	}
}
