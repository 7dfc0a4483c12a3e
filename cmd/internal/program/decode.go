package program

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"io"
	"maps"
	"slices"

	"rendercap/adapter"
	"rendercap/capture"
)

// payload is the rest of a record. Reading past its end gives zeros.
type payload []byte

func (p *payload) take(n int) []byte {
	if len(*p) < n {
		*p = nil
		return make([]byte, n)
	}
	head := (*p)[:n]
	*p = (*p)[n:]
	return head
}

func (p *payload) u32() uint32 { return binary.NativeEndian.Uint32(p.take(4)) }
func (p *payload) u64() uint64 { return binary.NativeEndian.Uint64(p.take(8)) }

// decoder makes frames of the records of one process; see layer/layer.h.
// Handles are its keys, and reach no frame.
type decoder struct {
	skip      int
	timesOnly bool

	devices   map[uint64]*device
	modules   map[uint64][sha256.Size]byte
	pipelines map[uint64]*pipeline
	creating  *pipeline
	// addresses is true once the program may have put pointers in its push constants.
	addresses bool

	player
	pixels            []byte
	startup, messages []adapter.Message
	next              int
}

type device struct {
	adapter.Device
	unseen []string
}

func newDecoder(skip int, timesOnly bool) *decoder {
	return &decoder{
		skip: skip, timesOnly: timesOnly, devices: map[uint64]*device{}, modules: map[uint64][sha256.Size]byte{},
		pipelines: map[uint64]*pipeline{}, player: newPlayer(),
	}
}

// maxRecord holds the pixels of a 16384x8192 image of half floats.
const maxRecord = 1<<30 + 64

// read calls present for each present, with nil for one that is skipped, until
// the process is gone. A record that its end cuts short is dropped.
func (d *decoder) read(from io.Reader, present func(*Frame)) error {
	in := bufio.NewReaderSize(from, 16<<10)
	var record, spare []byte
	var head [4]byte
	fill := func(b []byte) bool { _, err := io.ReadFull(in, b); return err == nil }
	for fill(head[:]) {
		size := int(binary.NativeEndian.Uint32(head[:]))
		if size > maxRecord {
			return fmt.Errorf("the layer sent %d bytes at once; the most is %d", size, maxRecord)
		}
		if record = slices.Grow(record[:0], size)[:size]; !fill(record) {
			break
		}
		name, rest, _ := bytes.Cut(record, []byte{0})
		switch string(name) {
		case "pixels":
			d.pixels, record, spare = rest, spare, record
		case "present":
			f, err := d.present(rest)
			if err != nil {
				return err
			}
			present(f)
			if d.pixels != nil { // so that one large buffer serves every frame
				d.pixels, record, spare = nil, spare, record
			}
		default:
			if !d.note(string(name), rest) && !d.describe(string(name), rest) && !d.play(string(name), rest) {
				return adapter.Environmentf("%s is of another version of rendercap: it sent %q", layerFile, name)
			}
		}
	}
	return nil
}

// unseenWith says what an extension lets a program do that the layer does not follow.
var unseenWith = map[string]string{
	"VK_KHR_ray_tracing_pipeline":      "ray tracing commands",
	"VK_EXT_shader_object":             "the shaders and state of draws that use shader objects",
	"VK_NV_mesh_shader":                "draws of VK_NV_mesh_shader",
	"VK_NV_device_generated_commands":  "commands that the device generates",
	"VK_EXT_device_generated_commands": "commands that the device generates",
	"VK_EXT_conditional_rendering":     "whether a conditional command ran",
}

// note takes a record that is about the device or validation, and reports whether it was one.
func (d *decoder) note(name string, p payload) bool {
	switch name {
	case "device":
		id, kind, api, driver, validating := p.u64(), p.u64(), p.u64(), p.u64(), p.u64()
		d.devices[id] = &device{Device: adapter.Device{
			Name: string(p), Type: []string{"other", "integrated", "discrete", "virtual", "cpu"}[kind%5],
			API: version(api), Driver: version(driver), Validating: validating != 0,
		}}
	case "extension":
		if dev := d.devices[p.u64()]; dev != nil && unseenWith[string(p)] != "" {
			dev.unseen = append(dev.unseen, unseenWith[string(p)])
		}
	case "address":
		d.addresses = true
	case "message":
		m := adapter.Message{Severity: adapter.SeverityWarning}
		if p.u64() != 0 {
			m.Severity = adapter.SeverityError
		}
		m.ID = string(p)
		d.messages = append(d.messages, m)
	case "text":
		if p.u64(); len(d.messages) > 0 {
			d.messages[len(d.messages)-1].Text = string(p)
		}
	default:
		return false
	}
	return true
}

func version(v uint64) string { return fmt.Sprintf("%d.%d.%d", v>>22, v>>12&0x3ff, v&0xfff) }

func (d *decoder) present(p payload) (*Frame, error) {
	dev, cpu, wall := d.devices[p.u64()], p.u64(), p.u64()
	copied, width, height, format, space, alpha, layers, swapchains := int32(p.u32()), p.u32(), p.u32(), p.u32(), p.u32(), p.u32(), p.u32(), p.u32()
	index, messages := d.next-d.skip, d.messages
	d.next, d.messages = d.next+1, nil
	if index < 0 || dev == nil {
		d.startup = append(d.startup, messages...)
		return nil, nil
	}
	f := &Frame{
		Index: index, Width: int(width), Height: int(height), Messages: messages, Device: dev.Device,
		Times: capture.ProgramTimes{CPU: float64(cpu/1000) / 1000, Present: float64(wall/1000) / 1000},
	}
	f.Device.Startup, d.startup = d.startup, nil
	if d.timesOnly {
		return f, nil
	}
	layout, known := formats[format]
	switch {
	case !known:
		return nil, adapter.Environmentf("frame %d: cannot read a swapchain of VkFormat %d", index, format)
	case copied != 0 || width > 1<<16 || height > 1<<16 || len(d.pixels) != f.Width*f.Height*layout.bytes:
		return nil, adapter.Environmentf("frame %d: cannot copy the presented image: VkResult %d", index, copied)
	}
	f.Pixels = layout.toColor(d.pixels, space)
	for what, applies := range map[string]bool{
		"the contents of buffers, textures and descriptors":                true,
		"clears, copies and barriers":                                      true,
		"push constants, which may hold addresses":                         d.addresses,
		"the other swapchains of this present":                             swapchains > 1,
		"the presented image's other layers":                               layers > 1,
		"the presented image's alpha":                                      alpha == 2 || alpha == 4,
		"the presented image's precision and range beyond 8 bits":          layout.deep,
		fmt.Sprintf("the colours as VkColorSpaceKHR %d shows them", space): space != 0,
	} {
		if applies {
			d.unseen[what] = true
		}
	}
	for _, what := range dev.unseen {
		d.unseen[what] = true
	}
	f.Program = capture.Program{Format: layout.name, Commands: d.commands, Unseen: slices.Sorted(maps.Keys(d.unseen))}
	for _, key := range slices.Sorted(maps.Keys(d.used)) {
		f.Program.Pipelines = append(f.Program.Pipelines, d.used[key])
	}
	d.commands = nil
	clear(d.used)
	clear(d.unseen)
	return f, nil
}
