package scene

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
)

// Class is a kind of [Part].
type Class int

// The classes. A scene has exactly one part of each class before ClassObject.
const (
	ClassCamera Class = iota
	ClassEnvironment
	ClassBinding
	ClassOutput
	ClassObject
	ClassAsset
	ClassLayer
)

// Part names something that has fields. A layer has its tile scene's id, and an index.
type Part struct {
	Class Class
	ID    int64
	Index int
}

// Part returns the part that is the object.
func (id ObjectID) Part() Part { return Part{Class: ClassObject, ID: int64(id)} }

// Part returns the part that is the asset.
func (id AssetID) Part() Part { return Part{Class: ClassAsset, ID: int64(id)} }

// Compare orders parts by class, id and index.
func (p Part) Compare(q Part) int {
	return cmp.Or(cmp.Compare(p.Class, q.Class), cmp.Compare(p.ID, q.ID), cmp.Compare(p.Index, q.Index))
}

// A field is named after the key that sets it in a scenario, but for these.
const (
	// Existence holds what a part is, such as "object" or "mesh". To write it is
	// to make, replace or remove the part, and so to write all its fields.
	Existence = "existence"
	// LightPrefix and EmitterPrefix begin the fields of what an object carries.
	LightPrefix, EmitterPrefix = "light.", "emitter."
	// EmitterStart and EmitterStopped are set from fx_create on, and from fx_stop on.
	EmitterStart, EmitterStopped = EmitterPrefix + "start", EmitterPrefix + "stopped"
	// ChannelPrefix begins each [ChannelField].
	ChannelPrefix = "channel."
	// CellPrefix, with a cell's index, names a cell that differs from the layer as it was given.
	CellPrefix = "tiles."
)

// Field returns a field's value as text, which is JSON for one that a key sets.
// It is empty if there is no such part or field, or the field holds nothing.
// The scene must keep a journal.
func (s *Scene) Field(p Part, name string) string {
	kind, groups := s.describe(p, name != Existence)
	if name == Existence {
		return kind
	}
	for _, g := range groups {
		if key, ok := strings.CutPrefix(name, g.prefix); ok {
			if text := g.get(key); text != "" {
				return text
			}
		}
	}
	return ""
}

// FieldNames lists the fields that a part may have, but for its existence and its cells.
func (s *Scene) FieldNames(p Part) (names []string) {
	_, groups := s.describe(p, true)
	for _, g := range groups {
		for _, key := range g.keys() {
			names = append(names, g.prefix+key)
		}
	}
	return names
}

// Alike reports whether a part is sure to have the same fields in both scenes. It is
// much quicker than to read them, and knows only assets, and objects without emitters.
func (s *Scene) Alike(other *Scene, p Part) bool {
	switch p.Class {
	case ClassObject:
		a, b := s.Object(ObjectID(p.ID)), other.Object(ObjectID(p.ID))
		return a != nil && b != nil && a.Emitter == nil && s.hasher.object(a) == s.hasher.object(b)
	case ClassAsset:
		a, b := s.assets[AssetID(p.ID)], other.assets[AssetID(p.ID)]
		return a != nil && b != nil && a.noun() == b.noun() && a.Digest() == b.Digest()
	default:
		return false
	}
}

// fieldGroup is some of a part's fields.
type fieldGroup struct {
	prefix string
	fieldSet
}

type fieldSet interface {
	keys() []string
	get(key string) string
}

// describe says what a part is, and if asked, where its fields are.
func (s *Scene) describe(p Part, fields bool) (kind string, groups []fieldGroup) {
	add := func(prefix string, set fieldSet) { groups = append(groups, fieldGroup{prefix, set}) }
	switch p.Class {
	case ClassObject:
		o := s.Object(ObjectID(p.ID))
		if o == nil {
			return "", nil
		} else if !fields {
			return "object", nil
		}
		add("", objectFields{o})
		if o.Light != nil {
			add(LightPrefix, tagged{o.Light})
		}
		if o.Emitter != nil {
			add(EmitterPrefix, tagged{o.Emitter})
			add(EmitterPrefix, tagged{&emitterEvents{true, o.Emitter.history.Stopped, o.Emitter.history.Burst}})
		}
		return "object", groups
	case ClassAsset:
		a := s.assets[AssetID(p.ID)]
		switch a := a.(type) {
		case nil:
			return "", nil
		case *liveTiles: // its layers are parts of their own
		case *Material:
			add("", materialFields{a})
		case *Clip:
			add("", clipFields{a})
		case *Shader:
			add("", tagged{&shaderFields{a.Digest().String(), a.Name, a.Params}})
		case *Skin:
			add("", tagged{&skinFields{a.Digest().String(), a.Joints}})
		default:
			add("", texts{"content": a.Digest().String()})
		}
		return a.noun(), groups
	case ClassLayer:
		t, ok := s.assets[AssetID(p.ID)].(*liveTiles)
		if !ok || p.Index < 0 || p.Index >= len(t.layers) {
			return "", nil
		}
		add("", layerFields{&t.layers[p.Index], t.given, p.Index})
		return "layer", groups
	case ClassCamera:
		add("", tagged{s.camera.Op()})
	case ClassEnvironment:
		e := s.Environment()
		add("", tagged{&SetEnvironment{Intensity: &e.Intensity, Rotation: &e.Rotation}})
		if e.Map != nil {
			add("", texts{"map": e.Map.Digest().String()})
		}
	case ClassBinding:
		add("", tagged{&BindScene{s.bound}})
	case ClassOutput: // it belongs to the run
		add("", tagged{new(SetOutput)})
	}
	return "setting", groups
}

