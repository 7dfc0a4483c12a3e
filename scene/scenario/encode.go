package scenario

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/go-json-experiment/json"

	"rendercap/scene"
)

// EncodeOp returns op as it stands in a delta's "ops": one JSON object, or for
// a [scene.Group] those of its members, separated by commas.
func EncodeOp(op scene.Op) ([]byte, error) { return appendOp(nil, op) }

func appendOps(list []byte, ops []scene.Op) (_ []byte, err error) {
	for i, op := range ops {
		if list, err = appendOp(list, op); err != nil {
			return nil, fmt.Errorf("op %d: %w", i, err)
		}
	}
	return list, nil
}

// appendOp adds op to a list of objects, with its asset inline.
func appendOp(list []byte, op scene.Op) ([]byte, error) {
	switch op := op.(type) {
	case nil:
		return nil, errors.New("the op is nil")
	case *scene.Group:
		return appendOps(list, op.Ops)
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
	keys, err := json.Marshal(op)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", op.Kind(), err)
	}
	return appendObject(list, op.Kind(), scene.Hash{}, keys), nil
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
