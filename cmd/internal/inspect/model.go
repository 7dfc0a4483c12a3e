package inspect

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/internal/floats"
	"rendercap/renderer"
	"rendercap/scene"
	"rendercap/scene/gltf"
)

func inspectModel(path string, o Options) (*Report, error) {
	file, err := gltf.Load(path, gltf.Options{AssetRoot: o.AssetRoot, Variant: o.Variant})
	if err != nil {
		return nil, err
	}
	var place gltf.Placement
	h := newHistory(0)
	if _, err := h.now.Apply(&scene.Delta{Ops: file.Ops(place)}); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	m := &Model{Bounds: boundsOf(renderer.Bounds(h.now)), Variants: file.Variants, Assets: h.describeAssets(file.AssetIDs(place))}
	for _, object := range h.objects(nil) {
		m.Nodes = append(m.Nodes, Node{object, boundsOf(meshBox(h.now, h.now.Object(object.ID)))})
	}
	for i, a := range file.Animations {
		clip := h.now.Asset(file.ClipID(place, i)).(*scene.Clip)
		m.Clips = append(m.Clips, Clip{a.Name, a.Duration, len(clip.Channels)})
	}
	for _, c := range file.Cameras {
		if c.Height > 0 {
			c.FOV = 0
		}
		m.Cameras = append(m.Cameras, Camera{c.Name, c.Parent, c.FOV, c.Height, c.Near, c.Far})
	}
	return &Report{Path: path, Warnings: file.Warnings, Model: m}, nil
}

// meshBox returns the box in world space around an object's own mesh.
func meshBox(world *scene.Scene, o *scene.Object) scene.Box {
	mesh, ok := world.Asset(o.Mesh).(*scene.Mesh)
	if !ok {
		return scene.EmptyBox()
	}
	skin, ok := world.Asset(o.Skin).(*scene.Skin)
	if !ok || mesh.JointCount() == 0 || mesh.JointCount() > len(skin.Joints) {
		return mesh.Bounds(o.Weights).Transform(new(world.World(o.ID)))
	}
	joints := make([]mgl32.Mat4, len(skin.Joints))
	for i, id := range skin.Joints {
		if joints[i] = world.World(id); i < len(skin.InverseBind) {
			joints[i] = joints[i].Mul4(skin.InverseBind[i])
		}
	}
	return mesh.SkinnedBounds(o.Weights, joints)
}

func boundsOf(b scene.Box) *Bounds {
	if b.Empty() || !floats.Finite(b.Min[:]) || !floats.Finite(b.Max[:]) {
		return nil
	}
	return &Bounds{b.Min, b.Max}
}
