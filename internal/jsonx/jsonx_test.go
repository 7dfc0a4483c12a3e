package jsonx_test

import (
	"errors"
	"io"
	"testing"

	"rendercap/internal/jsonx"
)

var errMode = errors.New("want fast or slow")

type mode int

func (*mode) UnmarshalText([]byte) error { return errMode }

type common struct {
	Name string `json:"name"`
}

type op struct {
	Common   common     `json:",embed"`
	Position [3]float32 `json:"position"`
	Slot     uint8      `json:"slot"`
	Mode     mode       `json:"mode"`
}

// lazy decodes its own part of the text.
type lazy struct{ op }

func (l *lazy) UnmarshalJSON(data []byte) error { return jsonx.Strict(data, &l.op) }

type document struct {
	Ops  []op  `json:"ops"`
	Lazy *lazy `json:"lazy"`
}

func TestMessages(t *testing.T) {
	for text, want := range map[string]string{
		"{\"ops\": [\n {\"position\": [1, 2]}]}":   `2:15: /ops/0/position: want an array of 3 numbers`,
		`{"ops":[{},{"position":[1,2,3,4]}]}`:      `1:24: /ops/1/position: want an array of 3 numbers`,
		`{"ops":[{"position":[1,"2",3]}]}`:         `1:24: /ops/0/position/1: want a number`,
		`{"ops":[{"position":[1e99,2,3]}]}`:        `1:22: /ops/0/position/0: want a number that fits a 32-bit float`,
		`{"ops":[{"name":"é","slot":256}]}`:        `1:28: /ops/0/slot: want a whole number from 0 to 255`,
		`{"ops":[{"slot":-1}]}`:                    `1:17: /ops/0/slot: want a whole number, 0 or more`,
		`{"ops":[{"nmae":1}]}`:                     `1:10: /ops/0/nmae: unknown key "nmae"; did you mean "name"?`,
		`{"a\nb":1}`:                               `1:2: /a\nb: unknown key "a\nb"; the keys are ops, lazy`,
		`{"ops":[{"mode":"x"}]}`:                   `1:17: /ops/0/mode: want fast or slow`,
		`{"ops":[{"mode":1}]}`:                     `1:17: /ops/0/mode: want a string`,
		"{\"ops\":[],\n\"lazy\": {\"slot\":true}}": `2:17: /lazy/slot: want a whole number, 0 or more`,
		`{"lazy":{"slots":1}}`:                     `1:10: /lazy/slots: unknown key "slots"; did you mean "slot"?`,
		`{"ops":[],"ops":[]}`:                      `1:11: /ops: the key "ops" appears twice`,
		"\ufeff{\"ops\":3}":                        `1:8: /ops: want an array of objects`,
		`{"ops":[`:                                 `1:9: /ops: the JSON ends too soon`,
		`{} x`:                                     `1:4: invalid character 'x' after top-level value`,
		`[]`:                                       `1:1: want an object`,
		``:                                         `1:1: the JSON ends too soon`,
	} {
		err := jsonx.Strict([]byte(text), new(document))
		if e, ok := errors.AsType[*jsonx.Error](err); !ok || e.Error() != want {
			t.Errorf("%s\n got %v\nwant %s", text, err, want)
		}
	}
}

func TestUnmarshalAllowsUnknownKeysAndAMark(t *testing.T) {
	var c common
	if err := jsonx.Unmarshal([]byte("\ufeff{\"x\":1,\"name\":\"a\"}"), &c); err != nil || c.Name != "a" {
		t.Fatal(c, err)
	}
}

func TestErrorsKeepTheirIdentity(t *testing.T) {
	if err := jsonx.Unmarshal([]byte(`{"mode":""}`), new(op)); !errors.Is(err, errMode) {
		t.Error(err)
	}
	if err := jsonx.Explain(io.ErrClosedPipe, nil); err.Error() != io.ErrClosedPipe.Error() {
		t.Error(err)
	}
}

func TestAtFallsBackToAnAncestor(t *testing.T) {
	got := jsonx.At([]byte(`{"a": [1, {"b": 2}]}`), "/a/1/c", "missing").Error()
	if want := "1:11: /a/1/c: missing"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestNearest(t *testing.T) {
	for word, want := range map[string]string{"colour": "color", "DEPTH": "depth", "ids": "id", "zebra": "", "": ""} {
		if got := jsonx.Nearest(word, []string{"color", "depth", "id"}); got != want {
			t.Errorf("Nearest(%q) = %q, want %q", word, got, want)
		}
	}
}
