package jsonx

import (
	"math"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
)

// AppendFloats appends an array as json.Marshal writes it. If a value is not
// finite it reports false, and what it appended is of no use.
func AppendFloats(b []byte, values []float32) ([]byte, bool) {
	b = append(b, '[')
	for i, v := range values {
		if i > 0 {
			b = append(b, ',')
		}
		switch bits := math.Float32bits(v); {
		case v*0 != 0:
			return b, false
		case bits == 0 || v == 1: // most of a typical matrix
			b = strconv.AppendInt(b, int64(v), 10)
		default:
			b = jsontext.AppendFloat(b, float64(v), 32)
		}
	}
	return append(b, ']'), true
}
