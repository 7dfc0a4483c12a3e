package program

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"rendercap/capture"
)

// player follows command buffers as they are submitted, and gathers a frame's commands.
type player struct {
	queue uint64
	// A queue's labels stand outside those of its command buffers, which may span several.
	queueLabels, labels map[uint64][]string
	// buffers has the primary command buffer being followed, and any secondary one in it.
	buffers []*commandBuffer

	commands []capture.Command
	used     map[string]capture.Pipeline
	unseen   map[string]bool
}

func newPlayer() player {
	return player{queueLabels: map[uint64][]string{}, labels: map[uint64][]string{}, used: map[string]capture.Pipeline{}, unseen: map[string]bool{}}
}

// commandBuffer is what has been set in one.
type commandBuffer struct {
	bound     map[uint32]*pipeline // by VkPipelineBindPoint
	dynamic   state
	constants []byte
	// keys holds those worked out since the dynamic state last changed.
	keys map[*pipeline]string
}

// countNames names the numbers that layer/commands.h logs for each kind of command.
var countNames = map[string][]string{
	"draw":                           {"vertices", "instances", "first_vertex", "first_instance"},
	"draw_indexed":                   {"indices", "instances", "first_index", "vertex_offset", "first_instance"},
	"draw_indirect":                  {"draws", "offset", "stride"},
	"draw_indexed_indirect":          {"draws", "offset", "stride"},
	"draw_mesh_tasks_indirect":       {"draws", "offset", "stride"},
	"draw_indirect_count":            {"max_draws", "offset", "stride"},
	"draw_indexed_indirect_count":    {"max_draws", "offset", "stride"},
	"draw_mesh_tasks_indirect_count": {"max_draws", "offset", "stride"},
	"draw_indirect_byte_count":       {"instances", "first_instance", "stride"},
	"draw_mesh_tasks":                {"groups_x", "groups_y", "groups_z"},
	"dispatch":                       {"groups_x", "groups_y", "groups_z"},
	"dispatch_base":                  {"groups_x", "groups_y", "groups_z", "base_x", "base_y", "base_z"},
	"dispatch_indirect":              {"offset"},
}

func withoutLast[T any](stack []T) []T { return stack[:max(len(stack)-1, 0)] }

// play takes a record that is about a queue or a command, and reports whether it was one.
func (d *decoder) play(name string, p payload) bool {
	switch name {
	case "queue":
		d.queue = p.u64()
	case "queue label":
		queue := p.u64()
		d.queueLabels[queue] = append(d.queueLabels[queue], string(p))
	case "queue unlabel":
		queue := p.u64()
		d.queueLabels[queue] = withoutLast(d.queueLabels[queue])
	case "label":
		p.u64()
		d.labels[d.queue] = append(d.labels[d.queue], string(p))
	case "unlabel":
		d.labels[d.queue] = withoutLast(d.labels[d.queue])
	case "enter":
		d.buffers = append(d.buffers, &commandBuffer{bound: map[uint32]*pipeline{}, dynamic: state{}, keys: map[*pipeline]string{}})
	case "leave":
		d.buffers = withoutLast(d.buffers)
	default:
		return len(d.buffers) > 0 && name != "" && d.playIn(d.buffers[len(d.buffers)-1], name, p)
	}
	return true
}

func (d *decoder) playIn(b *commandBuffer, name string, p payload) bool {
	switch {
	case name == "bind":
		bound := d.pipelines[p.u64()]
		b.bound[p.u32()] = bound
	case name == "push":
		at := int(uint16(p.u32()))
		b.constants = append(b.constants, make([]byte, max(at+len(p)-len(b.constants), 0))...)
		copy(b.constants[at:], p)
	case name[0] == '=':
		if rest := p; b.dynamic[name[1:]][rest.u32()] != string(p[min(4, len(p)):]) {
			b.dynamic.set(name[1:], p)
			clear(b.keys)
		}
	case name[0] == '!':
		delete(b.dynamic, name[1:])
		clear(b.keys)
	case name[0] == '>':
		d.add(b, name[1:], p)
	default:
		return false
	}
	return true
}

func (d *decoder) add(b *commandBuffer, kind string, p payload) {
	c := capture.Command{Kind: kind, Label: strings.Join(slices.Concat(d.queueLabels[d.queue], d.labels[d.queue]), "/"), Counts: map[string]int64{}}
	for _, name := range countNames[kind] {
		if n := p.u32(); name == "vertex_offset" {
			c.Counts[name] = int64(int32(n))
		} else {
			c.Counts[name] = int64(n)
		}
	}
	if strings.Contains(kind, "indirect") {
		d.unseen["the counts that indirect commands read from buffers"] = true
	}
	if len(b.constants) > 0 && !d.addresses {
		sum := sha256.Sum256(b.constants)
		c.Constants = hex.EncodeToString(sum[:8])
	}
	bound := b.bound[0]
	if strings.HasPrefix(kind, "dispatch") {
		bound = b.bound[1]
	}
	if bound == nil {
		bound, d.unseen["the state and shaders of a command that has no pipeline"] = &pipeline{}, true
	}
	if b.keys[bound] == "" {
		resolved := bound.resolve(b.dynamic)
		b.keys[bound], d.used[resolved.Key] = resolved.Key, resolved
	}
	c.Pipeline, c.PipelineName = b.keys[bound], bound.name
	d.commands = append(d.commands, c)
}
