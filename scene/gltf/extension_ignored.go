package gltf

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"rendercap/internal/jsonx"
	"rendercap/internal/limit"
	"rendercap/scene"
	"rendercap/scene/internal/memo"
)

// digestIgnored gives the model a digest of each extension that is not supported,
// declared or not: of each place where it stands, and of what it says there. The
// variants count too, since at most one is drawn, and so do pointers that drive nothing.
//
// A digest is stored in captures, so that of an unchanged model must never change.
func (l *loader) digestIgnored(text []byte) error {
	if !bytes.Contains(text, []byte(`"extensions"`)) {
		return nil
	}
	text = jsonx.TrimBOM(text)
	d := digester{loader: l, text: text, known: map[pointer]string{}, hashed: tally{limit: limit.ModelBytes}}
	found := map[string]jsontext.Value{}
	// The text has been decoded once, so the only error is its end.
	for dec := jsontext.NewDecoder(bytes.NewBuffer(text)); ; {
		token, err := dec.ReadToken()
		if err != nil {
			break
		}
		if kind, n := dec.StackIndex(dec.StackDepth()); kind != '{' || n%2 == 0 || token.Kind() != '"' {
			continue // not a key
		}
		switch key := token.String(); {
		case key == "extras":
			_ = dec.SkipValue()
		case key == "extensions" && dec.PeekKind() == '{':
			at := string(dec.StackPointer())
			all, _ := dec.ReadValue()
			found[at] = all.Clone()
		}
	}
	uses := map[string][]string{}
	for _, at := range slices.Sorted(maps.Keys(found)) {
		d.collect(uses, at, found[at], 0)
	}
	for _, name := range slices.Sorted(maps.Keys(uses)) {
		l.model.ignored = append(l.model.ignored, scene.Ignored{Extension: name, Digest: digestOf([]byte(strings.Join(uses[name], "\n")))})
	}
	return d.hashed.err
}

func digestOf(data []byte) string { return scene.Hash(sha256.Sum256(data)).String() }

// digester hashes JSON by its meaning: spacing, the order of keys and the
// spelling of numbers do not count, and a reference stands for what it refers to.
type digester struct {
	*loader
	text   []byte
	top    map[string]jsontext.Value
	arrays memo.Map[string, []jsontext.Value]
	// known holds the digest of each item that has been followed; it is empty while that is worked out.
	known  map[pointer]string
	hashed tally
}

// maxNesting bounds values within values, each of which is parsed again.
const maxNesting = 32

func decoded[T any](v jsontext.Value) (out T) {
	_ = json.Unmarshal(v, &out) // a value of another type gives zero
	return out
}

func membersOf(v jsontext.Value) map[string]jsontext.Value {
	return decoded[map[string]jsontext.Value](v)
}

// pointerTarget matches where an animation's channel says what it moves.
var pointerTarget = regexp.MustCompile(`^/animations/(\d+)/channels/(\d+)/target/extensions$`)

// collect adds the ignored members of an "extensions" object to uses.
func (d *digester) collect(uses map[string][]string, at string, all jsontext.Value, depth int) {
	extensions := membersOf(all)
	for _, name := range slices.Sorted(maps.Keys(extensions)) {
		if slices.Contains(supportedExtensions, name) && name != variantsExtension && !d.idle[pointer(at)] {
			d.search(uses, at+"/"+name, extensions[name], depth+1)
		} else {
			uses[name] = append(uses[name], fmt.Sprintf("%q %s %s", at, d.value(name, extensions[name], 0), d.keyframes(at)))
		}
	}
}

// search looks for extensions within one that is supported, such as those of a light.
func (d *digester) search(uses map[string][]string, at string, v jsontext.Value, depth int) {
	if depth > maxNesting || !bytes.Contains(v, []byte(`"extensions"`)) {
		return
	}
	for i, item := range decoded[[]jsontext.Value](v) {
		d.search(uses, at+"/"+strconv.Itoa(i), item, depth+1)
	}
	members := membersOf(v)
	for _, key := range slices.Sorted(maps.Keys(members)) {
		if key == "extensions" {
			d.collect(uses, at+"/extensions", members[key], depth+1)
		} else if key != "extras" {
			d.search(uses, at+"/"+key, members[key], depth+1)
		}
	}
}

