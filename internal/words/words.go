// Package words puts numbers and names into the program's messages.
package words

import (
	"strconv"
	"strings"
	"unicode"
)

// Printable replaces each character with which a name from a file could start
// a line or steer a terminal, and each byte that is not UTF-8, with U+FFFD.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// Count returns n and a noun that is plural unless n is 1.
func Count(n int, noun string) string { return strconv.Itoa(n) + " " + plural(n, noun) }

// Grouped is [Count] with the thousands set apart.
func Grouped(n int, noun string) string {
	digits := strconv.Itoa(n)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits + " " + plural(n, noun)
}

func plural(n int, noun string) string {
	if n == 1 {
		return noun
	}
	return noun + "s"
}

// List joins items as in "a, b or c", where last is "or".
func List(items []string, last string) string {
	n := len(items) - 1
	if n < 1 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:n], ", ") + " " + last + " " + items[n]
}
