package adapter_test

import (
	"fmt"
	"testing"

	"rendercap/adapter"
	"rendercap/internal/testkit"
)

// The scenario reader lies below this package, so it gets the names as a generated file.
func TestBufferNamesAreCurrent(t *testing.T) {
	want := fmt.Sprintf("// Code generated from adapter/buffer.go. DO NOT EDIT.\n\npackage scenario\n\nvar bufferNames = %#v\n", adapter.AllBuffers.Names())
	testkit.Generated(t, "scene/scenario/buffers.go", []byte(want))
}
