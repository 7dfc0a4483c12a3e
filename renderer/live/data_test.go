package live_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter"
	"rendercap/internal/testkit"
	"rendercap/renderer/live"
	"rendercap/renderer/wire"
	"rendercap/scene"
)

func floatAt(pixels []byte, i int) float64 {
	return float64(math.Float32frombits(binary.LittleEndian.Uint32(pixels[4*i:])))
}

func onVulkan(t *testing.T, args ...string) *session {
	t.Helper()
	return launch(t, live.Options{}, always(append([]string{"--adapter", "vulkan"}, args...)...))
}

func TestManyCamerasDrawWhatEachWouldAlone(t *testing.T) {
	record := filepath.Join(t.TempDir(), "run.json")
	s := onVulkan(t, "--buffers", "color,motion", "--record", record)
	s.apply(ops(t, stage)...)
	want := live.Request{Pixels: []adapter.Buffer{adapter.Color, adapter.Motion}}
	before := s.frame(want)

	var cameras []scene.SetCamera
	for i := range 15 { // more than there are slots
		cameras = append(cameras, scene.SetCamera{Eye: &mgl32.Vec3{float32(i) / 3, 1, 3}})
	}
	_, err := s.Frames(t.Context(), want, cameras[0], scene.SetCamera{FOV: new(float32(200))})
	mustFail(t, err, "camera 1", "fov")
	_, err = s.Frames(t.Context(), want, scene.SetCamera{Parent: new(scene.ObjectID(9))})
	mustFail(t, err, "camera 0", "object 9")
	frames, err := s.Frames(t.Context(), want, cameras...)
	testkit.Must(t, err)

	same := func(a, b *live.Frame) bool {
		return a.SceneHash == b.SceneHash && a.Camera == b.Camera && slices.EqualFunc(a.Pixels[:], b.Pixels[:], bytes.Equal)
	}
	if after := s.frame(want); !same(before, after) || after.Number != 1+len(cameras) {
		t.Errorf("frame %d is not from the scene's own camera", after.Number)
	}
	for i := range cameras {
		s.apply(&cameras[i], &scene.Cut{})
		if frames[i].Number != 1+i || !same(frames[i], s.frame(want)) {
			t.Errorf("camera %d gave another frame, number %d", i, frames[i].Number)
		}
	}
	testkit.Must(t, s.Close())

	replay, err := exec.Command("sh", "-c", `"$0" serve --adapter debug --buffers color < "$1"`, program, record).Output()
	testkit.Must(t, err)
	for _, f := range frames {
		if !bytes.Contains(replay, []byte(f.SceneHash)) {
			t.Errorf("the replay lacks the scene of frame %d", f.Number)
		}
	}
}

func TestManyCamerasCanBeSharedWithTheirReferences(t *testing.T) {
	s := onVulkan(t, "--reference", "2", "--reference-scale", "2")
	s.apply(ops(t, stage)...)
	cameras := []scene.SetCamera{{Eye: &mgl32.Vec3{1, 1, 3}}, {Eye: &mgl32.Vec3{3, 0, 1}}, {FOV: new(float32(20))}}
	want := live.Request{Pixels: []adapter.Buffer{adapter.Color}, Reference: true}
	piped, err := s.Frames(t.Context(), want, cameras...)
	testkit.Must(t, err)
	want.Shared = true
	_, err = s.Frames(t.Context(), want, slices.Concat(cameras, cameras)...)
	mustFail(t, err, "Slots")
	_, err = s.Frames(t.Context(), want, cameras[0], scene.SetCamera{Near: new(float32(-1))})
	mustFail(t, err, "camera 1")
	for range 2 { // which needs the slots back
		shared, err := s.Frames(t.Context(), want, cameras...)
		testkit.Must(t, err)
		for i, f := range shared {
			if !bytes.Equal(f.Pixels[adapter.Color], piped[i].Pixels[adapter.Color]) || !bytes.Equal(f.Reference.Pixels, piped[i].Reference.Pixels) {
				t.Errorf("camera %d differs from the piped one", i)
			}
			f.Release()
		}
	}
}

