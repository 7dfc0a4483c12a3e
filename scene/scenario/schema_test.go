package scenario

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"rendercap/internal/schemagen"
	"rendercap/internal/testkit"
	"rendercap/scene"
)

const schemaPath = "../../docs/schema/scenario.schema.json"

func enumSchema[T ~string](values ...T) schemagen.Schema {
	s := schemagen.Schema{Type: "string"}
	for _, v := range values {
		s.Enum = append(s.Enum, string(v))
	}
	return s
}

// generateSchema describes one value of a stream, from the table of ops.
func generateSchema() ([]byte, error) {
	type schema = schemagen.Schema
	g := schemagen.Generator{Closed: true, Optional: true, Adjust: allowLiberties, Types: map[reflect.Type]schema{
		reflect.TypeFor[scene.Code]():          enumSchema(codes...),
		reflect.TypeFor[scene.AlphaMode]():     enumSchema(scene.AlphaOpaque, scene.AlphaMask, scene.AlphaBlend),
		reflect.TypeFor[scene.Filter]():        enumSchema(scene.FilterLinear, scene.FilterNearest, scene.FilterNone),
		reflect.TypeFor[scene.Wrap]():          enumSchema(scene.WrapRepeat, scene.WrapClamp, scene.WrapMirror),
		reflect.TypeFor[scene.LightType]():     enumSchema(scene.Directional, scene.Point, scene.Spot),
		reflect.TypeFor[scene.Topology]():      enumSchema(scene.Triangles, scene.Lines, scene.Points),
		reflect.TypeFor[scene.ChannelPath]():   enumSchema(scene.ChannelPaths()...),
		reflect.TypeFor[scene.Interpolation](): enumSchema(scene.Step, scene.Linear, scene.CubicSpline),
		reflect.TypeFor[clipName]():            {AnyOf: []*schema{{Type: "string"}, {Type: "integer", Minimum: new(0.0)}}},
		reflect.TypeFor[scene.Flips]():         {Type: "array", Items: &schema{Type: "integer", Minimum: new(0.0), Maximum: new(7.0)}},
	}}
	for typ, key := range map[reflect.Type]string{reflect.TypeFor[scene.LayerData](): "glyphs", reflect.TypeFor[scene.Map](): "texture"} {
		keys := g.Object(typ)
		keys.Required = []string{key}
		g.Types[typ] = *g.Define(typ.Name(), keys)
	}
	// With if and then, a validator reports the faults of the named op alone.
	names := &schema{Type: "string"}
	op := &schema{Type: "object", Required: []string{"op"}, Properties: map[string]*schema{"op": names}}
	for _, kind := range ops {
		names.Enum = append(names.Enum, kind.name)
		tag := new(enumSchema(kind.name))
		keys := g.Object(kind.wire)
		keys.Description, keys.Properties["op"] = kind.doc, tag
		keys.Required = append([]string{"op"}, kind.required...)
		op.AllOf = append(op.AllOf, &schema{
			If:   &schema{Required: []string{"op"}, Properties: map[string]*schema{"op": tag}},
			Then: g.Define("op_"+kind.name, keys),
		})
	}
	g.Types[reflect.TypeFor[scene.Op]()] = *g.Define("Op", op)
	header := g.Object(reflect.TypeFor[Header]())
	header.Properties["buffers"].Items.Enum = bufferNames
	return g.Document("rendercap scenario", &schema{
		Description: "One value of a scenario: the header, which comes first, or a delta.",
		Type:        "object",
		If:          &schema{Required: []string{"scenario"}},
		Then:        g.Define("Header", header),
		Else:        g.Define("Delta", g.Object(reflect.TypeFor[wireDelta]())),
	})
}

// allowLiberties adds what the decoder takes beyond the wire types.
func allowLiberties(key string, s *schemagen.Schema) {
	switch {
	case slices.Contains(colorKeys, key):
		for s.Items.Items != nil {
			s = s.Items
		}
		s.MinItems, s.MaxItems = 3, 4
	case slices.Contains(nullKeys, key):
		*s = schemagen.Schema{AnyOf: []*schemagen.Schema{new(*s), {Type: "null"}}}
	}
}

func TestSchemaIsCurrent(t *testing.T) {
	want, err := generateSchema()
	testkit.Must(t, err)
	testkit.Generated(t, "docs/schema/scenario.schema.json", want)
}

