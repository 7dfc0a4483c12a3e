package gltf_test

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"rendercap/internal/testkit"
	"rendercap/scene"
	"rendercap/scene/gltf"
)

// The values of componentType.
const u8, u16, u32, f32 = 5121, 5123, 5125, 5126

var (
	triangle = []mgl32.Vec3{{0, 0, 0}, {1, 0, 0}, {0, 2, 0}}
	texels   = []byte{255, 0, 0, 255, 10, 20, 30, 0}
)

// fixture builds a document in a folder of its own.
type fixture struct {
	t                testing.TB
	dir              string
	keys             map[string]jsontext.Value
	bin              []byte
	views, accessors []string
}

// newFixture starts with one node that draws triangle, which is accessor 0.
func newFixture(t testing.TB) *fixture {
	f := &fixture{t: t, dir: t.TempDir(), keys: map[string]jsontext.Value{}}
	f.accessor(triangle, f32, "VEC3", 3)
	f.set(`"asset":{"version":"2.0"},"scenes":[{"nodes":[0]}],"nodes":[{"mesh":0}]`)
	return f.primitive(`"attributes":{"POSITION":0}`)
}

// set replaces members of the document.
func (f *fixture) set(members string, args ...any) *fixture {
	f.t.Helper()
	testkit.Must(f.t, json.Unmarshal(fmt.Appendf(nil, "{"+members+"}", args...), &f.keys))
	return f
}

func (f *fixture) primitive(members string, args ...any) *fixture {
	f.t.Helper()
	return f.set(`"meshes":[{"primitives":[{`+members+`}]}]`, args...)
}

// textured gives the triangle a colour map whose image has these members.
func (f *fixture) textured(members string, args ...any) *fixture {
	f.primitive(`"attributes":{"POSITION":0,"TEXCOORD_0":%d},"material":0`, f.accessor(make([]float32, 6), f32, "VEC2", 3))
	f.set(`"materials":[{"pbrMetallicRoughness":{"baseColorTexture":{"index":0}}}],"textures":[{"source":0}]`)
	return f.set(`"images":[{`+members+`}]`, args...)
}

// view adds a buffer view. A stride of 0 is none.
func (f *fixture) view(values any, stride int) int {
	data, err := binary.Append(nil, binary.LittleEndian, values)
	testkit.Must(f.t, err)
	members := fmt.Sprintf(`"buffer":0,"byteOffset":%d,"byteLength":%d`, len(f.bin), len(data))
	if stride != 0 {
		members += fmt.Sprintf(`,"byteStride":%d`, stride)
	}
	f.bin = pad(append(f.bin, data...), 0)
	f.views = append(f.views, "{"+members+"}")
	f.set(`"bufferViews":[%s]`, strings.Join(f.views, ","))
	return len(f.views) - 1
}

// accessor adds packed values. Integer vectors are normalized.
func (f *fixture) accessor(values any, component int, kind string, count int) int {
	return f.rawAccessor(`"bufferView":%d,"componentType":%d,"type":%q,"count":%d,"normalized":%t`,
		f.view(values, 0), component, kind, count, component != f32 && kind != "SCALAR")
}

func (f *fixture) rawAccessor(members string, args ...any) int {
	f.accessors = append(f.accessors, fmt.Sprintf("{"+members+"}", args...))
	f.set(`"accessors":[%s]`, strings.Join(f.accessors, ","))
	return len(f.accessors) - 1
}

func (f *fixture) text() []byte {
	text, err := json.Marshal(f.keys, json.Deterministic(true), jsontext.Multiline(true))
	testkit.Must(f.t, err)
	return text
}

func (f *fixture) write(name string, data []byte) string {
	path := filepath.Join(f.dir, name)
	testkit.Must(f.t, os.MkdirAll(filepath.Dir(path), 0o755))
	testkit.Must(f.t, os.WriteFile(path, data, 0o644))
	return path
}

// gltf returns the text of a .gltf file whose buffer is at uri.
func (f *fixture) gltf(uri string) []byte {
	return f.set(`"buffers":[{"uri":%q,"byteLength":%d}]`, uri, len(f.bin)).text()
}

func (f *fixture) glb() []byte {
	text := pad(f.set(`"buffers":[{"byteLength":%d}]`, len(f.bin)).text(), ' ')
	word := func(n int) []byte { return binary.LittleEndian.AppendUint32(nil, uint32(n)) }
	return bytes.Join([][]byte{
		[]byte("glTF"), word(2), word(28 + len(text) + len(f.bin)),
		word(len(text)), []byte("JSON"), text, word(len(f.bin)), []byte("BIN\x00"), f.bin,
	}, nil)
}

func (f *fixture) save() string { return f.write("m.gltf", f.gltf(dataURI(f.bin))) }

func (f *fixture) load() loaded {
	f.t.Helper()
	return load(f.t, f.save(), gltf.Options{})
}

func pad(data []byte, with byte) []byte {
	return append(data, bytes.Repeat([]byte{with}, -len(data)&3)...)
}

func dataURI(data []byte) string {
	return "data:application/octet-stream;base64," + base64.StdEncoding.EncodeToString(data)
}

// picture returns texels as a PNG file.
func picture(t testing.TB) []byte {
	var b bytes.Buffer
	testkit.Must(t, png.Encode(&b, &image.NRGBA{Pix: texels, Stride: 8, Rect: image.Rect(0, 0, 2, 1)}))
	return b.Bytes()
}

// loaded is a model and a scene that has accepted it.
type loaded struct {
	*gltf.Model
	*scene.Scene
}

func load(t testing.TB, path string, o gltf.Options) loaded {
	t.Helper()
	m, err := gltf.Load(path, o)
	testkit.Must(t, err)
	s := scene.New()
	_, err = s.Apply(&scene.Delta{Ops: m.Ops(gltf.Placement{})})
	testkit.Must(t, err)
	return loaded{m, s}
}

func (l loaded) mesh() *scene.Mesh         { return l.Asset(l.Object(1).Mesh).(*scene.Mesh) }
func (l loaded) material() *scene.Material { return l.Asset(l.Object(1).Material).(*scene.Material) }

func equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

// refused checks that loading gives one line that has the path and each of want.
func refused(t testing.TB, path string, o gltf.Options, want ...string) {
	t.Helper()
	_, err := gltf.Load(path, o)
	if err == nil {
		t.Fatalf("the file loaded; want an error with %q", want)
	}
	cause, named := strings.CutPrefix(err.Error(), path+":")
	if !named || strings.Contains(cause, "\n") || strings.Contains(cause, filepath.Dir(path)) {
		t.Errorf("want one line whose only full path is at its start: %v", err)
	}
	for _, part := range want {
		if !strings.Contains(cause, part) {
			t.Errorf("the error lacks %q: %v", part, err)
		}
	}
}
