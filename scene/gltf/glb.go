package gltf

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
)

const (
	glbMagic       = "glTF"
	glbHeaderBytes = 12
	chunkHeadBytes = 8
)

// unpack returns the JSON of a .gltf or .glb file and its binary chunk, if any.
func unpack(path string, data []byte) (text, bin []byte, err error) {
	switch {
	case len(data) == 0:
		return nil, nil, errors.New("the file is empty")
	case bytes.HasPrefix(data, []byte(glbMagic)):
		return unpackGLB(data)
	case strings.EqualFold(filepath.Ext(path), ".glb"):
		return nil, nil, fmt.Errorf("not a GLB file: it does not begin with %q", glbMagic)
	}
	return data, nil, nil
}

func unpackGLB(data []byte) (text, bin []byte, err error) {
	if len(data) < glbHeaderBytes {
		return nil, nil, errors.New("the file is truncated inside its GLB header")
	}
	if version := binary.LittleEndian.Uint32(data[4:]); version != 2 {
		return nil, nil, fmt.Errorf("the GLB version is %d; only 2 is supported", version)
	}
	end := int(binary.LittleEndian.Uint32(data[8:]))
	if end > len(data) {
		return nil, nil, fmt.Errorf("the file is truncated: it has %d of the %d bytes that its header declares", len(data), end)
	}
	for at := glbHeaderBytes; at < end; {
		start := at + chunkHeadBytes
		if start > end || start+int(binary.LittleEndian.Uint32(data[at:])) > end {
			return nil, nil, fmt.Errorf("the GLB chunk at byte %d runs past the end, at byte %d", at, end)
		}
		body := data[start:][:binary.LittleEndian.Uint32(data[at:])]
		switch kind := string(data[at+4 : start]); {
		case kind == "JSON" && at == glbHeaderBytes:
			text = body
		case kind == "BIN\x00" && bin == nil:
			bin = body
		}
		at = start + len(body)
	}
	if text == nil {
		return nil, nil, errors.New("the GLB file does not begin with a JSON chunk")
	}
	return text, bin, nil
}
