package gltf

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"rendercap/internal/limit"
	"rendercap/scene"
)

const pointerExtension = "KHR_animation_pointer"

// pointee is a property that a pointer can name.
type pointee struct {
	path scene.ChannelPath
	unit float32 // the channel's value for a 1 in the file
}

const (
	lightList = "extensions/KHR_lights_punctual/lights"
	degrees   = 180 / math.Pi
)

// pointees is keyed by a pointer without its first slash and its index.
var pointees = withMaterialPointees(map[string]pointee{
	"nodes/extensions/KHR_node_visibility/visible": {scene.PathVisible, 1},

	lightList + "/color":               {scene.PathLightColor, 1},
	lightList + "/intensity":           {scene.PathLightIntensity, 1},
	lightList + "/range":               {scene.PathLightRange, 1},
	lightList + "/spot/innerConeAngle": {scene.PathLightInnerAngle, degrees},
	lightList + "/spot/outerConeAngle": {scene.PathLightOuterAngle, degrees},

	"cameras/perspective/yfov":   {scene.PathCameraFOV, degrees},
	"cameras/perspective/znear":  {scene.PathCameraNear, 1},
	"cameras/perspective/zfar":   {scene.PathCameraFar, 1},
	"cameras/orthographic/ymag":  {scene.PathCameraHeight, 2},
	"cameras/orthographic/znear": {scene.PathCameraNear, 1},
	"cameras/orthographic/zfar":  {scene.PathCameraFar, 1},

	"materials/" + emissiveStrengthAt: {scene.PathEmissiveStrength, 1},
})

const emissiveStrengthAt = "extensions/KHR_materials_emissive_strength/emissiveStrength"

func withMaterialPointees(table map[string]pointee) map[string]pointee {
	for _, p := range scene.MaterialFactors {
		if p.GLTF != "" {
			table["materials/"+p.GLTF] = pointee{scene.MaterialPath(p, ""), 1}
		}
	}
	for _, p := range scene.MaterialMaps {
		for _, key := range []string{"offset", "rotation", "scale"} {
			table["materials/"+p.GLTF+"/extensions/KHR_texture_transform/"+key] = pointee{scene.MaterialPath(p, key), 1}
		}
	}
	return table
}

var pointerSyntax = regexp.MustCompile(`^/(nodes|materials|cameras|` + lightList + `)/(0|[1-9]\d{0,8})/(.+)$`)

// aim is a pointer taken apart: a property of an item of a list.
type aim struct {
	list     string
	index    natural
	property string
}

// aim returns where c points, which is zero if that cannot be told.
func (c *channel) aim() aim {
	m := pointerSyntax.FindStringSubmatch(c.Target.Extensions.Pointer.Pointer)
	if c.Target.Path != "pointer" || m == nil {
		return aim{}
	}
	index, _ := strconv.Atoi(m[2]) // it has at most nine digits
	return aim{m[1], natural(index), m[3]}
}

// rewritePosePointers makes ordinary channels of those that point at a node's pose.
func (l *loader) rewritePosePointers() {
	for _, a := range l.doc.Animations {
		for k := range a.Channels {
			c := &a.Channels[k]
			if to := c.aim(); to.list == "nodes" && outputFormats[scene.ChannelPath(to.property)] != nil {
				c.Target.Node, c.Target.Path = &to.index, scene.ChannelPath(to.property)
			}
		}
	}
}

