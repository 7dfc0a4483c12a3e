package adapter

import "os"

// Sharer is an [Engine] whose device can write frames where another process
// reads them. Its methods are called as Submit is.
type Sharer interface {
	// ImportMemory lets the device write to whole pages of the host's, which must
	// stay mapped until the result is closed. An error leaves the engine sound.
	ImportMemory(pages []byte) (SharedMemory, error)
	// ExportMemory allocates at least so many bytes of the device's own memory.
	// An error leaves the engine sound.
	ExportMemory(bytes int) (SharedMemory, Export, error)
	// UUIDs identify the device and its driver. An Export suits only their like.
	UUIDs() (device, driver [16]byte)
	// Aim sets the destination of the next frame that is submitted in a slot.
	Aim(slot int, to Destination)
}

// SharedMemory is memory that a [Sharer] writes. It is closed before the engine stops.
type SharedMemory interface {
	// Close waits for the frames in flight. After an error the device may still write.
	Close() error
}

// Export is what another process needs to import a device's memory.
type Export struct {
	// File is the opaque descriptor, which the caller closes.
	File *os.File
	// Bytes is the size of the allocation, and MemoryType the index of its type.
	Bytes, MemoryType int
	Dedicated         bool
}

// Destination places some of a frame's buffers in shared memory. The zero value places none.
type Destination struct {
	Memory  SharedMemory
	Buffers BufferSet
	// Offsets are in bytes from the start of Memory, each a multiple of 16. They
	// leave room for buffers of Width by Height pixels.
	Offsets       [BufferCount]int
	Width, Height int
	// Keep asks for those buffers in Frame.Pixels too.
	Keep bool
}

// Diverted returns the buffers that Frame.Pixels lacks.
func (d Destination) Diverted() BufferSet {
	if d.Keep {
		return 0
	}
	return d.Buffers
}
