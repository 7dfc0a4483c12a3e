// Package words puts numbers into the program's messages.
package words

import "strconv"

// Count returns n, with its thousands set apart, and a noun that is plural unless n is 1.
func Count(n int, noun string) string {
	digits := strconv.Itoa(n)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	if n != 1 {
		noun += "s"
	}
	return digits + " " + noun
}
