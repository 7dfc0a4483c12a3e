//go:build !headless

package vulkan

import (
	"image/color"
	"runtime"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter"
	"rendercap/adapter/screen"
	"rendercap/internal/testkit"
	"rendercap/internal/testkit/xtest"
	rt "rendercap/renderer/rendertest"
	"rendercap/renderer/vulkan/internal/vk"
	"rendercap/renderer/window"
	"rendercap/scene"
)

func TestPresent(t *testing.T) {
	runtime.LockOSThread()
	display := xtest.Start(t)
	t.Setenv("DISPLAY", strings.TrimPrefix(display.Env(), "DISPLAY="))
	w, err := window.Open(window.Options{Title: "test", Width: 64, Height: 32})
	testkit.Must(t, err)
	t.Cleanup(w.Close)
	user, e := display.Window(), NewPresenter(w, true).(presenter)
	r := rt.New(t, e, rt.Options(32, 32, adapter.Color, adapter.Depth, adapter.Normal, adapter.Motion))

	picture := screen.Picture{Width: 64, Height: 32, Near: 5, Far: 10}
	present := func(view screen.View) bool {
		t.Helper()
		picture.View = view
		shown, err := e.Present(picture)
		if err != nil || len(shown.Messages) > 0 {
			t.Fatalf("%v: %v %v", view, err, shown.Messages)
		}
		return shown.OK
	}
	black := color.NRGBA{0, 0, 0, 255}
	shows := func(view screen.View, want color.NRGBA) {
		t.Helper()
		xtest.Eventually(t, view.String(), func() bool {
			ok, pixels := present(view), user.Pixels()
			got := pixels.NRGBAAt(16, 0) // the frame's top left, between two bars
			near := func(a, b uint8) bool { return max(a, b)-min(a, b) <= 1 }
			return ok && pixels.NRGBAAt(15, 0) == black && near(got.R, want.R) && near(got.G, want.G) && near(got.B, want.B)
		})
	}
	shows(screen.Color, black) // before any frame

	r.Shoot(&scene.SetCamera{Height: new(float32(32))}, rt.Shape(t, 1, "quad"),
		rt.Unlit(2, mgl32.Vec4{1, 0.5, 0, 1}, scene.AlphaOpaque), rt.Spawn(7, 1, 2, origin, 100))
	r.Shoot(&scene.Update{ID: 7, Props: scene.Props{Position: &mgl32.Vec3{-3, 0, 0}}})
	shows(screen.Color, color.NRGBA{255, 188, 0, 255})
	shows(screen.Depth, color.NRGBA{255, 255, 255, 255})
	shows(screen.Normal, color.NRGBA{128, 128, 255, 255})
	shows(screen.Motion, color.NRGBA{191, 0, 0, 255}) // +x, at 3/4 for 3 pixels
	shows(screen.ID, black)                           // not drawn

	picture.MarkNonFinite = true
	magenta := color.NRGBA{255, 0, 255, 255}
	for _, c := range []struct {
		view  screen.View
		pixel []byte
		want  color.NRGBA
	}{
		{screen.HDR, []byte{0, 0x3c, 0, 0x38, 0, 0, 0, 0x3c}, color.NRGBA{255, 188, 0, 255}}, // 1, 0.5, 0, 1
		{screen.HDR, []byte{0, 0, 0, 0x7c, 0, 0, 0, 0x3c}, magenta},                          // an infinite green
		{screen.Depth, []byte{0, 0, 0xa0, 0x40}, color.NRGBA{255, 255, 255, 255}},            // 5
		{screen.Depth, []byte{0, 0, 0xc0, 0x7f}, magenta},                                    // NaN
	} {
		picture.Stored = &screen.Image{Width: 1, Height: 1, Pixels: c.pixel}
		shows(c.view, c.want)
	}
	picture.Stored = nil

	attempts := 0
	e.display.chain.acquiring = func() error {
		attempts++
		return vk.OutOfDate
	}
	for range 5 {
		if present(screen.Color) {
			t.Fatal("an out-of-date swapchain showed a picture")
		}
	}
	if attempts != 10 {
		t.Errorf("5 pictures took %d attempts; want 2 each", attempts)
	}
	e.display.chain.acquiring = nil
	shows(screen.Color, color.NRGBA{255, 188, 0, 255})
}
