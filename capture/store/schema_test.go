package store

import (
	"bytes"
	"reflect"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"rendercap/capture"
	"rendercap/capture/layout"
	"rendercap/docs/schema"
	"rendercap/internal/schemagen"
	"rendercap/internal/testkit"
)

func TestSchemasAreCurrent(t *testing.T) {
	for name, typ := range map[string]reflect.Type{
		"run": reflect.TypeFor[capture.Run](), "delta": reflect.TypeFor[capture.Delta](), "render-frame": reflect.TypeFor[capture.Record](),
		"bundle":              reflect.TypeFor[layout.Bundle](),
		layout.KindFrameTrace: reflect.TypeFor[capture.Trace](), layout.KindAnimationPose: reflect.TypeFor[capture.Pose](), layout.KindFXLifecycle: reflect.TypeFor[capture.Effect](),
	} {
		var g schemagen.Generator
		root := g.Object(typ)
		if kind := root.Properties["capture_kind"]; kind != nil {
			kind.Enum = []string{name}
		}
		testkit.Generated(t, "docs/schema/"+name+".schema.json", must(g.Document("rendercap "+name, root)))
	}
}

// validate judges data by a published schema.
func validate(name string, data []byte) error {
	doc := must(jsonschema.UnmarshalJSON(bytes.NewReader(must(schema.Files.ReadFile(name + ".schema.json")))))
	c := jsonschema.NewCompiler()
	if err := c.AddResource(name, doc); err != nil {
		return err
	}
	return c.MustCompile(name).Validate(must(jsonschema.UnmarshalJSON(bytes.NewReader(data))))
}

func TestRecordSchemaAllowsAddedKeysOnly(t *testing.T) {
	record := contents(record(t, capture.Run{}, result(0)), "frames/000000.json")
	for _, c := range []struct {
		old, new string
		valid    bool
	}{
		{`"tick"`, `"added":1,"tick"`, true},
		{`"phase"`, `"added":1,"phase"`, true},
		{`"draws"`, `"calls"`, false},
		{`"Opaque"`, `"Solid"`, false},
		{`"sha256":"`, `"sha256":"0`, false},
		{`"view":[`, `"view":[1,`, false},
	} {
		if err := validate("render-frame", bytes.Replace(record, []byte(c.old), []byte(c.new), 1)); (err == nil) != c.valid {
			t.Errorf("%s to %s: got %v, want valid = %v", c.old, c.new, err, c.valid)
		}
	}
}
