package workload

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter"
	"rendercap/adapter/null"
	"rendercap/internal/testkit"
	"rendercap/renderer"
	"rendercap/scene"
)

func open(t *testing.T, name string, scale int) scene.Source {
	t.Helper()
	w, err := Find(name, &scale)
	testkit.Must(t, err)
	return w.Source(16.0/9, 60)
}

// play gives each of the first frames to look.
func play(t *testing.T, src scene.Source, look func(*scene.Scene, *adapter.Result)) {
	t.Helper()
	r, err := renderer.New(null.New(), renderer.Options{Output: adapter.Output{Width: 320, Height: 180}})
	testkit.Must(t, err)
	defer r.Close()
	for frame := range 3 {
		for {
			d, err := src.Next(frame)
			testkit.Must(t, err)
			if d == nil {
				break
			}
			testkit.Must(t, r.Apply(d))
		}
		result, err := r.Draw()
		testkit.Must(t, err)
		look(r.Scene(), result)
	}
}

func TestWorkloadsHaveTheirScaleInViewAndChangeEveryFrame(t *testing.T) {
	sizes := map[string]func(*scene.Scene, *adapter.Plan) int{
		"objects":   func(_ *scene.Scene, p *adapter.Plan) int { return len(p.Draws) },
		"triangles": func(_ *scene.Scene, p *adapter.Plan) int { return int(p.Draws[0].Count) / 3 },
		"crowd":     func(_ *scene.Scene, p *adapter.Plan) int { return len(p.Draws) },
		"tiles": func(s *scene.Scene, _ *adapter.Plan) int {
			_, layers := s.Bound()
			return len(layers[0].Cells)
		},
	}
	for _, w := range all {
		for _, scale := range []int{1, 500} {
			seen := map[scene.Hash]bool{}
			play(t, open(t, w.Name, scale), func(s *scene.Scene, r *adapter.Result) {
				if got := sizes[w.Name](s, r.Plan); got < scale || got > scale+scale/10+5 {
					t.Errorf("%s at scale %d has size %d", w.Name, scale, got)
				}
				if seen[r.SceneHash] {
					t.Errorf("%s at scale %d repeats itself in frame %d", w.Name, scale, r.Plan.Frame)
				}
				seen[r.SceneHash] = true
			})
		}
	}
}

func TestEveryObjectMoves(t *testing.T) {
	was := map[scene.ObjectID]mgl32.Vec4{}
	play(t, open(t, "objects", 100), func(_ *scene.Scene, r *adapter.Result) {
		for _, d := range r.Plan.Draws {
			if was[d.Object] == d.Transform.Col(3) {
				t.Fatalf("object %d stands still in frame %d", d.Object, r.Plan.Frame)
			}
			was[d.Object] = d.Transform.Col(3)
		}
	})
}

func TestMakingADeltaAllocatesNothing(t *testing.T) {
	for _, w := range all {
		src, frame := open(t, w.Name, 50), 0
		if n := testing.AllocsPerRun(20, func() { _, _ = src.Next(frame); frame++ }); n != 0 {
			t.Errorf("%s allocates %v times a frame", w.Name, n)
		}
	}
}

// An open or inverted mesh would be culled differently, and time something else.
func TestMeshesEncloseTheirVolume(t *testing.T) {
	for want, m := range map[float64]*scene.Mesh{
		2 * math.Pi * math.Pi * 0.4 * 0.4: triangles(5000).setup[0].(*scene.SetMesh).Mesh,
		3 * 0.22 * 0.22 * height / 2:      figure(), // a dodecagon's area is 3 r²
	} {
		var got float64
		for i := 0; i < len(m.Indices); i += 3 {
			got += float64(m.Positions[m.Indices[i]].Dot(m.Positions[m.Indices[i+1]].Cross(m.Positions[m.Indices[i+2]]))) / 6
		}
		if math.Abs(got/want-1) > 0.02 {
			t.Errorf("the volume is %g, want %g", got, want)
		}
	}
}
