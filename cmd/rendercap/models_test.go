package main

import (
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"slices"
	"testing"

	"rendercap/internal/testkit"
)

// triangleModel returns a .gltf file of one triangle that faces +z, with its
// positions and normals packed or interleaved. Extra is more top-level JSON,
// ending in a comma, and material is the JSON of the triangle's material.
func triangleModel(t *testing.T, interleaved bool, material, extra string) string {
	t.Helper()
	p := [][]float32{{-1, -1, 0}, {1, -1, 0}, {0, 1, 0}}
	n := [][]float32{{-0.6, 0, 0.8}, {0.6, 0, 0.8}, {0, 0.6, 0.8}}
	floats, stride, normalsAt := slices.Concat(p[0], p[1], p[2], n[0], n[1], n[2]), 12, 36
	if interleaved {
		floats, stride, normalsAt = slices.Concat(p[0], n[0], p[1], n[1], p[2], n[2]), 24, 12
	}
	return fmt.Sprintf(`{"asset": {"version": "2.0"}, %s
		"scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}], "materials": [%s],
		"meshes": [{"primitives": [{"attributes": {"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2}, "material": 0}]}],
		"accessors": [
			{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [-1, -1, 0], "max": [1, 1, 0]},
			{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "byteOffset": %d},
			{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC2"}],
		"bufferViews": [{"buffer": 0, "byteLength": 72, "byteStride": %d}],
		"buffers": [{"byteLength": 72, "uri": %q}]}`,
		extra, material, normalsAt, stride, dataURI(t, floats))
}

func dataURI(t *testing.T, floats []float32) string {
	t.Helper()
	data, err := binary.Append(nil, binary.LittleEndian, floats)
	testkit.Must(t, err)
	return "data:application/octet-stream;base64," + base64.StdEncoding.EncodeToString(data)
}

// plainMaterial is orange plastic.
const plainMaterial = `{"pbrMetallicRoughness": {"baseColorFactor": [1, 0.4, 0.1, 1], "metallicFactor": 0}}`
