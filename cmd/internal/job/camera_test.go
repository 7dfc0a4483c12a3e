package job

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/internal/testkit"
	"rendercap/scene"
	"rendercap/scene/gltf"
)

// cameras stages a unit cube at (10, 0, 0) and returns each frame's camera.
func cameras(t *testing.T, flags string) []scene.Camera {
	t.Helper()
	s := resolve(t, Demo(), flags)
	cube, err := scene.Shape("cube")
	testkit.Must(t, err)
	set, err := rehearseOps([]scene.Op{
		&scene.SetMesh{Asset: 1, Mesh: cube},
		&scene.Spawn{ID: 1, Props: scene.Props{Mesh: new(scene.AssetID(1)), Position: &mgl32.Vec3{10, 0, 0}}},
	}, 0)
	testkit.Must(t, err)
	source, err := set.stage(nil, s)
	testkit.Must(t, err)

	world := scene.New()
	var list []scene.Camera
	for len(list) < *s.Frames {
		d, err := source.Next(len(list))
		testkit.Must(t, err)
		if d == nil {
			list = append(list, world.Camera())
			continue
		}
		_, err = world.Apply(d)
		testkit.Must(t, err)
	}
	if world.Version() != 1 {
		t.Errorf("the scene ends at version %d, want 1", world.Version())
	}
	return list
}

func TestOrbitIsOneTurnOverTheRun(t *testing.T) {
	list := cameras(t, "--orbit --frames 4")
	centre, distance := mgl32.Vec3{10, 0, 0}, 2.2*math.Sqrt(3)/2
	for i, c := range list {
		arm, next := c.Eye.Sub(centre), list[(i+1)%len(list)].Eye.Sub(centre)
		for name, fault := range map[string]float64{
			"target":       float64(c.Target.Sub(centre).Len()),
			"distance":     float64(arm.Len()) - distance,
			"height":       float64(arm.Y()) - distance*math.Sin(20*math.Pi/180),
			"quarter turn": float64(arm.X()*next.X() + arm.Z()*next.Z()),
			"fov":          float64(c.FOV - 45),
		} {
			if math.Abs(fault) > 1e-4 {
				t.Errorf("frame %d: %s is off by %g", i, name, fault)
			}
		}
	}
}

func TestAGivenEyeLooksAtTheCentreAndClipsNothing(t *testing.T) {
	c := cameras(t, "--eye 10,0,5000 --fov 10")[0]
	if c.Eye != (mgl32.Vec3{10, 0, 5000}) || c.Target != (mgl32.Vec3{10, 0, 0}) || c.FOV != 10 || c.Near >= 4999.5 || c.Far <= 5000.5 {
		t.Errorf("got %+v", c)
	}
}

func TestCameraByNameThenByIndex(t *testing.T) {
	list := []gltf.Camera{{Name: "1", Camera: scene.Camera{FOV: 10}}, {Name: "top", Camera: scene.Camera{FOV: 20}}}
	for want, fov := range map[string]float32{"top": 20, "1": 10, "0": 10, "2": 0, "-1": 0, "side": 0} {
		if c, err := findCamera(list, want); c.FOV != fov || (err != nil) != (fov == 0) {
			t.Errorf("camera %q: got fov %v and %v, want fov %v", want, c.FOV, err, fov)
		}
	}
}
