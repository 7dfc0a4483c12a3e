//go:build !headless

package window

import (
	"github.com/go-gl/glfw/v3.3/glfw"
	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter/screen"
)

// listen turns GLFW's callbacks, which run within Wait, into events.
func (w *window) listen() {
	// On X11 the pointer's coordinates are pixels at any scale.
	x, y := w.glfw.GetCursorPos()
	at := mgl32.Vec2{float32(x), float32(y)}
	add := func(e screen.Event) {
		e.At = at
		w.events = append(w.events, e)
	}
	kinds := [...]screen.EventKind{glfw.Press: screen.Press, glfw.Repeat: screen.Repeat, glfw.Release: screen.Release}
	key := func(k screen.Key, action glfw.Action) {
		w.held[k] = action != glfw.Release // GLFW releases every key when the focus goes
		add(screen.Event{Kind: kinds[action], Key: k})
	}
	w.glfw.SetKeyCallback(func(_ *glfw.Window, code glfw.Key, _ int, action glfw.Action, _ glfw.ModifierKey) {
		if k, ok := keyNames[int(code)]; ok {
			key(k, action)
		}
	})
	w.glfw.SetMouseButtonCallback(func(_ *glfw.Window, button glfw.MouseButton, action glfw.Action, _ glfw.ModifierKey) {
		if int(button) < len(mouseButtons) {
			key(mouseButtons[button], action)
		}
	})
	w.glfw.SetCursorPosCallback(func(_ *glfw.Window, x, y float64) {
		at = mgl32.Vec2{float32(x), float32(y)}
		add(screen.Event{Kind: screen.Move})
	})
	w.glfw.SetScrollCallback(func(_ *glfw.Window, _, notches float64) {
		if notches != 0 {
			add(screen.Event{Kind: screen.Scroll, Notches: float32(notches)})
		}
	})
	w.glfw.SetDropCallback(func(_ *glfw.Window, paths []string) { add(screen.Event{Kind: screen.Drop, Paths: paths}) })

	damage := func(*glfw.Window) { add(screen.Event{Kind: screen.Damage}) }
	w.glfw.SetRefreshCallback(damage)
	w.glfw.SetCloseCallback(damage)
	w.glfw.SetFocusCallback(func(g *glfw.Window, _ bool) { damage(g) })
	w.glfw.SetIconifyCallback(func(g *glfw.Window, _ bool) { damage(g) })
	w.glfw.SetFramebufferSizeCallback(func(g *glfw.Window, _, _ int) { damage(g) })
	w.glfw.SetContentScaleCallback(func(g *glfw.Window, _, _ float32) { damage(g) })
}
