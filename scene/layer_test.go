package scene

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-json-experiment/json"
)

func showLayers(t testing.TB, layers ...LayerData) (*Scene, []Layer) {
	t.Helper()
	s := NewWithSlots(1)
	mustApply(t, s, loadBank(1, 0), setLayers(200, layers...), &BindScene{Asset: 200})
	_, live := s.Bound()
	return s, live
}

func TestLayerEditsMatchAFreshLayer(t *testing.T) {
	const columns, rows = 150, 5 // rows straddle hash blocks
	rng := rand.New(rand.NewPCG(3, 2))
	want := LayerData{Glyphs: 1, Columns: columns, Tiles: make([]int32, columns*rows), Flips: make(Flips, columns*rows)}
	s, live := showLayers(t, want)
	for round := range 300 {
		w, h := 1+rng.IntN(columns), 1+rng.IntN(rows)
		edit := &EditTiles{Asset: 200, At: [2]int{rng.IntN(columns - w + 1), rng.IntN(rows - h + 1)}, Columns: w}
		for range w * h {
			edit.Tiles, edit.Flips = append(edit.Tiles, rng.Int32N(5)-1), append(edit.Flips, uint8(rng.IntN(8)))
		}
		scroll := &mgl32.Vec2{rng.Float32()}
		ops, revision := []Op{edit, &UpdateLayer{Asset: 200, LayerProps: LayerProps{Scroll: scroll}}, edit}, live[0].Revision
		fails := round%3 == 0
		if fails {
			ops = append(ops, setLayers(200, oneTile(1)), &EditTiles{Asset: 200, Tiles: []int32{3}}, &UnbindScene{}, &Release{200}, nil)
		} else {
			want.Scroll = scroll
			for i := range edit.Tiles {
				at := (edit.At[1]+i/w)*columns + edit.At[0] + i%w
				want.Tiles[at], want.Flips[at] = edit.Tiles[i], edit.Flips[i]
			}
		}
		if _, err := s.Apply(&Delta{Ops: ops}); (err != nil) != fails {
			t.Fatalf("round %d: %v", round, err)
		}
		_, live = s.Bound()
		if (live[0].Revision == revision) != fails {
			t.Fatalf("round %d: the revision does not follow the cells", round)
		}
		fresh, layers := showLayers(t, want)
		replay := New()
		mustApply(t, replay, s.Snapshot()...)
		if !slices.Equal(live[0].Cells, layers[0].Cells) || s.Hash() != fresh.Hash() || s.Hash() != replay.Hash() {
			t.Fatalf("round %d: the edited, fresh and replayed layers differ", round)
		}
	}
}

func TestLayerEditsLeaveTheOpAlone(t *testing.T) {
	content, s := &TileScene{Layers: []LayerData{oneTile(1)}}, New()
	mustApply(t, s, &SetTileScene{200, content}, &EditTiles{Asset: 200, Tiles: []int32{2}, Flips: Flips{5}}, &SetTileScene{201, content})
	if s.Asset(201).Digest() != content.Digest() || s.Asset(200).Digest() == content.Digest() {
		t.Error("an edit must change its own tile scene, and no other")
	}
	mustApply(t, s, loadBank(1, 0), &BindScene{Asset: 200})
	if _, l := s.Bound(); l[0].Cells[0] != 3|CellFlipX|CellFlipDiagonal || l[0].ID != 4_000_000_000 {
		t.Errorf("the layer is %+v", l[0])
	}
}

func TestLayerHashCoversEveryField(t *testing.T) {
	plain, _ := showLayers(t, LayerData{Glyphs: 1, Text: new("a")})
	seen := map[Hash]string{plain.Hash(): "nothing"}
	for _, field := range []string{
		`"glyphs":2`, `"text":"b"`, `"text":"a\na"`, `"text":"aa"`, `"name":"n"`, `"id":5`, `"front":true`, `"position":[1,0]`,
		`"scroll":[1,0]`, `"zoom":0.5`, `"opacity":0.5`, `"color":[1,1,1,0.5]`, `"wrap":true`, `"visible":false`,
	} {
		op := &UpdateLayer{Asset: 200}
		if err := json.Unmarshal([]byte("{"+field+"}"), op, json.RejectUnknownMembers(true)); err != nil {
			t.Fatal(err)
		}
		s, _ := showLayers(t, LayerData{Glyphs: 1, Text: new("a")})
		if _, err := s.Apply(&Delta{Ops: []Op{op, nil}}); err == nil || s.Hash() != plain.Hash() {
			t.Errorf("%s is not rolled back", field)
		}
		mustApply(t, s, op)
		if other, ok := seen[s.Hash()]; ok {
			t.Errorf("%s hashes like %s", field, other)
		}
		seen[s.Hash()] = field
		replay := New()
		if mustApply(t, replay, s.Snapshot()...); replay.Hash() != s.Hash() {
			t.Errorf("%s is lost in a replay", field)
		}
	}
}

