package buildinfo

import "testing"

// The forms are those of go.dev/ref/mod#pseudo-versions.
func TestAnArchiveHasTheVersionOfItsCommit(t *testing.T) {
	const commit = "1700000000 0123456789abcdef0123456789abcdef01234567 "
	for text, want := range map[string]string{
		"%ct %H":                          "",
		commit:                            "v0.0.0-20231114221320-0123456789ab",
		commit + "v1.2.9":                 "v1.2.9",
		commit + "v1.2.9-rc.1":            "v1.2.9-rc.1",
		commit + "v1.2.9-4-g0123456":      "v1.2.10-0.20231114221320-0123456789ab",
		commit + "v1.2.9-rc.1-4-g0123456": "v1.2.9-rc.1.0.20231114221320-0123456789ab",
	} {
		if got := archiveVersion(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
