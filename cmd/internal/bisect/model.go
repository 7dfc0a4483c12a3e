package bisect

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"rendercap/cmd/internal/job"
	"rendercap/scene"
)

// model is the first delta of a glTF file, taken apart.
type model struct {
	nodes  []*node  // each after its parent
	assets []*asset // each after those that it refers to
	// rest plays the clips and places the camera.
	rest []scene.Op

	node  map[scene.ObjectID]*node
	asset map[scene.AssetID]*asset
}

type node struct {
	*scene.Spawn
	light                *scene.SetLight
	parent, twin         *node // twin is its counterpart in the other model
	children             []*node
	mesh, material, skin *asset

	// What it is known by, whatever the numbering. Family covers all below it.
	path, look, world, local, family string
}

type asset struct {
	op   scene.Op
	id   scene.AssetID
	twin *asset
	// content is free of names and numbering.
	name, content string
	// label names it for people, and size describes its bulk.
	label, size string
}

// takeApart reads the ops of a delta that a scene has accepted.
func takeApart(ops []scene.Op, world *scene.Scene) *model {
	m := &model{node: map[scene.ObjectID]*node{}, asset: map[scene.AssetID]*asset{}}
	for _, op := range ops {
		switch op := op.(type) {
		case *scene.Spawn:
			n := &node{Spawn: op, parent: m.node[*op.Parent], mesh: m.find(op.Mesh), material: m.find(op.Material), skin: m.find(op.Skin)}
			m.nodes, m.node[op.ID] = append(m.nodes, n), n
		case *scene.SetLight:
			m.node[op.ID].light = op
		default:
			if a := m.newAsset(op); a != nil {
				m.assets, m.asset[a.id] = append(m.assets, a), a
			} else {
				m.rest = append(m.rest, op)
			}
		}
	}
	for _, n := range m.nodes {
		n.identify(world)
		m.labelUses(n)
	}
	for _, n := range slices.Backward(m.nodes) {
		families := mapped(n.children, func(c *node) string { return c.family })
		slices.Sort(families)
		n.family = digest(n.look + n.local + strings.Join(families, ""))
	}
	return m
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return string(sum[:])
}

func (m *model) find(id *scene.AssetID) *asset {
	if id == nil {
		return nil
	}
	return m.asset[*id]
}

// newAsset returns nil for an op that stores none.
func (m *model) newAsset(op scene.Op) *asset {
	a := &asset{op: op}
	switch op := op.(type) {
	case *scene.SetMesh:
		a.id, a.content = op.Asset, op.Digest().String()
		a.size = fmt.Sprintf("%d vertices and %d indices", len(op.Positions), op.Count())
	case *scene.SetTexture:
		a.id, a.content, a.size = op.Asset, op.Digest().String(), fmt.Sprintf("%dx%d", op.Width, op.Height)
	case *scene.SetShader:
		a.id, a.name, a.content = op.Asset, op.Name, op.Digest().String()
		a.size = fmt.Sprintf("digest %.8s", a.content)
	case *scene.SetSkin:
		a.id, a.size = op.Asset, fmt.Sprintf("%d joints", len(op.Joints))
		a.content = digest(fmt.Sprint(len(op.Joints), op.InverseBind))
	case *scene.SetClip:
		a.id, a.name, a.size = op.Asset, op.Name, fmt.Sprintf("%d channels over %g s", len(op.Channels), float32(op.Duration()))
		a.content, a.label = a.size, "unnamed clip"
	case *scene.SetMaterial:
		bare := op.Clone()
		bare.Name, bare.Shader = "", nil
		for _, p := range scene.MaterialMaps {
			if use := op.Map(p); use != nil {
				a.content += m.asset[use.Texture].content
				bare.SetMap(p, new(*use))
				bare.Map(p).Texture = 0
			}
		}
		a.id, a.name, a.content = op.Asset, op.Name, digest(a.content+bare.Digest().String())
	default:
		return nil
	}
	if a.name != "" {
		a.label = op.Kind() + " " + strconv.Quote(a.name)
	}
	return a
}

func (n *node) identify(world *scene.Scene) {
	o := world.Object(n.ID)
	n.path, n.world, n.local = digest(*n.Name), fmt.Sprint(world.World(n.ID)), fmt.Sprint(o.Local())
	if n.parent != nil {
		n.path, n.parent.children = digest(n.parent.path+n.path), append(n.parent.children, n)
	}
	n.look = n.mesh.key() + n.material.key()
	if o.Light != nil {
		text, _ := json.Marshal(o.Light) // a scene holds only what JSON can say
		n.look += string(text)
	}
}

func (a *asset) key() string {
	if a == nil {
		return ""
	}
	return a.content
}

// label names a node. One that has no name goes by its place in the file, which
// for a primitive or an instance comes after the nodes.
func (n *node) label() string {
	if *n.Name != "" {
		return "node " + strconv.Quote(*n.Name)
	}
	text := fmt.Sprintf("object %d", n.ID)
	for p := n.parent; p != nil; p = p.parent {
		if *p.Name != "" {
			return text + " under " + p.label()
		}
	}
	return text
}

// labelUses names after n each of its assets that has no name yet.
func (m *model) labelUses(n *node) {
	for _, a := range []*asset{n.mesh, n.material, n.skin} {
		if a != nil && a.label == "" {
			a.label = a.op.Kind() + " of " + n.label()
		}
	}
	for _, p := range scene.MaterialMaps {
		if t := m.texture(n.material, p); t != nil {
			t.label = cmp.Or(t.label, fmt.Sprintf("texture in the %s of %s", p.Words, n.material.label))
		}
	}
}

// texture returns what a material, which may be nil, has in one of its maps.
func (m *model) texture(material *asset, p *scene.MaterialProperty) *asset {
	if material == nil {
		return nil
	}
	if use := material.op.(*scene.SetMaterial).Map(p); use != nil {
		return m.asset[use.Texture]
	}
	return nil
}

// shader returns that of a material, which may be nil.
func (m *model) shader(material *asset) *asset {
	if material == nil {
		return nil
	}
	return m.find(material.op.(*scene.SetMaterial).Shader)
}

// loadModel reads a model's deltas, as a capture would get them.
func loadModel(path string, in *job.Input, settings job.Settings) (*script, error) {
	c, err := in.Read(settings)
	if err != nil {
		return nil, err
	}
	defer c.Close()
	s := &script{path: path, settings: c.Settings, content: c}
	// The deltas now hold what these ask for.
	s.settings.Eye, s.settings.Target, s.settings.FOV, s.settings.Orbit = nil, nil, nil, new(false)
	s.settings.Camera, s.settings.Animation, s.settings.Variant, s.settings.Shaders = nil, nil, nil, nil
	for frame := 0; frame < *settings.Frames; {
		switch d, err := c.Source.Next(frame); {
		case err != nil:
			return nil, s.blame(err)
		case d == nil:
			frame++
		default:
			s.deltas = append(s.deltas, &delta{frame: frame, ops: mapped(d.Ops, func(o scene.Op) *op { return &op{Op: o} })})
		}
	}
	world, ops := scene.New(), sceneOps(s.deltas[0].ops)
	if _, err := world.Apply(&scene.Delta{Ops: ops}); err != nil {
		return nil, s.blame(err)
	}
	s.model = takeApart(ops, world)
	return s, nil
}
