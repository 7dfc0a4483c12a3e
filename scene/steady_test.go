package scene

import (
	"reflect"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
)

func TestMovesAndLayerEditsAllocateNothing(t *testing.T) {
	s := New()
	layers := []LayerData{{Glyphs: 1, Columns: 300, Tiles: make([]int32, 900), LayerProps: LayerProps{Name: new("ground")}}}
	mustApply(t, s, &Spawn{ID: 1}, &Spawn{ID: 2}, &SetTileScene{2, &TileScene{Layers: layers}})
	d := &Delta{Ops: []Op{
		&Update{1, Props{Position: &mgl32.Vec3{1}}},
		&Update{2, Props{Matrix: new(mgl32.Translate3D(1, 2, 3)), Weights: []float32{1}}},
		&UpdateLayer{Asset: 2, LayerProps: LayerProps{Scroll: &mgl32.Vec2{1}}},
		&EditTiles{Asset: 2, At: [2]int{127, 1}, Columns: 2, Tiles: []int32{1, 2, 3, 4}},
	}}
	if n := testing.AllocsPerRun(20, func() {
		if _, err := s.Apply(d); err != nil {
			t.Fatal(err)
		}
		s.Hash()
	}); n != 0 {
		t.Errorf("%g allocations a delta", n)
	}
}

func TestMovesAreUndoneAmongOtherChanges(t *testing.T) {
	s, matrix := New(), mgl32.Translate3D(1, 2, 3)
	mustApply(t, s, &Spawn{ID: 1}, &Spawn{ID: 2, Props: Props{Matrix: &matrix}})
	matrix[12] = 9 // the op may be reused
	hash, first := s.Hash(), *s.Object(1)
	move := func(id ObjectID, x float32) Op { return &Update{id, Props{Position: &mgl32.Vec3{x}}} }
	_, err := s.Apply(&Delta{Index: 5, Ops: []Op{
		move(1, 1), &Update{2, Props{Matrix: &matrix}}, move(2, 2), move(2, 3), &Remove{1}, &Spawn{ID: 1}, move(1, 4),
		&Update{1, Props{Position: &mgl32.Vec3{5}, Rotation: &mgl32.Vec4{}}},
	}})
	if err == nil || s.Hash() != hash || !reflect.DeepEqual(*s.Object(1), first) || s.World(2) != mgl32.Translate3D(1, 2, 3) {
		t.Errorf("after %v, the objects are %+v and %+v", err, s.Object(1), s.Object(2))
	}
}

// OnlyMoves must learn of every field that Props gains.
func TestOnlyMovesKnowsEveryProperty(t *testing.T) {
	for field := range reflect.TypeFor[Props]().Fields() {
		var p Props
		value := reflect.ValueOf(&p).Elem().FieldByIndex(field.Index)
		if field.Type.Kind() == reflect.Slice {
			value.Set(reflect.MakeSlice(field.Type, 0, 0))
		} else {
			value.Set(reflect.New(field.Type.Elem()))
		}
		if want := field.Name == "Position" || field.Name == "Rotation" || field.Name == "Scale"; p.OnlyMoves() != want {
			t.Errorf("with %s set, OnlyMoves is %v", field.Name, !want)
		}
	}
}
