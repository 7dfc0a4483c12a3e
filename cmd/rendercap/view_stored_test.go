package main

import (
	"image"
	"image/color"
	"image/draw"
	"os"
	"testing"

	"rendercap/internal/testkit"
	"rendercap/internal/testkit/xtest"
)

// browsing opens a validated window on some arguments.
func browsing(t *testing.T, args ...string) *visitor {
	display := xtest.Start(t)
	v := &visitor{t: t}
	v.run = rendercap(t, append([]string{"view", "--validation", "on", "--hud=false", "--size", "160x120"}, args...)...).with(display.Env())
	testkit.Must(t, v.run.Start())
	v.Window = display.Window()
	return v
}

// magnifies waits until the middle of each enlarged pixel has the colour of the frame's.
func (v *visitor) magnifies(frame image.Image, at image.Point) {
	v.t.Helper()
	want := image.NewNRGBA(frame.Bounds())
	draw.Draw(want, want.Rect, frame, image.Point{}, draw.Src)
	v.Move(at)
	v.Key("m")
	xtest.Eventually(v.t, "the magnifier", func() bool {
		got := v.Pixels()
		for i := range 11 * 11 {
			d := image.Pt(i%11-5, i/11-5)
			if from, to := at.Add(d), at.Add(d.Mul(10)); got.At(to.X, to.Y) != want.At(from.X, from.Y) {
				return false
			}
		}
		return true
	})
	v.Key("m")
}

func TestViewBrowsesCapturesWithoutTheirInput(t *testing.T) {
	input := writeFile(t, "stage.json", stage)
	a := headless(t, input, "--frames", "3", "--buffers", "color,hdr,depth,normal,motion,id")
	b := headless(t, input, "--frames", "3", "--exposure", "1", "--bundle")
	testkit.Must(t, os.Remove(input))

	v := browsing(t, string(a), string(b), "--at", "2")
	v.sees("frame 2 of A", a.color(t, 2))
	v.Key("Home", "Right")
	v.sees("frame 1 of A", a.color(t, 1))
	v.Key("space")
	v.sees("frame 1 of B", b.color(t, 1))
	v.magnifies(b.color(t, 1), image.Pt(102, 60))
	v.Key("space", "3")
	// The crate faces +z, and the camera looks along (-1, -1, -4), so the normal is (-1/√17, -4/√306, 4/√18).
	xtest.Eventually(t, "the normals", func() bool { return v.Pixels().NRGBAAt(80, 60) == color.NRGBA{97, 98, 248, 255} })
	v.Click(xtest.Left, image.Pt(80, 60))
	v.Key("Escape")
	mustContain(t, v.run.exits(0).stdout.String(), "A: frame 1, pixel 80,60; color ", "; hdr ", "; depth 3.7", "; normal -0.242", "; motion -",
		"; id 7; object 7", "B: frame 1, pixel 80,60; color ")

	v = browsing(t, "--replay", string(b), "--paused", "--aa", "none")
	v.sees("the bundle's scene", b.color(t, 0))
	v.Key("Escape")
	v.leaves()

	rendercap(t, "view", string(a), "--aa", "msaa").fails(exitUsage, "--aa", "--replay")
	rendercap(t, "view", t.TempDir()).fails(exitUsage, "not a capture")
	rendercap(t, "view", "--replay", string(a), string(b)).fails(exitUsage, "one capture")
}

func TestViewIsolatesAndMarks(t *testing.T) {
	v := viewing(t, "--paused", "--aa", "none", "--hud=false")
	whole := headless(t, v.input, "--aa", "none").color(t, 0)
	v.sees("frame 0", whole)
	v.magnifies(whole, image.Pt(100, 60))

	// The wall alone shows the part that the crate hid.
	wall := writeFile(t, "wall.json", stage+`{"frame": 4, "base": 4, "ops": [{"op": "update", "id": 7, "visible": false}]}`)
	v.Click(xtest.Left, image.Pt(120, 45))
	v.Key("i")
	v.sees("the wall alone", headless(t, wall, "--aa", "none").color(t, 4))
	v.Key("c", "i")
	v.sees("both again", whole)
	v.Key("Escape")
	mustContain(t, v.leaves(), "120,45: object 8", "; hdr ", "; depth ", "; motion 0 0; id 8")

	shader := writeFile(t, "nan.glsl", `vec4 post(ivec2 p) { return p.x < 40 ? vec4(uintBitsToFloat(0x7fc00000u)) : rc_color(p); }`)
	v = viewing(t, "--paused", "--aa", "none", "--hud=false", "--post", shader)
	v.Key("n")
	magenta := func(c color.NRGBA) bool { return c.R > 200 && c.G < 80 && c.B > 200 }
	xtest.Eventually(t, "the marks", func() bool { p := v.Pixels(); return magenta(p.NRGBAAt(39, 60)) && !magenta(p.NRGBAAt(40, 60)) })
	v.Key("Escape")
	v.leaves()
}
