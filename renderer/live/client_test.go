package live_test

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"rendercap/adapter"
	"rendercap/internal/testkit"
	"rendercap/renderer/live"
	"rendercap/scene"
)

func mustReject(t *testing.T, err error, op int, code scene.Code) {
	t.Helper()
	if r, ok := errors.AsType[*scene.Rejection](err); !ok || r.Op != op || r.Code != code {
		t.Fatalf("got %v, want op %d rejected as %s", err, op, code)
	}
}

func mustShowTheCube(t *testing.T, f *live.Frame) {
	t.Helper()
	ids := f.Pixels[adapter.ID]
	if f.Width != 48 || f.Height != 32 || len(ids) != 4*48*32 {
		t.Fatalf("got %d bytes at %dx%d", len(ids), f.Width, f.Height)
	}
	if centre, corner := binary.LittleEndian.Uint32(ids[4*(16*48+24):]), binary.LittleEndian.Uint32(ids); centre != 1 || corner != 0 {
		t.Errorf("the ids are %d at the centre and %d at the corner, want 1 and 0", centre, corner)
	}
}

var wantIDs = live.Request{Pixels: []adapter.Buffer{adapter.ID}}

func TestFramesAreCapturedAndTheRunCompleted(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "out")
	s := launch(t, live.Options{}, always("-o", dir))
	s.apply(ops(t, stage)...)
	mustShowTheCube(t, s.frame(wantIDs))
	f := s.frame(live.Request{Capture: true})
	testkit.Must(t, s.Close())
	record, err := os.ReadFile(f.Record)
	testkit.Must(t, err)
	if f.Number != 1 || f.Draws != 1 || !strings.Contains(string(record), hashOf(t, ops(t, stage))) {
		t.Errorf("got %+v and the record %s", f, record)
	}
	run, err := os.ReadFile(filepath.Join(dir, "run.json"))
	if !regexp.MustCompile(`"complete":\s*true`).Match(run) {
		t.Errorf("the run is incomplete (%v): %s", err, run)
	}
	if err := s.Apply(t.Context()); !errors.Is(err, live.ErrClosed) {
		t.Errorf("after Close: got %v", err)
	}
}

func TestRefusedRequestsChangeNothing(t *testing.T) {
	s := launch(t, live.Options{}, always())
	s.apply(ops(t, stage)...)
	mustReject(t, s.Apply(t.Context(), move(2), &scene.Remove{ID: 9}), 1, scene.CodeUnknownObject)
	mustReject(t, s.Apply(t.Context(), &scene.Group{Fresh: []scene.AssetID{1}, Ops: []scene.Op{move(2)}}), 0, scene.CodeAssetExists)
	mustFail(t, s.Apply(t.Context(), move(float32(math.NaN()))), "encoding", "NaN")
	mustFail(t, s.Apply(t.Context(), nil), "the op is nil")
	_, err := s.Frame(t.Context(), live.Request{Pixels: []adapter.Buffer{adapter.Motion}})
	mustFail(t, err, "motion")
	_, err = s.Frame(t.Context(), live.Request{Pixels: []adapter.Buffer{99}})
	mustFail(t, err, "buffer 99")

	want := hashOf(t, ops(t, stage))
	if status := s.status(); status.SceneHash != want || status.Rejections != 1 || status.Restarts != 0 || status.NextFrame != 0 {
		t.Errorf("got %+v", status)
	}
	testkit.Must(t, s.Restart(t.Context()))
	if got := s.status().SceneHash; got != want {
		t.Errorf("the snapshot gives %s, want %s", got, want)
	}
}

func TestAStaleBaseIsAnsweredWithASnapshot(t *testing.T) {
	// The first delta's base is spoilt on its way.
	s := launch(t, live.Options{}, func(int) *exec.Cmd {
		return shell(`sed -u -e 's/"base":1,/"base":41,/' -e '/"bye"/q' | "$0" serve --adapter null`)
	})
	s.apply(ops(t, stage)...)
	s.apply(move(1))
	if status := s.status(); status.Rejections != 1 || status.SceneHash != hashOf(t, ops(t, stage), []scene.Op{move(1)}) {
		t.Errorf("got %+v", status)
	}
}

