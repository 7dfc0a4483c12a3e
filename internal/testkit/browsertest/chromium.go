package browsertest

import (
	"bufio"
	"bytes"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"rendercap/internal/jsonx"
	"rendercap/internal/testkit"
)

// chromium speaks the DevTools protocol over a pair of pipes.
type chromium struct {
	t        testing.TB
	commands *os.File
	replies  *os.File
	reader   *bufio.Reader
	session  string
	lastID   int
	loaded   bool
}

// Start runs chromium, with a view of a size in CSS pixels, until the test ends.
func Start(t testing.TB, width, height int) *Browser {
	t.Helper()
	theirCommands, commands, err := os.Pipe()
	testkit.Must(t, err)
	replies, theirReplies, err := os.Pipe()
	testkit.Must(t, err)
	// Chromium's sandbox does not start as root, as in a container. No name resolves, so it stays offline.
	cmd := exec.Command("chromium", "--headless", "--remote-debugging-pipe", "--no-sandbox", "--disable-gpu",
		"--disable-dev-shm-usage", "--disable-background-networking", "--disable-component-update", "--disable-extensions",
		"--no-first-run", "--no-startup-window", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND",
		"--user-data-dir="+t.TempDir())
	cmd.ExtraFiles = []*os.File{theirCommands, theirReplies}
	// Its child processes share this pipe, so that Wait outlasts their writes to the profile.
	var log bytes.Buffer
	cmd.Stderr, cmd.WaitDelay = &log, 10*time.Second
	testkit.Must(t, cmd.Start())
	testkit.Must(t, theirCommands.Close())
	testkit.Must(t, theirReplies.Close())
	t.Cleanup(func() {
		_ = commands.Close() // which makes it exit
		hung := time.AfterFunc(patience, func() { _ = cmd.Process.Kill() })
		defer hung.Stop()
		if err := cmd.Wait(); err != nil {
			t.Logf("chromium: %v\n%s", err, &log)
		}
		_ = replies.Close()
	})

	b := &chromium{t: t, commands: commands, replies: replies, reader: bufio.NewReader(replies)}
	var tab struct {
		Target  string `json:"targetId"`
		Session string `json:"sessionId"`
	}
	b.call("Target.createTarget", params{"url": "about:blank"}, &tab)
	b.call("Target.attachToTarget", params{"targetId": tab.Target, "flatten": true}, &tab)
	b.session = tab.Session
	for _, domain := range []string{"Page", "Runtime", "Log"} {
		b.call(domain+".enable", nil, nil)
	}
	b.resize(width, height)
	return &Browser{t, b}
}

func (b *chromium) call(method string, p params, result any) {
	b.t.Helper()
	b.lastID++
	command := params{"id": b.lastID, "method": method, "params": p}
	if b.session != "" {
		command["sessionId"] = b.session
	}
	text, err := json.Marshal(command)
	testkit.Must(b.t, err)
	_, err = b.commands.Write(append(text, 0))
	testkit.Must(b.t, err)
	m := b.receive()
	for m.ID != b.lastID {
		m = b.receive()
	}
	if m.Error != nil {
		b.t.Fatalf("%s: %s", method, m.Error)
	}
	if result != nil {
		testkit.Must(b.t, jsonx.Unmarshal(m.Result, result))
	}
}

func (b *chromium) receive() message {
	b.t.Helper()
	testkit.Must(b.t, b.replies.SetReadDeadline(time.Now().Add(patience)))
	text, err := b.reader.ReadBytes(0)
	if err != nil {
		b.t.Fatalf("chromium does not answer: %v", err)
	}
	var m message
	testkit.Must(b.t, jsonx.Unmarshal(text[:len(text)-1], &m))
	switch m.Method {
	case "Page.loadEventFired":
		b.loaded = true
	case "Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded":
		if !bytes.Contains(m.Params, []byte(`"level":"verbose"`)) {
			b.t.Errorf("%s: %s", m.Method, m.Params)
		}
	}
	return m
}

func (b *chromium) resize(width, height int) {
	b.call("Emulation.setDeviceMetricsOverride", params{"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false}, nil)
}

func (b *chromium) open(url string) {
	b.loaded = false
	b.call("Page.navigate", params{"url": url}, nil)
	for !b.loaded {
		b.receive()
	}
}

func (b *chromium) eval(expression string) (reply jsontext.Value) {
	b.call("Runtime.evaluate", params{"awaitPromise": true, "expression": expression}, &reply)
	return reply
}

func (b *chromium) screenshot() (reply jsontext.Value) {
	b.call("Page.captureScreenshot", nil, &reply)
	return reply
}

func (b *chromium) mouse(from, to Point, press bool) {
	send := func(kind string, at Point, button string) {
		b.call("Input.dispatchMouseEvent", params{"type": kind, "x": at.X, "y": at.Y, "button": button, "clickCount": 1}, nil)
	}
	if send("mouseMoved", from, "none"); !press {
		return
	}
	send("mousePressed", from, "left")
	if to != from {
		send("mouseMoved", to, "left")
	}
	send("mouseReleased", to, "left")
}

func (b *chromium) scroll(at Point, pixels float64) {
	b.call("Input.dispatchMouseEvent", params{"type": "mouseWheel", "x": at.X, "y": at.Y, "deltaX": 0, "deltaY": pixels}, nil)
}

func (b *chromium) press(key string, shift bool) {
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
