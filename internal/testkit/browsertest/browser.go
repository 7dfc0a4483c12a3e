// Package browsertest drives headless Chromium and Firefox for tests.
package browsertest

import (
	"flag"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"rendercap/internal/jsonx"
	"rendercap/internal/testkit"
)

// Browser is one tab. An uncaught exception, or a warning or error on its console, fails the test.
type Browser struct {
	t      testing.TB
	driver driver
}

// driver is a browser's protocol. Where a method returns a reply, both protocols give it the same keys.
type driver interface {
	resize(width, height int)
	open(url string)
	eval(expression string) jsontext.Value
	screenshot() jsontext.Value
	// mouse moves to from. With press, it then drags to to.
	mouse(from, to Point, press bool)
	scroll(at Point, pixels float64)
	press(key string, shift bool)
}

// patience only ends a test whose browser hangs.
const patience = 2 * time.Minute

// params are a command's, which differ for each.
type params map[string]any

// message is a reply or an event.
type message struct {
	ID     int            `json:"id"`
	Method string         `json:"method"`
	Params jsontext.Value `json:"params"`
	Result jsontext.Value `json:"result"`
	Error  jsontext.Value `json:"error"`
}

// Point is a place in the view, in CSS pixels.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// Resize sets the size of the view, in CSS pixels.
func (b *Browser) Resize(width, height int) { b.driver.resize(width, height) }

// Open loads the file at an absolute path, with a URL fragment unless that is empty.
func (b *Browser) Open(path, fragment string) {
	b.driver.open((&url.URL{Scheme: "file", Path: path, Fragment: fragment}).String())
}

// Eval returns the value of a JavaScript expression, once no element is aria-busy.
func Eval[T any](b *Browser, expression string) (value T) {
	b.t.Helper()
	var reply struct {
		Result struct {
			Value string `json:"value"`
		} `json:"result"`
		Exception jsontext.Value `json:"exceptionDetails"`
	}
	raw := b.driver.eval(`(async () => {
		for (let i = 0; document.querySelector('[aria-busy=true]'); i++) {
			if (i > 5000) throw new Error('the page stays busy');
			await new Promise(resolve => setTimeout(resolve, 5));
		}
		return JSON.stringify(await (` + expression + `) ?? null)})()`)
	if err := jsonx.Unmarshal(raw, &reply); err != nil || reply.Exception != nil {
		b.t.Fatalf("%s: %v: %s", expression, err, raw)
	}
	testkit.Must(b.t, jsonx.Unmarshal([]byte(reply.Result.Value), &value))
	return value
}

// Screenshot saves the view as NAME.png among the test's artifacts, if go test was given -artifacts.
func (b *Browser) Screenshot(name string) {
	b.t.Helper()
	if flag.Lookup("test.artifacts").Value.String() != "true" {
		return
	}
	var reply struct {
		Data []byte `json:"data"`
	}
	testkit.Must(b.t, jsonx.Unmarshal(b.driver.screenshot(), &reply))
	testkit.Must(b.t, os.WriteFile(filepath.Join(b.t.ArtifactDir(), name+".png"), reply.Data, 0o644))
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

// Hover moves the mouse.
func (b *Browser) Hover(at Point) { b.driver.mouse(at, at, false) }

// Click presses and releases the left button.
func (b *Browser) Click(at Point) { b.Drag(at, at) }

// Drag moves the mouse with the left button down.
func (b *Browser) Drag(from, to Point) { b.driver.mouse(from, to, true) }

// Scroll turns the wheel by some pixels, down if positive.
func (b *Browser) Scroll(at Point, pixels float64) { b.driver.scroll(at, pixels) }

// Press types keys, named as by KeyboardEvent.key, each perhaps after "Shift+".
func (b *Browser) Press(keys ...string) {
	for _, key := range keys {
		b.driver.press(strings.CutPrefix(key, "Shift+"))
	}
}
