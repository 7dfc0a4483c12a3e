package jsondiff

import (
	"bytes"
	"regexp"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Counts of significant digits: those to which a long number is cut, and the most that a float32 and a float64 need.
const (
	shortDigits   = 5
	float32Digits = 9
	float64Digits = 17
)

var number = regexp.MustCompile(`[0-9.]+([eE][-+]?[0-9]+)?`)

// Brief returns a value as a short text.
func Brief(v jsontext.Value) string {
	if len(v) == 0 {
		return "none"
	}
	v = v.Clone()
	_ = v.Compact() // invalid text stays as it is
	if text := string(v); len(text) > 60 {
		return strings.ToValidUTF8(text[:57], "") + "…"
	}
	return string(v)
}

// Briefs is [Brief] for two values that differ. A fraction with more digits than
// a float32 has is cut to five, or to as many as tell the values apart.
func Briefs(a, b jsontext.Value) (x, y string) {
	for digits := shortDigits; digits < float64Digits; digits++ {
		if Brief(round(a, digits, everyNumber)) != Brief(round(b, digits, everyNumber)) {
			return Brief(round(a, digits, longFraction)), Brief(round(b, digits, longFraction))
		}
	}
	return Brief(a), Brief(b)
}

func everyNumber([]byte) bool { return true }

func longFraction(text []byte) bool {
	mantissa, _, _ := strings.Cut(strings.ToLower(string(text)), "e")
	whole, fraction, ok := strings.Cut(mantissa, ".")
	return ok && len(strings.Trim(whole+fraction, "0")) > float32Digits
}

// round rounds the chosen numbers of a value, unless it has text in it.
func round(v jsontext.Value, digits int, chosen func(text []byte) bool) jsontext.Value {
	if bytes.ContainsRune(v, '"') {
		return v
	}
	return number.ReplaceAllFunc(v, func(text []byte) []byte {
		if f, err := strconv.ParseFloat(string(text), 64); err == nil && chosen(text) {
			return strconv.AppendFloat(nil, f, 'g', digits, 64)
		}
		return text
	})
}
