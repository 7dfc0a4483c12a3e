package program

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"rendercap/adapter"
	"rendercap/capture/store"
	"rendercap/internal/platform"
	"rendercap/internal/words"
)

// Run starts the program, calls each with its frames in order, and ends it with
// all that it started. If the program is at fault, the error is a *FaultError.
func Run(ctx context.Context, o Options, each func(*Frame) error) error {
	_, err := run(ctx, &o, each)
	return err
}

func (o *Options) settle() error {
	o.FPS, o.Timeout, o.Validation = cmp.Or(o.FPS, 60), cmp.Or(o.Timeout, DefaultTimeout), cmp.Or(o.Validation, adapter.ValidationAuto)
	switch {
	case runtime.GOOS != "linux":
		return adapter.Environmentf("rendercap run works only on Linux, not on %s", runtime.GOOS)
	case len(o.Command) == 0:
		return errors.New("name a program to run: -- PROGRAM [ARGS]")
	case o.Frames < 0 || o.Frames > store.MaxFrames:
		return fmt.Errorf("--frames is %d; want 1 to %d", o.Frames, store.MaxFrames)
	case o.Skip < 0:
		return fmt.Errorf("--skip is %d; want 0 or more", o.Skip)
	case !(o.FPS >= 0.001 && o.FPS <= 1e6):
		return fmt.Errorf("--fps is %g; want 0.001 to 1000000", o.FPS)
	case o.Timeout < 0:
		return fmt.Errorf("--timeout is %v; want more than 0", o.Timeout)
	case !slices.Contains([]adapter.Validation{adapter.ValidationAuto, adapter.ValidationOn, adapter.ValidationOff}, o.Validation):
		return fmt.Errorf("--validation is %q; want auto, on or off", o.Validation)
	}
	return nil
}

// run is [Run], and also returns the validation messages that no frame took.
func run(ctx context.Context, o *Options, each func(*Frame) error) ([]adapter.Message, error) {
	if err := o.settle(); err != nil {
		return nil, err
	}
	layer, err := findLayer(ctx)
	if err != nil {
		return nil, store.Cause(err)
	}
	dir, err := os.MkdirTemp("", "rendercap-run")
	if err != nil {
		return nil, adapter.Environmentf("cannot make a folder for the layer: %w", err)
	}
	defer os.RemoveAll(dir)
	socket, _ := filepath.Abs(filepath.Join(dir, "socket")) // Listen reports what is wrong with it
	listener, err := net.Listen("unix", socket)
	if err != nil {
		return nil, adapter.Environmentf("cannot listen for the layer; try a shorter TMPDIR: %w", err)
	}
	defer listener.Close()
	env, err := offerLayer(o, layer, filepath.Dir(socket), socket)
	if err != nil {
		return nil, adapter.Environmentf("cannot lay out the layer: %w", err)
	}
	cmd := exec.Command(o.Command[0], o.Command[1:]...) //nolint:noctx // the session ends it
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = o.Dir, env, o.Output, o.Output, time.Second
	child, err := platform.Start(cmd)
	if err != nil {
		return nil, fmt.Errorf("cannot start %s: %w", o.Command[0], cmp.Or(errors.Unwrap(err), err))
	}

	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	s := session{Options: o, each: each, cmd: cmd, exited: child.Exited, events: make(chan event)}
	go s.accept(ctx, listener)
	err = s.follow(ctx)
	child.Kill()
	killGroup(cmd.Process)
	if s.exited != nil {
		<-s.exited //nolint:errcheck // it has just been stopped
	}
	return s.leftover, store.Cause(err)
}

// session follows one run of a program. Each of its processes that uses Vulkan
// connects, and the first to present supplies the frames.
type session struct {
	*Options
	each   func(*Frame) error
	cmd    *exec.Cmd
	exited <-chan error // nil once the program has
	events chan event

	connected, open int
	owner           *decoder
	taken           int
	leftover        []adapter.Message
}

// event is news of one process, whose decoder waits until handled is closed.
type event struct {
	from    *decoder
	kind    eventKind
	frame   *Frame // nil for a present that was skipped
	err     error
	handled chan struct{}
}

type eventKind int

const (
	joined eventKind = iota
	presented
	left
)

func (s *session) accept(ctx context.Context, listener net.Listener) {
	for {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		context.AfterFunc(ctx, func() { _ = conn.Close() })
		go s.receive(ctx, conn)
	}
}

