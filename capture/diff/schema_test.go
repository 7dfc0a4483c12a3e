package diff

import (
	"reflect"
	"testing"

	"rendercap/internal/schemagen"
	"rendercap/internal/testkit"
)

func TestSchemaIsCurrent(t *testing.T) {
	var g schemagen.Generator
	want, err := g.Document("rendercap diff", g.Object(reflect.TypeFor[Report]()))
	testkit.Must(t, err)
	testkit.Generated(t, "docs/schema/diff.schema.json", want)
}
