package cause

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
)

// The prefixes of the fields that an object has for its light and its emitter.
const (
	lightPrefix   = "light."
	emitterPrefix = "emitter."
)

// A material has a field for each map, and another for the map's texture.
const textureSuffix = ".texture"

var (
	mapNames    = []string{"color_map", "metallic_roughness_map", "normal_map", "occlusion_map", "emissive_map"}
	objectNames = []string{"name", "parent", "mesh", "material", "skin", "position", "rotation", "scale", "matrix", "visible", "weights", "owns"}
)

func (s *side) replay(steps []*step) error {
	for _, op := range steps {
		if op.rejected {
			continue
		}
		err := op.parse()
		if err == nil {
			err = s.apply(op)
		}
		if err != nil {
			return fmt.Errorf("the delta log of %s: frame %d: a %s op: %w", s.name, op.origin.Frame, op.Kind, err)
		}
		// Fields keep their steps alive, and need only the origin.
		op.fields, op.Fields = nil, nil
	}
	return nil
}

// number returns an op's whole number, or 0 if it has none.
func (s *step) number(name string) int64 {
	n, _ := strconv.ParseInt(string(s.fields[name]), 10, 64)
	return n
}

// apply does what the scene did with an op. It passes over kinds that it does not know.
func (s *side) apply(op *step) error {
	id, assetID := objectKey(op.number("id")), assetKey(op.number("asset"))
	switch op.Kind {
	case "camera":
		s.setAll(key{class: camera}, op)
	case "environment":
		k := key{class: environment}
		s.setAll(k, op, "studio")
		if op.SHA256 != "" || op.fields["studio"] != nil {
			s.set(k, "map", op.SHA256, op)
		}
	case "spawn", "update", "light", "fx_create", "fx_update":
		s.setObject(id, op)
	case "fx_emit":
		sum, _ := s.entities[id].ref(emitterPrefix + "bursts")
		s.set(id, emitterPrefix+"bursts", strconv.FormatInt(sum+op.number("count"), 10), op)
	case "fx_stop":
		if s.entities[id].get(emitterPrefix+"stopped") == "" {
			s.set(id, emitterPrefix+"stopped", fmt.Sprint("frame ", op.origin.Frame), op)
		}
	case "remove":
		s.releaseUnused(s.remove(id.id, op, nil), op)
	case "mesh", "texture", "skin":
		s.reset(assetID, op.Kind, op)
		s.set(assetID, "content", op.SHA256, op)
		s.setAll(assetID, op, "asset")
	case "material":
		return s.setMaterial(assetID, op)
	case "release", "glyph_evict":
		s.release(assetID.id, op)
	case "clip":
		return s.setClip(assetID, op)
	case "play", "stop_clip":
		return s.control(op)
	case "clock":
		return s.setClock(op)
	case "output":
		s.setAll(key{class: output}, op)
	case "clear":
		s.clear(op)
	default:
		return s.applyGlyphs(assetID, op)
	}
	return nil
}

// setAll sets a field for each of an op's keys, but for those given.
func (w *world) setAll(k key, op *step, but ...string) {
	for name, value := range op.fields {
		if !slices.Contains(but, name) {
			w.set(k, name, string(value), op)
		}
	}
}

func (w *world) setObject(k key, op *step) {
	if !w.entities[k].exists() {
		w.reset(k, "object", op)
	}
	prefix := emitterPrefix
	if op.Kind == "light" {
		prefix = lightPrefix
	}
	if op.Kind == "light" || op.Kind == "fx_create" {
		for name := range w.entities[k].fields {
			if strings.HasPrefix(name, prefix) {
				w.set(k, name, "", op)
			}
		}
	}
	if op.Kind == "fx_create" {
		w.set(k, emitterPrefix+"start", fmt.Sprint("frame ", op.origin.Frame), op)
	}
	for name, value := range op.fields {
		switch {
		case slices.Contains(objectNames, name):
			w.setProp(k, name, string(value), op)
		case name != "id":
			w.set(k, prefix+name, string(value), op)
		}
	}
}

// setProp sets an object's field. A matrix and the three that it stands for displace each other.
func (w *world) setProp(k key, name, value string, by *step) {
	switch name {
	case "matrix":
		for _, part := range []string{"position", "rotation", "scale"} {
			w.set(k, part, "", by)
		}
	case "position", "rotation", "scale":
		if w.entities[k].get("matrix") != "" {
			w.set(k, "matrix", "", by)
		}
	}
	w.set(k, name, value, by)
}

func (w *world) setMaterial(k key, op *step) error {
	w.reset(k, op.Kind, op)
	w.setAll(k, op, "asset")
	for _, name := range mapNames {
		if text, ok := op.fields[name]; ok {
			var m fields
			if err := json.Unmarshal(text, &m); err != nil {
				return err
			}
			w.set(k, name+textureSuffix, string(m["texture"]), op)
		}
	}
	return nil
}

// remove removes an object and all below it, and appends the assets they own.
func (w *world) remove(id int64, by *step, owned []int64) []int64 {
	e := w.entities[objectKey(id)]
	if !e.exists() {
		return owned
	}
	w.reset(objectKey(id), "", by)
	for child := range w.children[id] {
		owned = w.remove(child, by, owned)
	}
	return append(owned, e.refs("owns")...)
}

func (w *world) releaseUnused(ids []int64, by *step) {
	// Twice: releasing a material frees its textures.
	for range 2 {
		for _, id := range ids {
			if w.used[id] == 0 && w.entities[assetKey(id)].exists() {
				w.release(id, by)
			}
		}
	}
}

func (w *world) release(id int64, by *step) {
	w.reset(assetKey(id), "", by)
	for _, k := range w.layers(id) {
		w.reset(k, "", by)
	}
	maps.DeleteFunc(w.slots, func(_ int, bank int64) bool { return bank == id })
}

func (w *world) clear(by *step) {
	for k, e := range w.entities {
		switch {
		case k.class == output: // it belongs to the run
		case k.class < object:
			w.reset(k, e.get(existence), by)
		case e.exists():
			w.reset(k, "", by)
		}
	}
	clear(w.slots)
}
