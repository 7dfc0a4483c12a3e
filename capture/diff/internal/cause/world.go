package cause

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"rendercap/scene"
)

// class is a kind of entity.
type class int

const (
	camera class = iota
	environment
	binding
	output
	object
	asset
	layer
)

// key names an entity. A layer has its tile scene's id, and an index.
type key struct {
	class class
	id    int64
	index int
}

func (k key) compare(o key) int {
	return cmp.Or(cmp.Compare(k.class, o.class), cmp.Compare(k.id, o.id), cmp.Compare(k.index, o.index))
}

func objectKey(id int64) key { return key{class: object, id: id} }
func assetKey(id int64) key  { return key{class: asset, id: id} }

// existence is the field that holds what an entity is, such as "object" or
// "mesh". It is empty once the entity has gone.
const existence = "existence"

// field is a value, as text, and the op that last set it. Empty is the default.
type field struct {
	value string
	by    *step
}

// entity is anything that has fields. A nil one has none.
type entity struct {
	fields map[string]field
	clip   *clip
	grid   *grid
}

func (e *entity) get(name string) string { return e.field(name).value }

// field returns a field. One that was never set is as the entity's making left it.
func (e *entity) field(name string) field {
	if e == nil {
		return field{}
	}
	if f, ok := e.fields[name]; ok {
		return f
	}
	return field{by: e.fields[existence].by}
}

func (e *entity) exists() bool { return e.get(existence) != "" }

// ref returns the id that a field holds, and whether it holds one.
func (e *entity) ref(name string) (int64, bool) {
	id, err := strconv.ParseInt(e.get(name), 10, 64)
	return id, err == nil
}

// refs returns the ids that a field lists.
func (e *entity) refs(name string) []int64 {
	var ids []int64
	for text := range strings.SplitSeq(strings.Trim(e.get(name), "[]"), ",") {
		if id, err := strconv.ParseInt(text, 10, 64); err == nil {
			ids = append(ids, id)
		}
	}
	return ids
}

// world is a scene as far as a log tells it.
type world struct {
	entities map[key]*entity
	children map[int64]map[int64]bool
	used     map[int64]int  // how many objects and materials name each asset
	playing  map[int64]bool // by clip
	slots    map[int]int64  // the bank in each glyph slot
	// dirty lists the fields set since the last comparison.
	dirty map[key][]write
}

type write struct {
	name string
	by   *step
}

func newWorld() world {
	w := world{
		entities: map[key]*entity{}, children: map[int64]map[int64]bool{},
		used: map[int64]int{}, playing: map[int64]bool{}, slots: map[int]int64{}, dirty: map[key][]write{},
	}
	for _, c := range []class{camera, environment, binding, output} {
		w.entities[key{class: c}] = &entity{fields: map[string]field{existence: {value: "setting"}}}
	}
	return w
}

var noAsset = strconv.Itoa(int(scene.NoAsset))

// defaults holds the values that are stored as empty, so that to state a
// default is no change.
var defaults = map[class]map[string]string{
	camera: {
		"eye": "[0,0,5]", "target": "[0,0,0]", "up": "[0,1,0]", "parent": "0",
		"fov": "45", "height": "0", "near": "0.1", "far": "1000",
	},
	environment: {"intensity": "1", "rotation": "0"},
	object: {
		"name": `""`, "parent": "0", "mesh": noAsset, "material": noAsset, "skin": noAsset, "visible": "true",
		"position": "[0,0,0]", "rotation": "[0,0,0,1]", "scale": "[1,1,1]", "emitter.additive": "false",
	},
	layer: {
		"name": `""`, "front": "false", "wrap": "false", "visible": "true", "position": "[0,0]", "scroll": "[0,0]",
		"zoom": "1", "opacity": "1", "color": "[1,1,1,1]",
	},
}

// set sets a field of an entity, unless there is no such entity.
func (w *world) set(k key, name, value string, by *step) {
	e := w.entities[k]
	if !e.exists() || name == existence { // only a damaged log has that key
		return
	}
	if value == defaults[k.class][name] {
		value = ""
	}
	if k.class == object && name == "parent" {
		w.unlink(k)
		if parent, err := strconv.ParseInt(value, 10, 64); err == nil {
			if w.children[parent] == nil {
				w.children[parent] = map[int64]bool{}
			}
			w.children[parent][k.id] = true
		}
	}
	if slices.Contains(assetFields, name) || strings.HasSuffix(name, textureSuffix) {
		w.countUses(e, -1)
		defer w.countUses(e, 1)
	}
	e.fields[name] = field{value, by}
	w.dirty[k] = append(w.dirty[k], write{name, by})
}

// reset replaces an entity with one of a kind that has default fields, or with
// no entity if kind is empty.
func (w *world) reset(k key, kind string, by *step) *entity {
	switch k.class {
	case object:
		w.unlink(k)
	case asset:
		delete(w.playing, k.id)
	}
	w.countUses(w.entities[k], -1)
	e := &entity{fields: map[string]field{existence: {kind, by}}}
	w.entities[k] = e
	w.dirty[k] = append(w.dirty[k], write{existence, by})
	return e
}

func (w *world) unlink(k key) {
	if parent, ok := w.entities[k].ref("parent"); ok {
		if delete(w.children[parent], k.id); len(w.children[parent]) == 0 {
			delete(w.children, parent)
		}
	}
}

func (w *world) countUses(e *entity, n int) {
	for _, u := range e.uses() {
		if w.used[u.asset] += n; w.used[u.asset] == 0 {
			delete(w.used, u.asset)
		}
	}
}

// assetFields are those with which an object names an asset.
var assetFields = []string{"mesh", "material", "skin"}

// uses returns the assets that an object or a material names, by field.
func (e *entity) uses() []use {
	var out []use
	switch e.get(existence) {
	case "object":
		for _, name := range assetFields {
			if id, ok := e.ref(name); ok {
				out = append(out, use{name, id})
			}
		}
	case "material":
		for _, name := range mapNames {
			if id, ok := e.ref(name + textureSuffix); ok {
				out = append(out, use{name + textureSuffix, id})
			}
		}
	}
	return out
}

type use struct {
	field string
	asset int64
}
