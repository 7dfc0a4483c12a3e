package job

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/scene"
	"rendercap/scene/gltf"
)

func TestAnOrbitFitsANarrowView(t *testing.T) {
	for flags, aspect := range map[string]float32{"--size 90x160": 9.0 / 16, "--size 10x100 --fov 70": 0.1, "--fov 10": 16.0 / 9} {
		var reach float32
		for _, c := range cameras(t, "--orbit --frames 50 "+flags) {
			clip := mgl32.Perspective(mgl32.DegToRad(c.FOV), aspect, c.Near, c.Far).Mul4(mgl32.LookAtV(c.Eye, c.Target, c.Up))
			for i := range 8 {
				p := mgl32.TransformCoordinate(mgl32.Vec3{9.5 + float32(i&1), float32(i>>1&1) - 0.5, float32(i>>2) - 0.5}, clip)
				reach = max(reach, mgl32.Abs(p[0]), mgl32.Abs(p[1]))
			}
		}
		if reach < 0.85 || reach > 0.95 {
			t.Errorf("%s: the cube reaches %g of the picture", flags, reach)
		}
	}
}

func TestAModelsCameraKeepsItsWidth(t *testing.T) {
	lens := gltf.Camera{Camera: scene.Camera{FOV: 90}, Aspect: 2}
	for size, want := range map[Size]float64{{200, 100}: 1, {300, 100}: 1, {1999, 1000}: 1, {100, 100}: 2, {50, 100}: 4} {
		if got := math.Tan(float64(mgl32.DegToRad(widened(lens, size).FOV)) / 2); math.Abs(got-want) > 1e-5 {
			t.Errorf("%v: the slope to the top is %g, want %g", size, got, want)
		}
	}
	lens.Height = 3
	if got := widened(lens, Size{100, 100}).Height; got != 6 {
		t.Errorf("an orthographic view 6 m wide is %g m tall in a square", got)
	}
}
