//go:build (linux || windows) && cgo

package draco

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/internal/testkit"
	"rendercap/scene"
	"rendercap/scene/gltf"
)

// column is an attribute, as a stream and as an accessor describe it.
type column struct {
	name, format     string
	dataType, across byte // Draco's type, and the number of components
	data             []byte
}

func packed[T uint8 | int16 | uint16 | uint32 | float32](values ...T) []byte {
	data, _ := binary.Append(nil, binary.LittleEndian, values)
	return data
}

const vec3 = `"type":"VEC3","componentType":5126`

var (
	quadIndices = []byte{0, 1, 2, 2, 1, 3}
	positions   = column{"POSITION", vec3, 9, 3, packed[float32](0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0)}
	moved       = column{"POSITION", vec3, 9, 3, packed[float32](0, 0, 5, 1, 0, 5, 0, 1, 5, 1, 1, 5)}
	quantized   = column{"POSITION", `"type":"VEC3","componentType":5122,"normalized":true`, 3, 3, packed[int16](0, 0, -9, 32767, 0, 0, 0, 900, 0, 7, 8, 9)}
	joints      = column{"JOINTS_0", `"type":"VEC4","componentType":5121`, 2, 4, bytes.Repeat([]byte{0, 1, 0, 0}, 4)}
	weights     = column{"WEIGHTS_0", `"type":"VEC4","componentType":5121,"normalized":true`, 2, 4, bytes.Repeat([]byte{51, 204, 0, 0}, 4)}
)

// stream returns a quad in Draco's sequential form, which keeps values and their order.
func stream(columns ...column) []byte {
	s := slices.Concat([]byte("DRACO\x02\x02\x01\x00\x00\x00"), []byte{2, 4, 1}, quadIndices, []byte{1, byte(len(columns))})
	for id, c := range columns {
		s = append(s, 4, c.dataType, c.across, 0, byte(id))
	}
	s = append(s, make([]byte, len(columns))...)
	for _, c := range columns {
		s = append(s, c.data...)
	}
	return s
}

// file builds a model of one mesh.
type file struct {
	bin                          []byte
	views, accessors, primitives []string
}

func (f *file) view(data []byte) int {
	f.views = append(f.views, fmt.Sprintf(`{"buffer":0,"byteOffset":%d,"byteLength":%d}`, len(f.bin), len(data)))
	f.bin = append(f.bin, data...)
	return len(f.views) - 1
}

// accessor adds one with no buffer view if data is nil.
func (f *file) accessor(format string, count int, data []byte) int {
	if data != nil {
		format += fmt.Sprint(`,"bufferView":`, f.view(data))
	}
	f.accessors = append(f.accessors, fmt.Sprintf(`{%s,"count":%d}`, format, count))
	return len(f.accessors) - 1
}

// add adds a morphed primitive that declares the given counts. It has plain data,
// a stream, or both.
func (f *file) add(vertices, indices int, plain bool, compressed []byte, columns ...column) *file {
	ifPlain := func(data []byte) []byte { return map[bool][]byte{true: data}[plain] }
	var attributes, ids []string
	for id, c := range columns {
		attributes = append(attributes, fmt.Sprintf("%q:%d", c.name, f.accessor(c.format, vertices, ifPlain(c.data))))
		ids = append(ids, fmt.Sprintf("%q:%d", c.name, id))
	}
	p := fmt.Sprintf(`"attributes":{%s},"indices":%d,"targets":[{"POSITION":%d}]`, strings.Join(attributes, ","),
		f.accessor(`"type":"SCALAR","componentType":5121`, indices, ifPlain(quadIndices)), f.accessor(vec3, 4, moved.data))
	if compressed != nil {
		p += fmt.Sprintf(`,"extensions":{"KHR_draco_mesh_compression":{"bufferView":%d,"attributes":{%s}}}`, f.view(compressed), strings.Join(ids, ","))
	}
	f.primitives = append(f.primitives, "{"+p+"}")
	return f
}

func (f *file) save(t *testing.T) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "m.gltf")
	testkit.Must(t, os.WriteFile(path, fmt.Appendf(nil, `{"asset":{"version":"2.0"},"extensionsUsed":["KHR_draco_mesh_compression","KHR_mesh_quantization"],
"scenes":[{"nodes":[0]}],"nodes":[{"mesh":0}],"meshes":[{"primitives":[%s]}],"accessors":[%s],"bufferViews":[%s],
"buffers":[{"byteLength":%d,"uri":"data:;base64,%s"}]}`, strings.Join(f.primitives, ","), strings.Join(f.accessors, ","),
		strings.Join(f.views, ","), len(f.bin), base64.StdEncoding.EncodeToString(f.bin)), 0o600))
	return path
}

