package check

import (
	"bytes"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	published "rendercap/docs/schema"
	"rendercap/internal/jsonx"
	"rendercap/internal/schemagen"
)

// schema is a published JSON Schema. It validates token by token, so a record
// of many draws is never held as a tree, and it knows just the keywords that
// schemagen writes. On 10,000 draws (BenchmarkSchema) it takes 47 ms and allocates
// 1.7 MB, against 400 ms and 108 MB for github.com/santhosh-tekuri/jsonschema.
type schema struct {
	root     schemagen.Schema
	patterns sync.Map // source to *regexp.Regexp
}

var (
	runSchema    = loadSchema("run")
	deltaSchema  = loadSchema("delta")
	recordSchema = loadSchema("render-frame")
)

func loadSchema(name string) func() *schema {
	return sync.OnceValue(func() *schema {
		s := new(schema)
		data, err := published.Files.ReadFile(name + ".schema.json")
		if err == nil {
			err = jsonx.Strict(data, &s.root)
		}
		if err != nil {
			panic(fmt.Sprintf("check: the embedded %s schema: %v", name, err))
		}
		return s
	})
}

func (s *schema) matches(pattern, text string) bool {
	re, ok := s.patterns.Load(pattern)
	if !ok {
		re = regexp.MustCompile(pattern)
		s.patterns.Store(pattern, re)
	}
	return re.(*regexp.Regexp).MatchString(text)
}

func newDecoder(data []byte) *jsontext.Decoder { return jsontext.NewDecoder(bytes.NewBuffer(data)) }

// validate reports each place at which data breaks the schema.
func (s *schema) validate(data []byte, report func(at jsontext.Pointer, cause string)) {
	v := validator{s, newDecoder(data), report}
	if err := v.value(&s.root); err != nil {
		report("", err.Error())
	}
}

type validator struct {
	*schema
	dec    *jsontext.Decoder
	report func(jsontext.Pointer, string)
}

// faultf reports on the value just read.
func (v validator) faultf(format string, args ...any) {
	v.report(v.dec.StackPointer(), fmt.Sprintf(format, args...))
}

var typeNames = map[jsontext.Kind]string{
	'n': "null", 't': "boolean", 'f': "boolean", '"': "string", '0': "number", '{': "object", '[': "array",
}

func (v validator) resolve(s *schemagen.Schema) *schemagen.Schema {
	if s != nil && s.Ref != "" {
		return v.root.Defs[strings.TrimPrefix(s.Ref, "#/$defs/")]
	}
	return s
}

func admits(s *schemagen.Schema, kind jsontext.Kind) bool {
	return s.Type == "" || s.Type == typeNames[kind] || s.Type == "integer" && kind == '0'
}

// value reads and judges the next value. Its error is one of syntax.
func (v validator) value(s *schemagen.Schema) error {
	kind := v.dec.PeekKind()
	if s = v.resolve(s); s == nil {
		return v.dec.SkipValue()
	}
	switch {
	case s.AnyOf != nil: // the choices differ in type: a value, or null
		i := slices.IndexFunc(s.AnyOf, func(c *schemagen.Schema) bool { return admits(v.resolve(c), kind) })
		return v.value(s.AnyOf[max(i, 0)])
	case s.Not != nil: // only ever "not anything"
		defer v.faultf("is not allowed")
		return v.dec.SkipValue()
	case !admits(s, kind):
		defer v.faultf("has type %s; want %s", typeNames[kind], s.Type)
		return v.dec.SkipValue()
	}
	token, err := v.dec.ReadToken()
	switch {
	case err != nil:
		return err
	case kind == '{':
		return v.object(s)
	case kind == '[':
		return v.array(s)
	case kind == '"':
		v.text(s, token.String())
	case kind == '0' && (s.Type == "integer" || s.Minimum != nil || s.Maximum != nil):
		v.number(s, token.String())
	}
	return nil
}

func (v validator) object(s *schemagen.Schema) error {
	absent := slices.Clone(s.Required)
	for v.dec.PeekKind() != '}' {
		token, err := v.dec.ReadToken()
		if err != nil {
			return err
		}
		key := token.String()
		absent = slices.DeleteFunc(absent, func(k string) bool { return k == key })
		member, named := s.Properties[key]
		if !named {
			member = s.Others
		}
		if err := v.value(member); err != nil {
			return err
		}
	}
	_, err := v.dec.ReadToken()
	for _, key := range absent {
		v.faultf("lacks the key %q", key)
	}
	return err
}

func (v validator) array(s *schemagen.Schema) error {
	n := 0
	for ; v.dec.PeekKind() != ']'; n++ {
		if err := v.value(s.Items); err != nil {
			return err
		}
	}
	_, err := v.dec.ReadToken()
	if n < s.MinItems {
		v.faultf("has %d items; want at least %d", n, s.MinItems)
	} else if s.MaxItems > 0 && n > s.MaxItems {
		v.faultf("has %d items; want at most %d", n, s.MaxItems)
	}
	return err
}

func (v validator) text(s *schemagen.Schema, text string) {
	if s.Enum != nil && !slices.Contains(s.Enum, text) {
		v.faultf("is %q; want one of %s", brief(text), strings.Join(s.Enum, ", "))
	}
	if s.Pattern != "" && !v.matches(s.Pattern, text) {
		v.faultf("is %q, which does not match %s", brief(text), s.Pattern)
	}
}

func (v validator) number(s *schemagen.Schema, text string) {
	switch n, err := strconv.ParseFloat(text, 64); {
	case err != nil:
		v.faultf("is out of range")
	case s.Type == "integer" && n != math.Trunc(n):
		v.faultf("is %s; want an integer", text)
	case s.Minimum != nil && n < *s.Minimum:
		v.faultf("is %s; want at least %v", text, *s.Minimum)
	case s.Maximum != nil && n > *s.Maximum:
		v.faultf("is %s; want at most %v", text, *s.Maximum)
	}
}
