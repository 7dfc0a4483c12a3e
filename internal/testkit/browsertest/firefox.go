package browsertest

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"rendercap/internal/jsonx"
	"rendercap/internal/testkit"
)

// firefox speaks WebDriver BiDi, over a WebSocket on the loopback interface.
type firefox struct {
	t      testing.TB
	socket *websocket.Conn
	tab    string
	lastID int
}

// No name resolves, so it stays offline.
const firefoxPreferences = `user_pref("network.dns.disabled", true);
user_pref("network.proxy.type", 0);
user_pref("network.connectivity-service.enabled", false);
user_pref("network.captive-portal-service.enabled", false);
user_pref("dom.ipc.processPrelaunch.enabled", false);
`

// StartFirefox is [Start] for firefox-esr.
func StartFirefox(t testing.TB, width, height int) *Browser {
	t.Helper()
	profile := t.TempDir()
	testkit.Must(t, os.WriteFile(filepath.Join(profile, "user.js"), []byte(firefoxPreferences), 0o644))
	cmd := exec.Command("firefox-esr", "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port=0", "about:blank")
	cmd.Env = append(os.Environ(), "HOME="+profile)
	log, err := cmd.StderrPipe()
	testkit.Must(t, err)
	testkit.Must(t, cmd.Start())
	hung := time.AfterFunc(patience, func() { _ = cmd.Process.Kill() })
	address := ""
	for lines := bufio.NewScanner(log); address == "" && lines.Scan(); {
		_, address, _ = strings.Cut(lines.Text(), "WebDriver BiDi listening on ")
	}
	hung.Stop()
	// Its child processes share the log, whose end therefore outlasts their writes to the profile.
	ended := make(chan struct{})
	go func() {
		_, _ = io.Copy(io.Discard, log)
		close(ended)
	}()
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		select {
		case <-ended:
		case <-time.After(patience):
		}
		_ = cmd.Wait() // it was killed
	})
	if address == "" {
		t.Fatal("firefox-esr did not start")
	}

	socket, _, err := websocket.Dial(t.Context(), address+"/session", nil)
	testkit.Must(t, err)
	t.Cleanup(func() { _ = socket.CloseNow() })
	socket.SetReadLimit(-1)
	b := &firefox{t: t, socket: socket}
	b.call("session.new", params{"capabilities": params{}})
	b.call("session.subscribe", params{"events": []string{"log.entryAdded"}})
	var tab struct {
		Context string `json:"context"`
	}
	testkit.Must(t, jsonx.Unmarshal(b.call("browsingContext.create", params{"type": "tab"}), &tab))
	b.tab = tab.Context
	b.resize(width, height)
	return &Browser{t, b}
}

func (b *firefox) call(method string, p params) jsontext.Value {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.t.Context(), patience)
	defer cancel()
	b.lastID++
	text, err := json.Marshal(params{"id": b.lastID, "method": method, "params": p})
	testkit.Must(b.t, err)
	testkit.Must(b.t, b.socket.Write(ctx, websocket.MessageText, text))
	for {
		_, text, err := b.socket.Read(ctx)
		testkit.Must(b.t, err)
		var m message
		testkit.Must(b.t, jsonx.Unmarshal(text, &m))
		switch {
		case m.Error != nil:
			b.t.Fatalf("%s: %s", method, text)
		case m.ID == b.lastID:
			return m.Result
		case b.tab != "" && bytes.Contains(m.Params, []byte(b.tab)):
			b.t.Errorf("%s: %s", m.Method, m.Params)
		}
	}
}

func (b *firefox) resize(width, height int) {
	b.call("browsingContext.setViewport", params{"context": b.tab, "viewport": params{"width": width, "height": height}})
}

func (b *firefox) open(url string) {
	b.call("browsingContext.navigate", params{"context": b.tab, "url": url, "wait": "complete"})
}

func (b *firefox) eval(expression string) jsontext.Value {
	return b.call("script.evaluate", params{"target": params{"context": b.tab}, "awaitPromise": true, "expression": expression})
}

func (b *firefox) screenshot() jsontext.Value {
	return b.call("browsingContext.captureScreenshot", params{"context": b.tab})
}

func (b *firefox) perform(device string, actions ...params) {
	b.call("input.performActions", params{"context": b.tab, "actions": []params{{"type": device, "id": device, "actions": actions}}})
}

func (b *firefox) mouse(from, to Point, press bool) {
	move := func(at Point) params { return params{"type": "pointerMove", "x": int(at.X), "y": int(at.Y)} }
	if !press {
		b.perform("pointer", move(from))
		return
	}
	b.perform("pointer", move(from), params{"type": "pointerDown", "button": 0}, move(to), params{"type": "pointerUp", "button": 0})
}

func (b *firefox) scroll(at Point, pixels float64) {
	b.perform("wheel", params{"type": "scroll", "x": int(at.X), "y": int(at.Y), "deltaX": 0, "deltaY": int(pixels)})
}

// keyCodes are WebDriver's characters for the keys that type none.
var keyCodes = map[string]string{"Tab": "\ue004", "Shift": "\ue008", "End": "\ue010", "Home": "\ue011", "ArrowLeft": "\ue012", "ArrowRight": "\ue014"}

func (b *firefox) press(key string, shift bool) {
	stroke := func(kind, key string) params { return params{"type": kind, "value": cmp.Or(keyCodes[key], key)} }
	if shift {
		b.perform("key", stroke("keyDown", "Shift"), stroke("keyDown", key), stroke("keyUp", key), stroke("keyUp", "Shift"))
		return
	}
	b.perform("key", stroke("keyDown", key), stroke("keyUp", key))
}
