package gltf

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"rendercap/internal/codec/meshopt"
	"rendercap/scene"
)

const extMeshopt, khrMeshopt = "EXT_meshopt_compression", "KHR_meshopt_compression"

type viewExtensions struct {
	EXTMeshopt *meshoptView `json:"EXT_meshopt_compression"`
	KHRMeshopt *meshoptView `json:"KHR_meshopt_compression"`
}

// meshoptView says where the compressed form of a buffer view lies.
type meshoptView struct {
	byteRange
	ByteStride natural        `json:"byteStride"`
	Count      natural        `json:"count"`
	Mode       meshopt.Mode   `json:"mode"`
	Filter     meshopt.Filter `json:"filter"`
}

// expansion returns the bytes of a compressed view, which it decodes once. Any goroutine may call it.
type expansion func() ([]byte, error)

// expansion checks and weighs the compressed form of a view. It returns nil if
// the view is to be read as it lies in its own buffer.
func (l *loader) expansion(index natural, v *bufferView, at pointer) (expansion, error) {
	name, c := khrMeshopt, cmp.Or(v.Extensions.KHRMeshopt, v.Extensions.EXTMeshopt)
	if c == nil {
		return nil, nil
	}
	if v.Extensions.KHRMeshopt == nil {
		name = extMeshopt
	}
	return l.expansions.Get(index, func() (expansion, error) {
		// Compression may turn a triangle's corners, so only the fallback gives
		// the scene hash that such a file has always had.
		if !slices.Contains(l.doc.ExtensionsRequired, name) {
			if _, err := l.bytesIn(v.byteRange, at); err == nil {
				return nil, nil
			}
		}
		return l.meshoptExpansion(c, int(v.ByteLength), at.key("extensions").key(name))
	})
}

func (l *loader) meshoptExpansion(c *meshoptView, size int, at pointer) (expansion, error) {
	data, err := l.bytesIn(c.byteRange, at)
	if err != nil {
		return nil, err
	}
	stream := meshopt.Stream{Data: data, Mode: c.Mode, Filter: c.Filter, Count: int(c.Count), Stride: int(c.ByteStride)}
	if err := stream.Check(); err != nil {
		return nil, at.wrap(err)
	}
	if stream.Count*stream.Stride != size {
		return nil, at.errorf("%d elements of %d bytes do not make the view's byteLength, %d", c.Count, c.ByteStride, size)
	}
	if err := l.fetched.add(size, at); err != nil {
		return nil, err
	}
	if err := l.admit(scene.Weight{Bytes: size}); err != nil {
		return nil, at.wrap(err)
	}
	return sync.OnceValues(func() ([]byte, error) {
		data, err := stream.Decode()
		if err != nil {
			return nil, at.wrap(fmt.Errorf("the compressed data is corrupt: %w", err))
		}
		return data, nil
	}), nil
}

// expandAhead weighs the compressed views of the accessors that are marked as
// used, and then begins to decode the large ones on the other cores.
func (l *loader) expandAhead(used []bool) error {
	const worthATask = 16 << 10 // decoded bytes
	var large []expansion
	seen := make([]bool, len(l.doc.BufferViews))
	for i, isUsed := range used {
		index := l.doc.Accessors[i].BufferView
		if !isUsed || index == nil || int(*index) >= len(seen) || seen[*index] {
			continue
		}
		seen[*index] = true
		v := &l.doc.BufferViews[*index]
		expand, err := l.expansion(*index, v, pointer("/bufferViews").item(int(*index)))
		if err != nil {
			return err
		}
		if expand != nil && v.ByteLength >= worthATask {
			large = append(large, expand)
		}
	}
	for _, expand := range large {
		l.tasks.start(func() error {
			_, _ = expand() // whoever reads the view gets the error
			return nil
		})
	}
	return nil
}
