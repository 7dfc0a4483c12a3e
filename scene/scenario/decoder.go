package scenario

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"rendercap/internal/assetfs"
	"rendercap/internal/jsonx"
	"rendercap/internal/limit"
	"rendercap/scene"
)

// Options say where the files that a scenario names are read from.
type Options struct {
	// Dir is where relative paths resolve. [Open] defaults it to the file's folder.
	Dir string
	// AssetRoot is a folder that every file must be inside, links followed. If it
	// is empty, the scenario may lie anywhere and reads only within Dir, and each
	// model that it places only within the model's own folder.
	AssetRoot string
	// Files, if not nil, is read in place of the disk. It cannot supply models.
	Files fs.FS
	// NoShaders refuses the ops that bring a shader, which can keep a device busy for ever.
	NoShaders bool
	// Via is for rendercap's own use: it notes what is read, or reads from a bundle.
	Via assetfs.Entry
}

// Decoder turns the JSON of single deltas and ops into the scene's types, and
// loads the files that they name. It is not safe for concurrent use.
//
// An error reads "line:column: pointer: cause". That of a missing file wraps
// fs.ErrNotExist.
type Decoder struct {
	options Options
	dir     assetfs.Dir
	json    json.Options

	scene        *scene.Scene // that the deltas go to, if known
	index, frame int          // of the next delta, and of the last
	loaded       loaded
	moves        moves
	warnings     []string
	warned       map[string]bool
}

// NewDecoder returns a decoder at the start of a stream.
func NewDecoder(o Options) *Decoder {
	d := &Decoder{options: o, dir: o.Via.Dir(o.Dir, o.AssetRoot), warned: map[string]bool{}}
	d.json = json.JoinOptions(json.RejectUnknownMembers(true), json.WithUnmarshalers(json.UnmarshalFromFunc(d.decodeOp)))
	return d
}

// Warnings returns a line for each thing ignored in the files loaded so far.
func (d *Decoder) Warnings() []string { return slices.Clip(d.warnings) }

// Op decodes one op.
func (d *Decoder) Op(data jsontext.Value) (scene.Op, error) {
	var op scene.Op
	if err := d.unmarshal(data, &op, 1); err != nil {
		return nil, explain(err, data)
	}
	return op, nil
}

// Delta decodes the stream's next delta, which keeps no part of data. One that
// fails to decode takes no Index and does not move the stream's frame.
func (d *Decoder) Delta(data []byte) (frame int, delta *scene.Delta, err error) {
	var w wireDelta
	// Room for the ops, of which none is shorter than that.
	w.Ops = slices.Grow(w.Ops, min(bytes.Count(data, []byte(`"op"`)), len(data)/len(`{"op":"cut"}`)))
	if err := d.unmarshal(data, &w, 3); err != nil {
		return 0, nil, explain(err, data)
	}
	if frame, err = nextFrame(w.Frame, d.frame); err == nil && w.Expect != "" {
		err = at("/expect", oneOf("code", w.Expect, codes...))
	}
	if err != nil {
		return 0, nil, explain(err, data)
	}
	delta = &scene.Delta{Index: d.index, Base: w.Base, Expect: w.Expect, Ops: w.Ops}
	d.index, d.frame = d.index+1, frame
	return frame, delta, nil
}

// maxFrame leaves room to count the frames in 32 bits.
const maxFrame = math.MaxInt32 - 1

// nextFrame returns the frame of a delta that follows one at last.
func nextFrame(given *int, last int) (int, error) {
	switch {
	case given == nil:
		return last, nil
	case *given < 0 || *given > maxFrame:
		return 0, at("/frame", fmt.Errorf("want a whole number from 0 to %d", maxFrame))
	case *given < last:
		return 0, at("/frame", fmt.Errorf("frame %d comes after frame %d; frames may not decrease", *given, last))
	}
	return *given, nil
}

// unmarshal decodes data, in which ops are objects nested opDepth deep.
func (d *Decoder) unmarshal(data []byte, v any, opDepth int) error {
	defer func() { d.loaded = loaded{} }()
	if err := limit.MessageBytes.Check(len(data)); err != nil {
		return at("", err)
	}
	data = jsonx.TrimBOM(data)
	if err := checkNulls(data, opDepth); err != nil {
		return err
	}
	return jsonx.WithWholeNumbers(data, func(text []byte) error {
		d.loaded = loaded{}
		if d.scene != nil {
			d.loaded.budget = d.scene.Budget()
		}
		d.moves = moves{} // or a delta that is kept would keep others
		return json.Unmarshal(text, v, d.json)
	})
}

// noHooks spares updates the search for a hook at every value.
var noHooks = json.WithUnmarshalers(nil)

func (d *Decoder) decodeOp(dec *jsontext.Decoder, op *scene.Op) error {
	text := upcoming(dec)
	if move := d.moves.decode(text); move != nil {
		*op = move
		_, err := dec.ReadValue() // checks the grammar
		return err
	}
	kind, unknown := kindOf(text)
	if unknown != nil {
		// A syntax error, if there is one, is the better explanation.
		if err := dec.SkipValue(); err != nil {
			return err
		}
		return at(string(dec.StackPointer()), unknown)
	}
	target, wire := kind.start()
	hooks := valueHooks
	update, isUpdate := wire.(*scene.Update)
	if isUpdate {
		hooks = noHooks
	}
	err := json.UnmarshalDecode(dec, target, hooks)
	if err != nil {
		return err
	}
	text = text[:len(text)-len(dec.UnreadBuffer())]
	if !isUpdate || update.ID == 0 {
		err = checkRequired(text, kind.required)
	}
	if err == nil {
		*op, err = kind.build(d, wire)
		if refusal := d.loaded.refusal; err != nil && errors.Is(err, refusal) {
			*op, err = &scene.Refused{Reason: fmt.Sprintf("%s: %v", kind.name, refusal)}, nil
		}
	}
	if err == nil && hasNull(text) {
		err = clearNulls(*op, text)
	}
	if err != nil {
		return at(string(dec.StackPointer()), err)
	}
	return nil
}

// kindOf finds the kind of the op that text begins with.
func kindOf(text []byte) (*opKind, error) {
	s := scanner(text)
	if kind := kindNamed(s.opName()); kind != nil {
		return kind, nil
	}
	if !bytes.HasPrefix(text, []byte("{")) {
		return nil, errors.New(`want an object with the key "op"`)
	}
	var name string
	problem := errors.New(`the key "op" is missing`)
	err := members(text, func(key string, dec *jsontext.Decoder) bool {
		if key == "op" {
			problem = nil
			if json.UnmarshalDecode(dec, &name) != nil {
				problem = at("/op", errors.New("want a string"))
			}
		}
		return key != "op"
	})
	if err != nil {
		return nil, err
	}
	if problem != nil {
		return nil, problem
	}
	if kind := kindNamed([]byte(name)); kind != nil {
		return kind, nil
	}
	names := make([]string, len(ops))
	for i := range ops {
		names[i] = ops[i].name
	}
	return nil, at("/op", oneOf("op", name, names...))
}

func kindNamed(name []byte) *opKind {
	for i := range ops {
		if ops[i].name == string(name) {
			return &ops[i]
		}
	}
	return nil
}

// Follow names the scene to which each delta is applied before the next is
// decoded, so that content for which that scene has no room is not loaded. With
// nil, as at first, only what no scene has room for is left out. A
// [scene.Refused] stands in the place of such an op.
func (d *Decoder) Follow(s *scene.Scene) { d.scene = s }
