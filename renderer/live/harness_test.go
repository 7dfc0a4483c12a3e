package live_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/internal/testkit"
	"rendercap/renderer/live"
	"rendercap/scene"
	"rendercap/scene/scenario"
)

// The tests drive the built program, which lies in bin with the example.
var bin, program string

func TestMain(m *testing.M) {
	slog.SetDefault(slog.New(slog.DiscardHandler))
	run := func() error { return buildAndTest(m) }
	if program = os.Getenv(parentVariable); program != "" {
		run = beParent
	}
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func buildAndTest(m *testing.M) (err error) {
	if bin, err = os.MkdirTemp("", "rendercap-live"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(bin)) }()
	program = filepath.Join(bin, "rendercap")
	build := exec.CommandContext(context.Background(), "go", "build", "-o", bin, "rendercap/cmd/rendercap", "rendercap/examples/live/gosim")
	if out, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("go build: %w\n%s", err, out)
	}
	m.Run()
	return nil
}

// serve is a small renderer's command. Args may override its flags.
func serve(args ...string) *exec.Cmd {
	return exec.Command(program, append([]string{"serve", "--adapter", "debug", "--size", "48x32"}, args...)...)
}

// shell is a stand-in for a renderer. In the script, $0 is the program.
func shell(script string) *exec.Cmd { return exec.Command("sh", "-c", script, program) }

// greeting is a script's part up to the first delta.
const greeting = `read m; echo '{"type":"welcome","protocol":1,"fps":60,"glyph_slots":16}'; read m; echo '{"type":"ack","version":1}'; `

// session is a client, and the commands that it has asked for.
type session struct {
	*live.Client
	t *testing.T

	mu       sync.Mutex
	commands []*exec.Cmd
	times    []time.Time
}

// launch starts a session. When the test ends, no renderer of it may be left.
func launch(t *testing.T, o live.Options, command func(start int) *exec.Cmd) *session {
	t.Helper()
	s := &session{t: t}
	client, err := live.Launch(t.Context(), func(start int) *exec.Cmd {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.commands, s.times = append(s.commands, command(start)), append(s.times, time.Now())
		return s.commands[start]
	}, o)
	testkit.Must(t, err)
	s.Client = client
	t.Cleanup(func() {
		s.Close()
		for _, cmd := range s.commands {
			if cmd.Process != nil && processState(cmd.Process.Pid) != "" {
				t.Errorf("process %d is left behind", cmd.Process.Pid)
			}
		}
	})
	return s
}

// always is the command for a session whose renderers are all alike.
func always(args ...string) func(int) *exec.Cmd {
	return func(int) *exec.Cmd { return serve(args...) }
}

// renderer returns the current renderer's process, once there is one.
func (s *session) renderer() *os.Process {
	s.t.Helper()
	start := s.status().Restarts
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.commands[start].Process
}

func (s *session) starts() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.commands)
}

func (s *session) apply(ops ...scene.Op) {
	s.t.Helper()
	testkit.Must(s.t, s.Apply(s.t.Context(), ops...))
}

func (s *session) frame(r live.Request) *live.Frame {
	s.t.Helper()
	f, err := s.Frame(s.t.Context(), r)
	testkit.Must(s.t, err)
	return f
}

func (s *session) status() *live.Status {
	s.t.Helper()
	status, err := s.Status(s.t.Context())
	testkit.Must(s.t, err)
	return status
}

// processState returns the kernel's letter for a process, or "" if there is none.
func processState(pid int) string {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	_, rest, _ := strings.Cut(string(stat), ") ")
	state, _, _ := strings.Cut(rest, " ")
	return state
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func mustFail(t *testing.T, err error, words ...string) {
	t.Helper()
	for _, word := range words {
		if err == nil || !strings.Contains(err.Error(), word) {
			t.Fatalf("got %v, want an error with %q", err, word)
		}
	}
}

// ops decodes a list of ops, without its brackets.
func ops(t *testing.T, format string, args ...any) []scene.Op {
	t.Helper()
	decoder := scenario.NewDecoder(scenario.Options{Dir: filepath.Join(testkit.Root(t), "examples")})
	_, delta, err := decoder.Delta(fmt.Appendf(nil, `{"ops":[`+format+`]}`, args...))
	testkit.Must(t, err)
	return delta.Ops
}

// stage is a scene with a cube, object 1, before the camera.
const stage = `{"op":"camera","eye":[0,0,5],"target":[0,0,0]},{"op":"mesh","asset":1,"shape":"cube"},
	{"op":"material","asset":2,"color":[1,0,0,1],"unlit":true},{"op":"spawn","id":1,"mesh":1,"material":2}`

func move(x float32) scene.Op {
	return &scene.Update{ID: 1, Props: scene.Props{Position: &mgl32.Vec3{x, 0, 0}}}
}

// hashOf returns the hash of a new scene after the deltas.
func hashOf(t *testing.T, deltas ...[]scene.Op) string {
	t.Helper()
	s := scene.New()
	for _, ops := range deltas {
		_, err := s.Apply(&scene.Delta{Ops: ops})
		testkit.Must(t, err)
	}
	return s.Hash().String()
}
