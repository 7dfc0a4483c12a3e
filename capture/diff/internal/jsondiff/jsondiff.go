// Package jsondiff finds where two JSON values differ. Records are compared as
// JSON, since their format fixes the names of keys but not their types.
package jsondiff

import (
	"bytes"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"rendercap/internal/jsonx"
)

// Object is a JSON object whose members are not yet decoded.
type Object map[string]jsontext.Value

// As decodes v. It returns zero if v is absent or of another type.
func As[T any](v jsontext.Value) (out T) {
	if len(v) == 0 || jsonx.Decode(v, &out) != nil {
		var zero T
		return zero
	}
	return out
}

// Keys returns the keys of either map, sorted.
func Keys[M ~map[string]V, V any](a, b M) []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(keys)
	return slices.Compact(keys)
}

// Rules say what counts as a difference.
type Rules struct {
	// Numeric is how far numbers may differ, relative to the larger or to 1.
	// It does not apply between two integers, which are ids and counts.
	Numeric float64
	// Float32 makes numbers equal that round to the same float32.
	Float32 bool
	// Needed reports whether a key's absence from one side is a difference. Nil means always.
	Needed func(key string) bool

	depth int
}

// maxDepth is how far Compare looks into a value. Each level parses all below it
// again, and no record is nearly so deep.
const maxDepth = 32

// Difference is a place at which two values differ.
type Difference struct {
	// Path is such as "camera.view[3]".
	Path string
	A, B jsontext.Value
	// Within is true if the numeric tolerance covers it.
	Within bool
}

func (d *Difference) String() string {
	a, b := Briefs(d.A, d.B)
	return fmt.Sprintf("%s from %s to %s", d.Path, a, b)
}

// Member compares one key of two objects; see [Rules.Compare].
func (r Rules) Member(key string, a, b Object) *Difference {
	return r.member(key, key, a, b)
}

func (r Rules) member(path, key string, a, b Object) *Difference {
	if (a[key] == nil || b[key] == nil) && r.Needed != nil && !r.Needed(key) {
		return nil
	}
	return r.Compare(path, a[key], b[key])
}

// Compare returns the first difference beyond tolerance, else the first within
// it, else nil. Both values must be valid or absent; path names them.
func (r Rules) Compare(path string, a, b jsontext.Value) (first *Difference) {
	if bytes.Equal(a, b) {
		return nil
	}
	whole := &Difference{Path: path, A: a, B: b}
	if a.Kind() != b.Kind() {
		return whole
	}
	if r.depth++; r.depth > maxDepth {
		if x, y := a.Clone(), b.Clone(); x.Compact() == nil && y.Compact() == nil && bytes.Equal(x, y) {
			return nil
		}
		return whole
	}
	switch a.Kind() {
	case '0':
		return r.numbers(whole)
	case '"':
		if As[string](a) != As[string](b) {
			return whole
		}
	case '{':
		x, y := As[Object](a), As[Object](b)
		for _, key := range Keys(x, y) {
			if first = worse(first, r.member(path+"."+key, key, x, y)); first.Beyond() {
				break
			}
		}
	case '[':
		x, y := As[[]jsontext.Value](a), As[[]jsontext.Value](b)
		for i := 0; i < max(len(x), len(y)) && !first.Beyond(); i++ {
			first = worse(first, r.Compare(fmt.Sprintf("%s[%d]", path, i), at(x, i), at(y, i)))
		}
		if first != nil && max(len(x), len(y)) <= 4 && !bytes.ContainsRune(slices.Concat(a, b), '{') {
			whole.Within = first.Within
			return whole // a vector reads best in one piece
		}
	}
	return first
}

func at(list []jsontext.Value, i int) jsontext.Value {
	if i < len(list) {
		return list[i]
	}
	return nil
}

// Beyond reports whether d, which may be nil, is past the tolerance.
func (d *Difference) Beyond() bool { return d != nil && !d.Within }

// worse returns first, unless next is the graver. Either may be nil.
func worse(first, next *Difference) *Difference {
	if first == nil || first.Within && next.Beyond() {
		return next
	}
	return first
}

func (r Rules) numbers(d *Difference) *Difference {
	x, y := As[*float64](d.A), As[*float64](d.B)
	if x == nil || y == nil {
		return d // out of range
	}
	if integers := !bytes.ContainsAny(d.A, ".eE") && !bytes.ContainsAny(d.B, ".eE"); integers && (*x != 0 || *y != 0) {
		return d
	}
	if *x == *y || r.Float32 && float32(*x) == float32(*y) && !math.IsInf(float64(float32(*x)), 0) {
		return nil
	}
	d.Within = math.Abs(*x-*y) <= r.Numeric*max(math.Abs(*x), math.Abs(*y), 1)
	return d
}

// Except is [Rules.Compare] for the members of two objects, but for some keys.
func (r Rules) Except(a, b Object, but ...string) (first *Difference) {
	for _, key := range Keys(a, b) {
		if !slices.Contains(but, key) {
			first = worse(first, r.Member(key, a, b))
		}
	}
	return first
}
