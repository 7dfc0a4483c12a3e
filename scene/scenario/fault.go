package scenario

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"rendercap/internal/jsonx"
)

// fault is an error in well-formed JSON, at the value that pointer names.
type fault struct {
	pointer string
	cause   error
	place   *jsonx.Error // set by explain
}

func (f *fault) Error() string {
	if f.place == nil {
		return f.cause.Error()
	}
	return f.place.Error()
}

// Unwrap puts the place first, since the cause may hold one in another file.
func (f *fault) Unwrap() []error {
	var errs []error
	if f.place != nil {
		errs = append(errs, f.place)
	}
	// A truncated asset must not pass for the end of the scenario.
	if !errors.Is(f.cause, io.EOF) {
		errs = append(errs, f.cause)
	}
	return errs
}

// at puts err, unless it is nil, at or below the value that pointer names.
func at(pointer string, err error) error {
	if err == nil {
		return nil
	}
	if f, ok := errors.AsType[*fault](err); ok {
		return &fault{pointer: pointer + f.pointer, cause: f.cause}
	}
	return &fault{pointer: pointer, cause: err}
}

// explain gives an error from decoding data its line and column. The result
// holds a *jsonx.Error.
func explain(err error, data []byte) error {
	if f, ok := errors.AsType[*fault](err); ok {
		f.place = jsonx.At(data, f.pointer, f.cause.Error())
		return f
	}
	return jsonx.Explain(err, data)
}

// oneOf returns an error, with the nearest choice, unless word is a choice.
func oneOf[T ~string](what string, word T, choices ...T) error {
	if slices.Contains(choices, word) {
		return nil
	}
	names := make([]string, len(choices))
	for i, choice := range choices {
		names[i] = string(choice)
	}
	if near := jsonx.Nearest(string(word), names); near != "" {
		return fmt.Errorf("unknown %s %q; did you mean %q?", what, word, near)
	}
	return fmt.Errorf("unknown %s %q; want one of %s", what, word, strings.Join(names, ", "))
}
