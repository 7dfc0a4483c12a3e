package scene

import (
	"cmp"
	"errors"
	"fmt"
	"math"
)

// Clip is a keyframed animation. An [Animator] poses the objects of those that play.
type Clip struct {
	Name     string    `json:"name,omitzero"`
	Channels []Channel `json:"channels"`
	// Playback is nil unless the clip plays. [Play] and [StopClip] store a copy
	// of the clip that differs in this alone.
	Playback *Playback `json:"playback,omitzero"`

	// The keyframes are sealed apart, so that playing does not read them again.
	original     *Clip // whose keys stand for this copy's
	keys, sealed sealed
	keyBytes     int // known once keys is sealed

	keyframes map[string]string // the digest of each channel, if that is all that is known
}

// Playback maps the scene's time to a clip's.
type Playback struct {
	// Start is the scene's time at the clip's 0, in seconds.
	Start float64 `json:"start"`
	// Speed is the clip's seconds for each of the scene's; below 0 it runs backwards.
	Speed float64 `json:"speed"`
	// Loop repeats the clip, before Start too. Without it the ends hold.
	Loop bool `json:"loop"`
}

// at returns the time in a clip of some duration at a time of the scene.
func (p *Playback) at(time, duration float64) float64 {
	t := (time - p.Start) * p.Speed
	if p.Loop {
		if t = math.Mod(t, duration); t < 0 {
			t += duration
		}
	}
	if math.IsNaN(t) { // a loop of no length, or an overflow
		return 0
	}
	return max(0, min(t, duration))
}

// Duration returns the time of the last keyframe, in seconds.
func (c *Clip) Duration() float64 {
	var end float32
	for i := range c.Channels {
		if times := c.Channels[i].Times; len(times) > 0 {
			end = max(end, times[len(times)-1])
		}
	}
	return float64(end)
}

// SetClip adds or replaces a clip.
type SetClip struct {
	Asset AssetID `json:"asset"`
	*Clip
}

// Kind returns "clip".
func (*SetClip) Kind() string { return "clip" }

func (op *SetClip) apply(s *Scene) error { return setAsset(s, op.Asset, op.Clip) }

func (*Clip) noun() string       { return "clip" }
func (c *Clip) op(id AssetID) Op { return &SetClip{id, c} }

// Digest returns the SHA-256 of the content, playback included.
func (c *Clip) Digest() Hash { return c.sealed.sum(c.seal()) }

func (c *Clip) seal() error {
	source := c.source()
	return c.sealed.do(func() error {
		if p := c.Playback; p != nil && (p.Start*0 != 0 || p.Speed*0 != 0) {
			return errors.New("start and speed must be finite")
		}
		return source.keys.do(source.checkKeys, source.hashKeys)
	}, func(d *digester) {
		hashSlice(d, source.keys.digest[:])
		d.json(c.Playback)
	})
}

func (c *Clip) source() *Clip {
	if c.original != nil {
		return c.original
	}
	return c
}

func (c *Clip) withPlayback(p *Playback) *Clip {
	return &Clip{Name: c.Name, Channels: c.Channels, Playback: p, original: c.source()}
}

func (c *Clip) checkKeys() error {
	for i := range c.Channels {
		if err := c.Channels[i].check(); err != nil {
			return fmt.Errorf("channel %d: %w", i, err)
		}
		c.keyBytes += channelBytes + sizeOf(c.Channels[i].Times) + sizeOf(c.Channels[i].Values)
	}
	return checkName(c.Name)
}

func (c *Clip) hashKeys(d *digester) {
	hashSlice(d, []byte(c.Name))
	for i := range c.Channels {
		ch := &c.Channels[i]
		hashSlice(d, []int64{int64(ch.Object), int64(ch.Node)})
		hashSlice(d, []byte(ch.Path))
		hashSlice(d, []byte(cmp.Or(ch.Interpolation, Linear)))
		hashSlice(d, ch.Times)
		hashSlice(d, ch.Values)
	}
}
