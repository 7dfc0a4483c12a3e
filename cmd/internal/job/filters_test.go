package job

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/internal/testkit"
	"rendercap/scene"
)

func scenarioInput(t *testing.T, content string) *Input {
	t.Helper()
	path := filepath.Join(t.TempDir(), "level.json")
	testkit.Must(t, os.WriteFile(path, []byte(content), 0o600))
	return Open(path)
}

// scenarioCameras returns each frame's camera, for a cube that moves at frame 1,
// where the camera is first set.
func scenarioCameras(t *testing.T, flags string) []scene.Camera {
	t.Helper()
	in := scenarioInput(t, `{"scenario": 1}
		{"ops": [{"op": "mesh", "asset": 1, "shape": "cube"}, {"op": "spawn", "id": 1, "mesh": 1, "position": [10, 0, 0]}]}
		{"frame": 1, "base": 1, "ops": [
			{"op": "update", "id": 1, "position": [20, 0, 0]},
			{"op": "camera", "eye": [1, 2, 3], "target": [4, 5, 6], "fov": 30}]}`)
	s := resolve(t, in, flags)
	content, err := in.Load(s)
	testkit.Must(t, err)
	defer content.Close()

	world := scene.New()
	source := override(content.Source, world, s)
	var list []scene.Camera
	for len(list) < *s.Frames {
		d, err := source.Next(len(list))
		testkit.Must(t, err)
		if d == nil {
			list = append(list, world.Camera())
			continue
		}
		if want := len(list); d.Derived && d.Index != -1 || !d.Derived && d.Index != want {
			t.Errorf("frame %d: a delta has index %d and derived %v", want, d.Index, d.Derived)
		}
		_, err = world.Apply(d)
		testkit.Must(t, err)
	}
	return list
}

func TestFlagsOverrideAScenariosCamera(t *testing.T) {
	own := scenarioCameras(t, "")
	if len(own) != 2 || own[0] != scene.DefaultCamera() || own[1].FOV != 30 {
		t.Fatalf("with no flag, got %+v", own)
	}
	for frame, got := range scenarioCameras(t, "--eye 7,8,9 --fov 60") {
		want := own[frame]
		want.Eye, want.FOV = mgl32.Vec3{7, 8, 9}, 60
		if got != want {
			t.Errorf("frame %d: got %+v, want %+v", frame, got, want)
		}
	}
	orbit := scenarioCameras(t, "--orbit")
	if centre := (mgl32.Vec3{10, 0, 0}); orbit[0].Target != centre || orbit[1].Target != centre || orbit[0].Eye.Z()*orbit[1].Eye.Z() >= 0 {
		t.Errorf("the orbit is %+v", orbit)
	}
}
