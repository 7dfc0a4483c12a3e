package native

/*
#include "rendercap_adapter.h"

static rc_status render(const rc_adapter *a, uintptr_t engine, const rc_plan *plan, const rc_frame *frame, rc_report *report) {
	return a->render((void *)engine, plan, frame, report);
}
*/
import "C"

import (
	"bytes"
	"fmt"
	"unsafe"

	"rendercap/adapter"
)

// slot holds a frame from Submit until it is submitted again.
type slot struct {
	frame  *adapter.Frame
	images [adapter.BufferCount + C.RC_TEMPORAL_COUNT]image
}

// guard lies on both sides of an image, where it takes the harm of a write that
// is a little out of bounds, and shows it.
var guard = bytes.Repeat([]byte{0xA5, 0x3C, 0x96, 0x69}, 16<<10)

// image is memory that the library draws into.
type image struct {
	name   string // empty unless the frame uses it
	memory []byte // the guard, the pixels, and the guard
}

// prepare returns size bytes of zeroed pixels.
func (m *image) prepare(name string, size int) []byte {
	if len(m.memory) != size+2*len(guard) {
		m.memory = make([]byte, size+2*len(guard))
		copy(m.memory, guard)
		copy(m.memory[len(guard)+size:], guard)
	}
	m.name = name
	pixels := m.memory[len(guard):][:size:size]
	clear(pixels)
	return pixels
}

func (m *image) check() error {
	if m.name != "" && (!bytes.HasPrefix(m.memory, guard) || !bytes.HasSuffix(m.memory, guard)) {
		return fmt.Errorf("it wrote outside the %d bytes of the %s buffer", len(m.memory)-2*len(guard), m.name)
	}
	return nil
}

// prepare returns a blank frame for p, and the same as C sees it.
func (s *slot) prepare(l *loan, p *adapter.Plan) (*adapter.Frame, *C.rc_frame) {
	for i := range s.images {
		s.images[i].name = ""
	}
	frame, view := new(adapter.Frame), &C.rc_frame{size: C.sizeof_rc_frame}
	all := make([]unsafe.Pointer, adapter.BufferCount)
	for b := range p.Buffers.All() {
		frame.Pixels[b] = s.images[b].prepare(b.String(), p.Width*p.Height*b.PixelBytes())
		all[b] = unsafe.Pointer(lend[byte](l, frame.Pixels[b]))
	}
	copy(view.pixels[:], all)
	view.buffer_count, view.buffers = C.uint32_t(len(all)), lend[unsafe.Pointer](l, all)
	if !p.Temporal {
		return frame, view
	}
	t := new(adapter.Temporal)
	frame.Temporal = t
	for i, part := range [C.RC_TEMPORAL_COUNT]struct {
		name       string
		pixels     *[]byte
		pixelBytes int
	}{
		C.RC_TEMPORAL_COLOR:          {"temporal colour", &t.Color, 8},
		C.RC_TEMPORAL_HISTORY_COLOR:  {"history colour", &t.HistoryColor, 8},
		C.RC_TEMPORAL_NORMAL:         {"temporal normal", &t.Normal, 8},
		C.RC_TEMPORAL_HISTORY_NORMAL: {"history normal", &t.HistoryNormal, 8},
		C.RC_TEMPORAL_GEOMETRY:       {"geometry", &t.Geometry, 16},
	} {
		*part.pixels = s.images[int(adapter.BufferCount)+i].prepare(part.name, p.Width*p.Height*part.pixelBytes)
		view.temporal[i] = unsafe.Pointer(lend[byte](l, *part.pixels))
	}
	return frame, view
}

// Submit draws the frame before it returns.
func (e *engine) Submit(index int, p *adapter.Plan) error {
	if err := e.ready(); err != nil {
		return err
	}
	if index < 0 || index >= len(e.slots) {
		return fmt.Errorf("adapter %s: there is no slot %d of %d", e.path, index, len(e.slots))
	}
	if err := e.info.Require(p.Buffers); err != nil {
		return err
	}
	var l loan
	defer l.Unpin()
	s := &e.slots[index]
	s.frame = nil
	plan := e.lendPlan(&l, p)
	frame, view := s.prepare(&l, p)
	step := fmt.Sprintf("render of frame %d", p.Frame)
	if err := e.call(step, func(report *C.rc_report) C.rc_status { return C.render(&e.table, e.handle, plan, view, report) }); err != nil {
		return err
	}
	for i := range s.images {
		if err := s.images[i].check(); err != nil {
			return e.fail(step, err)
		}
	}
	frame.Messages, s.frame = e.takeMessages(), frame
	return nil
}

func (e *engine) Wait(index int) (*adapter.Frame, error) {
	if index < 0 || index >= len(e.slots) || e.slots[index].frame == nil {
		return nil, fmt.Errorf("adapter %s: no frame was submitted in slot %d", e.path, index)
	}
	return e.slots[index].frame, nil
}
