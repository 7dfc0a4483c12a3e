package live_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"syscall"
	"testing"
	"time"

	"rendercap/adapter"
	"rendercap/internal/testkit"
	"rendercap/renderer/live"
	"rendercap/scene"
	"rendercap/scene/scenario"
)

// step returns the deltas before a frame. Losing or repeating any of them shows:
// each spawns an object, and a clip that stops leaves its last pose behind.
func step(t *testing.T, frame int) [][]scene.Op {
	var deltas [][]scene.Op
	add := func(format string, args ...any) { deltas = append(deltas, ops(t, format, args...)) }
	if frame == 0 {
		add(stage + `,{"op":"glyph_bank","asset":100,"slot":3,"image":"tiles.png","tile":[8,8]},
			{"op":"tile_scene","asset":200,"layers":[{"glyphs":100,"columns":2,"tiles":[0,1,1,-1]}]},{"op":"bind_scene","asset":200},
			{"op":"clip","asset":3,"channels":[{"object":1,"path":"translation","times":[0,1],"values":[-2,0,0,2,1,0]}]}`)
	}
	switch frame % 14 {
	case 1:
		add(`{"op":"play","asset":3}`)
	case 7:
		add(`{"op":"stop_clip","asset":3}`)
	}
	for i := range 4 {
		add(`{"op":"spawn","id":%d,"mesh":1,"material":2,"position":[%g,%d,0],"scale":[0.2,0.2,0.2]}`, 10+4*frame+i, float32(frame)/30-2, i-2)
	}
	add(`{"op":"remove","id":%d},{"op":"tiles","asset":200,"layer":0,"at":[%d,0],"tiles":[%d]}`, 10+2*frame, frame%2, frame%3)
	return deltas
}

func TestTwentyKillsChangeNothing(t *testing.T) {
	const kills, framesApart = 20, 5
	script := inputScript(t, `[{"frame":3,"actions":{"jump":1}},{"frame":40,"actions":{"move_x":-0.5}},{"frame":77,"actions":{}}]`)
	run := func(disturbed bool) (frames []*live.Frame, restarts int) {
		o := live.Options{Header: scenario.Header{Time: new(0.3), FPS: new(24.0)}, Backoff: time.Millisecond}
		s := launch(t, o, always("--input-script", script))
		random := rand.New(rand.NewPCG(7, 7))
		for range kills {
			killed := make(chan error, 1)
			if disturbed { // at any point of the deltas and frames below
				renderer := s.renderer()
				time.AfterFunc(time.Duration(random.IntN(3000))*time.Microsecond, func() { killed <- renderer.Kill() })
			} else {
				killed <- nil
			}
			for i := range framesApart {
				if i == framesApart-1 {
					testkit.Must(t, <-killed)
				}
				for _, delta := range step(t, len(frames)) {
					s.apply(delta...)
				}
				frames = append(frames, s.frame(live.Request{Pixels: []adapter.Buffer{adapter.Color, adapter.ID}}))
			}
		}
		restarts = s.status().Restarts
		testkit.Must(t, s.Close())
		return frames, restarts
	}
	want, _ := run(false)
	got, restarts := run(true)
	if restarts != kills {
		t.Errorf("%d restarts, want %d", restarts, kills)
	}
	for i := range want {
		if want[i].Number != i || i > 0 && want[i].SceneHash == want[i-1].SceneHash {
			t.Fatalf("the undisturbed run stands still at frame %d", i)
		}
		if !reflect.DeepEqual(got[i], want[i]) {
			t.Fatalf("frame %d differs: number %d, hash %s, want %s", i, got[i].Number, got[i].SceneHash, want[i].SceneHash)
		}
	}
}

func inputScript(t *testing.T, steps string) string {
	path := filepath.Join(t.TempDir(), "input.json")
	testkit.Must(t, os.WriteFile(path, []byte(steps), 0o600))
	return path
}

func TestTheSimulationGoesOnWithoutARenderer(t *testing.T) {
	script := inputScript(t, `[{"frame":0,"actions":{"jump":1}}]`)
	allowed, allow := context.WithCancel(t.Context())
	defer allow()
	s := launch(t, live.Options{FreeRunning: true}, func(start int) *exec.Cmd {
		if start > 0 {
			<-allowed.Done()
		}
		return serve("--input-script", script)
	})
	jumping := func() bool { return s.Input()["jump"] == 1 }
	s.apply(ops(t, stage)...)
	before := s.frame(live.Request{})
	eventually(t, "input arrives", jumping)

	testkit.Must(t, s.renderer().Kill())
	eventually(t, "input is neutral", func() bool { return len(s.Input()) == 0 })
	s.apply(move(1))
	mustReject(t, s.Apply(t.Context(), move(2), &scene.Remove{ID: 9}), 1, scene.CodeUnknownObject)
	short, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	if _, err := s.Frame(short, live.Request{}); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("a frame without a renderer: got %v", err)
	}

	allow()
	eventually(t, "input is back, with no request made", jumping)
	after := s.frame(live.Request{})
	if want := hashOf(t, ops(t, stage), []scene.Op{move(1)}); after.SceneHash != want || after.Number <= before.Number {
		t.Errorf("frame %d has %s; want a frame after %d with %s", after.Number, after.SceneHash, before.Number, want)
	}
}

func TestAHungRendererIsReplaced(t *testing.T) {
	s := launch(t, live.Options{Timeout: 2 * time.Second}, always())
	s.apply(ops(t, stage)...)
	testkit.Must(t, s.renderer().Signal(syscall.SIGSTOP))
	s.apply(move(1))
	if status := s.status(); status.Restarts == 0 || status.SceneHash != hashOf(t, ops(t, stage), []scene.Op{move(1)}) {
		t.Errorf("got %+v, want a new renderer with the delta", status)
	}
}

