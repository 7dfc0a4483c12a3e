package bisect

import (
	"slices"

	"rendercap/scene"
)

// Matching decides only how a difference is worded. Whatever it pairs, all the
// edits together turn GOOD into BAD.

// pairBy joins in order the items that have the same key. An empty key joins nothing.
func pairBy[T any](good, bad []*T, key func(*T) string, join func(good, bad *T)) {
	waiting := map[string][]*T{}
	for _, g := range good {
		k := key(g)
		waiting[k] = append(waiting[k], g)
	}
	for _, b := range bad {
		if k := key(b); k != "" && len(waiting[k]) > 0 {
			join(waiting[k][0], b)
			waiting[k] = waiting[k][1:]
		}
	}
}

// given returns key if it has what it needs.
func given(need, key string) string {
	if need == "" {
		return ""
	}
	return key
}

// nodeKeys say when two nodes are counterparts, surest first.
var nodeKeys = []func(*node) string{
	func(n *node) string { return n.path + n.family + n.world },
	func(n *node) string { return given(*n.Name, n.path+n.look+n.world) },
	func(n *node) string { return n.family + n.world },
	func(n *node) string { return given(n.look, n.look+n.world) },
	func(n *node) string { return given(*n.Name, n.path+n.look) },
	func(n *node) string { return given(*n.Name, n.path) },
	func(n *node) string { return *n.Name },
	func(n *node) string { return given(n.mesh.key(), n.mesh.key()+n.world) },
	func(n *node) string { return given(n.look, n.look+n.local) },
	func(n *node) string { return given(n.material.key(), n.material.key()+n.world) },
	func(n *node) string { return n.look },
	func(n *node) string { return n.mesh.key() },
	func(n *node) string { return given(n.mesh.key(), n.world) },
	func(n *node) string { return n.material.key() },
	func(n *node) string {
		if n.light == nil {
			return ""
		}
		return string(n.light.Type)
	},
}

func matchNodes(good, bad *model) {
	join := func(g, b *node) {
		if g != nil && b != nil && g.twin == nil && b.twin == nil {
			g.twin, b.twin = b, g
		}
	}
	free := func(nodes []*node) []*node {
		return slices.DeleteFunc(slices.Clone(nodes), func(n *node) bool { return n.twin != nil })
	}
	for _, key := range nodeKeys {
		pairBy(free(good.nodes), free(bad.nodes), key, join)
	}
	// What is left is known by its children, or else by its parent.
	for _, n := range slices.Backward(good.nodes) {
		if n.twin != nil {
			join(n.parent, n.twin.parent)
		}
	}
	for _, n := range good.nodes {
		if n.twin != nil {
			pairBy(free(n.children), free(n.twin.children), func(c *node) string { return "bare" + c.look }, join)
		}
	}
}

func joinAssets(g, b *asset) {
	if g != nil && b != nil && g.twin == nil && b.twin == nil {
		g.twin, b.twin = b, g
	}
}

func matchAssets(good, bad *model) {
	var worn, textures, shaders, clips []pair[asset]
	for _, n := range good.nodes {
		if t := n.twin; t != nil {
			worn = append(worn, pair[asset]{n.mesh, t.mesh}, pair[asset]{n.material, t.material}, pair[asset]{n.skin, t.skin})
		}
	}
	matchKinds(good, bad, worn, "mesh", "material", "skin")
	for _, a := range good.assets {
		if a.op.Kind() == "material" {
			shaders = append(shaders, pair[asset]{good.shader(a), bad.shader(a.twin)})
			for _, p := range scene.MaterialMaps {
				textures = append(textures, pair[asset]{good.texture(a, p), bad.texture(a.twin, p)})
			}
		}
	}
	matchKinds(good, bad, textures, "texture")
	matchKinds(good, bad, shaders, "shader")
	a, b := good.playing(), bad.playing()
	for i := range min(len(a), len(b)) {
		clips = append(clips, pair[asset]{a[i], b[i]})
	}
	matchKinds(good, bad, clips, "clip")
}

// matchKinds pairs the assets of some kinds. Uses lists those that stand in the same place.
func matchKinds(good, bad *model, uses []pair[asset], kinds ...string) {
	keys := []func(*asset) string{
		func(a *asset) string { return a.op.Kind() + a.content + a.name },
		func(a *asset) string { return a.op.Kind() + a.content },
		func(a *asset) string { return given(a.name, a.op.Kind()+a.name) },
	}
	free := func(m *model) []*asset {
		return slices.DeleteFunc(slices.Clone(m.assets), func(a *asset) bool { return a.twin != nil || !slices.Contains(kinds, a.op.Kind()) })
	}
	for _, key := range keys {
		for _, p := range uses {
			if p.good != nil && p.bad != nil && key(p.good) != "" && key(p.good) == key(p.bad) {
				joinAssets(p.good, p.bad)
			}
		}
	}
	for _, key := range keys {
		pairBy(free(good), free(bad), key, joinAssets)
	}
	for _, p := range uses {
		joinAssets(p.good, p.bad)
	}
}

func (m *model) playing() (clips []*asset) {
	for _, op := range m.rest {
		if play, ok := op.(*scene.Play); ok {
			clips = append(clips, m.find(play.Asset))
		}
	}
	return clips
}
