package conformance

import "regexp"

var libraryName = regexp.MustCompile(`\.so(\.\d+)*$`)

// IsLibrary reports whether path is named as a shared library is. The content is
// not consulted: a file with the name of a scenario must never be run.
func IsLibrary(path string) bool { return libraryName.MatchString(path) }