// keyframes returns the digest of the sampler that drives a channel's target, if at is one.
func (d *digester) keyframes(at string) string {
	m := pointerTarget.FindStringSubmatch(at)
	if m == nil {
		return ""
	}
	animation := "/animations/" + m[1]
	channel := d.item(animation+"/channels", jsontext.Value(m[2]))
	return d.follow(animation+"/samplers", membersOf(channel)["sampler"], 0)
}

// item returns an element of a top-level array, or of an array in such an element; nil if there is none.
func (d *digester) item(array string, index jsontext.Value) jsontext.Value {
	list, _ := d.arrays.Get(array, func() ([]jsontext.Value, error) {
		if d.top == nil {
			d.top = membersOf(d.text)
		}
		if path := strings.Split(array, "/"); len(path) > 2 {
			return decoded[[]jsontext.Value](membersOf(d.item("/"+path[1], jsontext.Value(path[2])))[path[3]]), nil
		}
		return decoded[[]jsontext.Value](d.top[array[1:]]), nil
	})
	var i natural
	if json.Unmarshal(index, &i) == nil && int(i) < len(list) {
		return list[i]
	}
	return nil
}

// references gives the array into which extensions index by each key.
var references = map[string]string{
	"texture": "/textures", "sampler": "/samplers", "source": "/images", "image": "/images", "specularImages": "/images",
	"material": "/materials", "bufferView": "/bufferViews",
	"accessor": "/accessors", "indices": "/accessors", "input": "/accessors", "output": "/accessors",
}

// value returns the digest of a key's value.
func (d *digester) value(key string, v jsontext.Value, depth int) string {
	var parts []string
	switch kind := v.Kind(); {
	case depth > maxNesting:
	case kind == '0' && references[key] != "":
		return d.follow(references[key], v, depth)
	case kind == '"' && key == "uri":
		if data, err := d.fetch(decoded[string](v), ""); err == nil {
			return d.data(data)
		}
	case kind == '[':
		for _, item := range decoded[[]jsontext.Value](v) {
			parts = append(parts, d.value(key, item, depth+1))
		}
		return digestOf([]byte("[" + strings.Join(parts, ",")))
	case kind == '{':
		return d.object(key, membersOf(v), depth)
	}
	v = v.Clone()
	_ = v.Canonicalize(jsontext.CanonicalizeRawInts(false)) // it is valid, or absent
	return digestOf(v)
}

func (d *digester) object(key string, members map[string]jsontext.Value, depth int) string {
	var parts []string
	if data, ok := d.bytesOf(members); ok {
		parts = append(parts, d.data(data))
		delete(members, "buffer")
		delete(members, "byteOffset")
	}
	for _, name := range slices.Sorted(maps.Keys(members)) {
		as := name
		if name == "index" && strings.Contains(strings.ToLower(key), "texture") {
			as = "texture"
		}
		parts = append(parts, strconv.Quote(name), d.value(as, members[name], depth+1))
	}
	return digestOf([]byte("{" + strings.Join(parts, ",")))
}

// bytesOf returns the data of an object that is shaped like a buffer view, if it can be read.
func (d *digester) bytesOf(members map[string]jsontext.Value) ([]byte, bool) {
	if members["buffer"] == nil {
		return nil, false
	}
	start, length := decoded[natural](members["byteOffset"]), decoded[natural](members["byteLength"])
	data, err := d.buffer(decoded[*natural](members["buffer"]), "")
	if err != nil || length == 0 || int(start+length) > len(data) {
		return nil, false
	}
	return data[start:][:length], true
}

func (d *digester) data(data []byte) string {
	if d.hashed.add(len(data), "/extensions") != nil {
		return ""
	}
	return digestOf(data)
}

// follow returns the digest of an array's item, less its label; or of the index, if it has no item or leads in a circle.
func (d *digester) follow(array string, index jsontext.Value, depth int) string {
	if item := d.item(array, index); item.Kind() == '{' {
		at := pointer(array).item(int(decoded[natural](index)))
		if _, seen := d.known[at]; !seen {
			d.known[at] = ""
			members := membersOf(item)
			delete(members, "name")
			delete(members, "extras")
			d.known[at] = d.object("", members, depth+1)
		}
		if d.known[at] != "" {
			return d.known[at]
		}
	}
	return d.value("", index, depth)
}
