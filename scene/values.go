package scene

import (
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/internal/floats"
)

// assign copies an optional value.
func assign[T any](field, value *T) {
	if value != nil {
		*field = *value
	}
}

// nonNegative reports whether every value is finite and at least 0.
func nonNegative(values ...float32) bool {
	return floats.Finite(values) && !slices.ContainsFunc(values, func(v float32) bool { return v < 0 })
}

// unit reports whether every value is from 0 to 1.
func unit(values ...float32) bool {
	return nonNegative(values...) && slices.Max(values) <= 1
}

// oneOf checks that value is empty or one of the choices.
func oneOf[T ~string](field string, value T, choices ...T) error {
	if value == "" || slices.Contains(choices, value) {
		return nil
	}
	return fmt.Errorf("%s is %q; want one of %q", field, value, choices)
}

func checkName(name string) error {
	if !utf8.ValidString(name) {
		return errors.New("name is not UTF-8")
	}
	return nil
}

// rotates reports whether q can safely be scaled to unit length.
func rotates(q mgl32.Vec4) bool {
	n := q.Dot(q)
	return n > 1e-12 && n < 1e12
}
