package scenario

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"rendercap/internal/jsonx"
	"rendercap/scene"
)

var (
	// colorKeys hold a colour, or a list of them, as RGB or as RGBA.
	colorKeys = []string{"color", "end_color", "colors", "emissive", "background"}
	// nullKeys are the keys of an op at which null clears an object's asset.
	nullKeys = []string{"mesh", "material", "skin"}
)

// valueHooks give an RGB colour an alpha of 1, let a colour that has no alpha be
// written with that one, and keep an absent reference from meaning asset 0.
var valueHooks = json.WithUnmarshalers(json.JoinUnmarshalers(
	requireKey[scene.LayerData]("glyphs"),
	requireKey[scene.Map]("texture"),
	json.UnmarshalFromFunc(func(dec *jsontext.Decoder, v *mgl32.Vec4) error {
		if !atColor(dec, 3) {
			return errors.ErrUnsupported
		}
		if !strings.Contains(string(dec.StackPointer()), "/targets/") { // a morph target holds offsets
			v[3] = 1
		}
		return json.UnmarshalDecode(dec, (*[3]float32)(v[:3]))
	}),
	json.UnmarshalFromFunc(func(dec *jsontext.Decoder, v *mgl32.Vec3) error {
		if !atColor(dec, 4) {
			return errors.ErrUnsupported
		}
		var rgba [4]float32
		if err := json.UnmarshalDecode(dec, &rgba); err != nil {
			return err
		}
		if rgba[3] != 1 {
			return errors.New("this colour has no alpha")
		}
		copy(v[:], rgba[:])
		return nil
	}),
))

// requireKey refuses a T that lacks key, and leaves the rest to be decoded.
func requireKey[T any](key string) *json.Unmarshalers {
	return json.UnmarshalFromFunc(func(dec *jsontext.Decoder, _ *T) error {
		if text := upcoming(dec); bytes.HasPrefix(text, []byte("{")) {
			if err := checkRequired(text, []string{key}); err != nil {
				return err
			}
		}
		return errors.ErrUnsupported
	})
}

// atColor reports whether the next value is a colour of n numbers.
func atColor(dec *jsontext.Decoder, n int) bool {
	list, _, _ := bytes.Cut(upcoming(dec), []byte("]"))
	if bytes.Count(list, []byte(",")) != n-1 {
		return false
	}
	p := dec.StackPointer()
	return slices.Contains(colorKeys, p.LastToken()) || slices.Contains(colorKeys, p.Parent().LastToken())
}

// upcoming returns the text from the next value on. The decoder must hold its
// whole input, as that of json.Unmarshal does.
func upcoming(dec *jsontext.Decoder) []byte {
	return bytes.TrimLeft(dec.UnreadBuffer(), " \t\r\n,:")
}

func hasNull(data []byte) bool { return bytes.Contains(data, []byte("null")) }

// checkNulls refuses a null, except at the nullKeys of an object nested opDepth deep.
func checkNulls(data []byte, opDepth int) error {
	if !hasNull(data) {
		return nil
	}
	for p, depth := range jsonx.Nulls(data) {
		if depth != opDepth || !slices.Contains(nullKeys, p.LastToken()) {
			return at(string(p), errors.New("null is not allowed here"))
		}
	}
	return nil
}

// clearNulls makes op clear the assets that are null in its text.
func clearNulls(op scene.Op, text []byte) error {
	var props *scene.Props
	switch op := op.(type) {
	case *scene.Update:
		props = &op.Props
	case *scene.SetLight:
		props = &op.Props
	case *scene.FXCreate:
		props = &op.Props
	default:
		return nil // a new object has no assets to clear
	}
	return members(text, func(key string, dec *jsontext.Decoder) bool {
		if dec.PeekKind() == 'n' {
			switch key {
			case "mesh":
				props.Mesh = new(scene.NoAsset)
			case "material":
				props.Material = new(scene.NoAsset)
			case "skin":
				props.Skin = new(scene.NoAsset)
			}
		}
		return true
	})
}

// checkRequired names a key that the object in text lacks.
func checkRequired(text []byte, required []string) error {
	if len(required) == 0 || leadsWith(text, required) {
		return nil
	}
	missing := slices.Clone(required)
	err := members(text, func(key string, _ *jsontext.Decoder) bool {
		missing = slices.DeleteFunc(missing, func(k string) bool { return k == key })
		return len(missing) > 0
	})
	if err != nil || len(missing) == 0 {
		return nil //nolint:nilerr // decoding reports a syntax error, in its place
	}
	return fmt.Errorf("the key %q is missing", missing[0])
}

// leadsWith reports whether an op begins as most do: with its name, and then
// these keys, each with a number. That is much cheaper than to search it.
func leadsWith(text []byte, keys []string) bool {
	s := scanner(text)
	if s.opName() == nil {
		return false
	}
	for _, key := range keys {
		if !s.take(`,`) || !s.take(`"`+key+`"`) || !s.take(`:`) {
			return false
		}
		s.number()
	}
	return true
}

// members visits the keys of the object that text begins with, until visit
// returns false. If visit returns true, it must leave the value unread.
func members(text []byte, visit func(key string, dec *jsontext.Decoder) bool) error {
	dec := jsontext.NewDecoder(bytes.NewBuffer(text))
	if _, err := dec.ReadToken(); err != nil {
		return err
	}
	for dec.PeekKind() != '}' {
		key, err := dec.ReadToken()
		if err != nil || !visit(key.String(), dec) {
			return err
		}
		if _, err := dec.ReadValue(); err != nil {
			return err
		}
	}
	return nil
}
