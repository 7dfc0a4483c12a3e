package job

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"rendercap/scene"
)

// orbitSeconds is how long a turn of --orbit takes in a run with no set end.
const orbitSeconds = 12

// Preloaded is content whose first frame has been tried, for a window to switch to.
type Preloaded struct {
	Content
	// Length is the number of frames after which no delta comes.
	Length int
	// Flaw is the first unexpected rejection that frame 0 will meet, or nil.
	Flaw error
	// SetsAnisotropy is true if a flag or the input gives it.
	SetsAnisotropy bool

	environment *environment   // nil unless a flag or a bundle gives one
	opening     []*scene.Delta // those of frame 0 that are still to be given
}

// Preload loads the input, and tries its first frame on a scratch scene. Defaults
// stand between the input's own settings and the usual ones. The caller closes the result.
func (in *Input) Preload(given, defaults Settings) (*Preloaded, error) {
	turn := given.Frames
	given.Frames = nil // it ends the run, not the input
	_, asked, err := in.resolve(given)
	if err != nil {
		return nil, err
	}
	if in.isBundle { // a window has its own engine, and exports nothing
		asked, turn = asked.Without(Exporting), cmp.Or(turn, asked.Frames)
		asked.Adapter = given.Adapter
	}
	s := asked.Over(defaults).Over(Defaults())
	s.Mission = cmp.Or(asked.Mission, &in.Name)
	p := &Preloaded{Length: *s.Frames, SetsAnisotropy: asked.Anisotropy != nil}
	if *s.Orbit {
		s.Frames, p.Length = cmp.Or(turn, new(int(math.Ceil(orbitSeconds**s.FPS)))), math.MaxInt
	}
	if in.Files != nil {
		in.Files.KeepOrigins = true // for recordings and excerpts
	}
	if s.Environment != nil {
		own, err := loadEnvironment(s, in.Files)
		if err != nil {
			return nil, err
		}
		p.environment = &own
	}
	if p.Content, err = in.load(s); err == nil {
		p.adopt(in, s)
		err = p.rehearse()
	}
	if err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

// LightAs has the run light its next scene as p asks.
func (r *Run) LightAs(p *Preloaded) { r.environment = orZero(p.environment) }

// rehearse finds what would go wrong before the first frame is drawn.
func (p *Preloaded) rehearse() error {
	if p.reader != nil && p.Input.Path != "" {
		frames, err := p.Input.script.countFrames(p.Settings) // also finds a file that is cut short
		if err != nil {
			return err
		}
		p.Length = max(p.Length, frames)
	}
	name, scratch := cmp.Or(p.Input.Path, p.Input.Name), scene.NewWithSlots(*p.Settings.GlyphSlots)
	p.follow(scratch)
	defer p.follow(nil)
	for {
		d, err := p.Source.Next(0)
		if err != nil {
			return err
		}
		if d == nil {
			break
		}
		p.opening = append(p.opening, new(*d))
		_, err = scratch.Apply(d)
		if r, ok := errors.AsType[*scene.Rejection](err); ok {
			if p.Flaw == nil && d.Expect != scene.CodeAny && d.Expect != r.Code {
				p.Flaw = fmt.Errorf("%s: %w", name, r)
			}
		} else if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	_, layers := scratch.Bound()
	for i := range layers {
		if _, _, err := scratch.ResolveGlyphs(i); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

// Deltas returns the deltas, under the camera and shader flags. World is the scene that they go to.
func (p *Preloaded) Deltas(world *scene.Scene) scene.Source {
	p.follow(world)
	if p.Input.ownCamera {
		return p.withPasses(override(p, world, p.Settings), world)
	}
	return p.withPasses(p, world)
}

// Next gives the deltas that were tried, and then the rest.
func (p *Preloaded) Next(frame int) (*scene.Delta, error) {
	if len(p.opening) == 0 {
		return p.Source.Next(frame)
	}
	d := p.opening[0]
	p.opening[0], p.opening = nil, p.opening[1:]
	return d, nil
}

// NewWarnings returns those that have come up since the last call.
func (p *Preloaded) NewWarnings() []string {
	warnings := slices.Concat(p.Warnings, p.lateWarnings())
	p.Warnings = nil
	return warnings
}
