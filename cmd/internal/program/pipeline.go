package program

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strings"

	"rendercap/capture"
)

// state holds the layer's bytes for each field of a pipeline's state, by index.
type state map[string]map[uint32]string

func (s state) set(field string, p payload) {
	if s[field] == nil {
		s[field] = map[uint32]string{}
	}
	index := p.u32()
	s[field][index] = string(p)
}

// pipeline is one as it was created.
type pipeline struct {
	name    string
	fixed   state
	dynamic []string
	stages  []*stage
}

type stage struct {
	name, entry string
	code        [sha256.Size]byte
	constants   map[uint32]string
}

var stageNames = map[uint64]string{
	1: "vertex", 2: "tessellation_control", 4: "tessellation_evaluation", 8: "geometry", 16: "fragment", 32: "compute", 64: "task", 128: "mesh",
}

// digest is that of the SPIR-V file, unless more than the file decides what runs.
func (s *stage) digest() capture.SHA256 {
	sum := s.code
	if s.entry != "main" || len(s.constants) > 0 {
		sum = sha256.Sum256(fmt.Appendf(nil, "%x %q %x", s.code, s.entry, s.constants)) // maps print sorted
	}
	return hex.EncodeToString(sum[:])
}

// describe takes a record that is about a shader or a pipeline, and reports whether it was one.
func (d *decoder) describe(name string, p payload) bool {
	switch c := d.creating; {
	case name == "module":
		id := p.u64()
		d.modules[id] = sha256.Sum256(p)
	case name == "name":
		if named := d.pipelines[p.u64()]; named != nil {
			named.name = string(p)
		}
	case name == "pipeline":
		d.creating = &pipeline{fixed: state{}}
		d.pipelines[p.u64()] = d.creating
	case c == nil:
		return false
	case name == "created":
		d.creating = nil
	case name == "library":
		if part := d.pipelines[p.u64()]; part != nil {
			for field, values := range part.fixed {
				c.fixed[field] = maps.Clone(values)
			}
			c.dynamic, c.stages = append(c.dynamic, part.dynamic...), append(c.stages, part.stages...)
		}
	case name == "stage":
		module, bit := p.u64(), p.u64()
		c.stages = append(c.stages, &stage{name: stageNames[bit], entry: string(p), code: d.modules[module], constants: map[uint32]string{}})
	case name == "constant" && len(c.stages) > 0:
		id := p.u32()
		c.stages[len(c.stages)-1].constants[id] = string(p)
	case strings.HasPrefix(name, "~"):
		c.dynamic = append(c.dynamic, name[1:])
	case strings.HasPrefix(name, "="):
		c.fixed.set(name[1:], p)
	default:
		return false
	}
	return true
}

// switches gives the field without which each of these has no effect. Such state
// is left out, or a draw would differ by what an earlier one left behind.
var switches = map[string]string{
	"blend.equation": "blend.enable", "blend.logic_op": "blend.logic_enable", "depth.compare": "depth.test",
	"depth.bias": "depth.bias_enable", "depth.bounds": "depth.bounds_test", "input.stride": "input.rate",
}

// resolve returns the pipeline as a command finds it, with the dynamic state that is set.
func (p *pipeline) resolve(dynamic state) capture.Pipeline {
	all := maps.Clone(p.fixed)
	for _, field := range p.dynamic {
		all[field] = dynamic[field]
	}
	out := capture.Pipeline{State: map[string]string{}, Shaders: map[string]capture.SHA256{}}
	for field, values := range all {
		for index, value := range values {
			name := field
			if index > 0 {
				name = fmt.Sprintf("%s.%d", field, index)
			}
			if all.counts(field, index) {
				out.State[name] = spell(field, payload(value))
			}
		}
	}
	for _, s := range p.stages {
		out.Shaders[s.name] = s.digest()
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q", out.State, out.Shaders)) // maps print sorted
	out.Key = hex.EncodeToString(sum[:8])
	return out
}

// counts reports whether a piece of state can have an effect.
func (s state) counts(field string, index uint32) bool {
	on := func(value string) bool { return strings.Trim(value, "\x00") != "" }
	switch by := switches[field]; {
	case field == "input.stride":
		return s[by][index] != ""
	case by != "":
		return on(s[by][index])
	case field == "blend.constants":
		return slices.ContainsFunc(slices.Collect(maps.Values(s["blend.enable"])), on)
	case strings.HasPrefix(field, "stencil.") && field != "stencil.test":
		return on(s["stencil.test"][0])
	}
	return true
}
