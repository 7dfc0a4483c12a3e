package scene

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

// Pose is the state of an object that a clip drives, in its parent's space.
type Pose struct {
	Clip   AssetID
	Node   int
	Object ObjectID
	// SampleTime is in seconds from the clip's 0.
	SampleTime float64
	Position   mgl32.Vec3
	Rotation   mgl32.Vec4
	Scale      mgl32.Vec3
	Weights    []float32
}

// Animator turns the clips that play into deltas. Its zero value is ready.
type Animator struct {
	// The fields below hold while this scene keeps this layout.
	scene  *Scene
	layout uint64

	clips  []playingClip
	poses  []Pose
	posing []posing // beside poses
	driven []driven
	moves  int // how many of the delta's ops pose objects; those of driven follow
	delta  Delta
}

type playingClip struct {
	id       AssetID
	playback *Playback
	duration float64
	time     float64 // of the last sample
	tracks   []track
}

// track is a channel and the memory of the op that it writes to.
type track struct {
	channel *Channel
	out     []float32
}

// posing says where a Pose's values come from.
type posing struct {
	clip   int // in Animator.clips
	object *Object
	update *Update
}

// Pose returns the derived delta that poses s at a time in seconds, or nil if
// there is nothing to do, and a Pose for each clip and object that it moves. Where
// clips drive the same property, the highest asset id wins. Both results are valid
// until the next call, which allocates nothing for poses while the scene's layout stands.
func (a *Animator) Pose(s *Scene, time float64) (*Delta, []Pose) {
	a.follow(s)
	for i := range a.clips {
		c := &a.clips[i]
		c.time = c.playback.at(time, c.duration)
		for _, t := range c.tracks {
			t.channel.sample(c.time, t.out)
		}
	}
	for i, from := range a.posing {
		p, o, u := &a.poses[i], from.object, from.update
		p.SampleTime = a.clips[from.clip].time
		p.Position, p.Rotation, p.Scale, p.Weights = o.Position, o.Rotation, o.Scale, u.Weights
		assign(&p.Position, u.Position)
		assign(&p.Rotation, u.Rotation)
		assign(&p.Scale, u.Scale)
		if u.Weights == nil {
			p.Weights = o.Weights
		}
	}
	a.delta.Time, a.delta.Ops = time, a.delta.Ops[:a.moves]
	for i := range a.driven {
		a.delta.Ops = a.driven[i].appendOps(a.delta.Ops, s)
	}
	if len(a.delta.Ops) == 0 {
		return nil, nil
	}
	return &a.delta, a.poses
}

// Runs reports whether a clip that drives something will go on from a time in seconds.
func (a *Animator) Runs(s *Scene, time float64) bool {
	a.follow(s)
	return slices.ContainsFunc(a.clips, func(c playingClip) bool {
		p, at := c.playback, c.playback.at(time, c.duration)
		return len(c.tracks) > 0 && c.duration > 0 && (p.Speed > 0 && (p.Loop || at < c.duration) || p.Speed < 0 && (p.Loop || at > 0))
	})
}

// follow makes one Update for each driven object, and points the channels at it,
// unless the scene's layout has stood still.
func (a *Animator) follow(s *Scene) {
	if a.scene == s && a.layout == s.layout {
		return
	}
	*a = Animator{scene: s, layout: s.layout, delta: Delta{Index: -1, Derived: true}}
	var ids []AssetID
	for id, asset := range s.assets {
		if c, ok := asset.(*Clip); ok && c.Playback != nil {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	last, places := map[ObjectID]posing{}, map[Part]int{} // the places are in a.driven
	for index, id := range ids {
		clip := s.assets[id].(*Clip)
		playing := playingClip{id: id, playback: clip.Playback, duration: clip.Duration()}
		for i := range clip.Channels {
			c := &clip.Channels[i]
			part, object := c.Target(), s.Object(c.Object)
			// The camera can change its parent while the layout stands.
			if part.Class != ClassCamera && c.rests(s) {
				continue
			}
			if !c.Path.poses() {
				if _, seen := places[part]; !seen {
					places[part], a.driven = len(a.driven), append(a.driven, driven{part: part})
				}
				t, d := track{c, make([]float32, c.width())}, &a.driven[places[part]]
				playing.tracks, d.tracks = append(playing.tracks, t), append(d.tracks, t)
				continue
			}
			from, seen := last[c.Object]
			if !seen {
				from = posing{object: object, update: &Update{ID: c.Object}}
				a.delta.Ops = append(a.delta.Ops, from.update)
			}
			if !seen || from.clip != index {
				from.clip = index
				last[c.Object] = from
				a.poses = append(a.poses, Pose{Clip: id, Node: c.Node, Object: c.Object})
				a.posing = append(a.posing, from)
			}
			playing.tracks = append(playing.tracks, track{c, from.update.drive(c)})
		}
		a.clips = append(a.clips, playing)
	}
	a.moves = len(a.delta.Ops)
}

// drive gives p new memory for the property that c drives, and returns it.
func (p *Props) drive(c *Channel) []float32 {
	out := make([]float32, c.width())
	switch c.Path {
	case PathTranslation:
		p.Position = (*mgl32.Vec3)(out)
	case PathRotation:
		p.Rotation = (*mgl32.Vec4)(out)
	case PathScale:
		p.Scale = (*mgl32.Vec3)(out)
	case PathWeights:
		p.Weights = out
	}
	return out
}
