package vk

// #include "binding.h"
import "C"

import (
	"time"
	"unsafe"
)

// Stamps is a pool of timestamp queries, for one command buffer.
type Stamps struct {
	d     *Device
	pool  C.VkQueryPool
	ticks []uint64
}

// NewStamps creates n queries. It returns nil if the queue keeps no time.
func (d *Device) NewStamps(n int) (*Stamps, error) {
	if d.tickBits == 0 {
		return nil, nil
	}
	var pool C.VkQueryPool
	if err := check("vkCreateQueryPool", C.vkCreateQueryPool(d.device, put(d.scratch.reset(), C.VkQueryPoolCreateInfo{
		sType: C.VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, queryType: C.VK_QUERY_TYPE_TIMESTAMP, queryCount: C.uint32_t(n),
	}), nil, &pool)); err != nil {
		return nil, err
	}
	return &Stamps{d: d, pool: pool, ticks: make([]uint64, n)}, nil
}

func (s *Stamps) destroy(d C.VkDevice) {
	if s != nil {
		C.vkDestroyQueryPool(d, s.pool, nil)
	}
}

// Stamp has query i note when the commands so far are done. Query 0 comes first.
func (c *Commands) Stamp(s *Stamps, i int) {
	if i == 0 {
		C.vkCmdResetQueryPool(c.buffer, s.pool, 0, size(s.ticks))
	}
	C.vkCmdWriteTimestamp(c.buffer, C.VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, s.pool, C.uint32_t(i))
}

// Fetch reads the first n queries once their commands are done. Any goroutine may call it.
func (s *Stamps) Fetch(n int) error {
	return check("vkGetQueryPoolResults", C.vkGetQueryPoolResults(s.d.device, s.pool, 0, C.uint32_t(n),
		C.size_t(8*n), unsafe.Pointer(first(s.ticks)), 8, C.VK_QUERY_RESULT_64_BIT|C.VK_QUERY_RESULT_WAIT_BIT))
}

// Since returns the time from the fetched query i-1 to query i.
func (s *Stamps) Since(i int) time.Duration {
	unused := 64 - s.d.tickBits
	ticks := int64((s.ticks[i]-s.ticks[i-1])<<unused) >> unused
	return time.Duration(float64(max(ticks, 0)) * s.d.tickNanoseconds)
}
