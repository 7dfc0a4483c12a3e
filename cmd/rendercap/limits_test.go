package main

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"rendercap/internal/limit"
)

// instances returns a model of n triangles in rows, and its buffer "grid.bin".
func instances(n int) (model, buffer string) {
	floats := []float32{0, 0, 0, 1, 0, 0, 0, 1, 0}
	for i := range n {
		floats = append(floats, float32(i%600), float32(i/600), 0)
	}
	data, _ := binary.Append(nil, binary.LittleEndian, floats)
	return fmt.Sprintf(`{"asset":{"version":"2.0"},"scenes":[{"nodes":[0]}],"meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}],
		"nodes":[{"name":"grass","mesh":0,"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"TRANSLATION":1}}}}],
		"buffers":[{"uri":"grid.bin","byteLength":%d}],"bufferViews":[{"buffer":0,"byteLength":%[1]d}],
		"accessors":[{"bufferView":0,"componentType":5126,"type":"VEC3","count":3},
			{"bufferView":0,"byteOffset":36,"componentType":5126,"type":"VEC3","count":%d}]}`, len(data), n), string(data)
}

func TestSmallInputIsRefusedByNameUnderACapOnTheAddressSpace(t *testing.T) {
	// The race detector's own memory would not fit under the cap.
	plain := filepath.Join(t.TempDir(), "rendercap")
	if out, err := exec.CommandContext(t.Context(), "go", "build", "-race=false", "-o", plain, ".").CombinedOutput(); err != nil {
		t.Fatalf("go build: %v\n%s", err, out)
	}
	var picture bytes.Buffer
	if err := png.Encode(&picture, image.NewGray(image.Rect(0, 0, 4096, 4096))); err != nil {
		t.Fatal(err)
	}
	const noData = `{"asset":{"version":"2.0"},"scenes":[{"nodes":[0]}],"nodes":[{"mesh":0}],
		"meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}],"accessors":[{"componentType":5126,"type":"VEC3","count":6000000}]}`
	for name, c := range map[string]struct {
		op    string
		limit limit.Limit
	}{
		"text":     {`{"op":"tile_scene","asset":#,"layers":[{"glyphs":0,"columns":65536,"text":"` + strings.Repeat(`\n`, 99) + `x"}]}`, limit.SceneCells},
		"fonts":    {`{"op":"font","asset":#,"size":512}`, limit.SceneGlyphPixels},
		"textures": {`{"op":"texture","asset":#,"image":"a.png"}`, limit.SceneMemory},
		"models":   {`{"op":"model","id":#,"file":"a.gltf","visible":false}`, limit.SceneMemory},
	} {
		t.Run(name, func(t *testing.T) {
			text := `{"scenario":1,"size":[32,32]}`
			for i := range 24 {
				text += "\n" + `{"ops":[` + strings.ReplaceAll(c.op, "#", fmt.Sprint(i+1)) + `]}`
			}
			input := writeFile(t, "grow.json", text+`{"ops":[{"op":"clear"},{"op":"font","asset":1,"size":8}]}`)
			writeBeside(t, input, "a.png", picture.String())
			writeBeside(t, input, "a.gltf", noData)
			out := newFolder(t)
			cmd := exec.CommandContext(t.Context(), "sh", "-c", `ulimit -v 4194304 && exec "$@"`, "sh", plain, "capture", input, "-o", string(out))
			cmd.Env = append(os.Environ(), "LP_NUM_THREADS=2", "GOMAXPROCS=2")
			said, _ := cmd.CombinedOutput()
			if code := cmd.ProcessState.ExitCode(); code != 1 {
				t.Fatalf("exit %d: %.1000s", code, said)
			}
			mustContain(t, string(said), c.limit.Name)
			mustContain(t, string(readFile(t, filepath.Join(string(out), "deltas.jsonl"))), `"delta":24,"derived":false,"status":"applied"`)
		})
	}
}

// A record and a line of the log of this size are written in several pieces.
func TestACaptureOfManyInstancesHasTrueChecksums(t *testing.T) {
	model, buffer := instances(5000)
	input, out := writeFile(t, "grid.gltf", model), string(newFolder(t))
	writeBeside(t, input, "grid.bin", buffer)
	for _, args := range [][]string{{"capture", input, "--size", "640x360", "-o", out}, {"check", out}} {
		if said, err := exec.CommandContext(t.Context(), executable, args...).CombinedOutput(); err != nil {
			t.Fatalf("%s: %v: %.1000s", args[0], err, said)
		}
	}
}

// BenchmarkInstanceMemory reports how much each instance adds to the peak
// resident memory of a capture with default settings.
func BenchmarkInstanceMemory(b *testing.B) {
	const few, many = 100_000, 400_000
	peak := func(n int) float64 {
		dir := b.TempDir()
		model, buffer := instances(n)
		for name, content := range map[string]string{"grid.gltf": model, "grid.bin": buffer} {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666); err != nil {
				b.Fatal(err)
			}
		}
		cmd := exec.CommandContext(b.Context(), executable, "capture", filepath.Join(dir, "grid.gltf"), "-o", filepath.Join(dir, "out"))
		if said, err := cmd.CombinedOutput(); err != nil {
			b.Fatalf("%v: %s", err, said)
		}
		return 1024 * float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
	}
	peak(1) // so that neither run has to compile shaders
	var added float64
	for b.Loop() {
		added += peak(many) - peak(few)
	}
	b.ReportMetric(added/float64(b.N)/(many-few), "B/instance")
	b.ReportMetric(0, "ns/op")
}
