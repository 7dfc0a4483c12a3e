package diff

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"rendercap/adapter"
	"rendercap/capture"
	"rendercap/capture/diff/internal/cause"
	"rendercap/capture/diff/internal/jsondiff"
	"rendercap/capture/layout"
	"rendercap/internal/assetfs"
	"rendercap/internal/jsonx"
)

// record is a render-frame. Its values stay text, so that equal ones are never decoded.
type record struct {
	from *source
	file string
	keys jsondiff.Object
	// numbering is nil unless it changes the ids in keys.
	numbering *cause.Numbering
	// artifacts has an entry for each buffer that the record names, and unknown names those of a later version.
	artifacts [adapter.BufferCount]*artifact
	unknown   []string
}

// artifact is what another implementation may be expected to say of an image.
type artifact struct {
	Path   string `json:"path"`
	SHA256 string `json:"sha256"`
	Width  int    `json:"width"`
	Height int    `json:"height"`
	Seal   string `json:"seal"`
}

// foreign reports whether another implementation wrote the record.
func (r *record) foreign() bool { return r.from.reader == nil && r.keys["scene_hash"] == nil }

// records returns a slot's records, and the file of the first.
func (s *source) records(at slot) (list []jsondiff.Object, file string, err error) {
	data, file, err := s.text(at)
	if err != nil {
		return nil, file, err
	}
	for dec := jsontext.NewDecoder(bytes.NewBuffer(data)); ; {
		var keys jsondiff.Object
		if err := json.UnmarshalDecode(dec, &keys); errors.Is(err, io.EOF) {
			return list, file, nil
		} else if err != nil {
			return nil, file, jsonx.In(s.path(file), jsonx.Explain(err, data))
		}
		frame := jsondiff.As[*int](keys["frame_id"])
		if frame == nil || *frame != at.frame || jsondiff.As[string](keys["capture_kind"]) != at.kind ||
			jsondiff.As[string](keys["schema_version"]) != capture.SchemaVersion {
			return nil, file, fmt.Errorf("%s: not a %s of frame %d in %s", s.path(file), at.kind, at.frame, capture.SchemaVersion)
		}
		list = append(list, keys)
	}
}

// record reads a frame's render-frame. It fails with [fs.ErrNotExist] if there is none.
func (s *source) record(frame int) (*record, error) {
	list, file, err := s.records(slot{frame, layout.KindRenderFrame})
	switch {
	case err != nil:
		return nil, err
	case file == "":
		return nil, fs.ErrNotExist
	case len(list) != 1:
		return nil, fmt.Errorf("%s: has %d records; want one", s.path(file), len(list))
	}
	r := &record{from: s, file: file, keys: list[0]}
	buffers := jsondiff.As[jsondiff.Object](r.keys["buffers"])
	for b := range adapter.BufferCount {
		value := buffers[b.String()]
		if b == adapter.Color {
			value = r.keys["pixel_artifact"]
		}
		delete(buffers, b.String())
		switch value.Kind() {
		case 0, 'n':
		case '"':
			r.artifacts[b] = &artifact{Path: jsondiff.As[string](value)}
		default:
			r.artifacts[b] = new(jsondiff.As[artifact](value))
		}
	}
	r.unknown = jsondiff.Keys(buffers, nil)
	return r, nil
}

// picture is the file of one buffer. It is decoded when first needed.
type picture struct {
	path    string
	data    []byte
	buffer  adapter.Buffer
	decoded *capture.Image
}

// picture reads the file of a buffer that the record names.
func (r *record) picture(b adapter.Buffer) (*picture, error) {
	name := r.artifacts[b].Path
	if name == "" {
		return nil, fmt.Errorf("%s: the %s image has no path", r.from.path(r.file), b)
	}
	if !filepath.IsAbs(name) {
		name = filepath.Join(filepath.Dir(r.file), name)
	}
	if !filepath.IsLocal(name) && !r.from.allowOutside {
		return nil, fmt.Errorf("%s: the path %q %w", r.from.path(r.file), r.artifacts[b].Path, capture.ErrOutside)
	}
	data, err := r.from.read(name)
	return &picture{path: r.from.path(name), data: data, buffer: b}, err
}

// hollow says why a file holds no content, if a checkout or a full disk is the likely cause.
func hollow(data []byte) error {
	if len(data) == 0 {
		return errors.New("the file is empty")
	}
	return assetfs.LFSPointer(data)
}

func (p *picture) decode() (*capture.Image, error) {
	if p.decoded == nil {
		img, err := capture.DecodeImage(p.data, p.buffer)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", p.path, cmp.Or(hollow(p.data), err))
		}
		p.decoded = img
	}
	return p.decoded, nil
}

// sealed reports whether a file is the one that was written with the record.
func (a *artifact) sealed(file []byte) bool {
	return a.Seal != "" && layout.NewSeal(a.SHA256, a.Width, a.Height).End(file) == a.Seal
}

// mismatch says how a decoded file is not the image that the record describes; it is empty if it is.
func (r *record) mismatch(p *picture) string {
	a, m := r.artifacts[p.buffer], p.decoded
	is := func(hash string) bool { return strings.EqualFold(hash, a.SHA256) }
	switch {
	case a.Width != 0 && (a.Width != m.Width || a.Height != m.Height):
		return fmt.Sprintf("it is %dx%d, but its record says %dx%d", m.Width, m.Height, a.Width, a.Height)
	case is(m.SHA256()):
	case r.foreign() && (is("") || is(fmt.Sprintf("%x", sha256.Sum256(p.data)))): // the format leaves the hash open
	default:
		return "it does not have the hash in its record"
	}
	return ""
}

// image decodes a buffer. It returns nil if that is absent or unreadable, which
// the comparison of the buffer reports.
func (r *record) image(b adapter.Buffer) *capture.Image {
	if r.artifacts[b] == nil {
		return nil
	}
	p, err := r.picture(b)
	if err != nil {
		return nil
	}
	img, _ := p.decode()
	return img
}
