// Package faultlayer gives tests a Vulkan layer that makes the device fail and
// counts its objects, in their own process or in one that they start.
package faultlayer

import (
	"encoding/binary"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"rendercap/internal/testkit"
)

// Result is a VkResult.
type Result int64

// The results of a fault.
const (
	Timeout           Result = 2
	OutOfDeviceMemory Result = -2
	DeviceLost        Result = -4
)

// Execution is a Fault's Call for a submission that the queue takes. Its fence,
// and that of each later one, gives the Result when waited for.
const Execution = "execution"

// Fault makes one call fail, after Skip calls of that name have gone well.
type Fault struct {
	Call   string
	Skip   int
	Result Result
}

// Report is what the layer has seen since it was armed.
type Report struct {
	// Struck is 1 once the fault has happened.
	Struck int64
	// Objects counts the device's objects that exist, allocations included.
	Objects int64
	// Waited sums the timeouts that a Timeout has used up, which took no real time.
	Waited time.Duration
	// Longest is the most of that for one fence. Waits for several fences run side
	// by side, so this is the time that a user would have sat through.
	Longest time.Duration
}

// state is the file that layer.c maps.
type state struct {
	Call   [64]byte
	Skip   int64
	Result Result
	Report
}

// manifest is of an implicit layer, since the loader warns of one that a variable turns on.
const manifest = `{"file_format_version": "1.1.2", "layer": {"name": "VK_LAYER_TEST_fault", "type": "GLOBAL",
	"library_path": "../../layer.so", "api_version": "1.3.0", "implementation_version": "1", "description": "faults for tests",
	"disable_environment": {"NO_FAULT_LAYER": "1"}}}`

// Layer is the built layer, for one device at a time.
type Layer struct{ dir string }

// Build compiles the layer, with no fault armed.
func Build(t testing.TB) Layer {
	t.Helper()
	l, source := Layer{t.TempDir()}, filepath.Join(testkit.Root(t), "internal/testkit/faultlayer/testdata/layer.c")
	if out, err := exec.CommandContext(t.Context(), "cc", "-shared", "-fPIC", "-o", filepath.Join(l.dir, "layer.so"), source).CombinedOutput(); err != nil {
		t.Fatalf("cc: %v\n%s", err, out)
	}
	layers := filepath.Join(l.dir, "vulkan", "implicit_layer.d")
	testkit.Must(t, os.MkdirAll(layers, 0o700))
	testkit.Must(t, os.WriteFile(filepath.Join(layers, "layer.json"), []byte(manifest), 0o600))
	l.Arm(t, Fault{})
	return l
}

// Env returns the variables, each NAME=VALUE, that put the layer in a process.
func (l Layer) Env() []string {
	return []string{"XDG_DATA_HOME=" + l.dir, "FAULT_STATE=" + l.path()}
}

// Install puts the layer in this process until the test ends.
func (l Layer) Install(t testing.TB) Layer {
	for _, variable := range l.Env() {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
	return l
}

func (l Layer) path() string { return filepath.Join(l.dir, "state") }

// Arm sets the fault of the next device, and clears the report.
func (l Layer) Arm(t testing.TB, f Fault) {
	t.Helper()
	s := state{Skip: int64(f.Skip), Result: f.Result}
	copy(s.Call[:], f.Call)
	data, err := binary.Append(nil, binary.NativeEndian, &s)
	testkit.Must(t, err)
	testkit.Must(t, os.WriteFile(l.path(), data, 0o600))
}

// Report may be called while the device is in use.
func (l Layer) Report(t testing.TB) Report {
	t.Helper()
	data, err := os.ReadFile(l.path())
	testkit.Must(t, err)
	var s state
	_, err = binary.Decode(data, binary.NativeEndian, &s)
	testkit.Must(t, err)
	return s.Report
}
