package inspect

import (
	"bytes"
	"flag"
	"os"
	"reflect"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"rendercap/internal/schemagen"
	"rendercap/internal/testkit"
)

var update = flag.Bool("update", false, "rewrite docs/schema/inspect.schema.json")

func TestSchemaIsCurrent(t *testing.T) {
	const path = "../../../docs/schema/inspect.schema.json"
	g := schemagen.Generator{Types: map[reflect.Type]schemagen.Schema{
		reflect.TypeFor[jsontext.Value](): {},
		reflect.TypeFor[Sample]():         {AnyOf: []*schemagen.Schema{{Type: "number"}, {Type: "string", Enum: []string{"NaN", "+Inf", "-Inf"}}}},
	}}
	want, err := g.Document("rendercap inspect", g.Object(reflect.TypeFor[Report]()))
	testkit.Must(t, err)
	if *update {
		testkit.Must(t, os.WriteFile(path, want, 0o600))
	}
	if got, _ := os.ReadFile(path); !bytes.Equal(got, want) {
		t.Error("the schema is stale; run: go test ./cmd/internal/inspect -run Schema -update")
	}
}
