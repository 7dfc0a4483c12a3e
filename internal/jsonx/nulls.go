package jsonx

import (
	"bytes"
	"iter"

	"github.com/go-json-experiment/json/jsontext"
)

// Nulls yields the pointer and the depth of each null in data, as far as its
// syntax is sound. Decoding reads one as zero or as absent, and many encoders write NaN so.
func Nulls(data []byte) iter.Seq2[jsontext.Pointer, int] {
	return func(yield func(jsontext.Pointer, int) bool) {
		for dec := jsontext.NewDecoder(bytes.NewBuffer(TrimBOM(data))); ; {
			token, err := dec.ReadToken()
			if err != nil || token.Kind() == 'n' && !yield(dec.StackPointer(), dec.StackDepth()) {
				return
			}
		}
	}
}
