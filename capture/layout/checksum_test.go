package layout

import (
	"strings"
	"testing"
)

func TestFileChecksum(t *testing.T) {
	const lines = "{\"a\":\"b c\"}\n[1.50]\n"
	for _, c := range []struct {
		name, content, want string
	}{
		{"a.exr", "123456789", "e3069283"}, // CRC-32C's published check value
		{"a.jsonl", "", "00000000"},
		{"a.jsonl", lines, ChecksumOf([]byte(lines))},
		{"a.json", "\ufeff{\r\n  \"a\": \"b c\"\r\n}\r\n\r\n[ 1.50 ]", ChecksumOf([]byte(lines))},
		{"a.jsonl", lines[:15], ""},
	} {
		if got, err := FileChecksum(c.name, strings.NewReader(c.content)); got != c.want || (err != nil) != (c.want == "") {
			t.Errorf("%q in %s: got %q and %v, want %q", c.content, c.name, got, err, c.want)
		}
	}
}