func TestAMisbehavingRendererIsReplaced(t *testing.T) {
	for name, script := range map[string]string{
		"garbage":        `echo '}{'`,
		"half a message": `printf '{"type":"fra'; exit 2`,
		"wrong answer":   `echo '{"type":"ack"}'`,
		"bad input":      `echo '{"type":"input","actions":{"jump":7}}'`,
		"huge pixels":    `echo '{"type":"frame","pixels":[{"buffer":"id","width":1,"height":1,"bytes":99999999999999}]}'`,
		"short pixels":   `echo '{"type":"frame","pixels":[{"buffer":"id","width":9,"height":9,"bytes":324}]}'; exit 2`,
		"device lost":    `echo '{"type":"error","code":"environment","fatal":true}'; exit 4`,
	} {
		t.Run(name, func(t *testing.T) {
			s := launch(t, live.Options{Backoff: time.Millisecond}, func(start int) *exec.Cmd {
				if start == 0 {
					return shell(greeting + "read m; " + script + "; read m")
				}
				return serve()
			})
			if f := s.frame(live.Request{}); f.Number != 0 || f.SceneHash != hashOf(t) || s.starts() != 2 {
				t.Errorf("got %+v after %d starts", f, s.starts())
			}
		})
	}
}

func TestRestartsBackOffAndGiveUp(t *testing.T) {
	o := live.Options{Backoff: 20 * time.Millisecond, MaxFailures: 5}
	// Each takes the snapshot and dies of the frame, which is no progress.
	s := launch(t, o, func(int) *exec.Cmd { return shell(greeting + "read m; exit 9") })
	_, err := s.Frame(t.Context(), live.Request{})
	mustFail(t, err, "5 failures in a row", "exit status 9")
	mustFail(t, s.Apply(t.Context()), "5 failures in a row")
	mustFail(t, s.Close(), "5 failures in a row")
	if s.starts() != 5 {
		t.Fatalf("%d starts, want 5", s.starts())
	}
	for i := range 4 {
		if gap, least := s.times[i+1].Sub(s.times[i]), o.Backoff<<i; gap < least {
			t.Errorf("restart %d came after %v, want at least %v", i+1, gap, least)
		}
	}
}

func TestFinalFailuresAreNotRetried(t *testing.T) {
	const bank = `{"op":"glyph_bank","asset":100,"image":"tiles.png","tile":[8,8]},`
	const bind = `{"op":"tile_scene","asset":200,"layers":[{"glyphs":100,"columns":1,"tiles":[0]}]},{"op":"bind_scene","asset":200}`
	for name, test := range map[string]struct {
		command *exec.Cmd
		deltas  []string
		want    error
	}{
		"miss at a bind":  {serve(), []string{bind}, live.ErrGlyphMiss},
		"miss at a draw":  {serve(), []string{bank + bind, `{"op":"glyph_evict","asset":100}`}, live.ErrGlyphMiss},
		"exit 3 alone":    {shell(greeting + "read m; exit 3"), nil, live.ErrGlyphMiss},
		"a chosen ending": {shell(greeting + "read m"), nil, live.ErrClosed},
	} {
		t.Run(name, func(t *testing.T) {
			test.command.Stderr = io.Discard
			s := launch(t, live.Options{Backoff: time.Millisecond}, func(int) *exec.Cmd { return test.command })
			var err error
			for _, delta := range test.deltas {
				err = errors.Join(err, s.Apply(t.Context(), ops(t, "%s", delta)...))
			}
			if err == nil {
				_, err = s.Frame(t.Context(), live.Request{})
			}
			later := s.Apply(t.Context())
			s.Close()
			if !errors.Is(err, test.want) || !errors.Is(later, test.want) || s.starts() != 1 {
				t.Errorf("got %v, then %v, after %d starts; want %v and no restart", err, later, s.starts(), test.want)
			}
		})
	}
}

// parentVariable names the program to a copy of the test that is to be killed.
const parentVariable = "LIVE_TEST_PARENT"

// beParent launches a renderer under a shell that would outlast the end of its
// input, prints the ids of both, and waits.
func beParent() error {
	cmd := shell(`sh -c 'echo $PPID $$ >&2; exec "$0" serve --adapter null 2>/dev/null' "$0"; exec sleep 60`)
	ids, stderr, err := os.Pipe()
	if err != nil {
		return err
	}
	cmd.Stderr = stderr
	if _, err := live.Launch(context.Background(), func(int) *exec.Cmd { return cmd }, live.Options{}); err != nil {
		return err
	}
	_, err = io.Copy(os.Stdout, ids)
	return err
}

func TestTheRendererDiesWithItsParent(t *testing.T) {
	parent := exec.CommandContext(t.Context(), os.Args[0])
	parent.Env, parent.Stderr = append(os.Environ(), parentVariable+"="+program), os.Stderr
	out, err := parent.StdoutPipe()
	testkit.Must(t, err)
	testkit.Must(t, parent.Start())
	family := make([]int, 2)
	_, err = fmt.Fscan(out, &family[0], &family[1])
	testkit.Must(t, err)
	running := func(pid int) bool { return !slices.Contains([]string{"", "Z"}, processState(pid)) }
	if !running(family[0]) || !running(family[1]) {
		t.Fatalf("the shell and its renderer, %v, are not both running", family)
	}
	testkit.Must(t, parent.Process.Kill())
	mustFail(t, parent.Wait(), "killed")
	eventually(t, "both have died", func() bool { return !slices.ContainsFunc(family, running) })
}
