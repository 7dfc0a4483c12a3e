package diff

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"rendercap/adapter"
	"rendercap/capture"
	"rendercap/capture/diff/internal/jsondiff"
	"rendercap/capture/diff/internal/pixel"
	"rendercap/capture/layout"
	"rendercap/internal/assetfs"
	"rendercap/internal/jsonx"
)

// source is one side of a comparison: a capture, or loose records.
type source struct {
	// side is "A" or "B".
	side, dir    string
	allowOutside bool
	// named is the file of records that the user gave, if any. It may be a link.
	named string
	// reader is nil for loose records.
	reader *capture.Reader
	// frames lists those that it has or claims, and kinds the kinds of record.
	frames []int
	kinds  []string
	// loose says where each loose record lies.
	loose map[slot][]span
	// held keeps the files that have several records, which would be read again for each frame.
	held map[string][]byte
	// export is nil unless the side has one, with a manifest that can be read.
	export *export
	// ignored holds what the delta log says of extensions that are not drawn.
	ignored map[ignoredKey]ignoredUse
}

// slot names the records of one kind in one frame.
type slot struct {
	frame int
	kind  string
}

// span is a run of a file's bytes; file is relative to the source's folder.
type span struct {
	file       string
	start, end int64
}

// isImage tells a plain image from a capture or a file of records.
func isImage(path string) (bool, error) {
	info, err := os.Stat(path)
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return false, fmt.Errorf("%s: %w", path, e.Err)
	}
	return err == nil && !info.IsDir() && !isJSON(path), err
}

func isJSON(name string) bool {
	ext := strings.ToLower(filepath.Ext(name))
	return ext == ".json" || ext == ".jsonl"
}

func openSource(side, path string, allowOutside bool) (*source, error) {
	s := &source{side: side, dir: path, allowOutside: allowOutside}
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		s.dir = filepath.Dir(path)
		if filepath.Base(path) != layout.RunPath {
			s.named = filepath.Base(path)
			return s, s.index(path, []string{s.named})
		}
	}
	if _, err := os.Lstat(filepath.Join(s.dir, layout.RunPath)); errors.Is(err, fs.ErrNotExist) {
		names, _ := fs.Glob(os.DirFS(s.dir), "*") // the patterns are valid
		nested, _ := fs.Glob(os.DirFS(s.dir), "frames/*")
		return s, s.index(path, slices.DeleteFunc(append(names, nested...), func(name string) bool { return !isJSON(name) }))
	}
	open := capture.Open
	if allowOutside {
		open = capture.OpenUnconfined
	}
	if s.reader, err = open(s.dir); err != nil {
		return nil, err
	}
	s.frames = union(s.reader.Frames, s.reader.Run.Frames)
	s.kinds = append([]string{layout.KindRenderFrame}, s.reader.Run.Settings.Kinds...)
	return s, nil
}

func (s *source) close() {
	if s.reader != nil {
		_ = s.reader.Close() // only read
	}
}

// index finds the loose records in the named files. It passes over other JSON.
func (s *source) index(path string, names []string) error {
	s.loose, s.held = map[slot][]span{}, map[string][]byte{}
	for _, name := range names {
		if err := s.indexFile(name); err != nil {
			return err
		}
	}
	if len(s.loose) == 0 {
		return fmt.Errorf("%s: not a capture: it has no %s, and no record of %s", path, layout.RunPath, capture.SchemaVersion)
	}
	for at := range maps.Keys(s.loose) {
		s.frames, s.kinds = append(s.frames, at.frame), append(s.kinds, at.kind)
	}
	s.frames, s.kinds = union(s.frames, nil), union(s.kinds, nil)
	return nil
}

