package jsonx

import (
	"bytes"
	"errors"
	"io"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Decode is json.Unmarshal that also takes 1.0 and 1e2 for an integer. Its error
// is one for [Explain].
func Decode(data []byte, v any, opts ...json.Options) error {
	return WithWholeNumbers(data, func(text []byte) error { return json.Unmarshal(text, v, opts...) })
}

// WithWholeNumbers calls decode with data. If that fails at an integer's spelling,
// it calls decode again, with each whole number written in digits alone. A text
// that needs none of this pays nothing for it.
func WithWholeNumbers(data []byte, decode func(text []byte) error) error {
	err := decode(data)
	if !errors.Is(err, strconv.ErrSyntax) {
		return err
	}
	var text []byte
	copied := 0
	for dec := jsontext.NewDecoder(bytes.NewBuffer(data)); ; {
		if dec.PeekKind() != '0' {
			if _, end := dec.ReadToken(); errors.Is(end, io.EOF) {
				break
			} else if end != nil {
				return end
			}
			continue
		}
		number, bad := dec.ReadValue()
		if bad != nil {
			return bad
		}
		if digits, ok := asInteger(number); ok {
			end := int(dec.InputOffset())
			text = append(append(text, data[copied:end-len(number)]...), digits...)
			copied = end
		}
	}
	if text == nil {
		return err
	}
	return decode(append(text, data[copied:]...))
}

// asInteger respells a whole number that has a fraction or an exponent. It moves
// the decimal point, since a float would round 64-bit values.
func asInteger(number []byte) (string, bool) {
	const maxDigits = 20 // of a uint64
	if !bytes.ContainsAny(number, ".eE") {
		return "", false
	}
	unsigned := bytes.TrimPrefix(number, []byte("-"))
	sign := string(number[:len(number)-len(unsigned)])
	mantissa, exponent, scaled := strings.Cut(strings.ToLower(string(unsigned)), "e")
	shift, err := strconv.ParseInt(exponent, 10, 16)
	if scaled && err != nil {
		return "", false
	}
	whole, fraction, _ := strings.Cut(mantissa, ".")
	all := strings.TrimLeft(whole+fraction, "0")
	if all == "" {
		return sign + "0", true
	}
	digits := strings.TrimRight(all, "0")
	zeros := int(shift) - len(fraction) + len(all) - len(digits)
	if zeros < 0 || len(digits)+zeros > maxDigits {
		return "", false
	}
	return sign + digits + strings.Repeat("0", zeros), true
}
