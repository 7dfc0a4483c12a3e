package jsonx

import (
	"cmp"
	"encoding"
	"errors"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
	"github.com/go-json-experiment/json"
)

// Nearest returns the choice that word most likely misspells, ignoring case,
// or "" if none is close. The first of equally close choices wins.
func Nearest(word string, choices []string) string {
	word = strings.ToLower(word)
	length := utf8.RuneCountInString(word)
	best, least := "", math.MaxInt
	for _, choice := range choices {
		n := utf8.RuneCountInString(choice)
		if length > 2*n+2 {
			continue
		}
		d := levenshtein.ComputeDistance(word, strings.ToLower(choice))
		if d < least && d <= max(length, n, 2)/2 {
			best, least = choice, d
		}
	}
	return best
}

// oneLine keeps text from a file from breaking a message over lines.
var oneLine = strings.NewReplacer("\n", `\n`, "\r", `\r`).Replace

func semanticCause(e *json.SemanticError) string {
	t := e.GoType
	for t != nil && t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	switch {
	case t == nil && e.Err == nil:
		return "the value is not valid here"
	case t == nil:
		return oneLine(e.Err.Error())
	case errors.Is(e.Err, json.ErrUnknownName):
		return unknownKey(e.JSONPointer.LastToken(), keys(t))
	case implements[encoding.TextUnmarshaler](t) && e.JSONKind != '"' && !decodesJSON(t):
		return "want a string"
	case e.Err != nil && (decodesJSON(t) || implements[encoding.TextUnmarshaler](t)):
		return oneLine(e.Err.Error())
	case errors.Is(e.Err, strconv.ErrRange):
		return "want " + inRange(t)
	case e.Err == nil, errors.Is(e.Err, strconv.ErrSyntax), t.Kind() == reflect.Array:
		one, _ := describe(t)
		return "want " + one
	}
	return oneLine(e.Err.Error())
}

func unknownKey(key string, valid []string) string {
	if near := Nearest(key, valid); near != "" {
		return fmt.Sprintf("unknown key %q; did you mean %q?", key, near)
	}
	if len(valid) == 0 {
		return fmt.Sprintf("unknown key %q", key)
	}
	return fmt.Sprintf("unknown key %q; the keys are %s", key, strings.Join(valid, ", "))
}

// keys lists the keys of a struct, those of embedded structs included.
func keys(t reflect.Type) []string {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t.Kind() != reflect.Struct {
		return nil
	}
	var names []string
	for field := range t.Fields() {
		tag := field.Tag.Get("json")
		name, options, _ := strings.Cut(tag, ",")
		switch {
		case tag == "-":
		case field.Anonymous && name == "", strings.Contains(options, "embed"):
			names = append(names, keys(field.Type)...)
		case field.IsExported():
			names = append(names, cmp.Or(strings.Trim(name, "'"), field.Name))
		}
	}
	return names
}

func implements[I any](t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[I]())
}

func decodesJSON(t reflect.Type) bool {
	return implements[json.Unmarshaler](t) || implements[json.UnmarshalerFrom](t)
}

// describe names the JSON that t takes, in the singular and the plural.
func describe(t reflect.Type) (one, many string) {
	zero := reflect.Zero(t)
	switch kind := t.Kind(); {
	case kind == reflect.Pointer:
		return describe(t.Elem())
	case kind == reflect.String, implements[encoding.TextUnmarshaler](t):
		return "a string", "strings"
	case kind == reflect.Bool:
		return "true or false", "booleans"
	case zero.CanInt():
		return "a whole number", "whole numbers"
	case zero.CanUint():
		return "a whole number, 0 or more", "whole numbers"
	case zero.CanFloat():
		return "a number", "numbers"
	case kind == reflect.Struct, kind == reflect.Map:
		return "an object", "objects"
	case kind != reflect.Array && kind != reflect.Slice:
		return "a value", "values"
	case t.Elem() == reflect.TypeFor[byte]():
		return "a base64 string", "base64 strings"
	case t.Elem() == t:
		return "an array", "arrays"
	}
	_, items := describe(t.Elem())
	if t.Kind() == reflect.Array {
		items = fmt.Sprintf("%d %s", t.Len(), items)
	}
	return "an array of " + items, "arrays of " + items
}

func inRange(t reflect.Type) string {
	switch zero := reflect.Zero(t); {
	case zero.CanInt():
		most := int64(math.MaxInt64) >> (64 - t.Bits())
		return fmt.Sprintf("a whole number from %d to %d", -most-1, most)
	case zero.CanUint():
		return fmt.Sprintf("a whole number from 0 to %d", uint64(math.MaxUint64)>>(64-t.Bits()))
	case zero.CanFloat():
		return fmt.Sprintf("a number that fits a %d-bit float", t.Bits())
	}
	return "a smaller number"
}
