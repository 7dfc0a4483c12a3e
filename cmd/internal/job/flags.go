package job

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"rendercap/internal/limit"
	"rendercap/internal/schemagen"
)

// syntax is how a flag is written.
type syntax struct {
	// set reads and checks text, and stores it in a field of Settings.
	set func(field reflect.Value, text string) error
	// words are those that the flag knows, for completion.
	words []string
}

// asHeader is the syntax that the schema tag of the header's key describes.
var asHeader syntax

func parsed[T any](parse func(string) (T, error), words ...string) syntax {
	return syntax{words: words, set: func(field reflect.Value, text string) error {
		v, err := parse(text)
		if err != nil {
			return err
		}
		value := reflect.ValueOf(v)
		if list := field.Type().Elem(); list == reflect.SliceOf(value.Type()) { // the flag is repeatable
			value = reflect.Append(cmp.Or(field.Elem(), reflect.Zero(list)), value)
		}
		assign(field, value)
		return nil
	}}
}

func tagged(key reflect.StructField) syntax {
	switch rules, kind := schemagen.Rules(key), key.Type.Elem().Kind(); {
	case rules.Enum != nil:
		return oneOf(rules.Enum...)
	case kind == reflect.Bool:
		return parsed(strconv.ParseBool)
	case kind == reflect.Int:
		return parsed(whole(int(*rules.Minimum), int(*rules.Maximum)))
	default:
		return parsed(between(*rules.Minimum, *rules.Maximum))
	}
}

// flagValue is a flag that leaves its field nil until it is given.
type flagValue struct {
	field reflect.Value
	syntax
}

func (f flagValue) Set(text string) error { return f.set(f.field, text) }
func (f flagValue) Type() string          { return f.field.Type().Elem().String() }

// String returns the form that Set reads; it is empty for nil and for false.
func (f flagValue) String() string {
	if f.field.IsNil() {
		return ""
	}
	switch v := reflect.Indirect(f.field).Interface().(type) {
	case bool:
		if v {
			return "true"
		}
		return ""
	case Size:
		return fmt.Sprintf("%dx%d", v[0], v[1])
	case mgl64.Vec3:
		return formatPoint(v)
	case mgl32.Vec4:
		return strings.ReplaceAll(strings.Trim(fmt.Sprint(v), "[]"), " ", ",")
	default:
		return fmt.Sprint(v)
	}
}

func addModule(field reflect.Value, text string) error {
	modules := field.Addr().Interface().(*map[string]string)
	name, path, _ := strings.Cut(text, "=")
	if name == "" || path == "" {
		return errors.New("want NAME=FILE")
	}
	if _, twice := (*modules)[name]; twice {
		return fmt.Errorf("the module %s is given twice", name)
	}
	if *modules == nil {
		*modules = map[string]string{}
	}
	(*modules)[name] = path
	return nil
}

// text takes anything but an empty string.
func text(words ...string) syntax {
	return parsed(func(text string) (string, error) {
		if text == "" {
			return "", errors.New("it must not be empty")
		}
		return text, nil
	}, words...)
}

func oneOf(words ...string) syntax {
	return parsed(func(text string) (string, error) {
		if !slices.Contains(words, text) {
			return "", fmt.Errorf("want one of %v", words)
		}
		return text, nil
	}, words...)
}

func between[T float32 | float64](low, high T) func(string) (T, error) {
	return func(text string) (T, error) {
		v, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
		if inside := T(v) >= low && T(v) <= high; err != nil || !inside {
			return 0, fmt.Errorf("want a number from %v to %v", low, high)
		}
		return T(v), nil
	}
}

func whole(least, most int) func(string) (int, error) {
	return func(text string) (int, error) {
		n, err := strconv.Atoi(text)
		if err != nil || n < least || n > most {
			return 0, fmt.Errorf("want a whole number from %d to %d", least, most)
		}
		return n, nil
	}
}

func parseTimeout(text string) (time.Duration, error) {
	d, err := time.ParseDuration(text)
	if err != nil || d < time.Second {
		return 0, errors.New("want a time of at least a second, such as 90s or 5m")
	}
	return d, nil
}

func parseSize(text string) (Size, error) {
	w, h, _ := strings.Cut(strings.ToLower(text), "x")
	width, widthErr := strconv.Atoi(w)
	height, heightErr := strconv.Atoi(h)
	if widthErr != nil || heightErr != nil {
		return Size{}, errors.New("want WxH, such as 1280x720")
	}
	return Size{width, height}, limit.Image(width, height)
}

// parseList reads numbers between commas that float32 can hold, or returns nil.
func parseList[T float32 | float64](text string) []T {
	var list []T
	for part := range strings.SplitSeq(text, ",") {
		v, err := between(-math.MaxFloat32, T(math.MaxFloat32))(part)
		if err != nil {
			return nil
		}
		list = append(list, v)
	}
	return list
}

func parsePoint(text string) (mgl64.Vec3, error) {
	list := parseList[float64](text)
	if len(list) != 3 {
		return mgl64.Vec3{}, errors.New("want three finite numbers, X,Y,Z")
	}
	return mgl64.Vec3(list), nil
}

// formatPoint returns the form that parsePoint reads.
func formatPoint(p mgl64.Vec3) string {
	number := func(v float64) string { return strconv.FormatFloat(v, 'f', -1, 64) }
	return number(p[0]) + "," + number(p[1]) + "," + number(p[2])
}

func parseColor(text string) (mgl32.Vec4, error) {
	list := parseList[float32](text)
	if len(list) == 3 {
		list = append(list, 1)
	}
	if len(list) != 4 || slices.Min(list) < 0 || slices.Max(list) > 1 {
		return mgl32.Vec4{}, errors.New("want R,G,B or R,G,B,A, each from 0 to 1")
	}
	return mgl32.Vec4(list), nil
}
