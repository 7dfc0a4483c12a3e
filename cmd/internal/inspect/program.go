package inspect

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"rendercap/capture"
	"rendercap/internal/words"
)

// inspectProgram looks at a frame of another program, which has commands in place of a scene.
func inspectProgram(r *capture.Reader, record *capture.Record, o Options) (*Frame, error) {
	f := &Frame{Frame: record.FrameID, Time: record.Time, SceneHash: record.SceneHash, Output: record.Output}
	switch {
	case o.Object != nil:
		return nil, errors.New("a capture of another program has no objects; leave out --object to list its draws")
	case o.Pixel == nil:
		f.Program = record.Program
		return f, nil
	}
	buffers, err := readBuffers(r, record)
	if err != nil {
		return nil, err
	}
	f.Pixel, err = buffers.at(o.Pixel[0], o.Pixel[1])
	return f, err
}

func (p *page) program(g *capture.Program) {
	p.line(0, "%s, presented as %s", words.Count(len(g.Commands), "command"), words.Printable(g.Format))
	for i, c := range g.Commands {
		p.line(1, "#%d %s%s: %s; pipeline %s%s", i, words.Printable(c.Kind), quoted(c.Label), pairs(c.Counts, "%d"), words.Printable(c.Pipeline), quoted(c.PipelineName))
	}
	p.line(0, "%s", words.Count(len(g.Pipelines), "pipeline"))
	for _, pipeline := range g.Pipelines {
		p.line(1, "%s: %s", words.Printable(pipeline.Key), pairs(pipeline.Shaders, "%.8s"))
		if len(pipeline.State) > 0 {
			p.line(2, "%s", pairs(pipeline.State, "%s"))
		}
	}
	for _, text := range g.Unseen {
		p.line(0, "not recorded: %s", words.Printable(text))
	}
}

// pairs lists each name with its value, in the order of the names.
func pairs[T int64 | string](values map[string]T, verb string) string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(values)) {
		parts = append(parts, name+" "+fmt.Sprintf(verb, values[name]))
	}
	return words.Printable(strings.Join(parts, ", "))
}