func TestDescribeGivesBoundsNamesAndClips(t *testing.T) {
	s := launch(t, live.Options{}, always())
	d, err := s.Describe(t.Context())
	if testkit.Must(t, err); d.Bounds != nil || len(d.Objects)+len(d.Clips) > 0 {
		t.Errorf("an empty scene has %+v", d)
	}
	s.apply(ops(t, `{"op":"mesh","asset":1,"shape":"cube"},{"op":"spawn","id":9,"name":"root","position":[3,0,0]},
		{"op":"spawn","id":2,"name":"box","parent":9,"mesh":1,"scale":[2,4,6]}`)...)
	s.apply(&scene.SetClip{Asset: 5, Clip: &scene.Clip{Name: "slide", Channels: []scene.Channel{
		{Object: 2, Path: scene.PathTranslation, Times: []float32{0, 1.5}, Values: []float32{0, 0, 0, 1, 0, 0}},
	}}})
	d, err = s.Describe(t.Context())
	testkit.Must(t, err)
	if *d.Bounds != (wire.Bounds{Min: [3]float32{2, -2, -3}, Max: [3]float32{4, 2, 3}}) ||
		!reflect.DeepEqual(d.Objects, []wire.Object{{ID: 2, Name: "box", Parent: 9, Mesh: new(scene.AssetID(1))}, {ID: 9, Name: "root"}}) ||
		!slices.Equal(d.Clips, []wire.Clip{{Asset: 5, Name: "slide", Duration: 1.5}}) {
		t.Errorf("got %+v within %v", d, *d.Bounds)
	}
}

// One sample lies at the pixel's centre, so that reference is the frame of a larger run.
func TestAScaledReferenceIsALargerFrameAndSparesHistory(t *testing.T) {
	const turned = stage + `,{"op":"camera","eye":[2,1,3]}`
	large := onVulkan(t, "--size", "144x96", "--reference", "1")
	scaled := onVulkan(t, "--aa", "taa", "--reference", "1", "--reference-scale", "3")
	plain := onVulkan(t, "--aa", "taa")
	for _, s := range []*session{large, scaled, plain} {
		s.apply(ops(t, turned)...)
	}
	_, err := plain.Frame(t.Context(), live.Request{Reference: true})
	mustFail(t, err, "--reference N")
	want := large.frame(live.Request{Reference: true}).Reference
	if red := floatAt(want.Pixels, 3*(48*144+72)); red != 1 {
		t.Fatalf("the cube's red is %g", red)
	}
	color := []adapter.Buffer{adapter.Color}
	for i := range 3 {
		got := scaled.frame(live.Request{Pixels: color, Reference: true})
		if r := got.Reference; r.Width != 144 || r.Height != 96 || !bytes.Equal(r.Pixels, want.Pixels) {
			t.Errorf("frame %d: the reference of %dx%d is not the larger frame", i, r.Width, r.Height)
		}
		if !bytes.Equal(got.Pixels[adapter.Color], plain.frame(live.Request{Pixels: color}).Pixels[adapter.Color]) {
			t.Errorf("frame %d: the reference changed TAA's result", i)
		}
	}
	testkit.Must(t, scaled.Close()) // which a validation error fails
}

func TestThePointerComesWithItsFrame(t *testing.T) {
	input := func(keys string) string { return fmt.Sprintf(`echo '{"type":"input","actions":{},%s}'; `, keys) }
	const frame = `echo '{"type":"frame"}'; read m; `
	s := launch(t, live.Options{}, func(int) *exec.Cmd {
		return shell(greeting + "read m; " + input(`"wheel":1`) + input(`"pointer":[3,4.5],"wheel":2`) + frame + frame)
	})
	for _, wheel := range []float32{3, 0} {
		if p := s.frame(live.Request{}).Pointer; p.At == nil || *p.At != [2]float32{3, 4.5} || p.Wheel != wheel {
			t.Errorf("got %v and %g notches; want %g", p.At, p.Wheel, wheel)
		}
	}
	if first, second := s.Pointer(), s.Pointer(); first.Wheel != 3 || second.Wheel != 0 || second.At == nil {
		t.Errorf("polled %+v, then %+v", first, second)
	}
}
