package cause

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"rendercap/scene"
)

// Numbering gives each thing of A the id that it has in B, where a loader chose
// the ids and not the user. What B lacks gets an id that B does not use. The
// zero value changes nothing.
type Numbering struct {
	// ids holds those that change, from A's to B's, and back is its inverse.
	ids, back map[key]key
	// loaded holds, by B's numbering, what belongs to a model that both sides place.
	loaded map[key]bool
	// byEssence is true if both logs have digests of keyframes that do not depend on ids.
	byEssence bool
	// Objects, Assets and Layers count the things that both sides have under other numbers.
	Objects, Assets, Layers int
}

func (n *Numbering) set(a, b key) {
	if a != b {
		n.ids[a], n.back[b] = b, a
	}
}

func lookUp(table map[key]key, k key) key {
	if other, ok := table[k]; ok {
		return other
	}
	return k
}

// Changes reports whether any id does.
func (n *Numbering) Changes() bool { return len(n.ids) > 0 }

// HasModels reports whether both sides place a model.
func (n *Numbering) HasModels() bool { return len(n.loaded) > 0 }

// Loaded reports whether an object belongs to such a model.
func (n *Numbering) Loaded(id scene.ObjectID) bool { return n.loaded[id.Part()] }

// InA returns the id that A itself has for an object.
func (n *Numbering) InA(id scene.ObjectID) scene.ObjectID {
	return scene.ObjectID(lookUp(n.back, id.Part()).ID)
}

// IDs returns a copy of the pixels of A's id buffer, renumbered.
func (n *Numbering) IDs(pixels []byte) []byte {
	out := slices.Clone(pixels)
	var from, to uint32
	for p := out; len(p) >= 4; p = p[4:] {
		if id := binary.LittleEndian.Uint32(p); id != from {
			from, to = id, uint32(lookUp(n.ids, scene.ObjectID(id).Part()).ID)
		}
		binary.LittleEndian.PutUint32(p, to)
	}
	return out
}

// The keys that hold ids, in ops and in records.
var (
	opKeys     = idKeys([]string{"id", "parent", "object", "joints"}, []string{"asset", "mesh", "material", "skin", "texture", "owns"})
	recordKeys = idKeys([]string{"object_id", "object_ids", "visible_object_ids"}, []string{"mesh", "material", "resource_ids", "clip_id"})
)

func idKeys(objects, assets []string) map[string]scene.Class {
	classes := map[string]scene.Class{}
	for _, name := range objects {
		classes[name] = scene.ClassObject
	}
	for _, name := range assets {
		classes[name] = scene.ClassAsset
	}
	return classes
}

// Record returns the value of a key in one of A's records, renumbered.
func (n *Numbering) Record(name string, value jsontext.Value) jsontext.Value {
	return replaceIDs(name, value, recordKeys, func(k key) jsontext.Token {
		return jsontext.Uint(uint64(lookUp(n.ids, k).ID & math.MaxUint32))
	})
}

func (n *Numbering) op(fields jsontext.Value) jsontext.Value {
	return replaceIDs("", fields, opKeys, func(k key) jsontext.Token { return jsontext.Int(lookUp(n.ids, k).ID) })
}

// replaceIDs rewrites the ids within the value of a key. Text that is not JSON stays as it is.
func replaceIDs(name string, value jsontext.Value, classes map[string]scene.Class, replace func(key) jsontext.Token) jsontext.Value {
	var out bytes.Buffer
	dec, enc := jsontext.NewDecoder(bytes.NewBuffer(value)), jsontext.NewEncoder(&out)
	for {
		token, err := dec.ReadToken()
		if err != nil {
			return value
		}
		if kind, n := dec.StackIndex(dec.StackDepth()); token.Kind() == '"' && kind == '{' && n%2 == 1 {
			name = token.String()
		} else if class, ok := classes[name]; ok && token.Kind() == '0' {
			if id, err := strconv.ParseInt(token.String(), 10, 64); err == nil && class == scene.ClassAsset {
				token = replace(scene.AssetID(id).Part())
			} else if err == nil {
				token = replace(scene.ObjectID(id).Part())
			}
		}
		if enc.WriteToken(token) != nil {
			return value
		}
		if dec.StackDepth() == 0 {
			return bytes.TrimSpace(out.Bytes())
		}
	}
}
