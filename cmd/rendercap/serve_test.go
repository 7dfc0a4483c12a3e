package main

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/go-json-experiment/json"

	"rendercap/adapter"
	"rendercap/internal/testkit"
	"rendercap/renderer/wire"
)

const (
	plainHello = `{"type": "hello", "protocol": 1}`
	redQuadOps = `"ops": [{"op": "mesh", "asset": 1, "shape": "quad"},
		{"op": "material", "asset": 2, "color": [1, 0, 0], "unlit": true},
		{"op": "spawn", "id": 7, "mesh": 1, "material": 2}]`
)

// talk is a peer's side of a session.
type talk struct {
	t    *testing.T
	conn wire.Conn
	*process
}

// piped starts serve at a small size, as a child that talks over its pipes.
func piped(t *testing.T, args ...string) talk {
	t.Helper()
	p := rendercap(t, append([]string{"serve", "--size", "96x64"}, args...)...)
	in, err := p.StdinPipe()
	testkit.Must(t, err)
	out, childEnd, err := os.Pipe()
	testkit.Must(t, err)
	p.Stdout = childEnd
	testkit.Must(t, p.Start())
	testkit.Must(t, childEnd.Close())
	conn := wire.NewStream(out, in)
	t.Cleanup(func() { _ = conn.Close() })
	return talk{t, conn, p}
}

func (c talk) say(messages ...string) talk {
	c.t.Helper()
	for _, message := range messages {
		testkit.Must(c.t, c.conn.Write(c.t.Context(), []byte(message)))
	}
	return c
}

// heard returns the next message that is no ping, which must be of one type.
func heard[T any](c talk, want wire.Type) (message T) {
	c.t.Helper()
	for {
		data, err := c.conn.Read(c.t.Context())
		testkit.Must(c.t, err)
		var head struct {
			Type wire.Type `json:"type"`
		}
		testkit.Must(c.t, json.Unmarshal(data, &head))
		if head.Type == want {
			testkit.Must(c.t, json.Unmarshal(data, &message, json.RejectUnknownMembers(true)))
			return message
		}
		if head.Type != wire.TypePing {
			c.t.Fatalf("got %s, want a %s", data, want)
		}
	}
}

func (c talk) greet(hello string) wire.Welcome {
	c.t.Helper()
	return heard[wire.Welcome](c.say(hello), wire.TypeWelcome)
}

func (c talk) applies(delta string) wire.Ack {
	c.t.Helper()
	return heard[wire.Ack](c.say(delta), wire.TypeAck)
}

func (c talk) rejects(delta string) wire.Reject {
	c.t.Helper()
	return heard[wire.Reject](c.say(delta), wire.TypeReject)
}

func (c talk) draws(request string) wire.Frame {
	c.t.Helper()
	return heard[wire.Frame](c.say(request), wire.TypeFrame)
}

func (c talk) status() wire.Status {
	c.t.Helper()
	return heard[wire.Status](c.say(`{"type": "status"}`), wire.TypeStatus)
}

func (c talk) leaves() { c.t.Helper(); c.say(`{"type": "bye"}`).exits(0) }

// fed prepares a run of serve whose whole input is known.
func fed(t *testing.T, input string, args ...string) *process {
	p := rendercap(t, append([]string{"serve", "--size", "96x64"}, args...)...)
	p.Stdin = strings.NewReader(input)
	return p
}

