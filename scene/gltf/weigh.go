package gltf

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"rendercap/internal/jsonx"
	"rendercap/internal/limit"
	"rendercap/scene"
)

// checkLists refuses a text whose lists are too long to decode: an item of three
// bytes, "{},", takes over a hundred in memory.
func checkLists(text []byte) error {
	items := bytes.Count(text, []byte("{"))
	if err := limit.ModelItems.Check(items); err != nil {
		return pointer("").wrap(err)
	}
	if limit.Objects.Check(items) == nil {
		return nil
	}
	var lengths struct {
		Nodes []struct{} `json:"nodes"`
	}
	_ = jsonx.Unmarshal(text, &lengths) // the full decoding reports any fault
	return pointer("/nodes").wrap(limit.Objects.Check(len(lengths.Nodes)))
}

// tally adds up amounts, and keeps the error of the first that passes a limit.
type tally struct {
	limit limit.Limit
	sum   int
	err   error
}

func (t *tally) add(n int, at pointer) error {
	if t.err == nil {
		t.sum += n
		t.err = at.wrap(t.limit.Check(t.sum))
	}
	return t.err
}

// weigher works out from the JSON alone what a scene will take, since a small
// file can ask for much: an accessor needs no data, and any part can be used
// many times. What is malformed weighs nothing, and is refused when it is read.
type weigher struct {
	doc            *document
	objects, bytes tally

	accessors, skins []bool // whether each is counted
	meshes           []*meshWeight
	geometry         map[string]bool
	influences       map[[2]natural]bool
	morphed          map[natural]int // by node: how many objects take its weights
}

type meshWeight struct{ parts, targets int }

// weigh refuses the scene under roots if it is past a limit, and else decodes its
// Draco streams, which alone know their true size. No node may have two parents.
func (l *loader) weigh(roots []natural) error {
	d := &l.doc
	w := weigher{
		doc: d, objects: tally{limit: limit.Objects, sum: len(d.Nodes)}, bytes: tally{limit: limit.ModelBytes},
		accessors: make([]bool, len(d.Accessors)), skins: make([]bool, len(d.Skins)), meshes: make([]*meshWeight, len(d.Meshes)),
		geometry: map[string]bool{}, influences: map[[2]natural]bool{}, morphed: map[natural]int{},
	}
	for queue := slices.Clone(roots); len(queue) > 0; queue = queue[1:] {
		if err := w.node(queue[0]); err != nil {
			return err
		}
		queue = append(queue, d.Nodes[queue[0]].Children...)
	}
	for i := range d.Animations {
		w.animation(&d.Animations[i], pointer("/animations").item(i))
	}
	if w.bytes.err != nil {
		return w.bytes.err
	}
	if err := l.admit(scene.Weight{Objects: w.objects.sum, Bytes: w.bytes.sum}); err != nil {
		return pointer("").wrap(err)
	}
	l.model.objects = make([]object, 0, w.objects.sum)
	if err := l.expandAhead(w.accessors); err != nil {
		return err
	}
	return l.decompress(roots)
}

// accessor counts an accessor once, and returns its elements and the bytes that
// each takes in memory.
func (w *weigher) accessor(index *natural) (count, size int) {
	if index == nil || int(*index) >= len(w.accessors) {
		return 0, 0
	}
	a := &w.doc.Accessors[*index]
	if limit.Indices.Check(int(a.Count)) != nil { // past the limit of every use
		return 0, 0
	}
	count, size = int(a.Count), 4*typeWidth[a.Type]
	if !w.accessors[*index] {
		w.accessors[*index] = true
		_ = w.bytes.add(count*size, "/accessors")
	}
	return count, size
}

// attributes returns the length of the longest, and the bytes of one element of each.
func (w *weigher) attributes(accessors map[string]natural) (count, size int) {
	for _, index := range accessors {
		n, s := w.accessor(&index)
		count, size = max(count, n), size+s
	}
	return count, size
}

func (w *weigher) node(index natural) error {
	n := &w.doc.Nodes[index]
	if n.Mesh == nil || int(*n.Mesh) >= len(w.meshes) {
		return nil
	}
	m, at := w.mesh(*n.Mesh), pointer("/nodes").item(int(index)).key("mesh")
	instances, _ := w.attributes(n.Extensions.Instancing.Attributes)
	drawn, children := max(instances, 1)*m.parts, instances
	if m.parts > 1 {
		children += drawn
	}
	if err := w.objects.add(children, at); err != nil {
		return err
	}
	if m.targets > 0 {
		w.morphed[index] = drawn
	}
	if s := n.Skin; s != nil && int(*s) < len(w.skins) && !w.skins[*s] {
		w.skins[*s] = true
		w.accessor(w.doc.Skins[*s].InverseBindMatrices)
	}
	return w.bytes.add(children*len(n.Name)+drawn*m.targets*4, at)
}

func (w *weigher) mesh(index natural) *meshWeight {
	if w.meshes[index] == nil {
		m, primitives := &meshWeight{}, w.doc.Meshes[index].Primitives
		for i := range primitives {
			p := &primitives[i]
			if _, ok := p.Attributes["POSITION"]; ok {
				m.parts, m.targets = m.parts+1, max(m.targets, len(p.Targets))
				w.primitive(p, pointer("/meshes").item(int(index)).key("primitives").item(i))
			}
		}
		w.meshes[index] = m
	}
	return w.meshes[index]
}

// primitive counts a mesh of the scene, which is hashed and uploaded whole even
// if it shares some accessors with another.
func (w *weigher) primitive(p *primitive, at pointer) {
	if w.geometry[p.geometryKey()] {
		return
	}
	w.geometry[p.geometryKey()] = true
	vertices, size := w.attributes(p.Attributes)
	for name, joints := range p.Attributes {
		if set, ok := strings.CutPrefix(name, "JOINTS_"); ok {
			if pair := [2]natural{joints, p.Attributes[fmt.Sprint("WEIGHTS_", set)]}; !w.influences[pair] {
				w.influences[pair] = true
				_ = w.bytes.add(8*vertices, at)
			}
		}
	}
	for _, target := range p.Targets {
		_, s := w.attributes(target)
		size += max(s, 12)
	}
	indices := vertices
	if p.Indices != nil {
		indices, _ = w.accessor(p.Indices)
	}
	if m := int(or(p.Mode, defaultMode)); m < len(modes) && modes[m].corner != nil {
		indices *= modes[m].corners
	}
	_ = w.bytes.add(min(vertices, indices)*size+4*indices, at)
}

// channelBytes is roughly what a channel takes without its keyframes.
const channelBytes = 96

// animation counts each channel's keyframes for each object that it moves.
func (w *weigher) animation(a *animation, at pointer) {
	for _, c := range a.Channels {
		if c.Sampler == nil || int(*c.Sampler) >= len(a.Samplers) || c.Target.Node == nil && c.Target.Path != "pointer" {
			continue
		}
		s, objects := a.Samplers[*c.Sampler], 1
		if c.Target.Path == "weights" {
			objects = w.morphed[*c.Target.Node]
		}
		times, _ := w.accessor(s.Input)
		values, size := w.accessor(s.Output)
		_ = w.bytes.add(objects*(channelBytes+4*times+values*size), at)
	}
}
