package schemagen_test

import (
	"bytes"
	"reflect"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"rendercap/internal/schemagen"
)

type Inner struct {
	Level uint8 `json:"level"`
}

type tree struct {
	*Inner
	Kind     string            `json:"kind" schema:"enum=a|b"`
	Parent   *int32            `json:"parent"`
	Size     [2]int            `json:"size,omitzero" schema:"min=1 max=9"`
	Hashes   map[string]string `json:"hashes" schema:"optional pattern=^[0-9]+$"`
	Children []tree            `json:"children,omitzero"`
	Hidden   chan int          `json:"-"`
}

func TestSchemaJudgesValues(t *testing.T) {
	const good = `"kind":"a","parent":null`
	for _, c := range []struct {
		g     schemagen.Generator
		keys  string
		valid bool
	}{
		{keys: good, valid: true},
		{keys: good + `,"level":255,"size":[1,9],"hashes":{"x":"12"},"added":1,"children":[{` + good + `}]`, valid: true},
		{keys: `"kind":"a"`},
		{keys: `"kind":"c","parent":1`},
		{keys: `"kind":"a","parent":2147483648`},
		{keys: good + `,"level":256`},
		{keys: good + `,"size":[1]`},
		{keys: good + `,"size":[0,1]`},
		{keys: good + `,"size":[1,10]`},
		{keys: good + `,"hashes":{"x":"z"}`},
		{keys: good + `,"children":[{}]`},
		{g: schemagen.Generator{Closed: true}, keys: good + `,"added":1`},
		{g: schemagen.Generator{Closed: true, Optional: true}, keys: `"level":1`, valid: true},
		{g: schemagen.Generator{Types: map[reflect.Type]schemagen.Schema{reflect.TypeFor[uint8](): {Type: "string"}}}, keys: good + `,"level":"x"`, valid: true},
	} {
		data, err := c.g.Document("tree", c.g.Of(reflect.TypeFor[tree]()))
		if err != nil {
			t.Fatal(err)
		}
		doc, _ := jsonschema.UnmarshalJSON(bytes.NewReader(data))
		compiler := jsonschema.NewCompiler()
		if err := compiler.AddResource("tree.json", doc); err != nil {
			t.Fatal(err)
		}
		value, err := jsonschema.UnmarshalJSON(strings.NewReader("{" + c.keys + "}"))
		if err != nil {
			t.Fatal(err)
		}
		if err := compiler.MustCompile("tree.json").Validate(value); (err == nil) != c.valid {
			t.Errorf("{%s}: got %v, want valid = %v", c.keys, err, c.valid)
		}
	}
}

func TestFaultsInTypesAreReported(t *testing.T) {
	var g schemagen.Generator
	_, err := g.Document("bad", g.Of(reflect.TypeFor[struct {
		A func()
		B int `schema:"least=1"`
	}]()))
	if err == nil || !strings.Contains(err.Error(), "func()") || !strings.Contains(err.Error(), "least=1") {
		t.Errorf("got %v", err)
	}
}
