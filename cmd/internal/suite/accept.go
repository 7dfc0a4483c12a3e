package suite

import (
	"fmt"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The messages, or their starts, of failed cases that have no comparison and that an update would mend.
const (
	noBaseline = "there is no baseline"
	notUpdated = "not updated: "
)

// AcceptCommand returns the shell command that makes a failed case's result its
// baseline, and changes no other. It is empty if an update would not mend the case.
func (s *Suite) AcceptCommand(r Result) string {
	mendable := strings.HasPrefix(r.Message, noBaseline) || strings.HasPrefix(r.Message, notUpdated)
	if r.Diff != nil {
		mendable = !slices.Contains(r.Diff.Problems, lostValidation)
	}
	if r.Status != Failed || !mendable || s.Command == nil {
		return ""
	}
	words := slices.Concat(s.Command, []string{"--update", "--case", r.Name}) // a name has no wildcard
	quote := shellWord
	if runtime.GOOS == "windows" {
		quote = windowsWord
	}
	for i, word := range words {
		words[i] = quote(word)
	}
	return strings.Join(words, " ")
}

var plainWord = regexp.MustCompile(`^[\w./-][\w./,:=@+-]*$`)

// shellWord quotes text for a POSIX shell, on one line of printable characters.
func shellWord(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	if utf8.ValidString(text) && !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) }) {
		return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
	}
	var escaped strings.Builder
	for _, b := range []byte(text) {
		if b < ' ' || b > '~' || b == '\'' || b == '\\' {
			fmt.Fprintf(&escaped, `\%03o`, b)
		} else {
			escaped.WriteByte(b)
		}
	}
	return "$'" + escaped.String() + "'"
}

var (
	plainOnWindows = regexp.MustCompile(`^(--)?\w[\w./-]*$`)
	// One of the shells gives these a meaning between double quotes.
	specialOnWindows = regexp.MustCompile("[\"“”„$`%!\\pC]|\\\\$|^$")
	singleQuotes     = regexp.MustCompile(`['‘’‚‛]`)
)

// windowsWord quotes text for both cmd and PowerShell, or if no form suits both, for PowerShell.
func windowsWord(text string) string {
	switch {
	case plainOnWindows.MatchString(text):
		return text
	case !specialOnWindows.MatchString(text):
		return `"` + text + `"`
	}
	return "'" + singleQuotes.ReplaceAllString(text, "$0$0") + "'"
}