func TestRestartSwapsTheEngine(t *testing.T) {
	engines := []string{"debug", "vulkan"}
	s := launch(t, live.Options{}, func(start int) *exec.Cmd { return serve("--adapter", engines[start%2]) })
	s.apply(ops(t, stage)...)
	for i, engine := range engines {
		if i > 0 {
			testkit.Must(t, s.Restart(t.Context()))
		}
		f := s.frame(wantIDs)
		mustShowTheCube(t, f)
		if status := s.status(); status.Engine != engine || status.Width != 48 || f.Number != i || f.SceneHash != hashOf(t, ops(t, stage)) {
			t.Errorf("frame %d: got %+v, want %s and the same scene", f.Number, status, engine)
		}
	}
	eventually(t, "a ping has been answered", func() bool { return s.status().Latency > 0 })
}

func TestACancelledDeltaIsNotApplied(t *testing.T) {
	s := launch(t, live.Options{}, always())
	s.apply(ops(t, stage)...)
	renderer := s.renderer()
	testkit.Must(t, renderer.Signal(syscall.SIGSTOP))
	eventually(t, "it has stopped", func() bool { return processState(renderer.Pid) == "T" })
	short, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if err := s.Apply(short, move(1)); !errors.Is(err, context.DeadlineExceeded) {
		t.Fatalf("got %v", err)
	}
	testkit.Must(t, renderer.Signal(syscall.SIGCONT))
	if got, want := s.status().SceneHash, hashOf(t, ops(t, stage)); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestLaunchSaysWhyItFails(t *testing.T) {
	busy := serve()
	busy.Stdin = os.Stdin
	for word, test := range map[string]struct {
		command *exec.Cmd
		options live.Options
	}{
		"no-such-program": {command: exec.Command(filepath.Join(bin, "no-such-program"))},
		"exit status 2":   {command: serve("--no-such-flag")},
		"Stdin":           {command: busy},
		"msaa":            {serve("--adapter", "debug"), live.Options{Require: []adapter.Capability{adapter.CapMSAA}}},
		"does not answer": {shell("sleep 60"), live.Options{Timeout: 50 * time.Millisecond}},
		"negative":        {serve(), live.Options{Backoff: -1}},
	} {
		test.command.Stderr = new(strings.Builder)
		_, err := live.Launch(t.Context(), func(int) *exec.Cmd { return test.command }, test.options)
		mustFail(t, err, word)
	}
}

// listen starts a renderer on a loopback address, and returns its URL.
func listen(t *testing.T, address, token string) (*exec.Cmd, string) {
	t.Helper()
	cmd := serve("--listen=" + address)
	cmd.Env = append(os.Environ(), "RENDERCAP_TOKEN="+token)
	out, err := cmd.StdoutPipe()
	testkit.Must(t, err)
	cmd.Stderr = cmd.Stdout
	testkit.Must(t, cmd.Start())
	t.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
	for lines := bufio.NewScanner(out); lines.Scan(); {
		if url := regexp.MustCompile(`ws://[0-9.:]+`).FindString(lines.Text()); url != "" {
			return cmd, url
		}
	}
	t.Fatal("the renderer did not say where it listens")
	return nil, ""
}

func TestDialConnectsAgain(t *testing.T) {
	const token = "a token for this test only"
	first, url := listen(t, "127.0.0.1:0", token)
	_, err := live.Dial(t.Context(), url, "another token, which is wrong", live.Options{})
	mustFail(t, err, "unauthorized")

	client, err := live.Dial(t.Context(), url, token, live.Options{})
	testkit.Must(t, err)
	defer client.Close()
	s := &session{Client: client, t: t}
	s.apply(ops(t, stage)...)
	mustShowTheCube(t, s.frame(wantIDs))

	testkit.Must(t, first.Process.Kill())
	mustFail(t, first.Wait(), "killed")
	listen(t, strings.TrimPrefix(url, "ws://"), token)
	f := s.frame(wantIDs)
	mustShowTheCube(t, f)
	if f.Number != 1 {
		t.Errorf("resumed at frame %d, want 1", f.Number)
	}
	testkit.Must(t, s.Close())
}

func TestTheExampleSteersByInput(t *testing.T) {
	run := func(args ...string) string {
		args = append([]string{"-frames", "30", program, "serve", "--adapter", "debug", "--size", "48x32"}, args...)
		out, err := exec.CommandContext(t.Context(), filepath.Join(bin, "gosim"), args...).CombinedOutput()
		if err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		return string(out)
	}
	if out := run(); !strings.Contains(out, "30 frames; the ball is at x = 0.00") {
		t.Errorf("without input: %s", out)
	}
	// Input ahead of frame 9 moves the 20 frames after it, at 3 m/s.
	if out := run("--input-script", inputScript(t, `[{"frame":9,"actions":{"move_x":1}}]`)); !strings.Contains(out, "x = 1.00") {
		t.Errorf("with input: %s", out)
	}
}
