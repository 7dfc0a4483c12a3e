//go:build shareddata

package vulkan

import (
	"bytes"
	"fmt"
	"iter"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter"
	"rendercap/internal/testkit"
	rt "rendercap/renderer/rendertest"
	"rendercap/scene"
	"rendercap/scene/gltf"
)

// suiteSide is the frame's width and height in pixels, as in the thumbnails.
const suiteSide = 72

// suite draws the models of Khronos's glTF Asset Generator on one renderer.
type suite struct {
	*testing.T
	rig    *rt.Rig
	root   string
	frames int
	seen   map[string]bool
}

// sample is a loaded model of the suite.
type sample struct {
	*gltf.Model
	name string
}

func TestAssetGeneratorModelsFollowTheirReadmes(t *testing.T) {
	s := &suite{T: t, root: testkit.Data(t, "asset-generator"), seen: map[string]bool{}}
	s.rig = rt.New(t, New(), rt.Options(suiteSide, suiteSide, allBuffers...))
	s.compatibility()
	s.primitiveModes()
	s.vertexColors()
	s.nodeAttributes()
	s.nodeAnimations()
	s.skins()

	paths, err := filepath.Glob(filepath.Join(s.root, "*", "*.gltf"))
	testkit.Must(t, err)
	for _, path := range paths {
		if !s.seen[path] {
			t.Errorf("%s has no expectation", filepath.Base(path))
		}
	}
}

func (s *suite) open(folder string, n int) (sample, error) {
	name := fmt.Sprintf("%s_%02d", folder, n)
	path := filepath.Join(s.root, folder, name+".gltf")
	s.seen[path] = true
	model, err := gltf.Load(path, gltf.Options{})
	return sample{model, name}, err
}

func (s *suite) load(folder string, n int) sample {
	s.Helper()
	m, err := s.open(folder, n)
	testkit.Must(s, err)
	return m
}

// draw shows ops alone, from the camera of the manifests unless they move it.
func (s *suite) draw(ops ...scene.Op) *rt.Shot {
	s.Helper()
	s.rig.Do(&scene.Clear{}, &scene.SetCamera{Eye: &mgl32.Vec3{0, 0, 1.3}})
	return s.redraw(ops...)
}

// redraw changes the scene that was last drawn, which spares uploading it again.
func (s *suite) redraw(ops ...scene.Op) *rt.Shot {
	s.Helper()
	s.frames++
	return s.rig.Shoot(ops...)
}

// show draws a model, changed by ops.
func (s *suite) show(m sample, ops ...scene.Op) *rt.Shot {
	s.Helper()
	return s.draw(append(m.Ops(gltf.Placement{}), ops...)...)
}

// play redraws a model the given seconds into a looping clip.
func (s *suite) play(m sample, clip int, seconds float64) *rt.Shot {
	s.Helper()
	now := float64(s.frames) / s.rig.Options().FPS
	return s.redraw(&scene.Play{Asset: new(m.ClipID(gltf.Placement{}, clip)), Start: new(now - seconds)})
}

// identical checks that models differ from the first of them in no pixel.
func (s *suite) identical(folder string, models ...int) {
	s.Helper()
	first := s.load(folder, models[0])
	want := s.show(first)
	if covered(want) == 0 {
		s.Errorf("%s draws nothing", first.name)
	}
	for _, n := range models[1:] {
		m := s.load(folder, n)
		if !bytes.Equal(s.show(m).Pixels[adapter.Color], want.Pixels[adapter.Color]) {
			s.Errorf("%s does not look like %s", m.name, first.name)
		}
	}
}

// sameSurface compares depth, allowing for two pixels that rounding moves
// across an edge.
func (s *suite) sameSurface(what string, got, want *rt.Shot) {
	s.Helper()
	wrong := countPixels(func(x, y int) bool {
		a, b := got.Float(adapter.Depth, x, y, 0), want.Float(adapter.Depth, x, y, 0)
		return !(mgl32.Abs(a-b) <= 1e-3*b)
	})
	if wrong > 2 || covered(want) == 0 {
		s.Errorf("%s: %d pixels are at the wrong depth; %d should be covered", what, wrong, covered(want))
	}
}

// sameLook is sameSurface, and compares colour too: a cube's faces differ only in that.
func (s *suite) sameLook(what string, got, want *rt.Shot) {
	s.Helper()
	s.sameSurface(what, got, want)
	if wrong := countPixels(func(x, y int) bool {
		return !(got.Halves(adapter.HDR, x, y).Sub(want.Halves(adapter.HDR, x, y)).Len() < 0.02)
	}); wrong > 2 {
		s.Errorf("%s: %d pixels have the wrong colour", what, wrong)
	}
}

func countPixels(match func(x, y int) bool) (n int) {
	for i := range suiteSide * suiteSide {
		if match(i%suiteSide, i/suiteSide) {
			n++
		}
	}
	return n
}

func covered(shot *rt.Shot) int {
	return countPixels(func(x, y int) bool { return shot.ID(x, y) != 0 })
}

func (s *suite) compatibility() {
	s.identical("Compatibility", 0, 1, 2, 3)
	for n, cause := range map[int]string{4: "2.1", 5: "FAKE_materials_quantumRendering"} {
		m, err := s.open("Compatibility", n)
		if err == nil || !strings.Contains(err.Error(), m.name) || !strings.Contains(err.Error(), cause) {
			s.Errorf("%s: got %v, want a refusal that names the file and %s", m.name, err, cause)
		}
	}
}

// opsOf yields a model's ops of one kind.
func opsOf[T scene.Op](m sample) iter.Seq[T] {
	return func(yield func(T) bool) {
		for _, op := range m.Ops(gltf.Placement{}) {
			if op, ok := op.(T); ok && !yield(op) {
				return
			}
		}
	}
}
