package gltf

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/scene"
)

// Animation describes an animation of the file.
type Animation struct {
	Name string
	// Duration is the time of its last keyframe, in seconds.
	Duration float64
}

// ClipID returns the id of the clip that Ops stores for Animations[i].
func (m *Model) ClipID(p Placement, i int) scene.AssetID {
	return p.orDefault().FirstAsset + m.clips[i]
}

type animation struct {
	Name     string       `json:"name"`
	Channels []channel    `json:"channels"`
	Samplers []keySampler `json:"samplers"`
}

type channel struct {
	Sampler *natural `json:"sampler"`
	Target  struct {
		Node       *natural          `json:"node"`
		Path       scene.ChannelPath `json:"path"`
		Extensions struct {
			Pointer struct {
				Pointer string `json:"pointer"`
			} `json:"KHR_animation_pointer"`
		} `json:"extensions"`
	} `json:"target"`
}

type keySampler struct {
	Input         *natural `json:"input"`
	Output        *natural `json:"output"`
	Interpolation string   `json:"interpolation"`
}

var (
	interpolations = map[string]scene.Interpolation{"": "linear", "LINEAR": "linear", "STEP": "step", "CUBICSPLINE": "cubic_spline"}
	outputFormats  = map[scene.ChannelPath]*format{
		"translation": &keyVectorFormat, "rotation": &keyRotationFormat, "scale": &keyVectorFormat, "weights": &keyWeightFormat,
	}
	readers = map[string]func(*loader, *accessor, pointer) ([]float32, error){
		"SCALAR": flat[[1]float32], "VEC2": flat[mgl32.Vec2], "VEC3": flat[mgl32.Vec3], "VEC4": flat[mgl32.Vec4],
	}
)

// readAnimations adds a clip for each animation. The nodes must be in place.
func (l *loader) readAnimations() error {
	m := l.model
	for i := range l.doc.Animations {
		a, at := &l.doc.Animations[i], pointer("/animations").item(i)
		info := Animation{Name: a.Name}
		var all []scene.Channel // their ids are offsets from those of a Placement
		for k := range a.Channels {
			channels, err := l.channels(a, k, at)
			if err != nil {
				return err
			}
			if len(channels) == 0 {
				l.idle[at.key("channels").item(k).key("target/extensions")] = true
			}
			for _, c := range channels {
				info.Duration = max(info.Duration, float64(c.Times[len(c.Times)-1]))
			}
			all = append(all, channels...)
		}
		m.Animations = append(m.Animations, info)
		m.clips = append(m.clips, m.addAsset(func(id scene.AssetID, p Placement) scene.Op {
			clip := &scene.Clip{Name: info.Name, Channels: slices.Clone(all)}
			for k := range clip.Channels {
				if c := &clip.Channels[k]; c.Material != nil {
					c.Material = new(*c.Material + p.FirstAsset)
				} else {
					c.Object += p.FirstObject
				}
			}
			return &scene.SetClip{Asset: id, Clip: clip}
		}))
	}
	return nil
}

// channels converts channel k of the animation at from: once for each object
// that it moves, which is none if its node is not in the scene.
func (l *loader) channels(a *animation, k int, from pointer) (out []scene.Channel, err error) {
	c, at := &a.Channels[k], from.key("channels").item(k)
	path := c.Target.Path
	if c.Target.Extensions.Pointer.Pointer != "" && path == "pointer" {
		return l.pointerChannels(a, k, from)
	}
	if c.Target.Node == nil || outputFormats[path] == nil {
		l.flaw(at, "the channel is ignored: it does not target a node's translation, rotation, scale or weights")
		return nil, nil
	}
	n, _, err := follow(l.nodes, "nodes", c.Target.Node, at.key("target/node"))
	if err != nil {
		return nil, err
	}
	s, _, err := follow(a.Samplers, "samplers", c.Sampler, at.key("sampler"))
	if err != nil {
		return nil, err
	}
	index := int(*c.Target.Node)
	objects, perKey := []int{index}, 1
	switch {
	case n.depth == 0:
		return nil, nil
	case l.isEmpty(s.Input):
		l.flaw(at, "the channel is ignored: its accessor of times is empty")
		return nil, nil
	case path == "weights" && n.targets == 0:
		l.flaw(at, "the channel is ignored: node %d has no morph targets", index)
		return nil, nil
	case path == "weights":
		objects, perKey = n.morphed, n.targets
	case n.matrix:
		return nil, at.key("target").errorf("node %d has a matrix that shears or flattens, so its %s cannot be animated", index, path)
	}
	keys, err := l.keyframes(s, path, outputFormats[path], perKey, from.key("samplers").item(int(*c.Sampler)))
	if err != nil {
		return nil, err
	}
	for _, id := range objects {
		keys.Object, keys.Node = scene.ObjectID(id), index
		out = append(out, keys)
	}
	return out, nil
}

// keyframes reads a sampler whose output has perKey elements for each value.
func (l *loader) keyframes(s *keySampler, path scene.ChannelPath, f *format, perKey int, at pointer) (c scene.Channel, err error) {
	c = scene.Channel{Path: path, Interpolation: interpolations[s.Interpolation]}
	if c.Interpolation == "" {
		return c, at.key("interpolation").errorf("%q is not LINEAR, STEP or CUBICSPLINE", s.Interpolation)
	}
	if c.Times, _, err = l.keyList(s.Input, &keyTimeFormat, at.key("input")); err != nil {
		return c, err
	}
	var count int
	output := at.key("output")
	if c.Values, count, err = l.keyList(s.Output, f, output); err != nil {
		return c, err
	}
	if s.Interpolation == "CUBICSPLINE" {
		perKey *= 3 // a tangent lies on each side of the value
	}
	if want := perKey * len(c.Times); count != want {
		return c, output.errorf("accessor %d has %d elements, but %d keyframes need %d", *s.Output, count, len(c.Times), want)
	}
	for k := 0; path == "rotation" && k < len(c.Times); k++ {
		q := mgl32.Vec4(c.Values[4*(k*perKey+perKey/2):])
		if !isRotation(q) {
			return c, output.errorf("keyframe %d, %v, is not a unit quaternion", k, q)
		}
		l.warnOfLength(q, output)
	}
	err = l.mendTimes(&c, at.key("input"))
	return c, err
}

// keyList returns the numbers of an accessor, and how many elements they make.
func (l *loader) keyList(index *natural, f *format, from pointer) (numbers []float32, count int, err error) {
	if index == nil {
		return nil, 0, from.errorf("this index into accessors is required")
	}
	a, at, err := l.accessor(*index, f, from)
	if err != nil {
		return nil, 0, err
	}
	numbers, err = l.numbers.Get(*index, func() ([]float32, error) { return readers[a.Type](l, a, at) })
	return numbers, int(a.Count), err
}
