package wire

import "context"

// Conn carries whole messages to and from one peer. One goroutine may read while
// another writes. A message cut short by a hang-up is never returned.
type Conn interface {
	// Read returns the next JSON message, valid until the next call. It returns
	// io.EOF after a clean end.
	Read(ctx context.Context) ([]byte, error)
	// ReadBinary fills data with the binary message that was announced.
	ReadBinary(ctx context.Context, data []byte) error
	// Write sends one JSON message, and WriteBinary one that has been announced.
	Write(ctx context.Context, message []byte) error
	WriteBinary(ctx context.Context, data []byte) error
	// Close also ends any call that is waiting.
	Close() error
}
