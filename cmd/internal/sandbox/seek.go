package sandbox

import (
	"cmp"
	"math"
	"time"

	"rendercap/adapter"
	"rendercap/adapter/screen"
	"rendercap/capture/store"
	"rendercap/cmd/internal/hud"
	"rendercap/internal/platform"
	"rendercap/scene"
)

const (
	// stride is how long a seek works before it looks at the window's events.
	stride = 30 * time.Millisecond
	// progressInterval spaces the pictures that a long seek shows on its way.
	progressInterval = 300 * time.Millisecond
)

// goal is a frame of the input that the playback is on its way to. A frame depends on
// all before it, so the way back leads through the input's start.
type goal struct {
	frame int
	// rough draws no pixels on the way, so the frame lacks its history.
	rough bool
	// polish follows a rough arrival with an exact one, and quiet holds the window's picture until then.
	polish, quiet bool
	shown         time.Time // when the window last changed
}

// position returns the input's frame that is on show, or soon will be.
func (s *sandbox) position() int {
	switch p := &s.playback; {
	case p.goal != nil:
		return p.goal.frame
	case p.next != nil || s.loader.rewinding():
		return 0
	default:
		return max(p.head-1, 0)
	}
}

// here returns the goal that shows the present frame of a changed input at once,
// and then as exactly as it was shown before.
func (s *sandbox) here() *goal {
	p := &s.playback
	exact := !p.astray
	if p.goal != nil {
		exact = !p.goal.rough || p.goal.polish
	}
	frame := s.position()
	return &goal{frame: frame, rough: frame > 0 || !exact || !p.paused, polish: exact && p.paused}
}

// seek pauses on a frame of the input.
func (s *sandbox) seek(g goal) {
	p := &s.playback
	g.frame, g.shown = min(max(g.frame, 0), store.MaxFrames-1), platform.Now()
	fit := g.rough || !p.astray
	p.paused, p.steps, p.goal, s.display.stale = true, 0, &g, true
	switch {
	case p.next != nil || s.loader.rewinding():
		p.looped = false
	case fit && g.frame == p.head-1 && !p.passing && s.buffers()&^s.result.Plan.Buffers == 0:
		p.goal = nil
	case !fit || g.frame < p.head:
		s.request(&load{path: p.content.Input.Path, why: toRewind})
	}
}

// step goes on by a frame. If the frames so far were not those of a capture, it draws them again.
func (s *sandbox) step() {
	p := &s.playback
	if p.goal != nil || s.loader.rewinding() || p.astray && p.steps == 0 && s.remembers() && s.pilot.camera == nil && !s.atLoopsEnd() {
		s.seek(goal{frame: s.position() + 1})
		return
	}
	p.paused = true
	p.steps++
}

func (s *sandbox) stepBack() { s.seek(goal{frame: s.position() + s.playback.steps - 1}) }

// remembers reports whether a frame's pixels can depend on those of the one before.
func (s *sandbox) remembers() bool {
	return *cmp.Or(s.aa, new(s.live.Renderer.Options().AA)) == adapter.AATAA || s.feedsBack()
}

// feedsBack reports whether a post shader reads its own last output.
func (s *sandbox) feedsBack() bool {
	for _, shader := range s.live.Renderer.Scene().Shaders() {
		if shader.Stage == scene.StagePost && shader.Mentions("rc_last") {
			return true
		}
	}
	return false
}

// approach draws frames before the goal for a while, and then the goal's own if it is next.
func (s *sandbox) approach() error {
	p, began := &s.playback, platform.Now()
	g := p.goal
	g.rough = g.rough || s.pace.dirty && p.passing // the user will not wait
	for p.next != nil && g.frame > 0 || p.next == nil && p.head < g.frame {
		if platform.Since(began) > stride {
			if !g.quiet && !g.rough && platform.Since(g.shown) > progressInterval && !s.hidden() && s.result.Plan.Buffers != 0 {
				g.shown = platform.Now()
				return s.present()
			}
			return nil
		}
		if err := s.pass(); err != nil {
			return err
		}
	}
	if p.next != nil || p.head == g.frame {
		p.steps++
	}
	if err := s.frame(); err != nil {
		return err
	}
	switch p.goal = nil; {
	case !g.rough || g.polish && !p.astray:
		s.pace.settle, p.astray = 0, p.astray && s.hidden()
	case g.polish && p.paused:
		s.seek(goal{frame: g.frame, quiet: true})
	default:
		s.pace.drew(s.result.Plan, true, false)
	}
	return nil
}

// pass draws the input's next frame, with pixels only if the goal needs them.
func (s *sandbox) pass() error {
	p := &s.playback
	if err := cmp.Or(s.play(true), s.adjust()); err != nil {
		return err
	}
	var buffers adapter.BufferSet
	switch {
	case !s.remembers():
	case p.goal.rough || s.hidden():
		p.astray, p.gap = true, true
	default:
		buffers = adapter.Buffers(adapter.Color) | s.display.view.Needs()
	}
	s.pace.dirty = false
	return s.drawUnseen(buffers)
}

// drawUnseen draws a frame that is not for the window, and that --frames does not count.
func (s *sandbox) drawUnseen(buffers adapter.BufferSet) (err error) {
	out := s.live.Renderer.Options().Output
	out.Buffers, s.playback.passing = buffers, true
	if s.live.Frames > 0 {
		s.live.Frames++
	}
	if err = s.live.Renderer.SetOutput(out); err == nil {
		s.result, _, err = s.live.Draw(false)
	}
	return err
}

// span returns the number of frames on the timeline: the input's, its longest clip's, or all so far.
func (s *sandbox) span() int {
	p := &s.playback
	frames := max(p.furthest, s.position()+1)
	if p.content.Length < math.MaxInt {
		frames = max(frames, p.content.Length)
	}
	for _, pose := range s.result.Poses {
		if clip, ok := s.live.Renderer.Scene().Asset(pose.Clip).(*scene.Clip); ok {
			frames = max(frames, int(min(math.Ceil(clip.Duration()**p.content.Settings.FPS), store.MaxFrames)))
		}
	}
	return frames
}

// timeline returns what the display shows of it, which is nothing for a still input.
func (s *sandbox) timeline() hud.Timeline {
	if p := &s.playback; s.result == nil || p.content.Length <= 1 && !p.animated {
		return hud.Timeline{}
	}
	return hud.Timeline{Frame: s.position(), Frames: s.span()}
}

// scrub follows a drag that began on the timeline, and reports whether e belongs to one.
// The frame is rough until the button is up.
func (s *sandbox) scrub(e screen.Event) bool {
	p, state := &s.playback, s.window.State()
	if e.Kind == screen.Press && e.Key == screen.MouseLeft && !s.display.quiet && s.hud.OnTimeline(e.At[1], state) {
		p.scrubbed = s.timeline().Frames
	}
	if p.scrubbed == 0 || e.Kind != screen.Move && e.Key != screen.MouseLeft {
		return false
	}
	frame := min(int(float64(e.At[0])/float64(max(state.Width, 1))*float64(p.scrubbed)), p.scrubbed-1)
	s.seek(goal{frame: frame, rough: e.Kind != screen.Release})
	if e.Kind == screen.Release {
		p.scrubbed = 0
	}
	return true
}
