package serve

import (
	"cmp"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strings"

	"rendercap/adapter"
	"rendercap/internal/jsonx"
	"rendercap/internal/limit"
	"rendercap/internal/ring"
	"rendercap/renderer/wire"
)

// sharing is a peer's ring and the memory behind it.
type sharing struct {
	*ring.Ring
	wire.Share
	pages  []byte               // nil for the device's memory
	device adapter.SharedMemory // nil if frames are copied
}

// share serves a request for a ring. One that is refused leaves the last as it is.
func (s *session) share(ctx context.Context, data []byte) error {
	next, err := s.newSharing(data)
	if err != nil {
		return s.refuse(ctx, fmt.Errorf("cannot share: %w", err))
	}
	if err = s.awaitRequest(ctx); err == nil { // it may have a slot of the last ring
		err = s.unshare()
	}
	if s.sharing = next; err != nil {
		return err
	}
	return s.send(ctx, &next.Share)
}

func (s *session) newSharing(data []byte) (*sharing, error) {
	var asked wire.ShareRequest
	if err := cmp.Or(ring.Supported(), jsonx.Strict(data, &asked)); err != nil {
		return nil, err
	}
	if asked.Slots < 0 || asked.Slots > wire.MaxSlots {
		return nil, fmt.Errorf("slots is %d; want 1 to %d", asked.Slots, wire.MaxSlots)
	}
	if asked.SlotBytes < 0 || limit.RingBytes.Check(asked.SlotBytes) != nil {
		return nil, fmt.Errorf("slot_bytes is %d; want 1 to %d", asked.SlotBytes, limit.RingBytes.Max)
	}
	out := s.live.Renderer.Options()
	all := out.Buffers.Names()
	if out.Reference > 0 && asked.Memory != wire.DeviceMemory {
		all = append(all, wire.Reference)
	}
	_, needed := layOut(out, all)
	h := &sharing{Share: wire.Share{
		Type: wire.TypeShare, Memory: cmp.Or(asked.Memory, wire.HostMemory), Slots: cmp.Or(asked.Slots, wire.DefaultSlots),
		SlotBytes: alignUp(cmp.Or(asked.SlotBytes, needed, 1), os.Getpagesize()),
	}}
	h.Bytes = h.Slots * h.SlotBytes
	var file *os.File
	err := limit.RingBytes.Check(h.Bytes)
	switch sharer := s.live.Renderer.Sharer(); {
	case err != nil:
	case h.Memory == wire.HostMemory:
		file, err = h.inHost(sharer)
	case h.Memory != wire.DeviceMemory:
		err = fmt.Errorf("memory is %.40q; want host or device", h.Memory)
	case sharer == nil:
		err = fmt.Errorf("adapter %s has no device memory to give", s.live.Renderer.Info().Name)
	default:
		file, err = h.onDevice(sharer, asked)
	}
	if err != nil {
		return nil, err
	}
	if h.Ring, err = ring.Offer(file, h.Slots); err != nil {
		return nil, errors.Join(err, h.free())
	}
	h.Share.Socket, h.Direct = h.Ring.Socket(), h.device != nil
	return h, nil
}

// inHost makes the host's memory, which the device writes if it can. Sharer may be nil.
func (h *sharing) inHost(sharer adapter.Sharer) (file *os.File, err error) {
	if file, h.pages, err = ring.NewMemory(h.Bytes); err != nil || sharer == nil {
		return file, err
	}
	if h.device, err = sharer.ImportMemory(h.pages); err != nil {
		slog.Info("shared frames are copied, since the device cannot write them itself: " + err.Error())
	}
	return file, nil
}

// onDevice makes the device's memory, for a peer that has the same device.
func (h *sharing) onDevice(sharer adapter.Sharer, asked wire.ShareRequest) (*os.File, error) {
	device, driver := sharer.UUIDs()
	h.DeviceUUID, h.DriverUUID = hex.EncodeToString(device[:]), hex.EncodeToString(driver[:])
	if !strings.EqualFold(asked.DeviceUUID, h.DeviceUUID) {
		return nil, fmt.Errorf("the peer's device_uuid is %.40q, and the renderer's is %s", asked.DeviceUUID, h.DeviceUUID)
	}
	if asked.DriverUUID != "" && !strings.EqualFold(asked.DriverUUID, h.DriverUUID) { // CUDA has none
		return nil, fmt.Errorf("the peer's driver_uuid is %.40q, and the renderer's is %s", asked.DriverUUID, h.DriverUUID)
	}
	memory, export, err := sharer.ExportMemory(h.Bytes)
	h.device, h.Bytes, h.MemoryType, h.Dedicated = memory, export.Bytes, &export.MemoryType, &export.Dedicated
	return export.File, err
}

// free releases the memory, unless the device may still write to it.
func (h *sharing) free() (err error) {
	if h.device != nil {
		err = h.device.Close()
	}
	if err == nil && h.pages != nil {
		err = ring.Unmap(h.pages)
	}
	return err
}

// unshare ends the ring, if there is one.
func (s *session) unshare() error {
	h := s.sharing
	if h == nil {
		return nil
	}
	s.sharing, s.unshared = nil, h.Err()
	h.Close()
	return h.free()
}

// ringEnded is closed once the peer has left or broken its ring. It is nil without one.
func (s *session) ringEnded() <-chan struct{} {
	if s.sharing == nil {
		return nil
	}
	return s.sharing.Ended()
}