func (s *source) indexFile(name string) error {
	data, err := s.read(name)
	if err != nil {
		return err
	}
	data = jsonx.TrimBOM(data)
	for dec, n := jsontext.NewDecoder(bytes.NewBuffer(data)), 0; ; n++ {
		value, err := dec.ReadValue()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return jsonx.In(s.path(name), jsonx.Explain(err, data))
		}
		keys := jsondiff.As[jsondiff.Object](value)
		if jsondiff.As[string](keys["schema_version"]) != capture.SchemaVersion {
			continue
		}
		frame, kind := jsondiff.As[*int](keys["frame_id"]), jsondiff.As[string](keys["capture_kind"])
		if frame == nil || *frame < 0 || kind == "" {
			return fmt.Errorf("%s: a record needs a capture_kind, and a frame_id of 0 or more", s.path(name))
		}
		at := slot{*frame, kind}
		if before := s.loose[at]; before != nil && (kind == layout.KindRenderFrame || kind == layout.KindFrameTrace) {
			return fmt.Errorf("%s: frame %d already has a %s, in %s", s.path(name), *frame, kind, before[0].file)
		}
		if n > 0 {
			s.held[name] = data
		}
		s.loose[at] = append(s.loose[at], span{name, dec.InputOffset() - int64(len(value)), dec.InputOffset()})
	}
}

func (s *source) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(s.dir, name)
}

// read returns a file, by a name relative to the folder.
func (s *source) read(name string) ([]byte, error) {
	switch {
	case s.reader != nil:
		return s.reader.ReadFile(name)
	case s.allowOutside || name == s.named:
		return assetfs.ReadFile(s.path(name), "")
	case assetfs.Escapes(s.path(name), s.dir):
		return nil, fmt.Errorf("%s %w", s.path(name), capture.ErrOutside)
	}
	return assetfs.ReadFile(s.path(name), s.dir)
}

// text returns a slot's records, one after another, and the file of the first.
func (s *source) text(at slot) (data []byte, file string, err error) {
	if s.reader != nil {
		if file = layout.RecordPath(at.frame); at.kind != layout.KindRenderFrame {
			file = layout.KindPath(at.frame, at.kind)
		}
		data, err = s.read(file)
		return jsonx.TrimBOM(data), file, err
	}
	for _, part := range s.loose[at] {
		whole := s.held[part.file]
		if whole == nil {
			if whole, err = s.read(part.file); err != nil {
				return nil, part.file, err
			}
			whole = jsonx.TrimBOM(whole)
		}
		if part.end > int64(len(whole)) {
			return nil, part.file, fmt.Errorf("%s: the file changed while it was read", s.path(part.file))
		}
		data, file = append(data, whole[part.start:part.end]...), s.loose[at][0].file
	}
	return data, file, nil
}

// union returns the values of both lists, ascending and distinct.
func union[T int | string | uint64](a, b []T) []T {
	all := slices.Concat(a, b)
	slices.Sort(all)
	return slices.Compact(all)
}

// view is what one side shows of a frame. An absent or unreadable image is nil.
type view struct{ color, id *capture.Image }

// viewer reads the images that a report is about. It is safe for concurrent use.
type viewer struct {
	paths [2]string
	// sources are nil for plain images.
	sources [2]*source
	// galleries is nil unless the sides are folders of images, and names is then by frame.
	galleries []gallery
	names     []string
}

// viewer opens both sides again. The caller must close it.
func (r *Report) viewer() (*viewer, error) {
	v := &viewer{paths: [2]string{r.A, r.B}}
	if v.names = r.Images; v.names != nil {
		var err error
		if v.galleries, err = r.galleries(); err == nil && v.galleries == nil {
			err = fmt.Errorf("the images of %s and %s are gone", r.A, r.B)
		}
		return v, err
	}
	for i, path := range v.paths {
		plain, err := isImage(path)
		if err == nil && !plain {
			v.sources[i], err = openSource("AB"[i:i+1], path, r.AllowOutside)
		}
		if err != nil {
			v.close()
			return nil, err
		}
	}
	return v, nil
}

func (v *viewer) close() {
	for _, s := range v.sources {
		if s != nil {
			s.close()
		}
	}
}

func (v *viewer) images(frame int) (a, b view) { return v.side(0, frame), v.side(1, frame) }

func (v *viewer) side(i, frame int) view {
	if s := v.sources[i]; s != nil {
		if r, err := s.record(frame); err == nil {
			return view{r.image(adapter.Color), r.image(adapter.ID)}
		}
	} else if img, err := pixel.LoadColor(v.files(frame)[i]); err == nil {
		return view{color: img}
	}
	return view{}
}
