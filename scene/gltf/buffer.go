package gltf

import (
	"encoding/base64"
	"errors"
	"fmt"
	"net/url"
	"strings"
)

// fetch returns the bytes of the data URI at a place, or of the file that it names.
func (l *loader) fetch(uri string, at pointer) ([]byte, error) {
	if isDataURI(uri) {
		data, err := decodeDataURI(uri)
		return data, at.wrap(err)
	}
	name, err := url.PathUnescape(uri)
	if err != nil {
		l.flaw(at, "%.200q is not percent-encoded, and is taken as the file's name", uri)
		name = uri
	}
	if _, err := l.dir.Path(name); err != nil {
		return nil, at.wrap(err)
	}
	return l.files.Get(l.dir.Entry(name).Name, func() ([]byte, error) {
		data, err := l.dir.Read(name)
		if err != nil {
			return nil, at.wrap(err)
		}
		return data, l.fetched.add(len(data), at)
	})
}

func decodeDataURI(uri string) ([]byte, error) {
	mediaType, payload, ok := strings.Cut(uri, ",")
	if !ok || !strings.HasSuffix(mediaType, ";base64") {
		return nil, errors.New(`the data URI lacks ";base64,"`)
	}
	data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(payload, "="))
	if err != nil {
		return nil, fmt.Errorf("in the data URI: %w", err)
	}
	return data, nil
}

func isDataURI(uri string) bool { return strings.EqualFold(uri[:min(len(uri), 5)], "data:") }

func (l *loader) buffer(index *natural, from pointer) ([]byte, error) {
	b, at, err := follow(l.doc.Buffers, "buffers", index, from)
	if err != nil {
		return nil, err
	}
	return l.buffers.Get(*index, func() ([]byte, error) {
		data := l.bin
		if b.URI != "" {
			if data, err = l.fetch(b.URI, at.key("uri")); err != nil {
				return nil, err
			}
		} else if *index != 0 || l.bin == nil {
			return nil, at.errorf("the buffer has no uri, and is not the binary chunk of a GLB file")
		}
		if len(data) < int(b.ByteLength) {
			name := "the data"
			if b.URI != "" && !isDataURI(b.URI) {
				name = fmt.Sprintf("%q", b.URI)
			}
			return nil, at.key("byteLength").errorf("%s is truncated: it has %d of %d bytes", name, len(data), b.ByteLength)
		}
		return data[:b.ByteLength], nil
	})
}

// view returns the bytes of a buffer view, and its stride, or 0 if it has none.
func (l *loader) view(index *natural, from pointer) (data []byte, stride int, err error) {
	const maxStride = 252
	v, at, err := follow(l.doc.BufferViews, "bufferViews", index, from)
	if err != nil {
		return nil, 0, err
	}
	if v.ByteStride > maxStride {
		return nil, 0, at.key("byteStride").errorf("%d is more than %d", v.ByteStride, maxStride)
	}
	expand, err := l.expansion(*index, v, at)
	switch {
	case err != nil:
	case expand != nil:
		data, err = expand()
	default:
		data, err = l.bytesIn(v.byteRange, at)
	}
	return data, int(v.ByteStride), err
}

func (l *loader) bytesIn(r byteRange, at pointer) ([]byte, error) {
	data, err := l.buffer(r.Buffer, at.key("buffer"))
	if err != nil {
		return nil, err
	}
	end := int(r.ByteOffset + r.ByteLength)
	if end > len(data) {
		return nil, at.errorf("the view ends at byte %d, but buffer %d has %d", end, *r.Buffer, len(data))
	}
	return data[r.ByteOffset:end], nil
}

// strided is a run of elements whose bounds have been checked.
type strided struct {
	data   []byte
	stride int
}

// from returns the bytes from element i on.
func (s strided) from(i int) []byte { return s.data[i*s.stride:] }

// locate finds count elements, at least one, of size bytes each.
func (l *loader) locate(s span, count, size int, at pointer) (strided, error) {
	data, stride, err := l.view(s.BufferView, at.key("bufferView"))
	switch {
	case err != nil:
		return strided{}, err
	case stride == 0:
		stride = size
	case stride < size:
		return strided{}, at.errorf("elements of %d bytes do not fit the byteStride %d of buffer view %d", size, stride, *s.BufferView)
	}
	end := int(s.ByteOffset) + (count-1)*stride + size
	if end > len(data) {
		return strided{}, at.errorf("%d elements end at byte %d, but buffer view %d has %d", count, end, *s.BufferView, len(data))
	}
	return strided{data[s.ByteOffset:end], stride}, nil
}
