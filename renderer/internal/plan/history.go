package plan

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter"
	"rendercap/scene"
)

// history remembers enough of the last frame to say how the next stands to it.
type history struct {
	output    adapter.Output
	breaks    scene.Breaks
	hash      scene.Hash
	time      float64 // seconds
	particles int
	length    int
}

// reset returns why the next frame has no history, if it has none.
func (h *history) reset(out *adapter.Output, breaks scene.Breaks) adapter.Reset {
	switch was := &h.output; {
	case was.Width == 0:
		return adapter.ResetStart
	case out.Width != was.Width || out.Height != was.Height:
		return adapter.ResetResize
	case breaks.Clears != h.breaks.Clears:
		return adapter.ResetResync
	case breaks.Cuts != h.breaks.Cuts:
		return adapter.ResetCut
	case out.AA != was.AA || out.Exposure != was.Exposure || out.Export != was.Export ||
		out.Skybox != was.Skybox || out.Anisotropy != was.Anisotropy || out.Shadows != was.Shadows:
		return adapter.ResetMode
	}
	return ""
}

// finish completes the History of a plan that has its Reset and its particles.
func (h *history) finish(plan *adapter.Plan, s *scene.Scene) {
	now := history{plan.Output, s.Breaks(), s.Hash(), plan.Time, len(plan.Particles), h.length + 1}
	if plan.PreviousTime = h.time; plan.History.Reset != "" {
		now.length, plan.PreviousTime = 0, plan.Time
		for i := range plan.Particles {
			p := &plan.Particles[i]
			p.Previous, p.PreviousSize = p.Position, p.Size
		}
	}
	plan.History.Length = now.length
	// The hash leaves out particles, which rest only while the clock does.
	emits := slices.ContainsFunc(plan.Effects, func(e adapter.Effect) bool { return e.Emitted > 0 })
	rest := now.particles == h.particles && (now.particles == 0 || now.time == h.time && !emits)
	plan.History.Still = now.length > 0 && now.hash == h.hash && rest
	*h = now
}

// jitter returns a frame's shift, in pixels. It follows from the frame's number
// alone, so that it is the same in every run.
func jitter(plan *adapter.Plan) mgl32.Vec2 {
	if plan.AA != adapter.AATAA {
		return mgl32.Vec2{}
	}
	i := plan.Frame%adapter.JitterPhases + 1
	return mgl32.Vec2{halton(i, 2) - 0.5, halton(i, 3) - 0.5}
}

// halton mirrors the digits of i about the point.
func halton(i, base int) (v float32) {
	for place := 1 / float32(base); i > 0; i, place = i/base, place/float32(base) {
		v += float32(i%base) * place
	}
	return v
}
