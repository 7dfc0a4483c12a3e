package diff

import (
	"bytes"
	"flag"
	"os"
	"reflect"
	"testing"

	"rendercap/internal/schemagen"
	"rendercap/internal/testkit"
)

var updateSchema = flag.Bool("update", false, "rewrite the schema in docs/schema")

func TestSchemaIsCurrent(t *testing.T) {
	const path = "../../docs/schema/diff.schema.json"
	var g schemagen.Generator
	want, err := g.Document("rendercap diff", g.Object(reflect.TypeFor[Report]()))
	testkit.Must(t, err)
	if *updateSchema {
		testkit.Must(t, os.WriteFile(path, want, 0o666))
	}
	if got, err := os.ReadFile(path); err != nil || !bytes.Equal(got, want) {
		t.Errorf("%s is stale; run: go test ./capture/diff -run Schema -update", path)
	}
}
