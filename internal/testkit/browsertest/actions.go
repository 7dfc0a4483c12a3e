package browsertest

import (
	"fmt"
	"net/url"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"rendercap/internal/jsonx"
)

// Point is a place in the view, in CSS pixels.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// Open loads the file at an absolute path, with a URL fragment unless that is empty.
func (b *Browser) Open(path, fragment string) {
	b.t.Helper()
	b.loaded = false
	b.call("Page.navigate", params{"url": (&url.URL{Scheme: "file", Path: path, Fragment: fragment}).String()}, nil)
	for !b.loaded {
		b.receive()
	}
}

// Eval returns the value of a JavaScript expression, once no element is aria-busy.
func Eval[T any](b *Browser, expression string) T {
	b.t.Helper()
	var reply struct {
		Result struct {
			Value T `json:"value"`
		} `json:"result"`
		Exception jsontext.Value `json:"exceptionDetails"`
	}
	var raw jsontext.Value
	b.call("Runtime.evaluate", params{"awaitPromise": true, "returnByValue": true, "expression": `(async () => {
		for (let i = 0; document.querySelector('[aria-busy=true]'); i++) {
			if (i > 5000) throw new Error('the page stays busy');
			await new Promise(resolve => setTimeout(resolve, 5));
		}
		return ` + expression + `})()`}, &raw)
	if err := jsonx.Unmarshal(raw, &reply); err != nil || reply.Exception != nil {
		b.t.Fatalf("%s: %v: %s", expression, err, raw)
	}
	return reply.Result.Value
}

// Text returns the text that the first match of a selector shows; "" if it is hidden or there is none.
func (b *Browser) Text(selector string) string {
	b.t.Helper()
	return Eval[string](b, fmt.Sprintf(`(e => e?.checkVisibility() ? e.innerText : '')(document.querySelector(%q))`, selector))
}

// At returns the point that is a share across and down the first match of a selector.
func (b *Browser) At(selector string, across, down float64) Point {
	b.t.Helper()
	return Eval[Point](b, fmt.Sprintf(`(r => ({x: r.x + r.width * %g, y: r.y + r.height * %g}))(document.querySelector(%q).getBoundingClientRect())`,
		across, down, selector))
}

func (b *Browser) mouse(kind string, at Point, button string) {
	b.t.Helper()
	b.call("Input.dispatchMouseEvent", params{"type": kind, "x": at.X, "y": at.Y, "button": button, "clickCount": 1}, nil)
}

// Hover moves the mouse.
func (b *Browser) Hover(at Point) { b.mouse("mouseMoved", at, "none") }

// Click presses and releases the left button.
func (b *Browser) Click(at Point) { b.Drag(at, at) }

// Drag moves the mouse with the left button down.
func (b *Browser) Drag(from, to Point) {
	b.t.Helper()
	b.Hover(from)
	b.mouse("mousePressed", from, "left")
	if to != from {
		b.mouse("mouseMoved", to, "left")
	}
	b.mouse("mouseReleased", to, "left")
}

// Scroll turns the wheel by some pixels, down if positive.
func (b *Browser) Scroll(at Point, pixels float64) {
	b.t.Helper()
	b.call("Input.dispatchMouseEvent", params{"type": "mouseWheel", "x": at.X, "y": at.Y, "deltaX": 0, "deltaY": pixels}, nil)
}

// Press types keys, named as by KeyboardEvent.key, each perhaps after "Shift+".
func (b *Browser) Press(keys ...string) {
	b.t.Helper()
	for _, key := range keys {
		key, shift := strings.CutPrefix(key, "Shift+")
		down := params{"type": "keyDown", "key": key}
		if shift {
			down["modifiers"] = 8
		}
		if len(key) == 1 {
			down["text"] = key
		}
		b.call("Input.dispatchKeyEvent", down, nil)
		b.call("Input.dispatchKeyEvent", params{"type": "keyUp", "key": key}, nil)
	}
}
