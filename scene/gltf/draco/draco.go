//go:build (linux || windows) && cgo

// Package draco lets package gltf read KHR_draco_mesh_compression, with Google's
// Draco library linked statically. Import it for that effect:
//
//	import _ "rendercap/scene/gltf/draco"
//
// The library trusts its input: corrupt data can make it abort, read out of
// bounds or ask for gigabytes. So it runs in a child process with limits on
// memory and time. The child is the program itself, which worker.cc takes over
// before the Go runtime starts.
package draco

/*
#cgo CXXFLAGS: -std=c++17 -Wall -Wextra -Werror
#cgo LDFLAGS: -l:libdraco.a
#include "protocol.h"
*/
import "C"

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"

	"rendercap/internal/limit"
	"rendercap/internal/platform"
	"rendercap/scene/gltf"
)

func init() { gltf.RegisterDraco(start) }

// worker is a child process that decodes one stream after another.
type worker struct {
	process  *exec.Cmd
	requests io.WriteCloser
	replies  *bufio.Reader
}

func start() (gltf.DracoDecoder, error) {
	process := exec.Command(platform.Self()) //nolint:noctx // Close ends it
	process.Env = append(os.Environ(), C.WORKER_VARIABLE+"=1")
	platform.ShieldFromInterrupt(process) // or Ctrl-C would look like corrupt data
	requests, inErr := process.StdinPipe()
	replies, outErr := process.StdoutPipe()
	err := errors.Join(inErr, outErr)
	if err == nil {
		err = process.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("starting the Draco decoder: %w", err)
	}
	return &worker{process, requests, bufio.NewReader(replies)}, nil
}

// Close ends the child, whatever it is doing.
func (w *worker) Close() {
	_ = w.process.Process.Kill() // it may have ended already
	_ = w.process.Wait()
}

// allowance returns what decoding a stream may take. The base is room for counts
// that are declared too low.
func allowance(s *gltf.DracoStream) (memoryBytes, cpuSeconds int) {
	memoryBytes = 128<<20 + 4*len(s.Data) + 32*s.Indices
	for _, a := range s.Attributes {
		memoryBytes += 16*s.Indices + 32*a.Components*s.Vertices
	}
	memoryBytes = min(memoryBytes, int(limit.ModelBytes.Max))
	return memoryBytes, 2 + memoryBytes>>25
}

func request(s *gltf.DracoStream) []byte {
	memory, seconds := allowance(s)
	var out bytes.Buffer
	_ = binary.Write(&out, binary.NativeEndian, C.Request{ // a buffer takes all
		memory_bytes: C.uint64_t(memory), cpu_seconds: C.uint64_t(seconds),
		attributes: C.uint64_t(len(s.Attributes)), data_bytes: C.uint64_t(len(s.Data)),
	})
	for _, a := range s.Attributes {
		wanted := C.Wanted{id: C.uint32_t(a.ID), component_type: C.uint32_t(a.ComponentType), components: C.uint32_t(a.Components)}
		if a.Normalized {
			wanted.normalized = 1
		}
		_ = binary.Write(&out, binary.NativeEndian, wanted)
	}
	return append(out.Bytes(), s.Data...)
}

// Decode must not be called again once it has failed.
func (w *worker) Decode(s *gltf.DracoStream) (*gltf.DracoMesh, error) {
	if _, err := w.requests.Write(request(s)); err != nil {
		return nil, w.lost()
	}
	var reply struct{ Vertices, Indices, ErrorBytes uint32 } // a Reply
	if binary.Read(w.replies, binary.NativeEndian, &reply) != nil {
		return nil, w.lost()
	}
	if reply.ErrorBytes > 0 {
		cause, _ := w.replies.Peek(min(int(reply.ErrorBytes), w.replies.Size())) // a part will do
		return nil, fmt.Errorf("the Draco data cannot be read: %s", cause)
	}
	if err := s.Admit(int(reply.Vertices), int(reply.Indices)); err != nil {
		return nil, err
	}
	m := &gltf.DracoMesh{Vertices: int(reply.Vertices), Indices: make([]byte, 4*int(reply.Indices))}
	for _, a := range s.Attributes {
		m.Attributes = append(m.Attributes, make([]byte, m.Vertices*a.Components*a.ComponentBytes))
	}
	for _, part := range append([][]byte{m.Indices}, m.Attributes...) {
		if _, err := io.ReadFull(w.replies, part); err != nil {
			return nil, w.lost()
		}
	}
	return m, nil
}

// lost explains a child that has stopped answering.
func (w *worker) lost() error {
	w.Close()
	return fmt.Errorf("the Draco data cannot be read: it stopped the decoder (%v)", w.process.ProcessState)
}
