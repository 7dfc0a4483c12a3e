package diff

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"rendercap/capture/diff/internal/jsondiff"
	"rendercap/scene"
)

// drawsOf returns a record whose draws, numbered by their place, show the objects.
func drawsOf(objects ...int) jsondiff.Object {
	var draws []string
	for i, id := range objects {
		draws = append(draws, fmt.Sprintf(`{"id":%d,"stable_order":%d,"object_id":%d,"mesh":1}`, i, i, id))
	}
	return jsondiff.Object{"draws": []byte("[" + strings.Join(draws, ",") + "]")}
}

func TestOnlyTheDrawThatChangedIsNamed(t *testing.T) {
	for name, c := range map[string]struct {
		b    []int
		want []scene.ObjectID
	}{
		"equal":    {[]int{1, 2, 3, 4}, nil},
		"inserted": {[]int{9, 1, 2, 3, 4}, []scene.ObjectID{9}},
		"dropped":  {[]int{1, 3, 4}, []scene.ObjectID{2}},
		"moved":    {[]int{2, 3, 4, 1}, []scene.ObjectID{1}},
	} {
		e := newEvidence(0)
		e.compareDraws(jsondiff.Rules{}, drawsOf(1, 2, 3, 4), drawsOf(c.b...))
		if got := slices.Sorted(maps.Keys(e.objects)); !slices.Equal(got, c.want) || e.findings != nil {
			t.Errorf("%s: got objects %v and findings %v, want objects %v", name, got, e.findings, c.want)
		}
	}
}
