package cause

import (
	"bytes"
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"rendercap/capture"
	"rendercap/scene"
)

// thing is a node, an asset or a layer, as it was first made.
type thing struct {
	key
	// kind is an asset's op, or says what a node carries.
	kind string
	// path joins the names from the root down to a node, and label is the last of them.
	name, path, label string
	// content and place are equal for things that look the same and stand in the same place.
	content, place string
	// uses lists the assets that it refers to, each in a fixed position.
	uses []*thing
	twin *thing

	parent *thing
	world  mgl32.Mat4 // from a node's space to its model's
	// drawnAs is a layer's object id, unless the user gave one.
	drawnAs scene.ObjectID
}

// model is what one placing of a file makes.
type model struct{ nodes, assets []*thing }

// census lists what a log makes.
type census struct {
	// models is keyed by the id of the op that placed each; 0 if the input is the model.
	models map[int64]*model
	layers map[scene.AssetID][]*thing
	things map[key]*thing
	// made counts how often each id was given out.
	made map[key]int
	// bareClips is true if a clip's channels have no essence.
	bareClips bool
}

var assetKinds = []string{"mesh", "material", "texture", "skin", "clip", "glyph_bank", "tile_scene"}

// takeCensus reads as much of a log as it can. Its replay reports any fault.
func takeCensus(r *capture.Reader) *census {
	c := &census{map[int64]*model{}, map[scene.AssetID][]*thing{}, map[key]*thing{}, map[key]int{}, false}
	isModel := len(r.Run.Automatic) > 0 || slices.Contains([]string{".gltf", ".glb"}, strings.ToLower(filepath.Ext(r.Run.Settings.Input)))
	for d, err := range r.Deltas() {
		var b batch
		if err != nil || b.add("", d) != nil {
			break
		}
		for _, s := range b.steps {
			if !s.rejected && !d.Derived {
				c.add(s, s.model != 0 || isModel && d.Index == 0)
			}
		}
	}
	return c
}

func (c *census) add(s *step, loaded bool) {
	isAsset := slices.Contains(assetKinds, s.Kind)
	var ids struct {
		ID    scene.ObjectID `json:"id"`
		Asset scene.AssetID  `json:"asset"`
		Name  string         `json:"name"`
	}
	if !isAsset && s.Kind != "spawn" && s.Kind != "light" && s.Kind != "fx_create" || json.Unmarshal(s.Fields, &ids) != nil {
		return
	}
	t := &thing{key: ids.ID.Part(), name: ids.Name}
	if isAsset {
		t.key, t.kind, t.content = ids.Asset.Part(), s.Kind, cmp.Or(s.measures.Essence, s.SHA256)
	} else if s.Kind != "spawn" && c.made[t.key] > 0 {
		if node := c.things[t.key]; node != nil && loaded {
			node.kind += s.Kind
		}
		return
	}
	c.made[t.key]++
	c.bareClips = c.bareClips || s.Kind == "clip" && !bytes.Contains(s.Fields, []byte(`"essence":`))
	if (!loaded || !isAsset && t.ID == s.model) && s.Kind != "tile_scene" || s.decode() != nil {
		return
	}
	switch op := s.op.(type) {
	case *scene.SetTileScene:
		c.addLayers(op)
		return
	case *scene.Spawn:
		c.describeNode(t, op)
	case *scene.SetMaterial:
		c.describeMaterial(t, op.Material)
	}
	m := cmp.Or(c.models[s.model], new(model))
	if c.models[s.model], c.things[t.key] = m, t; isAsset {
		m.assets = append(m.assets, t)
	} else {
		m.nodes = append(m.nodes, t)
	}
}

// addLayers notes a tile scene's layers, or none if it is given again with other names.
func (c *census) addLayers(op *scene.SetTileScene) {
	var layers []*thing
	for i, l := range op.Layers {
		t := &thing{key: key{Class: scene.ClassLayer, ID: int64(op.Asset), Index: i}, name: or(l.Name, "")}
		if l.ID == nil {
			t.drawnAs = scene.FirstLayerID + scene.ObjectID(i)
		}
		layers = append(layers, t)
	}
	if old, again := c.layers[op.Asset]; again && !slices.EqualFunc(old, layers, func(a, b *thing) bool { return a.name == b.name && a.drawnAs == b.drawnAs }) {
		layers = nil
	}
	c.layers[op.Asset] = layers
}

func or[T any](p *T, absent T) T {
	if p == nil {
		return absent
	}
	return *p
}

func (c *census) describeMaterial(t *thing, m *scene.Material) {
	m.Name = ""                // the census has the op to itself
	text, _ := json.Marshal(m) // it was read from JSON
	t.content = string(replaceIDs("", text, opKeys, func(k key) jsontext.Token { return jsontext.String(or(c.things[k], thing{}).content) }))
	for _, use := range m.Maps() {
		t.uses = append(t.uses, c.things[or(use, scene.Map{Texture: scene.NoAsset}).Texture.Part()])
	}
}

func (c *census) describeNode(t *thing, op *scene.Spawn) {
	t.world = (&scene.Object{
		Position: or(op.Position, mgl32.Vec3{}), Rotation: or(op.Rotation, mgl32.Vec4{0, 0, 0, 1}),
		Scale: or(op.Scale, mgl32.Vec3{1, 1, 1}), Matrix: op.Matrix,
	}).Local()
	if t.parent = c.things[or(op.Parent, 0).Part()]; t.parent != nil {
		t.world, t.path, t.label = t.parent.world.Mul4(t.world), t.parent.path, t.parent.label
	}
	if t.name != "" { // an optimiser may hang a node's mesh from an unnamed child
		t.path, t.label = t.path+"/"+t.name, t.name
	}
	for _, v := range t.world {
		t.place += fmt.Sprintf("%.4g ", v+1-1) // which takes rounding error to 0
	}
	for _, id := range []*scene.AssetID{op.Mesh, op.Material, op.Skin} {
		asset := c.things[or(id, scene.NoAsset).Part()]
		t.uses, t.content = append(t.uses, asset), t.content+or(asset, thing{}).content
	}
	if op.Mesh != nil {
		t.kind = "mesh"
	}
}
