// Package schemagen derives JSON Schemas (draft 2020-12) from Go types, as
// github.com/go-json-experiment/json encodes them.
//
// A field's doc tag becomes its description. Its schema tag holds rules,
// separated by spaces:
//
//	enum=a|b    one of these strings
//	pattern=RE  a string that matches
//	min=N max=N inclusive bounds of a number
//	required    the key must be present
//	optional    the key may be absent
//
// On a slice, array or map, the first four apply to the innermost elements.
// Without the last two, a key is required unless it is omitzero or omitempty.
// A pointer that is never omitted may be null.
//
// github.com/invopop/jsonschema v0.14 does not know the bounds of integer types,
// embed, or rules on a map's values, so the types must still be walked. Built on
// it, this package is 234 lines in place of 263, needs five more modules, and
// gives the capture's schemas the same meaning but no named definitions.
package schemagen

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Schema is a JSON Schema. The zero value allows everything.
type Schema struct {
	Dialect     string `json:"$schema,omitzero"`
	Ref         string `json:"$ref,omitzero"`
	Title       string `json:"title,omitzero"`
	Description string `json:"description,omitzero"`
	Type        string `json:"type,omitzero"`

	Enum     []string `json:"enum,omitzero"`
	Pattern  string   `json:"pattern,omitzero"`
	Encoding string   `json:"contentEncoding,omitzero"`
	Minimum  *float64 `json:"minimum,omitzero"`
	Maximum  *float64 `json:"maximum,omitzero"`

	Items    *Schema `json:"items,omitzero"`
	MinItems int     `json:"minItems,omitzero"`
	MaxItems int     `json:"maxItems,omitzero"`

	Required   []string           `json:"required,omitzero"`
	Properties map[string]*Schema `json:"properties,omitzero"`
	// Others describes the values of keys that Properties does not name.
	Others *Schema `json:"additionalProperties,omitzero"`

	AnyOf []*Schema          `json:"anyOf,omitzero"`
	AllOf []*Schema          `json:"allOf,omitzero"`
	If    *Schema            `json:"if,omitzero"`
	Then  *Schema            `json:"then,omitzero"`
	Else  *Schema            `json:"else,omitzero"`
	Not   *Schema            `json:"not,omitzero"`
	Defs  map[string]*Schema `json:"$defs,omitzero"`
}

// Generator builds one document. The zero value suits formats that may gain keys.
type Generator struct {
	// Closed forbids keys that a struct does not have.
	Closed bool
	// Optional requires only the keys that are tagged required.
	Optional bool
	// Types gives the schemas of types that reflection cannot describe, such
	// as interfaces and types that marshal themselves.
	Types map[reflect.Type]Schema
	// Adjust, if not nil, may change the schema of each key of each struct.
	Adjust func(key string, value *Schema)

	defs  map[string]*Schema
	named map[string]reflect.Type
	errs  []error
}

// Document returns root, and the definitions it needs, as an indented file. It
// reports every type and tag that the generator could not understand.
func (g *Generator) Document(title string, root *Schema) ([]byte, error) {
	if err := errors.Join(g.errs...); err != nil {
		return nil, err
	}
	doc := *root
	doc.Dialect, doc.Title, doc.Defs = "https://json-schema.org/draft/2020-12/schema", title, g.defs
	data, err := json.Marshal(&doc, json.Deterministic(true), jsontext.WithIndent("  "))
	return append(data, '\n'), err
}

// Of returns a new schema for t. A named struct is a reference to a definition.
func (g *Generator) Of(t reflect.Type) *Schema {
	if s, ok := g.Types[t]; ok {
		return &s
	}
	switch zero := reflect.Zero(t); {
	case t.Kind() == reflect.Bool:
		return &Schema{Type: "boolean"}
	case t.Kind() == reflect.String:
		return &Schema{Type: "string"}
	case zero.CanFloat():
		return &Schema{Type: "number"}
	case zero.CanInt(), zero.CanUint():
		return integer(t, zero.CanInt())
	case t == reflect.TypeFor[[]byte]():
		return &Schema{Type: "string", Encoding: "base64"}
	case t.Kind() == reflect.Pointer:
		return g.Of(t.Elem())
	case t.Kind() == reflect.Slice:
		return &Schema{Type: "array", Items: g.Of(t.Elem())}
	case t.Kind() == reflect.Array:
		return &Schema{Type: "array", Items: g.Of(t.Elem()), MinItems: t.Len(), MaxItems: t.Len()}
	case t.Kind() == reflect.Map:
		return &Schema{Type: "object", Others: g.Of(t.Elem())}
	case t.Kind() == reflect.Struct:
		return g.define(t)
	}
	g.errs = append(g.errs, fmt.Errorf("no schema for the type %s", t))
	return &Schema{}
}

