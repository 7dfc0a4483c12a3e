package adapter_test

import (
	"flag"
	"fmt"
	"os"
	"testing"

	"rendercap/adapter"
	"rendercap/internal/testkit"
)

var update = flag.Bool("update", false, "rewrite scene/scenario/buffers.go")

// The scenario reader lies below this package, so it gets the names as a generated file.
func TestBufferNamesAreCurrent(t *testing.T) {
	const path = "../scene/scenario/buffers.go"
	want := fmt.Sprintf("// Code generated from adapter/buffer.go. DO NOT EDIT.\n\npackage scenario\n\nvar bufferNames = %#v\n", adapter.AllBuffers.Names())
	if *update {
		testkit.Must(t, os.WriteFile(path, []byte(want), 0o666))
	}
	if got, _ := os.ReadFile(path); string(got) != want {
		t.Errorf("%s is stale; run: go test ./adapter -run BufferNames -update", path)
	}
}
