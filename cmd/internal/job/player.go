package job

import (
	"cmp"
	"context"

	"rendercap/adapter"
	"rendercap/capture/store"
	"rendercap/renderer"
	"rendercap/scene"
)

// Player replays scenarios from frame 0, one after another, on one device. Each
// gives the pixels that a run of its own would.
type Player struct {
	host        Host
	environment environment
}

// Replay is one run of a [Player].
type Replay struct {
	// Settings are complete. The environment is the Player's.
	Settings Settings
	Source   scene.Source
	// Sink is given frames First to Last.
	First, Last int
	Sink        adapter.Sink
	// Steered is given each op that the flags add to Source.
	Steered func(frame int, op scene.Op)
}

// NewPlayer takes complete settings. The device opens with the first replay.
func NewPlayer(s Settings) (*Player, error) {
	light, err := loadEnvironment(s)
	return &Player{environment: light}, err
}

// Play runs a replay.
func (p *Player) Play(ctx context.Context, r Replay) error {
	r.Settings.Environment = nil // already loaded
	in := &Input{ownCamera: true, Load: func(Settings) (Content, error) { return Content{Source: r.Source}, nil }}
	j, err := p.host.Start(in, r.Settings)
	if err != nil {
		return err
	}
	err = store.Cause(r.run(ctx, j.Renderer, tap{p.environment.over(j.Source), r.Steered}))
	_, closeErr := j.Close()
	return cmp.Or(err, closeErr)
}

func (r Replay) run(ctx context.Context, loop *renderer.Renderer, source scene.Source) error {
	if err := loop.Skip(ctx, source, r.First, nil); err != nil {
		return err
	}
	return loop.Run(ctx, source, r.Last+1-r.First, r.Sink)
}

// Close closes the device.
func (p *Player) Close() error {
	_, err := p.host.Close()
	return err
}

// tap is a source that shows the ops of its derived deltas.
type tap struct {
	scene.Source
	show func(frame int, op scene.Op)
}

func (t tap) Next(frame int) (*scene.Delta, error) {
	d, err := t.Source.Next(frame)
	if d != nil && d.Derived {
		for _, op := range d.Ops {
			t.show(frame, op)
		}
	}
	return d, err
}