type emitterEvents struct {
	Start   bool   `json:"start"`
	Stopped bool   `json:"stopped,omitzero"`
	Bursts  uint64 `json:"bursts,omitzero"`
}

type skinFields struct {
	Content string     `json:"content"`
	Joints  []ObjectID `json:"joints"`
}

type shaderFields struct {
	Content string    `json:"content"`
	Name    string    `json:"name"`
	Params  []float32 `json:"params"`
}

type texts map[string]string

func (t texts) keys() []string        { return slices.Sorted(maps.Keys(t)) }
func (t texts) get(key string) string { return t[key] }

type objectFields struct{ *Object }

func (o objectFields) keys() []string {
	return append(tagged{o.Object}.keys(), "visible", "cast_shadows", "receive_shadows")
}

func (o objectFields) get(key string) string {
	switch key {
	case "visible":
		return strconv.FormatBool(!o.Hidden)
	case "cast_shadows":
		return strconv.FormatBool(!o.Shadowless)
	case "receive_shadows":
		return strconv.FormatBool(!o.Unshadowed)
	}
	return tagged{o.Object}.get(key)
}

// materialFields gives the default of a factor that is left out.
type materialFields struct{ *Material }

func (m materialFields) keys() []string { return tagged{m.Material}.keys() }

func (m materialFields) get(key string) string {
	text := tagged{m.Material}.get(key)
	i := slices.IndexFunc(MaterialFactors, func(p *MaterialProperty) bool { return p.Key == key })
	if text != "" || i < 0 {
		return text
	}
	numbers := m.Factor(MaterialFactors[i])
	if len(numbers) == 1 {
		return jsonText(numbers[0])
	}
	return jsonText(numbers)
}

type clipFields struct{ *Clip }

func (c clipFields) keys() []string {
	return append(texts(c.channelDigests()).keys(), "name", "duration", "playback")
}

func (c clipFields) get(key string) string {
	switch p := c.Playback; {
	case key == "name":
		return tagged{c.Clip}.get(key)
	case key == "duration":
		return jsonText(c.Duration())
	case key == "playback" && p != nil:
		return fmt.Sprintf("start %.6g, speed %.6g, loop %t", p.Start, p.Speed, p.Loop)
	}
	return c.channelDigests()[key]
}

// layerFields has the tiles as they were given, and a field for each cell edited since.
type layerFields struct {
	*Layer
	given *TileScene
	index int
}

func (layerFields) keys() []string { return tagged{new(LayerData)}.keys() }

func (l layerFields) get(key string) string {
	if cell, ok := strings.CutPrefix(key, CellPrefix); ok {
		was := l.given.built.layers[l.index].Cells
		if i, err := strconv.Atoi(cell); err == nil && i >= 0 && i < len(was) && l.Cells[i] != was[i] {
			return fmt.Sprint(l.Cells[i])
		}
		return ""
	}
	d := l.given.Layers[l.index]
	if d.Glyphs, d.LayerProps = l.Glyphs, l.props(); l.IsText {
		d.Text = &l.text
	}
	text := tagged{&d}.get(key)
	if text != "" && (key == "tiles" || key == "flips") {
		return Hash(sha256.Sum256([]byte(text))).String()
	}
	return text
}

// tagged is a pointer to a struct, whose fields are those that have a JSON key.
type tagged struct{ pointer any }

type taggedField struct {
	key      string
	index    []int
	omitZero bool
}

var taggedFields sync.Map // from reflect.Type to []taggedField

func (t tagged) fields() []taggedField {
	typ := reflect.TypeOf(t.pointer).Elem()
	if known, ok := taggedFields.Load(typ); ok {
		return known.([]taggedField)
	}
	var list []taggedField
	for _, f := range reflect.VisibleFields(typ) {
		if key, options, _ := strings.Cut(f.Tag.Get("json"), ","); key != "" && key != "-" {
			list = append(list, taggedField{key, f.Index, options == "omitzero"})
		}
	}
	taggedFields.Store(typ, list)
	return list
}

// value returns a field, unless it holds nothing.
func (t tagged) value(f taggedField) (reflect.Value, bool) {
	v, err := reflect.ValueOf(t.pointer).Elem().FieldByIndexErr(f.index)
	return v, err == nil && (!f.omitZero || !v.IsZero())
}

func (t tagged) keys() (keys []string) {
	for _, f := range t.fields() {
		keys = append(keys, f.key)
	}
	return keys
}

func (t tagged) get(key string) string {
	for _, f := range t.fields() {
		if f.key != key {
			continue
		}
		v, ok := t.value(f)
		if !ok || v.Kind() == reflect.Slice && v.Len() == 0 || v.Type() == reflect.TypeFor[AssetID]() && v.Int() == int64(NoAsset) {
			break
		}
		return jsonText(v.Addr().Interface())
	}
	return ""
}

func jsonText(v any) string {
	text, _ := json.Marshal(v) // a scene holds only what JSON can say
	return string(text)
}
