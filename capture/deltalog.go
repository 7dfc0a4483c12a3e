package capture

import (
	"fmt"
	"math"
	"reflect"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"rendercap/adapter"
	"rendercap/scene"
)

// maxDerivedOps is the most ops that the log keeps of an applied derived delta.
// A larger one, such as a skeleton's pose, would dwarf the rest of the log.
const maxDerivedOps = 16

// Status says what became of a delta.
type Status string

// The statuses.
const (
	Applied  Status = "applied"
	Rejected Status = "rejected"
)

// Delta is one line of deltas.jsonl.
type Delta struct {
	Frame     int        `json:"frame" schema:"min=0" doc:"The frame that was drawn next."`
	Index     int        `json:"delta" doc:"The delta's place in its stream, from 0."`
	Derived   bool       `json:"derived" doc:"True if it follows from time or settings; it then leaves the version alone."`
	Base      *uint64    `json:"base,omitzero"`
	Expect    scene.Code `json:"expect,omitzero"`
	Status    Status     `json:"status" schema:"enum=applied|rejected"`
	Rejection *Rejection `json:"rejection,omitzero"`
	Version   uint64     `json:"version" doc:"The scene's version afterwards."`
	OpCount   int        `json:"op_count" schema:"min=0"`
	Ops       []Op       `json:"ops,omitzero" doc:"Absent from a large derived delta."`
}

// Op is a logged op.
type Op struct {
	Kind   string `json:"op"`
	SHA256 SHA256 `json:"sha256,omitzero" schema:"pattern=^[0-9a-f]{64}$" doc:"Of the asset that the op carries, unless that is invalid."`
	// Fields is an object of the op's other keys, as its type in package scene
	// encodes them, less the content of any asset but a material.
	Fields jsontext.Value `json:",embed"`
}

// logLine returns a delta's line, with its line end.
func logLine(frame int, d *scene.Delta, version uint64, rejected *adapter.Rejected) ([]byte, error) {
	entry := Delta{
		Frame: frame, Index: d.Index, Derived: d.Derived, Base: d.Base, Expect: d.Expect,
		Status: Applied, Version: version, OpCount: len(d.Ops),
	}
	if rejected != nil {
		entry.Status, entry.Rejection = Rejected, new(rejection(rejected))
	}
	if !d.Derived || rejected != nil || len(d.Ops) <= maxDerivedOps {
		entry.Ops = make([]Op, len(d.Ops))
	}
	for i := range entry.Ops {
		var err error
		if entry.Ops[i], err = logOp(d.Ops[i]); err != nil {
			return nil, fmt.Errorf("op %d: %w", i, err)
		}
	}
	line, err := json.Marshal(&entry, encoding)
	return append(line, '\n'), err
}

// logOp works from the op's type alone, so a new kind of op needs no code here.
func logOp(op scene.Op) (Op, error) {
	if op == nil {
		return Op{}, nil
	}
	out := Op{Kind: op.Kind()}
	value := reflect.Indirect(reflect.ValueOf(op))
	if !value.IsValid() {
		return out, nil
	}
	light := reflect.New(value.Type())
	light.Elem().Set(value)
	for i := range value.NumField() {
		field := light.Elem().Field(i)
		if field.Kind() != reflect.Pointer || field.IsNil() || !field.CanSet() {
			continue
		}
		asset, ok := reflect.TypeAssert[scene.Asset](field)
		if !ok {
			continue
		}
		if digest := asset.Digest(); digest != (scene.Hash{}) {
			out.SHA256 = digest.String()
		}
		if _, small := asset.(*scene.Material); !small {
			field.SetZero()
		}
	}
	var err error
	if out.Fields, err = json.Marshal(light.Interface(), encoding); err != nil {
		out.Fields, err = json.Marshal(light.Interface(), encoding, nonFinite)
	}
	return out, err
}

// nonFinite writes the numbers that JSON lacks as "NaN", "+Inf" and "-Inf".
var nonFinite = json.WithMarshalers(json.JoinMarshalers(
	json.MarshalFunc(func(v float32) ([]byte, error) { return floatText(float64(v), 32), nil }),
	json.MarshalFunc(func(v float64) ([]byte, error) { return floatText(v, 64), nil }),
))

func floatText(v float64, bits int) []byte {
	text := strconv.FormatFloat(v, 'g', -1, bits)
	if math.IsNaN(v) || math.IsInf(v, 0) {
		text = strconv.Quote(text)
	}
	return []byte(text)
}
