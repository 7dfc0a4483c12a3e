package inspect

import (
	"reflect"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"rendercap/internal/schemagen"
	"rendercap/internal/testkit"
)

func TestSchemaIsCurrent(t *testing.T) {
	g := schemagen.Generator{Types: map[reflect.Type]schemagen.Schema{
		reflect.TypeFor[jsontext.Value](): {},
		reflect.TypeFor[Sample]():         {AnyOf: []*schemagen.Schema{{Type: "number"}, {Type: "string", Enum: []string{"NaN", "+Inf", "-Inf"}}}},
	}}
	want, err := g.Document("rendercap inspect", g.Object(reflect.TypeFor[Report]()))
	testkit.Must(t, err)
	testkit.Generated(t, "docs/schema/inspect.schema.json", want)
}
