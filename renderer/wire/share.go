package wire

// Memory says where a ring of shared frames lies.
type Memory string

// The kinds of memory.
const (
	HostMemory   Memory = "host"   // a sealed memfd, for mmap
	DeviceMemory Memory = "device" // an opaque descriptor, for Vulkan or CUDA
)

// The number of slots in a ring. A release names its slot in one byte.
const (
	DefaultSlots = 4
	MaxSlots     = 256
)

// ShareRequest asks for a ring of slots, in the place of any earlier one.
type ShareRequest struct {
	Type Type `json:"type"`
	// Memory is HostMemory if empty, and Slots is DefaultSlots if 0.
	Memory Memory `json:"memory,omitzero"`
	Slots  int    `json:"slots,omitzero"`
	// SlotBytes, if 0, is enough for the run's buffers at their present size.
	SlotBytes int `json:"slot_bytes,omitzero"`
	// DeviceUUID and DriverUUID are the peer's, in hex, for DeviceMemory.
	DeviceUUID string `json:"device_uuid,omitzero"`
	DriverUUID string `json:"driver_uuid,omitzero"`
}

// Share answers a ShareRequest.
type Share struct {
	Type   Type   `json:"type"`
	Memory Memory `json:"memory"`
	// Socket is the path of the Unix socket that gives the descriptor and takes releases.
	Socket    string `json:"socket"`
	Slots     int    `json:"slots"`
	SlotBytes int    `json:"slot_bytes"`
	// Bytes is the size to map or import.
	Bytes int `json:"bytes"`
	// Direct is false if the renderer copies each frame into its slot.
	Direct bool `json:"direct"`
	// The rest describes DeviceMemory. MemoryType is Vulkan's memoryTypeIndex.
	DeviceUUID string `json:"device_uuid,omitzero"`
	DriverUUID string `json:"driver_uuid,omitzero"`
	MemoryType *int   `json:"memory_type,omitzero"`
	Dedicated  *bool  `json:"dedicated,omitzero"`
}
