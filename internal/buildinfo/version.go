// Package buildinfo says which build of the program is running.
package buildinfo

import (
	"cmp"
	"fmt"
	"regexp"
	"runtime/debug"
	"strconv"
	"time"
)

// archived is filled in by git archive, as .gitattributes asks: the commit's
// time, its hash, and how it stands to the last release.
const archived = "$Format:%ct %H %(describe:tags=true,match=v[0-9]*.[0-9]*.[0-9]*)$"

// Version returns the program's version: a release's tag, or else a Go
// pseudo-version. A clone and an archive of one commit give the same.
func Version() string {
	stamped := ""
	if info, ok := debug.ReadBuildInfo(); ok {
		stamped = info.Main.Version
	}
	return cmp.Or(archiveVersion(archived), stamped, "(devel)")
}

// archiveVersion returns what the Go tool would stamp on the commit that a
// filled-in [archived] describes, or "" if it is not filled in.
func archiveVersion(text string) string {
	m := regexp.MustCompile(`^(\d+) (\w{12})\w* (?:(v\d+\.\d+\.)(\d+)(-.+?)??(-\d+-g\w+)?$)?`).FindStringSubmatch(text)
	if m == nil {
		return ""
	}
	seconds, _ := strconv.ParseInt(m[1], 10, 64)
	patch, _ := strconv.Atoi(m[4])
	commit := time.Unix(seconds, 0).UTC().Format("20060102150405-") + m[2]
	switch minor, prerelease, since := m[3], m[5], m[6]; {
	case minor == "":
		return "v0.0.0-" + commit
	case since == "":
		return fmt.Sprintf("%s%d%s", minor, patch, prerelease)
	case prerelease == "":
		return fmt.Sprintf("%s%d-0.%s", minor, patch+1, commit)
	default:
		return fmt.Sprintf("%s%d%s.0.%s", minor, patch, prerelease, commit)
	}
}