func TestServeReturnsPixels(t *testing.T) {
	t.Parallel()
	c := piped(t, "--validation", "on")
	w := c.greet(`{"type": "hello", "protocol": 9, "frame": 30, "new": true,
		"header": {"scenario": 1, "size": [8, 8], "fps": 10, "tonemap": "none"}}`)
	if w.Protocol != 1 || w.Mode != wire.Lockstep || w.Name != "vulkan" || w.Size != [2]int{96, 64} || w.Frame != 30 {
		t.Errorf("got %+v", w)
	}
	if got, want := c.applies(`{`+redQuadOps+`}`), (wire.Ack{Type: wire.TypeAck, Version: 1, Frame: 30, Time: 3}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	f := c.draws(`{"type": "frame", "pixels": ["id", "color"]}`)
	if f.Frame != 30 || f.Draws != 1 || len(f.Pixels) != 2 {
		t.Fatalf("got %+v", f)
	}
	for i, want := range []uint32{7, 0xff0000ff} {
		pixels := make([]byte, f.Pixels[i].Bytes)
		testkit.Must(t, c.conn.ReadBinary(t.Context(), pixels))
		if got := binary.LittleEndian.Uint32(pixels[4*(32*96+48):]); got != want {
			t.Errorf("the centre of %s is %#x, want %#x", f.Pixels[i].Buffer, got, want)
		}
	}
	c.leaves()
}

func TestServeRejectsAndResyncs(t *testing.T) {
	t.Parallel()
	c := piped(t, "--adapter", "null")
	c.greet(plainHello)
	c.applies(`{` + redQuadOps + `}`)
	quad := c.status().SceneHash
	c.applies(`{"base": 1, "ops": [{"op": "spawn", "id": 8, "name": "type"}]}`)
	before := c.status().SceneHash
	for i, bad := range []struct {
		delta string
		want  wire.Reject
		words string
	}{
		{`{"base": 1, "ops": []}`, wire.Reject{Op: -1, Code: "stale_base", Resync: true}, "version 2"},
		{`{"ops": [{"op": "remove", "id": 7}, {"op": "remove", "id": 9}]}`, wire.Reject{Op: 1, Code: "unknown_object"}, "9"},
		{`{"ops": [{"op": "remove", "id": 7}], "type": "snapshot"}`, wire.Reject{Code: "unknown_object"}, "7"},
		{`{"ops": [{"op": "spwan"}]}`, wire.Reject{Op: -1, Code: wire.CodeUnreadable}, "/ops/0/op"},
		{`{"ops": [{"op": "model", "id": 1, "file": "a.glb"}]}`, wire.Reject{Op: -1, Code: wire.CodeUnreadable}, "--asset-root"},
	} {
		got, want := c.rejects(bad.delta), bad.want
		mustContain(t, got.Message, bad.words)
		if want.Type, want.Delta, want.Version, want.Message = wire.TypeReject, 2+i, 2, got.Message; got != want {
			t.Errorf("%s: got %+v, want %+v", bad.delta, got, want)
		}
	}
	for message, words := range map[string]string{
		`[1]`: "want an object", `{"type": "jump"}`: "jump", plainHello: "hello",
		`{"type": "frame", "capture": true}`: "-o DIR", `{"type": "frame", "pixel": []}`: "pixels",
		`{"type": "frame", "pixels": ["depth"]}`: "depth",
	} {
		e := heard[wire.Error](c.say(message), wire.TypeError)
		if e.Fatal || e.Code != wire.ErrorBadMessage || !strings.Contains(e.Message, words) {
			t.Errorf("%s: got %+v", message, e)
		}
	}
	if s := c.status(); s.SceneHash != before || s.Rejections != 5 || s.Frame != 0 {
		t.Errorf("after the faults: %+v", s)
	}
	if ack := c.applies(`{"type": "snapshot", ` + redQuadOps + `}`); ack.Version != 3 || c.status().SceneHash != quad {
		t.Errorf("the snapshot did not replace the scene: %+v", ack)
	}
	c.leaves()
}

func TestServeRunsFreeAndMeasures(t *testing.T) {
	t.Parallel()
	c := piped(t, "--adapter", "null", "--fps", "500")
	c.greet(`{"type": "hello", "protocol": 1, "mode": "free"}`)
	c.say(fmt.Sprintf(`{"type": "pong", "id": %d}`, heard[wire.Ping](c, wire.TypePing).ID))
	for c.status().Frame < 5 { // unasked
	}
	if s := c.status(); s.FPS <= 0 || s.Latency == nil || *s.Latency <= 0 {
		t.Errorf("got %+v", s)
	}
	ack := c.applies(`{` + redQuadOps + `}`)
	c.say(`{"type": "frame"}`, `{"type": "frame"}`, `{"type": "bye"}`)
	first, second := heard[wire.Frame](c, wire.TypeFrame), heard[wire.Frame](c, wire.TypeFrame)
	if first.Frame < ack.Frame || second.Frame != first.Frame+1 || first.Draws != 1 {
		t.Errorf("after %+v, got %+v and %+v", ack, first, second)
	}
	c.exits(0)
}

func TestServeSendsInputWhenItChanges(t *testing.T) {
	t.Parallel()
	script := writeFile(t, "input.json",
		`[{"frame": 1, "actions": {"jump": 1}}, {"frame": 2, "actions": {"jump": 1}}, {"frame": 3, "actions": {"jump": 0}}]`)
	c := piped(t, "--adapter", "debug", "--input-script", script)
	w := c.greet(`{"type": "hello", "protocol": 1, "require": ["player_input"]}`)
	if !slices.Contains(w.Capabilities, adapter.CapPlayerInput) {
		t.Errorf("got %+v", w)
	}
	for frame, want := range []string{"", "map[jump:1]", "", "map[]", ""} {
		c.say(`{"type": "frame"}`)
		if want != "" {
			if got := heard[wire.Input](c, wire.TypeInput); got.Frame != frame || fmt.Sprint(got.Actions) != want {
				t.Errorf("frame %d: got %+v, want %s", frame, got, want)
			}
		}
		heard[wire.Frame](c, wire.TypeFrame)
	}
	c.leaves()
}

func TestServeRefuses(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		input, flag string
		exit        int
		code, words string
	}{
		{``, "", exitUsage, "bad_message", "empty"},
		{`{"ops": []}`, "", exitUsage, "bad_message", "must begin with a header"},
		{`{"type": "frame"}`, "", exitUsage, "bad_message", "want a hello"},
		{`{"type": "hello"}`, "", exitUsage, "incompatible", "protocol is 0"},
		{`{"type": "hello", "protocol": 1, "mode": "fast"}`, "", exitUsage, "bad_message", "lockstep or free"},
		{`{"type": "hello", "protocol": 1, "require": ["taa"]}`, "", exitEnvironment, "incompatible", "taa"},
		{plainHello + `{"ops": [`, "", exitUsage, "bad_message", "ends too soon"},
		{`{"scenario": 1} {"ops": [{"op": "x"}]}`, "", exitUsage, "bad_message", "delta 0"},
		{`{"scenario": 1} {"base": 4, "ops": []}`, "", exitVerdict, "stale_base", "delta 0 rejected"},
		{plainHello, "--orbit", exitUsage, "", "--frames"},
		{plainHello, "level.json", exitUsage, "", "serve < level.json"},
		{plainHello, "--allow-origin=a", exitUsage, "", "--listen"},
		{plainHello, "--listen", exitUsage, "", tokenVariable},
		{plainHello, "--record=" + writeFile(t, "kept", "x"), exitUsage, "", "--overwrite"},
	} {
		p := fed(t, c.input, strings.Fields("--adapter debug "+c.flag)...).with(tokenVariable + "=")
		p.fails(c.exit, c.words)
		mustContain(t, p.stdout.String(), c.code)
	}
}

