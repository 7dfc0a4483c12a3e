package scenario

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

const manualPath = "../../docs/scenario.md"

func TestSchemaAcceptsTheManual(t *testing.T) {
	validate := streamValidator(t)
	blocks := regexp.MustCompile("(?s)```json\n(.*?)```").FindAllSubmatch(fileBytes(t, manualPath), -1)
	if len(blocks) == 0 {
		t.Fatal("the manual has no examples")
	}
	for _, block := range blocks {
		if err := validate(block[1]); err != nil {
			t.Errorf("%s: %v", block[1], err)
		}
	}
}

func TestManualNamesEveryOpKeyAndCode(t *testing.T) {
	manual := string(fileBytes(t, manualPath)) + string(fileBytes(t, "../../docs/glyphs.md")) + string(fileBytes(t, "../../docs/effects.md"))
	var words []string
	for _, kind := range ops {
		words = append(words, kind.name)
	}
	for _, code := range codes {
		words = append(words, string(code))
	}
	// In the schema, a key's own schema is an object that starts on its line.
	keys := regexp.MustCompile(`(?m)^ {8}"(\w+)": \{$`).FindAllSubmatch(fileBytes(t, schemaPath), -1)
	if len(keys) == 0 {
		t.Fatal("the schema has no keys")
	}
	for _, key := range keys {
		words = append(words, string(key[1]))
	}
	slices.Sort(words)
	for _, word := range slices.Compact(words) {
		if !strings.Contains(manual, "`"+word+"`") {
			t.Errorf("the manual does not mention %q", word)
		}
	}
}
