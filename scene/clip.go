package scene

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"maps"
	"math"
	"slices"
	"strconv"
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
		hashSlice(d, []int64{ch.id(), int64(ch.Node)})
		hashSlice(d, []byte(ch.Path))
		hashSlice(d, []byte(cmp.Or(ch.Interpolation, Linear)))
		hashSlice(d, ch.Times)
		hashSlice(d, ch.Values)
		if len(ch.With) > 0 {
			hashSlice(d, ch.With)
		}
	}
}

// Play starts a clip, or starts it anew. Give Asset, or ID.
type Play struct {
	Asset *AssetID `json:"asset,omitzero"`
	// ID is an object that owns clips, such as a model's root. One of them
	// plays, and the others stop.
	ID ObjectID `json:"id,omitzero"`
	// Clip is a name or else an index among that object's clips; empty is the first.
	Clip string `json:"clip,omitzero"`
	// Start, Speed and Loop are as in [Playback]. They default to the next
	// frame's time, 1 and true.
	Start *float64 `json:"start,omitzero"`
	Speed *float64 `json:"speed,omitzero"`
	Loop  *bool    `json:"loop,omitzero"`
}

// StopClip stops a clip, or all that an object owns. Objects keep their last pose.
type StopClip struct {
	Asset *AssetID `json:"asset,omitzero"`
	ID    ObjectID `json:"id,omitzero"`
}

// Kind returns "play".
func (*Play) Kind() string { return "play" }

// Kind returns "stop_clip".
func (*StopClip) Kind() string { return "stop_clip" }

func (op *Play) apply(s *Scene) error {
	if op.Asset != nil && op.Clip != "" {
		return errors.New("clip goes with id, not with asset")
	}
	ids, err := s.clips(op.Asset, op.ID)
	if err != nil {
		return err
	}
	chosen, err := op.choose(s, ids)
	if err != nil {
		return err
	}
	p := &Playback{Start: s.tx.time, Speed: 1, Loop: true}
	assign(&p.Start, op.Start)
	assign(&p.Speed, op.Speed)
	assign(&p.Loop, op.Loop)
	if err := s.stopClips(ids); err != nil {
		return err
	}
	return setAsset(s, chosen, s.assets[chosen].(*Clip).withPlayback(p))
}

// choose picks the clip that op names from ids.
func (op *Play) choose(s *Scene, ids []AssetID) (AssetID, error) {
	if len(ids) == 0 {
		return NoAsset, reject(CodeUnknownAsset, "object %d owns no clips", op.ID)
	}
	if op.Clip == "" {
		return ids[0], nil
	}
	names := make([]string, len(ids))
	for i, id := range ids {
		names[i] = s.assets[id].(*Clip).Name
	}
	if i := slices.Index(names, op.Clip); i >= 0 {
		return ids[i], nil
	}
	if i, err := strconv.Atoi(op.Clip); err == nil && i >= 0 && i < len(ids) {
		return ids[i], nil
	}
	return NoAsset, reject(CodeUnknownAsset, "object %d has no clip %q; want one of %q, or an index below %d", op.ID, op.Clip, names, len(ids))
}

func (op *StopClip) apply(s *Scene) error {
	ids, err := s.clips(op.Asset, op.ID)
	if err != nil {
		return err
	}
	return s.stopClips(ids)
}

// clips lists the one clip given, or those that an object owns.
func (s *Scene) clips(asset *AssetID, owner ObjectID) ([]AssetID, error) {
	if (asset == nil) == (owner == 0) {
		return nil, errors.New("give asset or id, but not both")
	}
	if asset != nil {
		_, err := findAsset[*Clip](s, *asset)
		return []AssetID{*asset}, err
	}
	n, err := s.node(owner)
	if err != nil {
		return nil, err
	}
	var ids []AssetID
	for _, id := range n.Owns {
		if _, ok := s.assets[id].(*Clip); ok {
			ids = append(ids, id)
		}
	}
	return ids, nil
}

func (s *Scene) stopClips(ids []AssetID) error {
	for _, id := range ids {
		if c := s.assets[id].(*Clip); c.Playback != nil {
			if err := setAsset(s, id, c.withPlayback(nil)); err != nil {
				return err
			}
		}
	}
	return nil
}

// Clips yields the scene's clips, ascending by id.
func (s *Scene) Clips() iter.Seq2[AssetID, *Clip] {
	return func(yield func(AssetID, *Clip) bool) {
		for _, id := range slices.Sorted(maps.Keys(s.assets)) {
			if c, ok := s.assets[id].(*Clip); ok && !yield(id, c) {
				return
			}
		}
	}
}
