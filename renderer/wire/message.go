// Package wire is the live protocol's messages and their framing, shared by the
// server and the Go client. docs/protocol.md describes it.
package wire

import (
	"github.com/go-json-experiment/json/jsontext"

	"rendercap/adapter"
	"rendercap/scene"
)

// Protocol is the newest version of the protocol. Every earlier one is served too.
const Protocol = 1

// Type is a message's "type". A delta and a scenario's header have none.
type Type string

// The types. A peer sends hello, snapshot, frame, describe, share, status, pong and bye.
// The answer to frame, describe, share or status has the request's type.
const (
	TypeHello    Type = "hello"
	TypeSnapshot Type = "snapshot"
	TypeFrame    Type = "frame"
	TypeDescribe Type = "describe"
	TypeShare    Type = "share"
	TypeStatus   Type = "status"
	TypePong     Type = "pong"
	TypeBye      Type = "bye"
	TypeWelcome  Type = "welcome"
	TypeAck      Type = "ack"
	TypeReject   Type = "reject"
	TypeInput    Type = "input"
	TypePing     Type = "ping"
	TypeError    Type = "error"
)

// Mode says who decides when a frame is drawn.
type Mode string

// The modes.
const (
	Lockstep Mode = "lockstep" // the peer asks for each frame
	Free     Mode = "free"     // the renderer draws at the run's fps
)

// Hello opens a session.
type Hello struct {
	Type Type `json:"type"`
	// Protocol is the newest version that the peer speaks.
	Protocol int    `json:"protocol"`
	Token    string `json:"token,omitzero"`
	// Mode is Lockstep if empty.
	Mode Mode `json:"mode,omitzero"`
	// Require lists what the engine must offer.
	Require []adapter.Capability `json:"require,omitzero"`
	// Frame is the number of the first frame, for a peer that resumes.
	Frame int `json:"frame,omitzero"`
	// Header is a scenario's header. The renderer's flags override it.
	Header jsontext.Value `json:"header,omitzero"`
}

// Engine describes the running engine and its output.
type Engine struct {
	Name         string               `json:"engine"`
	Device       string               `json:"device"`
	Capabilities []adapter.Capability `json:"capabilities"`
	// Buffers are those that each frame has.
	Buffers []string `json:"buffers"`
	// Size is in pixels.
	Size [2]int `json:"size"`
}

// Welcome answers a Hello.
type Welcome struct {
	Type Type `json:"type"`
	// Protocol is the version in force: the older of the two sides' newest.
	Protocol int  `json:"protocol"`
	Mode     Mode `json:"mode"`
	Engine
	FPS        float64 `json:"fps"`
	GlyphSlots int     `json:"glyph_slots"`
	// Version is the scene's, and Frame the number of the next frame.
	Version uint64 `json:"version"`
	Frame   int    `json:"frame"`
}

// Ack answers a delta or a snapshot that applied.
type Ack struct {
	Type Type `json:"type"`
	// Delta counts the session's deltas and snapshots from 0, rejected ones too.
	Delta   int    `json:"delta"`
	Version uint64 `json:"version"`
	// Frame is the first that shows it, and Time that frame's, in seconds.
	Frame int     `json:"frame"`
	Time  float64 `json:"time"`
	// Rate is the clock's, unless that is 1.
	Rate *float64 `json:"rate,omitzero"`
}

// Reject answers a delta or a snapshot that changed nothing.
type Reject struct {
	Type    Type   `json:"type"`
	Delta   int    `json:"delta"`
	Version uint64 `json:"version"`
	// Op is -1 if the fault is the delta's own.
	Op      int        `json:"op"`
	Code    scene.Code `json:"code"`
	Message string     `json:"message"`
	// Resync asks for a snapshot.
	Resync bool `json:"resync,omitzero"`
}

// CodeUnreadable rejects a delta that is JSON, but cannot be decoded or names a
// file that cannot be loaded.
const CodeUnreadable scene.Code = "unreadable"

// FrameRequest asks for the next frame to be reported, and in lockstep drawn.
type FrameRequest struct {
	Type Type `json:"type"`
	// Capture writes the frame to the renderer's capture folder.
	Capture bool `json:"capture,omitzero"`
	// Pixels names the buffers to send back.
	Pixels []string `json:"pixels,omitzero"`
	// Cameras asks for a frame from each, in place of one from the scene's camera.
	Cameras []scene.SetCamera `json:"cameras,omitzero"`
	// Shared puts them in a slot of the ring, and not in binary messages.
	Shared bool `json:"shared,omitzero"`
}

// Frame answers a FrameRequest. A binary message follows for each of Pixels.
type Frame struct {
	Type      Type    `json:"type"`
	Frame     int     `json:"frame"`
	Time      float64 `json:"time"`
	Version   uint64  `json:"version"`
	SceneHash string  `json:"scene_hash"`
	Draws     int     `json:"draws"`
	Camera    Camera  `json:"camera"`
	// Record is the path of the frame's record, if it was captured.
	Record string  `json:"record,omitzero"`
	Pixels []Image `json:"pixels,omitzero"`
	// Slot holds the pixels of a shared frame, which no binary message follows.
	Slot *int `json:"slot,omitzero"`
}

// Image announces a binary message: one buffer, laid out as adapter.Buffer says.
type Image struct {
	Buffer string `json:"buffer"`
	Width  int    `json:"width"`
	Height int    `json:"height"`
	Bytes  int    `json:"bytes"`
	// Offset is where a shared buffer starts, in bytes from the start of the ring.
	Offset *int `json:"offset,omitzero"`
}

// Input is sent when the player's input changes, ahead of the Frame that it precedes.
type Input struct {
	Type    Type          `json:"type"`
	Frame   int           `json:"frame"`
	Actions adapter.Input `json:"actions"`
	Pointer
}

// Status answers {"type": "status"}.
type Status struct {
	Type Type `json:"type"`
	Engine
	Version   uint64 `json:"version"`
	SceneHash string `json:"scene_hash"`
	Frame     int    `json:"frame"`
	// FPS is measured over the latest frames.
	FPS float64 `json:"frames_per_second"`
	// Latency is the round trip of the last ping that was answered; nil if none was.
	Latency    *float64 `json:"latency_ms"`
	Rejections int      `json:"rejections"`
}

// Ping is sent after the Welcome and after each Status. A peer may return it with
// the type pong.
type Ping struct {
	Type Type `json:"type"`
	ID   int  `json:"id"`
}

// Error reports a message that could not be served.
type Error struct {
	Type    Type   `json:"type"`
	Code    string `json:"code"`
	Message string `json:"message"`
	// Fatal ends the session.
	Fatal bool `json:"fatal"`
}

// The codes of an Error.
const (
	ErrorBadMessage   = "bad_message"
	ErrorUnauthorized = "unauthorized"
	ErrorIncompatible = "incompatible"
	ErrorBusy         = "busy"
	ErrorGlyphMiss    = "glyph_miss"
	ErrorEnvironment  = "environment"
	ErrorClosed       = "closed"
)
