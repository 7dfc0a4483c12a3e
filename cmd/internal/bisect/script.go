package bisect

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"rendercap/cmd/internal/job"
	"rendercap/internal/jsonx"
	"rendercap/scene"
	"rendercap/scene/scenario"
)

// script is a scenario or a model held in memory, with its files loaded.
type script struct {
	path     string
	settings job.Settings // complete
	deltas   []*delta
	// model and content are zero for a scenario.
	model   *model
	content job.Content
}

type delta struct {
	frame, index, line int
	base               *uint64
	ops                []*op
	// outcome is what became of the delta in its own scenario; nil if it applied.
	outcome *scene.Rejection
}

// stale reports whether the base was wrong. That is all that matters of it: the
// number itself shifts with every delta inserted or dropped before.
func (d *delta) stale() bool { return d.outcome != nil && d.outcome.Code == scene.CodeStaleBase }

type op struct {
	scene.Op
	index, line int
	text        jsontext.Value // as written
	// content is a hash of what the op does, whatever its spelling or its file's name.
	content string
	// subject is the op's kind and what it acts on, such as "update id 7".
	subject string
	file    string // that it names, if any

	// The rest are for a model's op, which has no line.
	outlined bool   // text has a digest in place of any bulk
	summary  string // stands for its ids and its bulk in a report
	shader   string // the quoted name of a material's, which stands for its id
	likeBad  *op    // the same under BAD's numbering
}

// load reads the deltas that apply within the run.
func load(path string, given job.Settings) (*script, error) {
	in := job.Open(path)
	settings, err := in.Resolve(given)
	if err != nil {
		return nil, err
	}
	if err := settings.PinPasses(); err != nil {
		return nil, err
	}
	if in.IsModel() {
		return loadModel(path, in, settings)
	}
	if settings.Camera != nil || settings.Animation != nil || settings.Variant != nil || settings.Shaders != nil {
		return nil, fmt.Errorf("--shader, --variant, --camera and --animation choose among a model's, and %s is not a model", path)
	}
	data, options, err := in.Scenario(settings)
	if err != nil {
		return nil, err
	}
	r, err := scenario.NewReader(bytes.NewReader(data), path, options)
	if err != nil {
		return nil, err
	}
	s, text := &script{path: path, settings: settings}, newCursor(jsonx.TrimBOM(data))
	if err := text.SkipValue(); err != nil { // the header
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	for {
		frame, decoded, err := r.Read()
		if errors.Is(err, io.EOF) || err == nil && frame >= *settings.Frames {
			s.rehearse()
			return s, nil
		}
		if err != nil {
			return nil, err
		}
		d := &delta{frame: frame, index: decoded.Index, base: decoded.Base}
		if err := text.annotate(d, decoded.Ops); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", path, text.line, err)
		}
		if err := d.overrule(settings); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", path, d.line, err)
		}
		s.deltas = append(s.deltas, d)
	}
}

// overrule rewrites the ops that the flags overrule, so that what has no effect
// is no difference, and stays out of a scenario that is saved.
func (d *delta) overrule(settings job.Settings) (err error) {
	for _, o := range d.ops {
		rest := settings.Overrule(o.Op)
		if rest == o.Op {
			continue
		}
		o.Op = rest
		if o.text, err = scenario.EncodeOp(rest); err != nil {
			return err
		}
		if err := o.identify(); err != nil {
			return err
		}
	}
	return nil
}

// rehearse learns each delta's outcome, without drawing. A glyph miss is left
// for the replay to report, should it get that far.
func (s *script) rehearse() {
	world := scene.NewWithSlots(*s.settings.GlyphSlots)
	for _, d := range s.deltas {
		_, err := world.Apply(&scene.Delta{Index: d.index, Base: d.base, Ops: sceneOps(d.ops)})
		d.outcome, _ = errors.AsType[*scene.Rejection](err)
	}
}

func sceneOps(ops []*op) []scene.Op { return mapped(ops, func(o *op) scene.Op { return o.Op }) }

// cursor walks a scenario's text behind its reader, which has checked it.
type cursor struct {
	*jsontext.Decoder
	data         []byte
	offset, line int // the line of data[offset], from 1
}

func newCursor(data []byte) *cursor {
	return &cursor{Decoder: jsontext.NewDecoder(bytes.NewBuffer(data)), data: data, line: 1}
}

// advance moves to the start of the last n bytes read, and returns them.
func (c *cursor) advance(n int) []byte {
	start := int(c.InputOffset()) - n
	c.line += bytes.Count(c.data[c.offset:start], []byte("\n"))
	c.offset = start
	return c.data[start : start+n]
}

// annotate reads the text of the next delta, and gives d its line and its ops.
func (c *cursor) annotate(d *delta, decoded []scene.Op) error {
	if _, err := c.ReadToken(); err != nil {
		return err
	}
	c.advance(1)
	d.line = c.line
	for c.PeekKind() == '"' {
		key, err := c.ReadToken()
		if err != nil {
			return err
		}
		if key.String() == "ops" {
			d.ops, err = c.ops(decoded)
		} else {
			err = c.SkipValue()
		}
		if err != nil {
			return err
		}
	}
	_, err := c.ReadToken()
	return err
}

func (c *cursor) ops(decoded []scene.Op) ([]*op, error) {
	if _, err := c.ReadToken(); err != nil {
		return nil, err
	}
	ops := make([]*op, len(decoded))
	for i := range ops {
		value, err := c.ReadValue()
		if err != nil {
			return nil, err
		}
		text := c.advance(len(value))
		ops[i] = &op{Op: decoded[i], index: i, line: c.line, text: text}
		if err := ops[i].identify(); err != nil {
			return nil, err
		}
	}
	_, err := c.ReadToken()
	return ops, err
}

// identify fills in content, subject and file.
func (o *op) identify() error {
	var keys struct {
		Op    string         `json:"op"`
		ID    jsontext.Value `json:"id"`
		Asset jsontext.Value `json:"asset"`
		Layer jsontext.Value `json:"layer"`
		File  string         `json:"file"`
		Image string         `json:"image"`
	}
	if err := json.Unmarshal(o.text, &keys); err != nil {
		return err
	}
	o.subject, o.file = keys.Op, cmp.Or(keys.File, keys.Image)
	add := func(key string, value jsontext.Value) {
		if value != nil {
			_ = value.Canonicalize() // so that 3.0 is 3; it has been decoded before
			o.subject += " " + key + " " + string(value)
		}
	}
	add("asset", keys.Asset)
	add("layer", keys.Layer)
	add("id", keys.ID)
	inline, err := scenario.EncodeOp(o.Op)
	sum := sha256.Sum256(inline)
	o.content = string(sum[:])
	return err
}
