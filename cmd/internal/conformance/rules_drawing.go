package conformance

import (
	"context"
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter"
	"rendercap/scene"
)

func judgeBuffers(p *probe) {
	p.with(p.options(), func(s *stage) {
		c := cardAt(1, red, -1, 1, -4)
		s.apply("a card", spawn(c)...)
		all := s.Options().Buffers
		var sets []adapter.BufferSet
		for b := range all.All() {
			sets = append(sets, adapter.Buffers(b))
		}
		for _, set := range append(sets, 0, all) {
			s.output(func(o *adapter.Output) { o.Buffers = set })
			s.expect("asked for "+set.String(), picture{cards: []card{c}})
		}
	})
}

func judgeBackground(s *stage) {
	s.show("opaque")
	s.output(func(o *adapter.Output) { o.Background = mgl32.Vec4{0.7, 0.4, 0.1, 0.6} })
	s.show("translucent")
}

func judgeGeometry(s *stage) {
	s.show("three cards",
		cardAt(1, red, -2, 1.5, -4),
		cardAt(2, green, 1, -0.5, -3).then(mgl32.HomogRotate3DY(-0.9)).then(mgl32.HomogRotate3DZ(0.3)),
		cardAt(1<<24+1, blue, 6, 5, -8).then(mgl32.Scale3D(2, 1, 1))) // an id that no float32 holds
}

func judgeOcclusion(s *stage) {
	// They pass through each other, so no order of drawing hides the right parts.
	s.show("crossed cards",
		cardAt(1, red, 0, 0.2, -3).then(mgl32.HomogRotate3DY(0.7)),
		cardAt(2, green, 0, -0.2, -3).then(mgl32.HomogRotate3DY(-0.7)))
}

func judgeCulling(s *stage) {
	away := mgl32.HomogRotate3DY(math.Pi)
	both := cardAt(2, green, 0, 0, -4).then(away)
	both.doubleSided = true
	s.show("a back, a double-sided back and a mirrored front",
		cardAt(1, red, -3, 0, -4).then(away), both, cardAt(3, blue, 3, 0, -4).then(mgl32.Scale3D(-1, 1, 1)))
}

func judgeClipping(s *stage) {
	floor := cardAt(1, green, 0, -0.3, 0).then(mgl32.HomogRotate3DX(-math.Pi / 2))
	ceiling := cardAt(2, blue, 0, 5, 0).then(mgl32.HomogRotate3DX(math.Pi / 2))
	floor.half, ceiling.half = 2, 2*far
	s.show("a floor and a ceiling from behind the camera", floor, ceiling)
}

func judgeAlpha(s *stage) {
	with := func(c card, mode scene.AlphaMode, alpha float32) card {
		c.alpha, c.color[3] = mode, alpha
		return c
	}
	s.show("opaque, masked and blended cards",
		with(cardAt(1, red, 0, 0, -4), scene.AlphaOpaque, 0.2),
		with(cardAt(2, green, -3, 0, -4), scene.AlphaMask, 0.2),
		with(cardAt(3, green, 3, 0, -4), scene.AlphaMask, 0.8),
		with(cardAt(4, blue, 0, 1, -3), scene.AlphaBlend, 0.4),
		with(cardAt(5, green, 0, -1, -5), scene.AlphaBlend, 0.6))
}

func judgePoses(s *stage) {
	cards, ops := posed()
	s.expect("a morphed and a skinned card", picture{cards: cards}, ops...)
}

func judgeGlyphs(p *probe) {
	if !p.offers(adapter.Color, adapter.ID) {
		return
	}
	o := p.options()
	o.Buffers &= adapter.Buffers(adapter.Color, adapter.ID)
	p.with(o, func(s *stage) {
		want := picture{
			cards:  []card{cardAt(1, red, 0, 0, -2)},
			sheets: []sheet{{id: 101, x: 5, y: 3, blue: 40}, {id: 102, x: 34, y: 20, front: true, blue: 220}},
		}
		s.expect("a back and a front layer", want, append(spawn(want.cards...), bind(want.sheets...)...)...)
		s.expect("banks swapped between slots", want, &scene.MoveGlyphs{Asset: 101, Slot: 2})
		want.sheets[0].blue = 130
		s.expect("a bank replaced", want, want.sheets[0].bank(7))
	})
}

func judgeMotion(p *probe) {
	if !p.offers(adapter.Motion) {
		return
	}
	p.with(p.options(), func(s *stage) {
		c, step := cardAt(1, red, 0, 0, -4), mgl32.Vec3{0.5, 0.25, 0.1}
		s.show("the first frame", c)
		c = c.then(mgl32.Translate3D(step.Elem()))
		c.step = step
		s.expect("a card that moves", picture{cards: []card{c}}, &scene.Update{ID: c.id, Props: c.props()})
	})
}

func judgeAssets(s *stage) {
	c := cardAt(1, red, 0, 0, -4)
	s.show("a card", c)
	c.half = 2
	s.expect("its mesh replaced", picture{cards: []card{c}}, c.mesh())
	c.color = green
	s.expect("its material replaced", picture{cards: []card{c}}, c.material())
	s.expect("both released", picture{}, &scene.Remove{ID: c.id}, &scene.Release{Asset: 1}, &scene.Release{Asset: -1})
	s.show("their ids used again", cardAt(1, blue, 1, 0, -4))
	c.half = 3
	s.expect("a snapshot", picture{cards: []card{c}}, append([]scene.Op{&scene.Clear{}, camera()}, spawn(c)...)...)
}

func judgeResize(s *stage) {
	c := cardAt(1, red, -0.5, 0.5, -3)
	s.show("the first size", c)
	for _, size := range [][2]int{{1, 1}, {97, 53}, {13, 31}} {
		s.output(func(o *adapter.Output) { o.Width, o.Height = size[0], size[1] })
		s.expect(fmt.Sprintf("%dx%d", size[0], size[1]), picture{cards: []card{c}})
	}
}

// judgeSlots draws a frame in each slot, each with a new mesh and material under
// the same ids, and looks at none until all are drawn.
func judgeSlots(p *probe) {
	if !p.offers(surfaceBuffers...) {
		return
	}
	run := new(relay)
	for i, color := range []mgl32.Vec4{red, green, blue} {
		run.cards[i] = cardAt(1, color, 0, 0, -4)
		run.cards[i].half = float32(i + 1)
	}
	o := p.options()
	o.InFlight = len(run.cards)
	p.with(o, func(s *stage) {
		s.apply("a card", spawn(run.cards[0])...)
		if s.try("a run", func() error { return s.Run(context.Background(), run, len(run.cards), run) }) {
			for i, frame := range run.frames {
				s.compare(fmt.Sprint("slot ", i), &o.Output, frame, picture{cards: run.cards[i : i+1]})
			}
		}
	})
}

// relay is the source and the sink of judgeSlots. It keeps the engine's frames,
// which last until their slots are used again.
type relay struct {
	cards  [3]card
	frames [3]*adapter.Frame
	sent   int
}

func (r *relay) Next(frame int) (*scene.Delta, error) {
	if frame < r.sent {
		return nil, nil
	}
	r.sent++
	return &scene.Delta{Ops: []scene.Op{r.cards[frame].mesh(), r.cards[frame].material()}}, nil
}

func (*relay) Delta(int, *scene.Delta, uint64, *adapter.Rejected) error { return nil }

func (r *relay) Frame(result *adapter.Result) error {
	r.frames[result.Plan.Frame] = result.Frame
	return nil
}