func plain(columns ...column) *file { return new(file).add(4, 6, true, nil, columns...) }

func meshes(t *testing.T, path string) (all []*scene.Mesh) {
	t.Helper()
	model, err := gltf.Load(path, gltf.Options{})
	testkit.Must(t, err)
	for _, op := range model.Ops(gltf.Placement{}) {
		if set, ok := op.(*scene.SetMesh); ok {
			all = append(all, set.Mesh)
		}
	}
	return all
}

func mustMatch(t *testing.T, got, want *file) {
	t.Helper()
	if g, w := meshes(t, got.save(t)), meshes(t, want.save(t)); len(w) == 0 || !reflect.DeepEqual(g, w) {
		t.Errorf("got %+v, want %+v", g, w)
	}
}

func mustRefuse(t *testing.T, f *file, o gltf.Options, want string) {
	t.Helper()
	if _, err := gltf.Load(f.save(t), o); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") {
		t.Errorf("got %v, want one line with %q", err, want)
	}
}

func TestCompressedEqualsPlain(t *testing.T) {
	skinned := []column{quantized, joints, weights}
	wideJoints := column{dataType: 4, across: 4, data: bytes.Repeat(packed[uint16](0, 1, 0, 0), 4)}
	floatWeights := column{dataType: 9, across: 4, data: bytes.Repeat(packed[float32](0.2, 0.8, 0, 0), 4)}
	shared := new(file).add(4, 6, false, stream(positions), positions)
	shared.primitives = append(shared.primitives, strings.Replace(shared.primitives[0], `"bufferView":1`, fmt.Sprint(`"bufferView":`, shared.view(stream(moved))), 1))
	for name, c := range map[string][2]*file{
		"quantized and skinned":     {new(file).add(4, 6, false, stream(skinned...), skinned...), plain(skinned...)},
		"other types in the stream": {new(file).add(4, 6, false, stream(quantized, wideJoints, floatWeights), skinned...), plain(skinned...)},
		"counts too high":           {new(file).add(6, 9, false, stream(positions), positions), plain(positions)},
		"counts too low":            {new(file).add(3, 3, false, stream(positions), positions), plain(positions)},
		"streams share accessors":   {shared, plain(positions).add(4, 6, true, nil, moved)},
		"the fallback comes first":  {new(file).add(4, 6, true, stream(moved), positions), plain(positions)},
	} {
		t.Run(name, func(t *testing.T) { mustMatch(t, c[0], c[1]) })
	}
}

func TestWithoutADecoder(t *testing.T) {
	gltf.RegisterDraco(nil)
	defer gltf.RegisterDraco(start)
	mustMatch(t, new(file).add(4, 6, true, stream(positions), positions), plain(positions))
	mustRefuse(t, new(file).add(4, 6, false, stream(positions), positions), gltf.Options{}, "import rendercap/scene/gltf/draco")
}

func TestRefusals(t *testing.T) {
	good := stream(positions)
	for want, data := range map[string][]byte{
		"/meshes/0/primitives/0/extensions/KHR_draco_mesh_compression: the Draco data cannot be read": good[:len(good)-1],
		"Not a Draco file":             []byte("something else"),
		"attribute 0 has 4 components": stream(joints),
		"a vertex that does not exist": bytes.Replace(good, quadIndices, []byte{0, 1, 2, 2, 1, 4}, 1),
		"far more memory":              slices.Concat([]byte("DRACO\x02\x03\x00\x00\x00\x00"), packed[uint32](1<<28), good[20:]), // a point cloud
	} {
		mustRefuse(t, new(file).add(4, 6, false, data, positions), gltf.Options{}, want)
	}
	mustRefuse(t, new(file).add(1<<27, 6, false, good, positions), gltf.Options{}, "past the limit")
}

func TestUndeclaredSizeIsWeighed(t *testing.T) {
	weigh := func(vertices, indices int) (sum int) {
		_, err := gltf.Load(new(file).add(vertices, indices, false, stream(positions), positions).save(t), gltf.Options{
			Admit: func(w scene.Weight) error { sum += w.Bytes; return nil },
		})
		testkit.Must(t, err)
		return sum
	}
	if low, honest := weigh(1, 1), weigh(4, 6); low < honest {
		t.Errorf("low counts weigh %d bytes, and true ones %d", low, honest)
	}
}

