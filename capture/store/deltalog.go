package store

import (
	"fmt"
	"math"
	"reflect"
	"strconv"

	"github.com/go-json-experiment/json"

	"rendercap/adapter"
	"rendercap/capture"
	"rendercap/capture/layout"
	"rendercap/scene"
	"rendercap/scene/movejson"
)

// maxDerivedOps is the most ops that the log keeps of an applied derived delta.
// A larger one, such as a skeleton's pose, would dwarf the rest of the log.
const maxDerivedOps = 16

// appendLogLine appends a delta's line, with its line end.
func appendLogLine(line []byte, frame int, d *scene.Delta, version uint64, rejected *adapter.Rejected) ([]byte, error) {
	s := spool{text: line}
	err := s.logLine(frame, d, version, rejected)
	return s.text, err
}

func (s *spool) logLine(frame int, d *scene.Delta, version uint64, rejected *adapter.Rejected) error {
	entry := capture.Delta{
		Frame: frame, Index: d.Index, Derived: d.Derived, Base: d.Base, Expect: d.Expect,
		Status: capture.Applied, Version: version, OpCount: len(d.Ops),
	}
	if rejected != nil {
		entry.Status, entry.Rejection = capture.Rejected, new(rejection(rejected))
	}
	head, err := json.Marshal(&entry, layout.Encoding)
	if err != nil {
		return fmt.Errorf("cannot log delta %d: %w", d.Index, err)
	}
	if d.Derived && rejected == nil && len(d.Ops) > maxDerivedOps {
		s.text = append(s.text, head...)
	} else if err := s.withOps(head, d.Ops); err != nil {
		return fmt.Errorf("cannot log delta %d: %w", d.Index, err)
	}
	s.text = append(s.text, '\n')
	return nil
}

// withOps adds the JSON object head, with "ops" as its last key.
func (s *spool) withOps(head []byte, ops []scene.Op) (err error) {
	s.text = append(append(s.text, head[:len(head)-1]...), `,"ops":[`...)
	for i, op := range ops {
		if i > 0 {
			s.text = append(s.text, ',')
		}
		if g, ok := op.(*scene.Group); ok && g != nil {
			err = s.group(g)
		} else {
			s.text, err = appendOp(s.text, op)
		}
		if err != nil {
			return fmt.Errorf("op %d: %w", i, err)
		}
		s.spill()
	}
	s.text = append(s.text, "]}"...)
	return nil
}

func (s *spool) group(g *scene.Group) error {
	head, err := json.Marshal(&loggedGroup{g.Kind(), g.ID, layout.WithoutPaths(g.File)}, layout.Encoding)
	if err != nil {
		return err
	}
	return s.withOps(head, g.Ops)
}

func appendOp(line []byte, op scene.Op) ([]byte, error) {
	if longer, ok := movejson.Append(line, op); ok {
		return longer, nil
	}
	logged, err := logOp(op)
	if err != nil {
		return nil, err
	}
	text, err := json.Marshal(&logged, layout.Encoding)
	return append(line, text...), err
}

func logOp(op scene.Op) (out capture.Op, err error) {
	value := reflect.Indirect(reflect.ValueOf(op))
	if !value.IsValid() {
		return out, nil
	}
	out.Kind = op.Kind()
	var fields any
	fields, out.SHA256 = withoutBulk(value)
	switch op := op.(type) {
	case *scene.SetGlyphBank:
		if op.GlyphBank != nil {
			fields = loggedBank{op.Asset, op.Slot, op.Width, op.Height, op.Tile}
		}
	case *scene.SetSkin:
		if op.Skin != nil {
			fields = loggedSkin{op.Asset, op.Joints}
		}
	case *scene.SetClip:
		if out.SHA256 != "" {
			fields = logClip(op)
		}
	}
	if out.Fields, err = json.Marshal(fields, layout.Encoding); err != nil {
		out.Fields, err = json.Marshal(fields, layout.Encoding, nonFinite)
	}
	return out, err
}

type loggedGroup struct {
	Kind string         `json:"op"`
	ID   scene.ObjectID `json:"id,omitzero"`
	File string         `json:"file,omitzero"`
}

type loggedBank struct {
	Asset  scene.AssetID `json:"asset"`
	Slot   *int          `json:"slot,omitzero"`
	Width  int           `json:"width"`
	Height int           `json:"height"`
	Tile   [2]int        `json:"tile"`
}

type loggedSkin struct {
	Asset  scene.AssetID    `json:"asset"`
	Joints []scene.ObjectID `json:"joints"`
}

type loggedClip struct {
	Asset    scene.AssetID   `json:"asset"`
	Name     string          `json:"name,omitzero"`
	Duration float64         `json:"duration"`
	Playback *scene.Playback `json:"playback,omitzero"`
	Channels []loggedChannel `json:"channels"`
}

type loggedChannel struct {
	Object scene.ObjectID    `json:"object"`
	Path   scene.ChannelPath `json:"path"`
	SHA256 string            `json:"sha256"`
}

// logClip keeps what a diff needs to tell which objects a valid clip moves differently.
func logClip(op *scene.SetClip) loggedClip {
	out := loggedClip{Asset: op.Asset, Name: op.Name, Duration: op.Duration(), Playback: op.Playback}
	for i, c := range op.Channels {
		alone := scene.Clip{Channels: op.Channels[i : i+1]}
		out.Channels = append(out.Channels, loggedChannel{c.Object, c.Path, alone.Digest().String()})
	}
	return out
}

// withoutBulk returns a copy of an op's struct without the asset that it carries,
// unless that is worth reading, and the asset's hash. It works from the type
// alone, so a new kind of op needs no code here.
func withoutBulk(op reflect.Value) (fields any, hash capture.SHA256) {
	light := reflect.New(op.Type())
	light.Elem().Set(op)
	for i := range op.NumField() {
		field := light.Elem().Field(i)
		if field.Kind() != reflect.Pointer || field.IsNil() || !field.CanSet() {
			continue
		}
		asset, ok := reflect.TypeAssert[scene.Asset](field)
		if !ok {
			continue
		}
		if digest := asset.Digest(); digest != (scene.Hash{}) {
			hash = digest.String()
		}
		switch field.Interface().(type) {
		case *scene.Material, *scene.TileScene:
		default:
			field.SetZero()
		}
	}
	return light.Interface(), hash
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