// pointerChannels is [loader.channels] for a channel that has a pointer.
func (l *loader) pointerChannels(a *animation, k int, from pointer) ([]scene.Channel, error) {
	c, at := &a.Channels[k], from.key("channels").item(k)
	to, pointerAt := c.aim(), at.key("target/extensions/"+pointerExtension+"/pointer")
	what, ok := pointees[to.list+"/"+to.property]
	if !ok {
		l.flaw(pointerAt, "the channel is ignored: %.200q cannot be animated", c.Target.Extensions.Pointer.Pointer)
		return nil, nil
	}
	out, err := l.targetsOf(to, what.path, pointerAt)
	if err != nil || len(out) == 0 {
		return nil, err
	}
	s, _, err := follow(a.Samplers, "samplers", c.Sampler, at.key("sampler"))
	if err != nil {
		return nil, err
	}
	if l.isEmpty(s.Input) {
		l.flaw(at, "the channel is ignored: its accessor of times is empty")
		return nil, nil
	}
	samplerAt := from.key("samplers").item(int(*c.Sampler))
	keys, err := l.keyframes(s, what.path, l.pointerFormat(s.Output, what.path.Width()), 1, samplerAt)
	if err != nil {
		return nil, err
	}
	if what.unit != 1 {
		keys.Values = slices.Clone(keys.Values)
		for i, v := range keys.Values {
			keys.Values[i] = max(-math.MaxFloat32, min(v*what.unit, math.MaxFloat32))
		}
	}
	if what.path == scene.PathVisible && keys.Interpolation == scene.Linear {
		l.flaw(samplerAt, "visibility cannot be interpolated, so the sampler is taken as STEP")
		keys.Interpolation = scene.Step
	}
	for i := range out {
		out[i].Path, out[i].Interpolation, out[i].Times, out[i].Values = keys.Path, keys.Interpolation, keys.Times, keys.Values
	}
	// The first has been weighed with the scene.
	copies := scene.Weight{Bytes: (len(out) - 1) * (channelBytes + 4*len(keys.Times) + 4*len(keys.Values))}
	return out, at.wrap(l.admit(copies))
}

// pointerFormat allows the output of a pointer's sampler any components, normalized or not.
func (l *loader) pointerFormat(output *natural, width int) *format {
	f := &format{
		types:      [][]string{scalar, vec2, vec3, vec4}[width-1],
		components: append([]component{unsignedInt}, signedFractions...), count: limit.KeyValues,
	}
	if output != nil && int(*output) < len(l.doc.Accessors) {
		f.normalized = l.doc.Accessors[*output].Normalized
	}
	return f
}

// targetsOf returns a channel without keyframes for each thing in the scene that a pointer drives.
func (l *loader) targetsOf(to aim, path scene.ChannelPath, at pointer) (out []scene.Channel, err error) {
	var nodes []int
	switch to.list {
	case "materials":
		return l.materialTarget(to, path, at)
	case "nodes":
		_, _, err = follow(l.nodes, to.list, &to.index, at)
		nodes = []int{int(to.index)}
	case "cameras":
		var c *Camera
		if c, _, err = follow(l.model.Cameras, to.list, &to.index, at); err != nil || c.Parent == 0 {
			break
		}
		if kind := l.doc.Cameras[to.index].Type; !strings.HasPrefix(to.property, kind) {
			l.flaw(at, "the channel is ignored: camera %d is %s", to.index, kind)
			break
		}
		nodes = []int{int(c.Parent) - 1}
	default:
		var lamp *light
		lamp, _, err = follow(l.doc.Extensions.Punctual.Lights, to.list, &to.index, at)
		if err == nil && (lamp.Type != scene.Directional || path != scene.PathLightRange) {
			nodes = lamp.carriers
		}
	}
	if err != nil {
		return nil, err
	}
	for _, n := range nodes {
		if l.nodes[n].depth > 0 {
			out = append(out, scene.Channel{Object: scene.ObjectID(n), Node: n})
		}
	}
	return out, nil
}

func (l *loader) materialTarget(to aim, path scene.ChannelPath, from pointer) ([]scene.Channel, error) {
	index := to.index
	text, at, err := follow(l.doc.Materials, "materials", &index, from)
	if err != nil || !l.drawn[index] {
		return nil, err
	}
	s, err := l.material(&index, from)
	if err != nil {
		return nil, err
	}
	c, t := scene.Channel{Material: new(s.id)}, tree{text: *text, at: at}
	var glossy *struct{}
	if err := t.read(glossyAt, &glossy); err != nil || glossy != nil && strings.HasPrefix(to.property, "pbrMetallicRoughness/") {
		return nil, err // that part is only a fallback
	}
	// The material holds only the product of these two.
	switch path {
	case scene.PathEmissive:
		c.With = []float32{1}
		err = t.read(emissiveStrengthAt, &c.With[0])
	case scene.PathEmissiveStrength:
		err = t.read("emissiveFactor", &c.With)
		c.With = append(c.With, 0, 0, 0)[:3]
	}
	for i, v := range c.With {
		c.With[i] = max(v, 0)
	}
	return []scene.Channel{c}, err
}