// encoded returns a hilly grid of 6 by 6 cells as the makers' encoder compresses it.
func encoded(t testing.TB, level string) *gltf.DracoStream {
	t.Helper()
	var obj []byte
	for i := range 49 {
		x, y := float64(i%7), float64(i/7)
		obj = fmt.Appendf(obj, "v %g %g %f\nvt %f %f\nvn 0 %f %f\n", x, y, math.Sin(x+y), x/6, y/6, math.Sin(x), math.Cos(x))
	}
	for i := range 36 {
		v := i/6*7 + i%6 + 1
		obj = fmt.Appendf(obj, "f %[1]d/%[1]d/%[1]d %[2]d/%[2]d/%[2]d %[3]d/%[3]d/%[3]d\nf %[3]d/%[3]d/%[3]d %[2]d/%[2]d/%[2]d %[4]d/%[4]d/%[4]d\n", v, v+1, v+7, v+8)
	}
	path := filepath.Join(t.TempDir(), "grid.obj")
	testkit.Must(t, os.WriteFile(path, obj, 0o600))
	testkit.Must(t, exec.CommandContext(t.Context(), "draco_encoder", "-i", path, "-o", path+".drc", "-cl", level).Run())
	data, err := os.ReadFile(path + ".drc")
	testkit.Must(t, err)
	return &gltf.DracoStream{
		Data: data, Vertices: 49, Indices: 216, Admit: func(int, int) error { return nil },
		Attributes: []gltf.DracoAttribute{{ComponentType: 5126, ComponentBytes: 4, Components: 3}},
	}
}

var levels = []string{"0", "7", "10"}

// decode checks that a stream gives an error of one line, or a mesh that is whole.
func decode(t *testing.T, s gltf.DracoStream, data []byte) (*gltf.DracoMesh, error) {
	t.Helper()
	w, err := start()
	testkit.Must(t, err)
	defer w.Close()
	s.Data = data
	m, err := w.Decode(&s)
	if err != nil {
		if strings.Contains(err.Error(), "\n") {
			t.Errorf("%q is not one line", err)
		}
		return nil, err
	}
	for index := range slices.Chunk(m.Indices, 4) {
		if int(binary.LittleEndian.Uint32(index)) >= m.Vertices {
			t.Fatalf("index %v is past %d vertices", index, m.Vertices)
		}
	}
	return m, nil
}

func TestTheMakersEncoder(t *testing.T) {
	for _, level := range levels {
		s := encoded(t, level)
		m, err := decode(t, *s, s.Data)
		testkit.Must(t, err)
		points := make([]mgl32.Vec3, m.Vertices)
		_, err = binary.Decode(m.Attributes[0], binary.LittleEndian, points)
		testkit.Must(t, err)
		off := func(p mgl32.Vec3) bool { return math.Abs(math.Sin(float64(p[0]+p[1]))-float64(p[2])) > 0.01 }
		if len(points) != 49 || len(m.Indices) != 4*216 || slices.ContainsFunc(points, off) {
			t.Errorf("level %s: %d bytes of indices into %v", level, len(m.Indices), points)
		}
	}
}

func TestCorruptStreams(t *testing.T) {
	random, causes := rand.New(rand.NewPCG(1, 2)), map[string]int{}
	for _, level := range levels {
		s := encoded(t, level)
		for range 100 {
			data := slices.Clone(s.Data)
			data[random.IntN(len(data))] = byte(random.Uint32())
			if _, err := decode(t, *s, data); err != nil {
				causes[err.Error()]++
			}
		}
	}
	if t.Log(causes); len(causes) == 0 {
		t.Error("nothing was refused")
	}
}

func TestALostWorkerIsAnError(t *testing.T) {
	w, err := start()
	testkit.Must(t, err)
	defer w.Close()
	testkit.Must(t, w.(*worker).process.Process.Kill())
	if _, err := w.Decode(encoded(t, "7")); err == nil || !strings.Contains(err.Error(), "stopped the decoder (signal: killed)") {
		t.Errorf("got %v", err)
	}
}

func FuzzDecode(f *testing.F) {
	var s *gltf.DracoStream
	for _, level := range levels {
		s = encoded(f, level)
		f.Add(s.Data)
	}
	f.Add(stream(positions, joints))
	f.Fuzz(func(t *testing.T, data []byte) { _, _ = decode(t, *s, data) })
}
