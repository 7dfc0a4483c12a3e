package job

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"testing"

	"rendercap/internal/testkit"
	"rendercap/scene"
)

// texturedTriangle writes a model whose first asset is a texture.
func texturedTriangle(t *testing.T) string {
	t.Helper()
	var picture, vertices bytes.Buffer
	testkit.Must(t, png.Encode(&picture, &image.NRGBA{Pix: []byte{255, 0, 0, 255, 0, 0, 255, 255}, Stride: 8, Rect: image.Rect(0, 0, 2, 1)}))
	testkit.Must(t, binary.Write(&vertices, binary.LittleEndian, []float32{0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1}))
	path := filepath.Join(t.TempDir(), "triangle.gltf")
	testkit.Must(t, os.WriteFile(path, fmt.Appendf(nil, `{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
		"meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}],
		"materials": [{"doubleSided": true, "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}], "textures": [{"source": 0}],
		"accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 3},
			{"bufferView": 0, "byteOffset": 36, "componentType": 5126, "type": "VEC2", "count": 3}],
		"bufferViews": [{"buffer": 0, "byteLength": 60}],
		"images": [{"uri": "data:;base64,%s"}], "buffers": [{"uri": "data:;base64,%s", "byteLength": 60}]}`,
		base64.StdEncoding.EncodeToString(picture.Bytes()), base64.StdEncoding.EncodeToString(vertices.Bytes())), 0o666))
	return path
}

func TestSheddingTexturesLeavesTheCaptureAlone(t *testing.T) {
	in := Open(texturedTriangle(t))
	run := func(host *Host) (dir string, kept int) {
		dir = t.TempDir()
		j, err := Start(in, Options{Settings: Settings{Size: &Size{32, 32}, Frames: new(3), Orbit: new(true)}, Host: host, Dir: dir})
		testkit.Must(t, err)
		_, err = j.Capture(t.Context(), nil)
		testkit.Must(t, err)
		return dir, len(j.Renderer.Scene().Asset(1).(*scene.Texture).Pixels)
	}
	shed, left := run(nil)
	var host Host
	whole, kept := run(&host)
	_, err := host.Close()
	testkit.Must(t, err)
	if left != 0 || kept != 8 {
		t.Errorf("the texture keeps %d bytes alone and %d on a host; want 0 and 8", left, kept)
	}
	testkit.Must(t, compareRuns(shed, whole))
}
