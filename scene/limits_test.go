package scene

import (
	"errors"
	"runtime"
	"slices"
	"strings"
	"testing"

	"rendercap/internal/limit"
	"rendercap/internal/testkit"
)

func wantLimit(t *testing.T, s *Scene, l limit.Limit, ops ...Op) {
	t.Helper()
	_, err := s.Apply(&Delta{Ops: ops})
	if r, ok := errors.AsType[*Rejection](err); !ok || r.Code != CodeLimit || !strings.Contains(r.Message, l.Name) {
		t.Errorf("got %v, want the limit for %s", err, l.Name)
	}
}

func TestShortTextCannotAskForGigabytes(t *testing.T) {
	page := LayerData{Glyphs: 1, Columns: 1 << 16, Text: new(strings.Repeat("\n", 255) + "x")}
	tiles := &TileScene{Layers: slices.Repeat([]LayerData{page}, 256)}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	wantLimit(t, New(), limit.SceneCells, &SetTileScene{2, tiles})
	tiles.Digest()
	if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > 16<<20 {
		t.Errorf("the refusal took %d bytes", after.TotalAlloc-before.TotalAlloc)
	}
}

func TestCellsAreCountedAcrossTheOpsOfOneDelta(t *testing.T) {
	testkit.Lower(t, &limit.DeltaCells, 5)
	set := &SetTileScene{2, &TileScene{Layers: []LayerData{{Glyphs: 1, Text: new("abc")}}}}
	edit := &UpdateLayer{Asset: 2, Text: new("xyz")}
	s := New()
	wantLimit(t, s, limit.DeltaCells, set, edit)
	mustApply(t, s, set)
	mustApply(t, s, edit)
}

func TestTheDepthLimitFollowsATreeThatShrinks(t *testing.T) {
	s, deepest := New(), ObjectID(limit.Nesting.Max)
	for id := range deepest {
		mustApply(t, s, &Spawn{ID: id + 1, Props: Props{Parent: &id}})
	}
	mustApply(t, s, &Spawn{ID: 5000})
	hang := &Update{ID: 1, Props: Props{Parent: new(ObjectID(5000))}}
	wantLimit(t, s, limit.Nesting, hang)
	// This delta measures the shorter tree, and is then undone.
	wantLimit(t, s, limit.Nesting, &Remove{deepest}, hang, &Spawn{ID: 5001, Props: Props{Parent: new(deepest - 1)}})
	wantLimit(t, s, limit.Nesting, hang)
	mustApply(t, s, &Remove{deepest}, hang)
}