func TestServeKeepsTheSceneBetweenPeers(t *testing.T) {
	t.Parallel()
	out := newFolder(t)
	p := rendercap(t, "serve", "--adapter", "debug", "-o", string(out), "--listen", "0", "--token-file", writeFile(t, "token", "\ufeffkey\r\n"))
	p.Stdout = nil
	stdout, err := p.StdoutPipe()
	testkit.Must(t, err)
	testkit.Must(t, p.Start())
	line, err := bufio.NewReader(stdout).ReadString('\n')
	testkit.Must(t, err)
	hello := func(keys string) talk {
		conn, err := wire.Dial(t.Context(), strings.TrimSpace(strings.TrimPrefix(line, "listening on ")))
		testkit.Must(t, err)
		t.Cleanup(func() { _ = conn.Close() })
		return talk{t, conn, p}.say(`{"type": "hello", "protocol": 1, "token": "key"` + keys + `}`)
	}
	refused := func(keys string) {
		t.Helper()
		c := hello(keys)
		if e := heard[wire.Error](c, wire.TypeError); e.Code != wire.ErrorIncompatible || !e.Fatal {
			t.Errorf("%s: got %+v", keys, e)
		}
		testkit.Must(t, c.conn.Close())
	}
	refused(`, "header": {"scenario": 1, "aa": "taa"}`)
	first := hello(`, "header": {"scenario": 1, "size": [16, 8]}`)
	heard[wire.Welcome](first, wire.TypeWelcome)
	first.applies(`{"frame": 5, ` + redQuadOps + `}`)
	drawn := first.draws(`{"type": "frame", "capture": true}`)
	testkit.Must(t, first.conn.Close())
	refused(`, "header": {"scenario": 1, "size": [8, 8]}`)

	second := hello("")
	if w := heard[wire.Welcome](second, wire.TypeWelcome); w.Version != 1 || w.Frame != 1 || w.Size != [2]int{16, 8} {
		t.Errorf("got %+v", w)
	}
	if ack := second.applies(`{"frame": 0, "ops": []}`); ack.Delta != 0 || second.status().SceneHash != drawn.SceneHash {
		t.Errorf("the second peer found another scene: %+v", ack)
	}
	testkit.Must(t, p.Process.Signal(syscall.SIGTERM))
	_, _ = io.Copy(io.Discard, stdout)
	p.exits(0)
	if run := out.run(t); !run.Complete || drawn.Record != out.path(0, "json") {
		t.Errorf("%s: %+v", drawn.Record, run)
	}
}

func TestServePythonExample(t *testing.T) {
	t.Parallel()
	script := writeFile(t, "input.json", `[{"frame": 29, "actions": {"move_x": 1}}]`)
	sim := exec.CommandContext(t.Context(), "python3", filepath.Join("..", "..", "examples", "live", "sim.py"),
		"--adapter", "debug", "--size", "32x18", "--input-script", script)
	sim.Env = append(os.Environ(), "PATH="+scratch+string(os.PathListSeparator)+os.Getenv("PATH"))
	out, err := sim.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	mustContain(t, string(out), "frame 89: the ball is at 3.00,") // 60 steps of 3 m/s
}
