package inspect

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"rendercap/adapter"
	"rendercap/internal/words"
	"rendercap/scene"
)

// page is a report being worded.
type page struct {
	strings.Builder
	assets map[scene.AssetID]*Asset
}

func (p *page) line(depth int, format string, args ...any) {
	fmt.Fprintf(p, strings.Repeat("  ", depth)+format+"\n", args...)
}

// WriteText writes the report for a person. Of an object's or a material's
// fields, it has only those of what was picked.
func (r *Report) WriteText(w io.Writer) error {
	p := &page{assets: map[scene.AssetID]*Asset{}}
	if r.Model != nil {
		p.model(r.Model)
	} else {
		p.frame(r.Frame)
	}
	for _, warning := range r.Warnings {
		p.line(0, "warning: %s", words.Printable(warning))
	}
	_, err := io.WriteString(w, p.String())
	return err
}

func (p *page) index(assets []Asset) {
	for i := range assets {
		p.assets[assets[i].ID] = &assets[i]
	}
}

func (p *page) model(m *Model) {
	p.index(m.Assets)
	if b := m.Bounds; b != nil {
		p.line(0, "bounds: %.5g to %.5g, size %.5g metres", b.Min, b.Max, b.Max.Sub(b.Min))
	}
	p.line(0, "%s", words.Count(len(m.Nodes), "node"))
	for i := range m.Nodes {
		p.line(m.Nodes[i].depth, "%s", p.object(&m.Nodes[i].Object))
	}
	p.line(0, "%s", words.Count(len(m.Clips), "clip"))
	for i, c := range m.Clips {
		p.line(1, "%d%s: %.4g s, %s", i, quoted(c.Name), c.Duration, words.Count(c.Channels, "channel"))
	}
	p.line(0, "%s", words.Count(len(m.Cameras), "camera"))
	for i, c := range m.Cameras {
		view := fmt.Sprintf("fov %.4g", c.FOV)
		if c.Height > 0 {
			view = fmt.Sprintf("orthographic, height %g", c.Height)
		}
		p.line(1, "%d%s: %s, near %g, far %g, on node %d", i, quoted(c.Name), view, c.Near, c.Far, c.Object)
	}
	p.line(0, "%s", words.Count(len(m.Variants), "variant"))
	for i, name := range m.Variants {
		p.line(1, "%d%s", i, quoted(name))
	}
	p.assetList(m.Assets)
}

func (p *page) assetList(assets []Asset) {
	p.line(0, "%s", words.Count(len(assets), "asset"))
	for i := range assets {
		p.line(1, "%s%s", assets[i].title(), assets[i].past())
	}
}

func (p *page) frame(f *Frame) {
	if f.Imported {
		p.line(0, "frame %d, imported, %dx%d", f.Frame, f.Output.Width, f.Output.Height)
	} else {
		p.line(0, "frame %d, at %.6g s, %dx%d", f.Frame, f.Time, f.Output.Width, f.Output.Height)
	}
	if f.Program != nil {
		p.program(f.Program)
		return
	}
	if s := f.Scene; s != nil {
		p.index(s.Assets)
		if !f.Imported {
			p.line(0, "camera: %s%s", s.Camera.values(), s.Camera.past())
			p.line(0, "environment: %s%s", s.Environment.values(), s.Environment.past())
		}
		p.line(0, "%s", words.Count(len(s.Objects), "object"))
		for i := range s.Objects {
			p.line(s.Objects[i].depth, "%s", p.object(&s.Objects[i]))
		}
		for i, l := range s.Layers {
			p.line(0, "layer %d: %s%s", i, l.values(), l.past())
		}
		if !f.Imported {
			p.assetList(s.Assets)
		}
		return
	}
	if f.Pixel != nil {
		p.line(0, "pixel %d,%d", f.Pixel.X, f.Pixel.Y)
		for _, name := range adapter.AllBuffers.Names() {
			if samples := f.Pixel.Buffers[name]; samples != nil {
				p.line(1, "%-6s %s", name, strings.Trim(fmt.Sprint(samples), "[]"))
			}
		}
	}
	switch {
	case f.Picked != nil && f.Imported:
		p.line(0, "object %s covers %s", p.object(&f.Picked.Object), words.Grouped(*f.Picked.Pixels, "pixel"))
	case f.Picked != nil:
		p.picked(f.Picked)
	case f.Pixel.Buffers[adapter.ID.String()] == nil:
		p.line(0, "the frame has no id buffer to name an object")
	default:
		p.line(0, "no object is there")
	}
}

