package scenario

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"reflect"

	"github.com/go-json-experiment/json"

	"rendercap/internal/limit"
	"rendercap/scene"
)

// Writer writes a scenario as JSON Lines, with every asset inline.
type Writer struct {
	w       io.Writer
	shelf   *shelf // nil to write every asset inline
	frame   int
	derived uint64 // derived deltas written so far
	err     error  // the first from w, after which the stream is torn
}

// NewWriter writes the header to w. A Version of 0 means the current one.
func NewWriter(w io.Writer, h Header) (*Writer, error) {
	if h.Version == 0 {
		h.Version = Version
	}
	if f, ok := errors.AsType[*fault](h.check()); ok {
		return nil, fmt.Errorf("writing the header: %s: %w", f.pointer, f.cause)
	}
	out := &Writer{w: w}
	data, err := json.Marshal(&h)
	if err == nil {
		err = out.line(data)
	}
	if err != nil {
		return nil, fmt.Errorf("writing the header: %w", err)
	}
	return out, nil
}

// Write writes d as one line, to apply before frame is drawn. Frames must not
// decrease. A delta that cannot be encoded leaves the stream as it was.
//
// A derived delta is written as an ordinary one, which raises the version when
// it is read, so the Base of each later delta is raised to match.
func (w *Writer) Write(frame int, d *scene.Delta) error {
	if err := w.delta(frame, d); err != nil {
		return fmt.Errorf("writing delta %d: %w", d.Index, err)
	}
	w.frame = frame
	if d.Derived {
		w.derived++
	}
	return nil
}

func (w *Writer) delta(frame int, d *scene.Delta) error {
	if _, err := nextFrame(&frame, w.frame); err != nil {
		return fmt.Errorf("its frame: %w", err)
	}
	if d.Expect != "" {
		if err := oneOf("code", d.Expect, codes...); err != nil {
			return err
		}
	}
	head := wireDelta{Frame: &frame, Expect: d.Expect}
	if d.Base != nil {
		head.Base = new(*d.Base + w.derived)
	}
	data, err := json.Marshal(&head)
	if err != nil {
		return err
	}
	// The ops are spliced into their empty list, which spares parsing them again.
	if data, err = w.shelf.appendOps(bytes.TrimSuffix(data, []byte("]}")), d.Ops); err != nil {
		return err
	}
	return w.line(append(data, "]}"...))
}

func (w *Writer) line(data []byte) error {
	if w.err != nil {
		return w.err
	}
	if err := limit.MessageBytes.Check(len(data)); err != nil {
		return err
	}
	_, w.err = w.w.Write(append(data, '\n'))
	return w.err
}

// EncodeOp returns op as it stands in a delta's "ops": one JSON object, or for
// a [scene.Group] those of its members, separated by commas.
func EncodeOp(op scene.Op) ([]byte, error) { return (*shelf)(nil).appendOp(nil, op) }

func (s *shelf) appendOps(list []byte, ops []scene.Op) (_ []byte, err error) {
	for i, op := range ops {
		if list, err = s.appendOp(list, op); err != nil {
			return nil, fmt.Errorf("op %d: %w", i, err)
		}
	}
	return list, nil
}

// appendOp adds op to a list of objects, with its asset inline unless s can store it.
func (s *shelf) appendOp(list []byte, op scene.Op) ([]byte, error) {
	switch op := op.(type) {
	case nil:
		return nil, errors.New("the op is nil")
	case *scene.Group:
		return s.appendOps(list, op.Ops)
	}
	if len(list) > 0 && list[len(list)-1] == '}' {
		list = append(list, ',')
	}
	if longer, ok := appendMove(list, op); ok {
		return longer, nil
	}
	// The scene rejects an op that lacks its asset, but its JSON would read back as one of defaults.
	_, optional := op.(*scene.SetEnvironment)
	if asset, wanted := carried(op); isNil(op) || wanted && asset == nil && !optional {
		return nil, fmt.Errorf("%s: it has no content", op.Kind())
	}
	kind, keys, err := s.keys(op)
	if kind == "" && err == nil {
		kind = op.Kind()
		keys, err = json.Marshal(op)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", op.Kind(), err)
	}
	return appendObject(list, kind, scene.Hash{}, keys), nil
}

// appendObject appends an op: its name, its asset's digest unless that is zero,
// and the members of the JSON object keys.
func appendObject(b []byte, kind string, digest scene.Hash, keys []byte) []byte {
	b = append(append(append(b, `{"op":"`...), kind...), '"')
	if digest != (scene.Hash{}) {
		b = append(append(append(b, `,"sha256":"`...), digest.String()...), '"')
	}
	if len(keys) > len("{}") {
		b = append(b, ',')
	}
	return append(b, keys[1:]...)
}

func isNil(op scene.Op) bool { return !reflect.Indirect(reflect.ValueOf(op)).IsValid() }

// carried returns the asset that op embeds, or nil, and whether op has a place for one.
func carried(op scene.Op) (asset scene.Asset, wanted bool) {
	v := reflect.Indirect(reflect.ValueOf(op))
	for i := 0; v.IsValid() && i < v.NumField(); i++ {
		if field := v.Field(i); field.Kind() == reflect.Pointer && field.CanInterface() {
			if asset, ok := reflect.TypeAssert[scene.Asset](field); ok && !field.IsNil() {
				return asset, true
			} else if ok {
				return nil, true
			}
		}
	}
	return nil, false
}