// integer bounds a type by its size, where a float64 can say it exactly.
func integer(t reflect.Type, signed bool) *Schema {
	s := &Schema{Type: "integer"}
	span := math.Ldexp(1, t.Bits())
	switch {
	case t.Bits() < 64 && signed:
		s.Minimum, s.Maximum = new(-span/2), new(span/2-1)
	case t.Bits() < 64:
		s.Minimum, s.Maximum = new(0.0), new(span-1)
	case !signed:
		s.Minimum = new(0.0)
	}
	return s
}

func (g *Generator) define(t reflect.Type) *Schema {
	name := t.Name()
	if name == "" {
		return g.Object(t)
	}
	if g.named == nil {
		g.named = map[string]reflect.Type{}
	}
	switch other := g.named[name]; other {
	case nil:
		g.named[name] = t // first, so that a type may contain itself
		return g.Define(name, g.Object(t))
	case t:
	default:
		g.errs = append(g.errs, fmt.Errorf("%s and %s share a name", t, other))
	}
	return &Schema{Ref: "#/$defs/" + name}
}

// Define adds s to the document's definitions, and returns a reference to it.
func (g *Generator) Define(name string, s *Schema) *Schema {
	if g.defs == nil {
		g.defs = map[string]*Schema{}
	}
	if g.defs[name] != nil {
		g.errs = append(g.errs, fmt.Errorf("%s is defined twice", name))
	}
	g.defs[name] = s
	return &Schema{Ref: "#/$defs/" + name}
}

// Object returns a new schema for the struct type t, spelt out in place.
func (g *Generator) Object(t reflect.Type) *Schema {
	s := &Schema{Type: "object", Properties: map[string]*Schema{}}
	if g.Closed {
		s.Others = &Schema{Not: &Schema{}}
	}
	g.addFields(s, t, true)
	return s
}

// addFields adds t's keys to s; present says whether a t is always there.
func (g *Generator) addFields(s *Schema, t reflect.Type, present bool) {
	type embedded struct {
		t       reflect.Type
		present bool
	}
	var inner []embedded
	for f := range t.Fields() {
		tag := strings.Split(f.Tag.Get("json"), ",")
		name, options := tag[0], tag[1:]
		switch {
		case name == "-", !f.IsExported() && !f.Anonymous:
		case name != "" || !f.Anonymous && !slices.Contains(options, "embed"):
			g.addField(s, f, name, options, present)
		case f.Type.Kind() == reflect.Struct:
			inner = append(inner, embedded{f.Type, present})
		case f.Type.Kind() == reflect.Pointer:
			inner = append(inner, embedded{f.Type.Elem(), false})
		default: // a fallback, which takes every other key
			s.Others = nil
		}
	}
	for _, e := range inner {
		g.addFields(s, e.t, e.present)
	}
}

func (g *Generator) addField(s *Schema, f reflect.StructField, name string, options []string, present bool) {
	if name == "" {
		name = f.Name
	}
	if s.Properties[name] != nil {
		return // hidden by a field of an outer struct
	}
	omitted := slices.Contains(options, "omitzero") || slices.Contains(options, "omitempty")
	required := present && !omitted && !g.Optional
	value := g.Of(f.Type)
	for rule := range strings.FieldsSeq(f.Tag.Get("schema")) {
		if rule == "required" || rule == "optional" {
			required = rule == "required"
		} else if err := value.constrain(rule); err != nil {
			g.errs = append(g.errs, fmt.Errorf("field %s: rule %q: %w", f.Name, rule, err))
		}
	}
	if f.Type.Kind() == reflect.Pointer && !omitted {
		value = &Schema{AnyOf: []*Schema{value, {Type: "null"}}}
	}
	if g.Adjust != nil {
		g.Adjust(name, value)
	}
	if doc := f.Tag.Get("doc"); doc != "" {
		value.Description = doc
	}
	s.Properties[name] = value
	if required {
		s.Required = append(s.Required, name)
	}
}

// Rules returns the words and the bounds that a field's schema tag gives.
func Rules(f reflect.StructField) (s Schema) {
	for rule := range strings.FieldsSeq(f.Tag.Get("schema")) {
		_ = s.constrain(rule) // a Generator reports a bad rule
	}
	return s
}

// constrain applies a rule to the innermost elements of s.
func (s *Schema) constrain(rule string) (err error) {
	for _, inner := range []**Schema{&s.Items, &s.Others} {
		if *inner != nil {
			*inner = new(**inner) // it may be shared through Generator.Types
			return (*inner).constrain(rule)
		}
	}
	switch key, value, _ := strings.Cut(rule, "="); key {
	case "enum":
		s.Enum = strings.Split(value, "|")
	case "pattern":
		s.Pattern = value
		_, err = regexp.Compile(value)
	case "min":
		s.Minimum = new(float64)
		*s.Minimum, err = strconv.ParseFloat(value, 64)
	case "max":
		s.Maximum = new(float64)
		*s.Maximum, err = strconv.ParseFloat(value, 64)
	default:
		err = errors.New("unknown rule")
	}
	return err
}