func (s *session) receive(ctx context.Context, conn net.Conn) {
	d := newDecoder(s.Skip, s.TimesOnly)
	tell := func(e event) {
		e.from, e.handled = d, make(chan struct{})
		select {
		case s.events <- e:
			<-e.handled
		case <-ctx.Done():
		}
	}
	tell(event{kind: joined})
	flag := map[bool]uint64{true: 1}
	settings := [...]uint64{uint64(s.Skip), uint64(s.most()), flag[s.TimesOnly], flag[s.Validation != adapter.ValidationOff]}
	_ = binary.Write(conn, binary.NativeEndian, settings) // a process that is gone is seen by the read
	tell(event{kind: left, err: d.read(conn, func(f *Frame) { tell(event{kind: presented, frame: f}) })})
}

func (o *Options) most() int { return cmp.Or(o.Frames, DefaultFrames) }

// follow returns once the frames are taken, or no more can come.
func (s *session) follow(ctx context.Context) error {
	patience := s.Timeout
	timer := time.NewTimer(patience)
	defer timer.Stop()
	for s.exited != nil || s.open > 0 {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-s.exited: //nolint:errcheck // the ending is worded below
			// What it has sent is still to be read.
			killGroup(s.cmd.Process)
			s.exited, patience = nil, 5*time.Second
			timer.Reset(patience)
		case <-timer.C:
			if s.exited == nil {
				return s.ending()
			}
			return s.stalled()
		case e := <-s.events:
			err := s.handle(e)
			close(e.handled)
			if err != nil || s.taken == s.most() {
				return err
			}
			if e.kind == presented && e.from == s.owner {
				timer.Reset(patience)
			}
		}
	}
	return s.ending()
}

func (s *session) handle(e event) error {
	switch e.kind {
	case joined:
		s.connected++
		s.open++
	case left:
		s.open--
		if s.owner == nil || e.from == s.owner {
			s.leftover = slices.Concat(s.leftover, e.from.startup, e.from.messages)
			return e.err
		}
	case presented:
		if s.owner == nil {
			s.owner, s.leftover = e.from, nil
		}
		if e.from != s.owner || e.frame == nil {
			return nil
		}
		if s.Validation == adapter.ValidationOn && !e.frame.Device.Validating {
			return adapter.Environmentf("validation is required, but VK_LAYER_KHRONOS_validation is missing; install vulkan-validationlayers")
		}
		if err := s.each(e.frame); err != nil {
			return err
		}
		s.taken++
	}
	return nil
}

func (s *session) name() string { return filepath.Base(s.Command[0]) }

// progress words how far the program got.
func (s *session) progress() string {
	switch {
	case s.taken > 0 && s.Frames > 0:
		return fmt.Sprintf("after %d of %s", s.taken, words.Count(s.Frames, "frame"))
	case s.taken > 0:
		return "after " + words.Count(s.taken, "frame")
	case s.owner != nil:
		return fmt.Sprintf("before the first frame to take; --skip is %d", s.Skip)
	}
	return "before it presented a frame"
}

const notVulkan = "it may not be a Vulkan program; an OpenGL one needs MESA_LOADER_DRIVER_OVERRIDE=zink"

func (s *session) stalled() error {
	if s.connected == 0 {
		return &FaultError{fmt.Sprintf("%s did not use Vulkan within %v (--timeout), and was ended: %s", s.name(), s.Timeout, notVulkan)}
	}
	reason := fmt.Sprintf("%s presented nothing for %v (--timeout), and was ended %s", s.name(), s.Timeout, s.progress())
	if s.FixedClock {
		reason += "; it may be waiting for the time to pass, so try it without --fixed-clock"
	}
	return &FaultError{reason}
}

// ending judges a program that ended by itself.
func (s *session) ending() error {
	state := s.cmd.ProcessState
	if state.Success() && s.Frames == 0 && s.taken > 0 {
		return nil
	}
	how := fmt.Sprintf("%s exited with status %d", s.name(), state.ExitCode())
	if !state.Exited() {
		how = fmt.Sprintf("%s crashed (%v)", s.name(), state)
	}
	hasDisplay := slices.ContainsFunc(s.cmd.Env, func(setting string) bool {
		name, value, _ := strings.Cut(setting, "=")
		return (name == "DISPLAY" || name == "WAYLAND_DISPLAY") && value != ""
	})
	switch {
	case s.owner == nil && !hasDisplay && !state.Success():
		return adapter.Environmentf("%s %s, and there is no display; install xvfb and use: xvfb-run -a rendercap ...", how, s.progress())
	case s.connected == 0:
		return &FaultError{how + " and never used Vulkan: " + notVulkan}
	}
	return &FaultError{how + " " + s.progress()}
}
