package gltf_test

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/internal/testkit"
	"rendercap/scene"
	"rendercap/scene/gltf"
	"rendercap/scene/scenario"
)

// keys is a pointer and its values at 0 s and at 1 s.
type keys struct {
	pointer string
	values  []float32
}

// pointing is a textured triangle with a spot light and a camera, and a clip of these channels.
func pointing(t *testing.T, all ...keys) *fixture {
	f := newFixture(t)
	f.textured(`"uri":%q`, dataURI(picture(t)))
	f.set(`"materials":[{"pbrMetallicRoughness":{"baseColorTexture":{"index":0}},"emissiveFactor":[1,0.5,0],
		"extensions":{"KHR_materials_emissive_strength":{"emissiveStrength":4}}},{}],
		"nodes":[{"mesh":0,"camera":0,"extensions":{"KHR_lights_punctual":{"light":0}}}],
		"cameras":[{"type":"perspective","perspective":{"yfov":1,"znear":1,"zfar":10}}],
		"extensionsUsed":["KHR_animation_pointer"],"extensionsRequired":["KHR_animation_pointer"],
		"extensions":{"KHR_lights_punctual":{"lights":[{"type":"spot","spot":{"innerConeAngle":0.5}}]}}`)
	times := f.accessor([]float32{0, 1}, f32, "SCALAR", 2)
	var samplers, channels []string
	for i, k := range all {
		output := f.accessor(k.values, f32, []string{"SCALAR", "VEC2", "VEC3", "VEC4"}[len(k.values)/2-1], 2)
		samplers = append(samplers, fmt.Sprintf(`{"input":%d,"output":%d}`, times, output))
		channels = append(channels, fmt.Sprintf(`{"sampler":%d,"target":{"path":"pointer","extensions":{"KHR_animation_pointer":{"pointer":%q}}}}`, i, k.pointer))
	}
	return f.set(`"animations":[{"samplers":[%s],"channels":[%s]}]`, strings.Join(samplers, ","), strings.Join(channels, ","))
}

// quarter returns the model after its clip has played for 0.25 s.
func quarter(t *testing.T, all ...keys) loaded {
	l := pointing(t, all...).load()
	_, err := l.Apply(&scene.Delta{Ops: []scene.Op{l.Cameras[0].Op(), &scene.Play{Asset: new(l.ClipID(gltf.Placement{}, 0))}}})
	testkit.Must(t, err)
	var animator scene.Animator
	for _, time := range []float64{0.75, 0.25} {
		if d, _ := animator.Pose(l.Scene, time); d != nil {
			_, err = l.Apply(d)
			testkit.Must(t, err)
		}
	}
	var text bytes.Buffer
	w, err := scenario.NewWriter(&text, scenario.Header{})
	testkit.Must(t, err)
	testkit.Must(t, w.Write(0, &scene.Delta{Ops: l.Snapshot()}))
	r, err := scenario.NewReader(&text, "snapshot.json", scenario.Options{})
	testkit.Must(t, err)
	_, snapshot, err := r.Read()
	testkit.Must(t, err)
	again := scene.New()
	_, err = again.Apply(snapshot)
	testkit.Must(t, err)
	equal(t, "the snapshot's hash", again.Hash(), l.Hash())
	return l
}

func TestPointersReachEveryFactorAndMap(t *testing.T) {
	for _, p := range scene.MaterialFactors {
		if p.GLTF == "" {
			continue
		}
		n := len(p.Default)
		low := max(p.Min, 0)
		l := quarter(t, keys{"/materials/0/" + p.GLTF, append(slices.Repeat([]float32{low + 0.125}, n), slices.Repeat([]float32{low + 0.625}, n)...)})
		want := slices.Repeat([]float32{min(low+0.25, p.Max)}, n)
		if p.Key == "emissive" {
			want = []float32{1, 1, 1} // its strength is 4
		}
		if got := l.material().Factor(p); len(got) != n || mgl32.Abs(got[n-1]-want[n-1]) > 1e-6 {
			t.Errorf("%s: got %v, want %v", p.Key, got, want)
		}
	}
	const transform = "/materials/0/pbrMetallicRoughness/baseColorTexture/extensions/KHR_texture_transform/"
	m := quarter(t, keys{transform + "offset", []float32{0, 0, 4, 8}}, keys{transform + "rotation", []float32{0, 2}},
		keys{transform + "scale", []float32{1, 1, 5, 9}}).material().ColorMap
	equal(t, "the map", []any{m.Offset, m.Rotation, *m.Scale}, []any{mgl32.Vec2{1, 2}, float32(0.5), mgl32.Vec2{2, 3}})
}

