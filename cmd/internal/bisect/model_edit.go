package bisect

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"

	"rendercap/scene"
	"rendercap/scene/scenario"
)

// modelSide writes one model's ops for the scene that both share.
type modelSide struct {
	*model
	likeGood, likeBad numbering
	err               error
}

// op gives a model's own op under GOOD's numbering, and under BAD's.
func (s *modelSide) op(own scene.Op, subject, summary string) *op {
	o := &op{Op: s.likeGood.op(own), subject: subject, summary: summary, outlined: true}
	o.likeBad = &op{Op: s.likeBad.op(own)}
	text, err := scenario.AppendByDigest(nil, o.Op)
	o.text, o.content, s.err = text, string(text), cmp.Or(s.err, err)
	return o
}

// alignModels pairs two models' deltas. Every asset and a bare object for every node of
// either model are in each mix, so that no edit needs another.
func alignModels(goodScript, badScript *script) ([]*row, error) {
	good, bad := &modelSide{model: goodScript.model}, &modelSide{model: badScript.model}
	matchNodes(good.model, bad.model)
	matchAssets(good.model, bad.model)
	good.likeGood, bad.likeGood = numberLike(good.model, bad.model)
	bad.likeBad, good.likeBad = numberLike(bad.model, good.model)

	first := &row{pair: pair[delta]{&delta{}, &delta{}}}
	first.ops = slices.Concat(pairAssets(good, bad), pairNodes(good, bad),
		align(good.others(good.rest), bad.others(bad.rest), opContent, opSubject))
	// The later deltas are those of an orbit.
	later := func(s *script, side *modelSide) []*delta {
		return mapped(s.deltas[1:], func(d *delta) *delta { return &delta{frame: d.frame, ops: side.others(sceneOps(d.ops))} })
	}
	rows := append([]*row{first}, alignDeltas(later(goodScript, good), later(badScript, bad))...)
	return rows, cmp.Or(goodScript.blame(good.err), badScript.blame(bad.err))
}

func (s *modelSide) others(ops []scene.Op) (list []*op) {
	for _, o := range ops {
		switch o := o.(type) {
		case *scene.Ignored: // it changes no scene
		case *scene.Play:
			list = append(list, s.op(o, "play", s.find(o.Asset).label))
		default:
			list = append(list, s.op(o, o.Kind(), ""))
		}
	}
	return list
}

func pairAssets(good, bad *modelSide) (pairs []pair[op]) {
	store := func(s *modelSide, a *asset) *op {
		o := s.op(a.op, cmp.Or(a.label, "unused "+a.op.Kind()), a.size)
		if m, ok := a.op.(*scene.SetMaterial); ok && m.Shader != nil {
			o.shader = strconv.Quote(s.find(m.Shader).name)
		}
		return o
	}
	for _, a := range good.assets {
		p := pair[op]{good: store(good, a)}
		if p.bad = p.good; a.twin != nil {
			p.bad = store(bad, a.twin)
		}
		pairs = append(pairs, p)
	}
	for _, a := range bad.assets {
		if a.twin == nil {
			o := store(bad, a)
			pairs = append(pairs, pair[op]{o, o})
		}
	}
	// A material's textures and shader must be there before it.
	early := func(p pair[op]) bool { return p.good.Kind() == "texture" || p.good.Kind() == "shader" }
	first := slices.DeleteFunc(slices.Clone(pairs), func(p pair[op]) bool { return !early(p) })
	return append(first, slices.DeleteFunc(pairs, early)...)
}

func pairNodes(good, bad *modelSide) []pair[op] {
	var spawns, edits []pair[op]
	add := func(s *modelSide, n *node, a, b []*op) {
		spawn := s.op(n.Spawn, "", "")
		spawns = append(spawns, pair[op]{spawn, spawn})
		for i := range a {
			if a[i] != nil || b[i] != nil {
				edits = append(edits, pair[op]{a[i], b[i]})
			}
		}
	}
	for _, n := range good.nodes {
		if n.twin != nil {
			add(good, n, good.facets(n), bad.facets(n.twin))
		} else {
			add(good, n, good.whole(n), make([]*op, 2))
		}
	}
	for _, n := range bad.nodes {
		if n.twin == nil {
			add(bad, n, make([]*op, 2), bad.whole(n))
		}
	}
	// An update that sets nothing stands for the defaults, where the other side sets something.
	empty := func(o *op) bool {
		if o == nil {
			return false
		}
		u, ok := o.Op.(*scene.Update)
		return ok && reflect.ValueOf(u.Props).IsZero()
	}
	return append(spawns, slices.DeleteFunc(edits, func(p pair[op]) bool { return empty(p.good) && empty(p.bad) })...)
}

// whole returns the ops of a node that the other model lacks.
func (s *modelSide) whole(n *node) []*op {
	return []*op{s.op(&scene.Update{ID: n.ID, Props: n.Props}, n.label(), ""), s.lamp(n)}
}

// facets returns an op for each side of a node that can change by itself.
func (s *modelSide) facets(n *node) []*op {
	facet := func(p scene.Props, summary string) *op {
		return s.op(&scene.Update{ID: n.ID, Props: p}, n.label(), summary)
	}
	parent, mesh, material := "the root", "no mesh", "no material"
	if n.parent != nil {
		parent = n.parent.label()
	}
	if n.mesh != nil {
		mesh, material = "a mesh of "+n.mesh.size, n.material.label
	}
	return []*op{
		facet(scene.Props{Name: n.Name}, ""),
		facet(scene.Props{Parent: n.Parent}, "under "+parent),
		facet(scene.Props{Position: n.Position, Rotation: n.Rotation, Scale: n.Scale, Matrix: n.Matrix}, ""),
		facet(scene.Props{Mesh: n.Mesh, Skin: n.Skin}, mesh),
		facet(scene.Props{Material: n.Material}, material),
		facet(scene.Props{Visible: n.Visible, Weights: n.Weights}, ""),
		s.lamp(n),
	}
}

func (s *modelSide) lamp(n *node) *op {
	if n.light == nil {
		return nil
	}
	return s.op(n.light, "light of "+n.label(), "")
}
