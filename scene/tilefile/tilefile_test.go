package tilefile_test

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"hash/crc32"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/scene"
	"rendercap/scene/tilefile"
)

func fullLayer() scene.LayerData {
	return scene.LayerData{
		Glyphs: 100, Columns: 2, Tiles: []int32{7, -1}, Flips: []uint8{5, 0}, Text: new("é"),
		LayerProps: scene.LayerProps{
			Name: new("hud"), ID: new(scene.ObjectID(4000000000)), Front: new(true),
			Position: &mgl32.Vec2{1, 2}, Scroll: &mgl32.Vec2{-1, 0.5}, Zoom: new(float32(4)), Opacity: new(float32(0)),
			Color: &mgl32.Vec4{1, 0.5, 0.25, 2}, Wrap: new(true), Visible: new(false),
		},
	}
}

// documented is fullLayer's file, spelt out from docs/glyphs.md.
func documented(t testing.TB) []byte {
	t.Helper()
	data, err := hex.DecodeString(strings.Join(strings.Fields(`
		52435453 01000000 01000000
		64000000 02000000  02000000 07000000 ffffffff  02000000 05 00  ff070000
		02000000 c3a9  03000000 687564  00286bee  01
		0000803f 00000040  000080bf 0000003f  00008040  00000000
		0000803f 0000003f 0000803e 00000040  01  00`), ""))
	if err != nil {
		t.Fatal(err)
	}
	return binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(data))
}

func TestLayoutIsAsDocumented(t *testing.T) {
	got, err := tilefile.Encode(&scene.TileScene{Layers: []scene.LayerData{fullLayer()}})
	if want := documented(t); err != nil || !bytes.Equal(got, want) {
		t.Fatalf("got  %x, %v\nwant %x", got, err, want)
	}
}

// Walking the struct makes this fail when LayerData gains a field that the
// layout lacks.
func TestEachFieldSurvivesAlone(t *testing.T) {
	full := reflect.ValueOf(fullLayer())
	want := &scene.TileScene{Layers: []scene.LayerData{{}, fullLayer(), {Text: new("")}}}
	for _, f := range reflect.VisibleFields(full.Type()) {
		value := full.FieldByIndex(f.Index)
		if value.IsZero() {
			t.Fatalf("fullLayer does not set %s", f.Name)
		}
		var l scene.LayerData
		reflect.ValueOf(&l).Elem().FieldByIndex(f.Index).Set(value)
		want.Layers = append(want.Layers, l)
	}
	data, err := tilefile.Encode(want)
	if err != nil {
		t.Fatal(err)
	}
	got, err := tilefile.Decode(data)
	clear(data)
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Fatalf("got  %+v, %v\nwant %+v", got, err, want)
	}
}

func TestErrorsGiveTheOffset(t *testing.T) {
	good := documented(t)
	set := func(at int, b byte) []byte {
		data := slices.Clone(good)
		data[at] = b
		return data
	}
	for want, data := range map[string][]byte{
		"byte 0: not a tile scene file":                     []byte(`{"layers":[]}`),
		"byte 4: version 2 is not supported":                set(4, 2),
		"byte 8: layer count: the file ends":                set(8, 5),
		"byte 8: layer count: 2130706433 is past the limit": set(11, 0x7f),
		"byte 16: layer 0: columns: 4278190082 is":          set(19, 0xff),
		"byte 20: layer 0: tile count: the file end":        set(21, 1),
		"byte 38: layer 0: field mask: 0xfff":               set(39, 0x0f),
		"byte 46: layer 0: text: not valid UTF-8":           set(47, 'x'),
		"byte 59: layer 0: front: 2 is neither":             set(59, 2),
		"byte 68: layer 0: scroll: the file ends":           good[:70],
		"byte 102: the file is damaged":                     set(24, 8),
		"byte 106: 2 bytes follow":                          append(slices.Clone(good), "\r\n"...),
	} {
		if _, err := tilefile.Decode(data); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestEveryCutAndFlippedBitIsCaught(t *testing.T) {
	good := documented(t)
	for i := range good {
		cases := [][]byte{good[:i]}
		for bit := range 8 {
			data := slices.Clone(good)
			data[i] ^= 1 << bit
			cases = append(cases, data)
		}
		for _, data := range cases {
			var fault *tilefile.Error
			if _, err := tilefile.Decode(data); !errors.As(err, &fault) || fault.Offset > len(data) {
				t.Fatalf("%x: got %v", data, err)
			}
		}
	}
}

func TestEncodeRefusesWhatItCannotHold(t *testing.T) {
	for want, l := range map[string]scene.LayerData{
		"layer 1: columns: -1":           {Columns: -1},
		"layer 1: text: not valid UTF-8": {Text: new("\xff")},
	} {
		_, err := tilefile.Encode(&scene.TileScene{Layers: []scene.LayerData{{}, l}})
		if err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func BenchmarkDecode(b *testing.B) {
	data, err := tilefile.Encode(&scene.TileScene{Layers: []scene.LayerData{{Columns: 1024, Tiles: make([]int32, 1<<20)}}})
	if err != nil {
		b.Fatal(err)
	}
	b.SetBytes(int64(len(data)))
	for b.Loop() {
		if _, err := tilefile.Decode(data); err != nil {
			b.Fatal(err)
		}
	}
}