func TestPointersMultiplyEmission(t *testing.T) {
	strength := keys{"/materials/0/extensions/KHR_materials_emissive_strength/emissiveStrength", []float32{0, 8}}
	color := keys{"/materials/0/emissiveFactor", []float32{0, 0, 0, 0, 0, 1}}
	equal(t, "strength", quarter(t, strength).material().Emissive, mgl32.Vec3{2, 1, 0})
	equal(t, "both", quarter(t, strength, color).material().Emissive, mgl32.Vec3{0, 0, 0.5})
}

func TestPointersDriveNodesLightsAndCamerasWithinRange(t *testing.T) {
	const lamp = "/extensions/KHR_lights_punctual/lights/0/"
	l := quarter(t, keys{"/nodes/0/translation", []float32{0, 0, 0, 4, 0, 0}},
		keys{"/nodes/0/extensions/KHR_node_visibility/visible", []float32{0, 1}},
		keys{lamp + "intensity", []float32{2, 6}}, keys{lamp + "color", []float32{-1, 0, 1, -1, 1, 1}},
		keys{lamp + "spot/outerConeAngle", []float32{0, math.Pi / 3}},
		keys{"/cameras/0/perspective/yfov", []float32{0, math.Pi}}, keys{"/cameras/0/perspective/znear", []float32{20, 20}},
		keys{"/materials/0/pbrMetallicRoughness/baseColorFactor", []float32{-1, 0, 0, 3, -1, 0, 0, 3}})
	o, c := l.Object(1), l.Camera()
	got := []float32{o.Position[0], o.Light.Intensity, o.Light.Color[0], o.Light.Color[1], o.Light.OuterAngle, o.Light.InnerAngle,
		c.FOV, c.Near, l.material().Color[0], l.material().Color[3]}
	want := []float32{1, 3, 0, 0.25, 15, 15, 45, 20, 0, 1}
	if !o.Hidden || !slices.EqualFunc(got, want, func(a, b float32) bool { return mgl32.Abs(a-b) < 1e-4 }) {
		t.Errorf("hidden is %t; got %v, want %v", o.Hidden, got, want)
	}
}

// digests returns those of what a model holds and does not draw.
func digests(m *gltf.Model) (list []string) {
	for _, op := range m.Ops(gltf.Placement{}) {
		if op, ok := op.(*scene.Ignored); ok {
			list = append(list, op.Digest)
		}
	}
	return list
}

func TestAPointerThatDrivesNothingHasADigest(t *testing.T) {
	for pointer, warnings := range map[string]int{"/cameras/0/perspective/aspectRatio": 1, "/cameras/0/orthographic/ymag": 1, "/materials/1/alphaCutoff": 0} {
		a, b := quarter(t, keys{pointer, []float32{1, 2}}), quarter(t, keys{pointer, []float32{1, 3}})
		if len(a.Warnings) != warnings || slices.Equal(digests(a.Model), digests(b.Model)) {
			t.Errorf("%s: warnings %q, digests %q", pointer, a.Warnings, digests(a.Model))
		}
	}
	equal(t, "digests", digests(quarter(t, keys{"/materials/0/alphaCutoff", []float32{0, 1}}).Model), nil)
	refused(t, pointing(t, keys{"/materials/7/alphaCutoff", []float32{0, 1}}).save(), gltf.Options{}, "KHR_animation_pointer/pointer", "index 7")
	refused(t, pointing(t, keys{"/materials/0/emissiveFactor", []float32{0, 1}}).save(), gltf.Options{}, "/animations/0/samplers/0/output", "VEC3")
}