func fileBytes(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// streamValidator returns a judge of each value of a stream by the published schema.
func streamValidator(t *testing.T) func(stream []byte) error {
	t.Helper()
	schema, err := jsonschema.NewCompiler().Compile(schemaPath)
	if err != nil {
		t.Fatal(err)
	}
	return func(stream []byte) error {
		for dec := jsontext.NewDecoder(bytes.NewReader(stream)); ; {
			text, err := dec.ReadValue()
			if errors.Is(err, io.EOF) {
				return nil
			}
			value, parseErr := jsonschema.UnmarshalJSON(bytes.NewReader(text))
			if err := errors.Join(err, parseErr); err != nil {
				t.Fatal(err)
			}
			if err := schema.Validate(value); err != nil {
				return err
			}
		}
	}
}

func TestSchemaAcceptsTheExamples(t *testing.T) {
	validate := streamValidator(t)
	paths, _ := filepath.Glob("../../examples/*.json")
	if len(paths) == 0 {
		t.Fatal("no examples")
	}
	for _, path := range paths {
		if err := validate(fileBytes(t, path)); err != nil {
			t.Errorf("%s: %v", path, err)
		}
	}
}

func TestSchemaAndDecoderAgree(t *testing.T) {
	validate := streamValidator(t)
	op := func(text string) string { return `{"ops":[` + text + `]}` }
	for text, valid := range map[string]bool{
		`{"scenario":1,"background":[0,0,1],"buffers":["id"]}`:                       true,
		`{"frame":2,"base":1,"expect":"any","ops":[]}`:                               true,
		op(`{"id":1,"op":"update","mesh":null}`):                                     true,
		op(`{"op":"material","asset":-1,"color":[1,0,0],"emissive":[1,0,0,1]}`):      true,
		op(`{"op":"mesh","asset":1,"positions":[[0,0,0]],"colors":[[1,1,1]]}`):       true,
		op(`{"op":"tiles","asset":1,"layer":0,"at":[0,0],"tiles":[-1],"flips":[7]}`): true,
		op(`{"op":"clear"},{"op":"unbind_scene"}`):                                   true,
		op(`{"op":"play","id":1,"clip":2},{"op":"play","id":1,"clip":"Run"}`):        true,
		op(`{"op":"fx_create","id":1,"end_color":[1,0,0]},{"op":"environment"}`):     true,

		`{"scenario":1,"aa":"fxaa"}`:      false,
		`{"scenario":2}`:                  false,
		`{"scenario":1,"size":[0,1]}`:     false,
		`{"scenario":1,"tonemap":"film"}`: false,
		`{"scenario":1,"ops":[]}`:         false,
		`{"frame":-1,"ops":[]}`:           false,
		`{"expect":"doom","ops":[]}`:      false,
		`{"opps":[]}`:                     false,
		`[]`:                              false,

		op(`null`):                                                 false,
		op(`{"id":1}`):                                             false,
		op(`{"op":"spwan","id":1}`):                                false,
		op(`{"op":"spawn"}`):                                       false,
		op(`{"op":"spawn","id":-1}`):                               false,
		op(`{"op":"remove","id":1,"name":"a"}`):                    false,
		op(`{"op":"update","id":1,"position":[1,2]}`):              false,
		op(`{"op":"update","id":1,"position":null}`):               false,
		op(`{"op":"update","id":1,"rotation":[0,0,1]}`):            false,
		op(`{"op":"release","asset":2147483648}`):                  false,
		op(`{"op":"mesh","asset":1,"shape":"teapot"}`):             false,
		op(`{"op":"material","asset":1,"color":[1,0]}`):            false,
		op(`{"op":"play","id":1,"clip":-1}`):                       false,
		op(`{"op":"clip","asset":1}`):                              false,
		op(`{"op":"fx_emit","id":1}`):                              false,
		op(`{"op":"glyph_bank","asset":1}`):                        false,
		op(`{"op":"tile_scene","asset":1,"layers":[{"text":""}]}`): false,
		op(`{"op":"tiles","asset":1,"layer":0,"flips":"AA=="}`):    false,
		op(`{"op":"material","asset":1,"color_map":{"uv":1}}`):     false,
	} {
		if err := validate([]byte(text)); (err == nil) != valid {
			t.Errorf("%s: the schema gives %v, want valid = %v", text, err, valid)
		}
		_, _, err := NewDecoder(Options{}).Delta([]byte(text))
		if strings.Contains(text, `"scenario"`) {
			_, err = NewReader(strings.NewReader(text), "header", Options{})
		}
		if (err == nil) != valid {
			t.Errorf("%s: the decoder gives %v, want valid = %v", text, err, valid)
		}
	}
}