func (p *page) picked(k *Picked) {
	p.index(k.Assets)
	p.line(0, "object %s", p.object(&k.Object))
	p.line(1, "%s", k.Object.values())
	if k.Pixels != nil {
		p.line(1, "covers %s", words.Grouped(*k.Pixels, "pixel"))
	}
	if d := k.Draw; d != nil {
		p.line(1, "draw %d: %s, pipeline key %d, indices %d to %d, transform %.5g",
			d.ID, words.Printable(d.Phase), d.PipelineKey, d.Range.Start, d.Range.Start+d.Range.Count-1, d.Transform)
	} else {
		p.line(1, "not drawn")
	}
	for i := range k.Ancestors {
		p.line(0, "under %s", p.object(&k.Ancestors[i]))
	}
	for i := range k.Assets {
		p.line(0, "%s%s", k.Assets[i].title(), k.Assets[i].past())
	}
}

func (p *page) object(o *Object) string {
	text := fmt.Sprint(o.ID) + quoted(o.Name)
	if m := o.Transform; m != nil {
		text += fmt.Sprintf(" at %.5g", [3]float32{m[3], m[7], m[11]})
	}
	for _, id := range o.uses {
		if a := p.assets[id]; a != nil {
			text += ", " + a.title()
		}
	}
	if kind := o.Fields[scene.LightPrefix+"type"]; kind != nil {
		text += fmt.Sprintf(", %s light", bytes.Trim(kind, `"`))
	}
	if o.Fields[scene.EmitterStart] != nil {
		text += ", emitter"
	}
	if string(o.Fields["visible"]) == "false" {
		text += ", hidden"
	}
	return text + o.past()
}

func (a *Asset) title() string {
	text := fmt.Sprintf("%s %d%s", a.Kind, a.ID, quoted(a.Name))
	switch {
	case a.Vertices > 0:
		text += fmt.Sprintf(" (%d vertices)", a.Vertices)
	case a.Size[0] > 0:
		text += fmt.Sprintf(" (%dx%d)", a.Size[0], a.Size[1])
	}
	return text
}

func (s *State) values() string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(s.Fields)) {
		parts = append(parts, name+" "+words.Printable(string(s.Fields[name])))
	}
	return strings.Join(parts, ", ")
}

func (s *State) past() (text string) {
	if s.Animated != nil {
		text = "; a clip set " + words.List(s.Animated, "and")
	}
	if s.Changed != nil {
		text += "; last changed in " + s.Changed.String()
	}
	return text
}

func (c *Change) String() string {
	const most = 6
	what := words.Printable(c.Kind)
	if c.Fields != nil {
		what += " of " + strings.Join(c.Fields[:min(most, len(c.Fields))], ", ")
	}
	if more := len(c.Fields) - most; more > 0 {
		what += fmt.Sprintf(" and %d more", more)
	}
	if c.Delta < 0 {
		return fmt.Sprintf("frame %d, by a setting (%s)", c.Frame, what)
	}
	return fmt.Sprintf("frame %d, delta %d, op %d (%s)", c.Frame, c.Delta, c.Op, what)
}

func quoted(name string) string {
	if name == "" {
		return ""
	}
	return " " + strconv.Quote(name)
}
