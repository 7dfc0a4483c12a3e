package wire

import "context"

// Conn carries whole messages to and from one peer. One goroutine may read while
// another writes. A message cut short by a hang-up is never returned. Nothing is
// queued, so a peer that sends faster than Read is called has to wait.
//
// An error is final, and a call whose context ends may close the connection.
type Conn interface {
	// Read returns the next JSON message, valid until the next call. It returns
	// io.EOF after a clean end, and a *FramingError for what is no message.
	// The text may still fail to decode.
	Read(ctx context.Context) ([]byte, error)
	// ReadBinary fills data with the binary message that was announced.
	ReadBinary(ctx context.Context, data []byte) error
	// Write sends one JSON message, and WriteBinary one that has been announced.
	Write(ctx context.Context, message []byte) error
	WriteBinary(ctx context.Context, data []byte) error
	// Close also ends any call that is waiting.
	Close() error
}

// FramingError reports input that cannot be taken as a message: broken JSON in a
// stream, the wrong kind of message on a socket, or one past the size limit.
// The peer can still be told why.
type FramingError struct{ Err error }

func (e *FramingError) Error() string { return e.Err.Error() }
func (e *FramingError) Unwrap() error { return e.Err }
