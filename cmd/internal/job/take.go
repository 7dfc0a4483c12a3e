package job

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"rendercap/scene"
	"rendercap/scene/scenario"
)

// orbitSeconds is how long a turn of --orbit takes in a run with no set end.
const orbitSeconds = 12

// Take is one playing of an input from its start, which a [Live] run can switch to.
type Take struct {
	// Path is the input's; empty for the demo.
	Path string
	// Settings are complete.
	Settings Settings
	// Length is the number of frames after which no delta comes.
	Length int
	// Flaw is the first unexpected rejection that frame 0 will meet, or nil.
	Flaw error

	input   *Input
	content Content
	opening []*scene.Delta // those of frame 0 that are still to be given
	warned  int            // how many of the reader's warnings have been given
}

// LoadTake loads the input at path, or the demo if that is empty, and tries
// its first frame on a scratch scene. Defaults stand between the input's own
// settings and the usual ones. The caller closes the Take.
func LoadTake(path string, given, defaults Settings) (*Take, error) {
	t := &Take{Path: path, input: Demo()}
	if path != "" {
		t.input = Open(path)
	}
	turn := given.Frames
	given.Frames = nil // it ends the run, not the input
	_, asked, err := t.input.resolve(given)
	if err != nil {
		return nil, err
	}
	t.Settings = asked.Over(defaults).Over(Defaults())
	t.Settings.Mission = cmp.Or(asked.Mission, &t.input.Name)
	s := &t.Settings
	t.Length = *s.Frames
	if *s.Orbit {
		s.Frames, t.Length = cmp.Or(turn, new(int(math.Ceil(orbitSeconds**s.FPS)))), math.MaxInt
	}
	if t.content, err = t.input.Load(*s); err == nil {
		err = t.rehearse()
	}
	if err != nil {
		t.Close()
		return nil, err
	}
	return t, nil
}

// rehearse finds what would go wrong before the first frame is drawn.
func (t *Take) rehearse() error {
	if t.content.reader != nil && t.Path != "" {
		frames, err := scenario.CountFrames(t.Path) // also finds a file that is cut short
		if err != nil {
			return err
		}
		t.Length = max(t.Length, frames)
	}
	name, scratch := cmp.Or(t.Path, t.input.Name), scene.NewWithSlots(*t.Settings.GlyphSlots)
	follow(t.content.Source, scratch)
	defer follow(t.content.Source, nil)
	for {
		d, err := t.content.Source.Next(0)
		if err != nil {
			return err
		}
		if d == nil {
			break
		}
		t.opening = append(t.opening, new(*d))
		_, err = scratch.Apply(d)
		if r, ok := errors.AsType[*scene.Rejection](err); ok {
			if t.Flaw == nil && d.Expect != scene.CodeAny && d.Expect != r.Code {
				t.Flaw = fmt.Errorf("%s: %w", name, r)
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

// Name returns the input's base name.
func (t *Take) Name() string { return t.input.Name }

// Source returns the deltas, under the camera flags. World is the scene that they go to.
func (t *Take) Source(world *scene.Scene) scene.Source {
	follow(t.content.Source, world)
	if t.input.ownCamera {
		return override(rehearsed{t}, world, t.Settings)
	}
	return rehearsed{t}
}

// rehearsed gives the deltas that were tried, and then the rest.
type rehearsed struct{ *Take }

func (r rehearsed) Next(frame int) (*scene.Delta, error) {
	if len(r.opening) == 0 {
		return r.content.Source.Next(frame)
	}
	d := r.opening[0]
	r.opening[0], r.opening = nil, r.opening[1:]
	return d, nil
}

// Warnings returns those that have come up since the last call.
func (t *Take) Warnings() []string {
	warnings := t.content.Warnings
	t.content.Warnings = nil
	if r := t.content.reader; r != nil {
		all := r.Warnings()
		warnings, t.warned = append(warnings, all[t.warned:]...), len(all)
	}
	return warnings
}

// Close closes the input's file.
func (t *Take) Close() { t.content.close() }

// StartLive is [StartLive] with the Take's settings. The Take's own deltas place
// the camera, and size and AA are only the first values, which ops may change.
func (t *Take) StartLive(o LiveOptions) (*Live, error) {
	return StartLive(o.forTakes(), Peer{Header: t.Settings.header()})
}

// CheckForTakes refuses what [Take.StartLive] would, before there is a window to start it in.
func (o LiveOptions) CheckForTakes() error {
	if o.Settings.Export != nil || o.Settings.ExportFrames != nil || o.Settings.Reference != nil {
		return errors.New("a window cannot export; use --record FILE, then: rendercap capture FILE --export engine-native")
	}
	if name := o.Settings.Adapter; name != nil && *name != "vulkan" {
		return errWindowAdapter(*name)
	}
	o = o.forTakes()
	o.Settings.Kinds = nil // an excerpt has a folder of its own
	return o.Check()
}

// forTakes leaves out the settings that each take brings with it.
func (o LiveOptions) forTakes() LiveOptions {
	s := &o.Settings
	s.Size, s.AA, s.Animation = nil, nil, nil
	s.Eye, s.Target, s.FOV, s.Camera, s.Orbit = nil, nil, nil, nil, nil
	return o
}
