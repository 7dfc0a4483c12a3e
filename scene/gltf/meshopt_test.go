package gltf_test

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"testing"

	"rendercap/internal/limit"
	"rendercap/internal/testkit"
	"rendercap/scene"
	"rendercap/scene/gltf"
)

const khrMeshopt = "KHR_meshopt_compression"

// literalStream codes elements as a stream of version 1 whose planes are stored whole, as XOR deltas.
func literalStream(t testing.TB, elements any, stride int) []byte {
	data, err := binary.Append(nil, binary.LittleEndian, elements)
	testkit.Must(t, err)
	stream := append([]byte{0xa1}, slices.Repeat([]byte{0xff}, stride/4)...)
	for plane := range stride {
		var previous byte
		for i := plane; i < len(data); i += stride {
			stream, previous = append(stream, data[i]^previous), data[i]
		}
	}
	return slices.Concat(stream, make([]byte, max(stride, 24-stride/4)), slices.Repeat([]byte{2}, stride/4))
}

// compressed returns a model whose positions are count elements of a stream, and
// whose second buffer, the fallback, has the given members after its length.
func compressed(t testing.TB, extension string, stream []byte, count int, fallback string) *fixture {
	f := newFixture(t)
	f.set(`"extensionsUsed":[%[1]q],"extensionsRequired":[%[1]q]`, extension)
	f.set(`"buffers":[{"uri":%q,"byteLength":%d},{"byteLength":%d%s}]`, dataURI(stream), len(stream), 12*count, fallback)
	return f.set(`"bufferViews":[{"buffer":1,"byteLength":%d,"extensions":{%q:
		{"buffer":0,"byteLength":%d,"byteStride":12,"count":%d,"mode":"ATTRIBUTES"}}}]`, 12*count, extension, len(stream), count)
}

func (f *fixture) saveAsSet() string { return f.write("m.gltf", f.text()) }

func TestAMeshoptModelEqualsItsPlainForm(t *testing.T) {
	want := newFixture(t).load().Hash()
	for _, extension := range []string{khrMeshopt, "EXT_meshopt_compression"} {
		for _, fallback := range []string{"", `,"uri":"absent.bin"`, fmt.Sprintf(`,"extensions":{%q:{"fallback":true}}`, extension)} {
			for _, required := range []string{`"` + extension + `"`, ""} {
				f := compressed(t, extension, literalStream(t, triangle, 12), 3, fallback).set(`"extensionsRequired":[%s]`, required)
				m := load(t, f.saveAsSet(), gltf.Options{})
				equal(t, "hash", m.Hash(), want)
				equal(t, "warnings", len(m.Warnings), 0)
			}
		}
	}
}

func TestAMeshoptFallbackIsReadOnlyIfTheExtensionIsOptional(t *testing.T) {
	turned := slices.Concat(triangle[1:], triangle[:1])
	f := compressed(t, khrMeshopt, literalStream(t, turned, 12), 3, fmt.Sprintf(`,"uri":%q`, dataURI(newFixture(t).bin)))
	equal(t, "required", load(t, f.saveAsSet(), gltf.Options{}).mesh().Positions, turned)
	equal(t, "optional", load(t, f.set(`"extensionsRequired":[]`).saveAsSet(), gltf.Options{}).mesh().Positions, triangle)
}

// zeroStream codes blocks of 256 elements of 12 zero bytes.
func zeroStream(blocks int) []byte {
	return slices.Concat([]byte{0xa1}, slices.Repeat([]byte{0xaa}, 3*blocks), make([]byte, 24))
}

func TestCorruptMeshoptDataIsRefused(t *testing.T) {
	const at = "/bufferViews/0/extensions/" + khrMeshopt
	stream := literalStream(t, triangle, 12)
	refused(t, compressed(t, khrMeshopt, stream[:40], 3, "").saveAsSet(), gltf.Options{}, at, "corrupt", "ends too early")
	refused(t, compressed(t, khrMeshopt, stream, 1<<28, "").saveAsSet(), gltf.Options{}, at, "too few")
	// This view is large enough to be decoded in the background.
	refused(t, compressed(t, khrMeshopt, zeroStream(11), 2560, "").saveAsSet(), gltf.Options{}, at, "3 bytes are left")

	f := compressed(t, khrMeshopt, stream, 3, "")
	for members, want := range map[string]string{
		`"buffer":0,"byteLength":64,"count":2`: "do not make the view's byteLength",
		`"buffer":0,"byteLength":65,"count":3`: "ends at byte 65",
		`"buffer":1,"byteLength":36,"count":3`: "has no uri",
		`"byteLength":64,"count":3`:            "is required",
	} {
		f.set(`"bufferViews":[{"buffer":1,"byteLength":36,"extensions":{%q:{"byteStride":12,"mode":"ATTRIBUTES",%s}}}]`, khrMeshopt, members)
		refused(t, f.saveAsSet(), gltf.Options{}, want)
	}
}

func TestAMeshoptViewIsWeighedBeforeItIsDecoded(t *testing.T) {
	path := compressed(t, khrMeshopt, zeroStream(101), 25600, "").saveAsSet() // decoding would fail
	small := func(w scene.Weight) error {
		if w.Bytes > 1<<16 {
			return errors.New("no room")
		}
		return nil
	}
	refused(t, path, gltf.Options{Admit: small}, khrMeshopt, "no room")
	testkit.Lower(t, &limit.ModelFiles, 1<<16)
	refused(t, path, gltf.Options{}, khrMeshopt, limit.ModelFiles.Name)
}

func FuzzMeshoptModel(f *testing.F) {
	model := compressed(f, khrMeshopt, literalStream(f, triangle, 12), 3, "")
	f.Add(model.text())
	f.Fuzz(judge(model, "m.gltf"))
}