func TestLayerTextLayout(t *testing.T) {
	for _, c := range []struct {
		text    string
		columns int
		want    string
	}{
		{"", 0, "."}, {"hé\r\n\n世 x\n", 0, "hé./.../世 x"}, {"abc\nabcd", 3, "abc/abc/d.."}, {"a\tb", 0, "a.......b"}, {"a", 3, "a.."},
	} {
		_, layers := showLayers(t, LayerData{Glyphs: 1, Columns: c.columns, Text: &c.text})
		var rows []string
		for row := range slices.Chunk(layers[0].Cells, layers[0].Columns) {
			runes := slices.Repeat([]rune{'.'}, len(row))
			for x, cell := range row {
				if cell != 0 {
					runes[x] = cell.Tile()
				}
			}
			rows = append(rows, string(runes))
		}
		if got := strings.Join(rows, "/"); got != c.want || len(rows) != layers[0].Rows {
			t.Errorf("%q lays out as %q, want %q", c.text, got, c.want)
		}
	}
}

func TestLayerFlipsAreNumbersInJSON(t *testing.T) {
	const text = `{"glyphs":1,"columns":2,"tiles":[0,-1],"flips":[5,0]}`
	var d LayerData
	if err := json.Unmarshal([]byte(text), &d); err != nil {
		t.Fatal(err)
	}
	if got, err := json.Marshal(d); err != nil || string(got) != text {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestLayerAndGlyphRejections(t *testing.T) {
	props := func(p LayerProps) Op { return &UpdateLayer{Asset: 200, LayerProps: p} }
	bank := func(tile [2]int, runes ...rune) Op {
		return &SetGlyphBank{Asset: 1, GlyphBank: &GlyphBank{Width: 2, Height: 1, Pixels: make([]byte, 8), Tile: tile, Runes: runes}}
	}
	one := []int32{0}
	for code, ops := range map[Code][]Op{
		CodeUnknownAsset: {&BindScene{Asset: 9}, &EvictGlyphs{9}, &MoveGlyphs{9, 0}, &UpdateLayer{Asset: 9}, &EditTiles{Asset: 9}},
		CodeAssetKind:    {&BindScene{Asset: 1}, &EvictGlyphs{200}, loadBank(200, 0), setLayers(1)},
		CodeAssetInUse:   {&Release{200}},
		CodeLimit: {
			&SetGlyphBank{2, nil, shadedBank(0)}, setLayers(9, make([]LayerData, 257)...),
			setLayers(9, LayerData{Columns: math.MaxInt, Text: new("a\nb")}),
			setLayers(9, LayerData{Columns: 5000, Text: new(strings.Repeat("a\n", 5000))}),
		},
		CodeInvalidValue: {
			&SetGlyphBank{Asset: 1}, loadBank(1, 1), loadBank(1, -1), &MoveGlyphs{1, -1},
			bank([2]int{}), bank([2]int{3, 1}), bank([2]int{1, 1}, 'a', 'a'), bank([2]int{2, 1}, 'a', 'b'), bank([2]int{1, 1}, -1),
			&SetTileScene{Asset: 9}, setLayers(9, LayerData{Columns: 1}), setLayers(9, LayerData{Tiles: one}), setLayers(9, oneTile(NoAsset)),
			setLayers(9, LayerData{Columns: 2, Tiles: one}), setLayers(9, LayerData{Tiles: one, Text: new("")}),
			props(LayerProps{Zoom: new(float32(0))}), props(LayerProps{Opacity: new(float32(2))}), props(LayerProps{ID: new(ObjectID(0))}),
			props(LayerProps{Scroll: &mgl32.Vec2{float32(math.NaN())}}), props(LayerProps{Color: &mgl32.Vec4{-1}}),
			&UpdateLayer{Asset: 200, Layer: 2}, &UpdateLayer{Asset: 200, Text: new("a")}, &UpdateLayer{Asset: 200, Layer: 1, Text: new("\xff")},
			&EditTiles{Asset: 200}, &EditTiles{Asset: 200, Layer: 1, Tiles: one}, &EditTiles{Asset: 200, Tiles: []int32{-2}},
			&EditTiles{Asset: 200, Tiles: []int32{math.MaxInt32}}, &EditTiles{Asset: 200, Tiles: []int32{0, 0}},
			&EditTiles{Asset: 200, At: [2]int{0, -1}, Tiles: one}, &EditTiles{Asset: 200, At: [2]int{math.MaxInt, 0}, Tiles: one},
			&EditTiles{Asset: 200, Tiles: one, Flips: Flips{8}}, &EditTiles{Asset: 200, Tiles: one, Flips: Flips{0, 0}},
		},
	} {
		s, _ := showLayers(t, oneTile(1), LayerData{Glyphs: 1, Text: new("a")})
		before := s.Hash()
		for i, op := range ops {
			_, err := s.Apply(&Delta{Ops: []Op{op}})
			if r, ok := errors.AsType[*Rejection](err); !ok || r.Code != code || s.Hash() != before {
				t.Errorf("%s case %d: got %v", code, i, err)
			}
		}
	}
}

func BenchmarkEditTiles(b *testing.B) {
	for _, side := range []int{32, 2048} {
		b.Run(fmt.Sprint(side), func(b *testing.B) {
			s, _ := showLayers(b, LayerData{Glyphs: 1, Columns: side, Tiles: make([]int32, side*side)})
			edit := &EditTiles{Asset: 200, At: [2]int{9, 9}, Tiles: []int32{1}}
			for b.Loop() {
				mustApply(b, s, edit)
				s.Hash()
			}
		})
	}
}
