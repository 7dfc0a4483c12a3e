package check

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"rendercap/capture"
	"rendercap/capture/layout"
)

// BenchmarkSchema validates a record of 10,000 draws, beside the library that could do it.
func BenchmarkSchema(b *testing.B) {
	record := must(capture.ParseRecord(must(os.ReadFile(filepath.Join(sound().write(b), layout.RecordPath(0))))))
	record.Draws = slices.Repeat(record.Draws[:1], 10_000)
	data := must(json.Marshal(record, layout.Encoding))
	b.Run("ours", func(b *testing.B) {
		for b.Loop() {
			recordSchema().validate(data, func(at jsontext.Pointer, cause string) { b.Fatal(at, cause) })
		}
	})
	b.Run("jsonschema", func(b *testing.B) {
		full := jsonschema.NewCompiler().MustCompile("../../docs/schema/render-frame.schema.json")
		for b.Loop() {
			if err := full.Validate(must(jsonschema.UnmarshalJSON(bytes.NewReader(data)))); err != nil {
				b.Fatal(err)
			}
		}
	})
}
