// Package scenario reads and writes scenarios: streams of JSON values, a header
// and then deltas. docs/scenario.md describes the format.
//
// Text that cannot be decoded, and a file that cannot be loaded, are errors that
// name the line and column. Whether a delta applies is for the scene to say.
package scenario

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"rendercap/internal/jsonx"
	"rendercap/scene"
)

// Reader reads a scenario one delta at a time, so its memory does not grow with
// the scenario's length. It is a [scene.Source].
type Reader struct {
	Header Header

	stream  *stream
	decoder *Decoder
	file    io.Closer // nil unless Open made the reader
	err     error     // what ended the stream

	// ahead is a delta that Next read before its frame was due.
	ahead      *scene.Delta
	aheadFrame int
}

// Open opens a scenario file and reads its header.
func Open(path string, o Options) (*Reader, error) {
	var file io.ReadCloser
	var err error
	if o.Files != nil {
		file, err = o.Files.Open(path)
	} else {
		file, err = o.Via.Open(path, o.AssetRoot)
	}
	if err != nil {
		return nil, err
	}
	o.Dir = cmp.Or(o.Dir, filepath.Dir(path))
	r, err := NewReader(file, path, o)
	if err != nil {
		file.Close()
		return nil, err
	}
	r.file = file
	return r, nil
}

// NewReader reads the header from r. Errors begin with name.
func NewReader(r io.Reader, name string, o Options) (*Reader, error) {
	s := newStream(r, name)
	data, err := s.next()
	if errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("%s:1:1: it is empty; %w", name, errNoHeader)
	}
	if err != nil {
		return nil, err
	}
	header, err := decodeHeader(data)
	if err != nil {
		return nil, s.place(explain(err, data))
	}
	return &Reader{Header: header, stream: s, decoder: NewDecoder(o)}, nil
}

// Read returns the next delta and the frame before which it applies, or io.EOF
// after the last. An error ends the stream: later calls repeat it.
func (r *Reader) Read() (frame int, d *scene.Delta, err error) {
	if r.ahead != nil {
		d, r.ahead = r.ahead, nil
		return r.aheadFrame, d, nil
	}
	if r.err != nil {
		return 0, nil, r.err
	}
	var data []byte
	if data, r.err = r.stream.next(); r.err != nil {
		return 0, nil, r.err
	}
	if frame, d, err = r.decoder.Delta(data); err != nil {
		r.err = r.stream.place(err)
	}
	return frame, d, r.err
}

// Next returns the next delta that is due by frame, or nil. It reads one delta
// ahead, so it can report an error in a delta for a later frame.
func (r *Reader) Next(frame int) (*scene.Delta, error) {
	due, d, err := r.Read()
	if errors.Is(err, io.EOF) {
		return nil, nil
	}
	if err == nil && due > frame {
		r.ahead, r.aheadFrame = d, due
		return nil, nil
	}
	return d, err
}

// Skim is Read that only finds the delta's frame. It decodes no op and loads no file.
func (r *Reader) Skim() (frame int, err error) {
	if r.ahead != nil || r.err != nil {
		frame, _, err = r.Read()
		return frame, err
	}
	var data []byte
	if data, r.err = r.stream.next(); r.err != nil {
		return 0, r.err
	}
	var delta struct {
		Frame *int `json:"frame"`
	}
	if err = jsonx.Decode(data, &delta); err == nil {
		frame, err = nextFrame(delta.Frame, r.decoder.frame)
	}
	if err != nil {
		r.err = r.stream.place(explain(err, data))
		return 0, r.err
	}
	r.decoder.index, r.decoder.frame = r.decoder.index+1, frame
	return frame, nil
}

// Warnings returns a line for each thing ignored in the files loaded so far.
func (r *Reader) Warnings() []string { return r.decoder.Warnings() }

// Close closes the file that [Open] opened.
func (r *Reader) Close() error {
	if r.file == nil {
		return nil
	}
	return r.file.Close()
}

// CountFrames returns one more than the last delta's frame, or 1 if there is no
// delta. It decodes no op and loads no file.
func CountFrames(path string) (int, error) {
	r, err := Open(path, Options{})
	if err != nil {
		return 0, err
	}
	defer r.Close()
	return r.CountFrames()
}

// CountFrames is the function [CountFrames] for the deltas that r has yet to give, which it uses up.
func (r *Reader) CountFrames() (int, error) {
	for last := 0; ; {
		frame, err := r.Skim()
		if errors.Is(err, io.EOF) {
			return last + 1, nil
		}
		if err != nil {
			return 0, err
		}
		last = frame
	}
}

// Follow is [Decoder.Follow].
func (r *Reader) Follow(s *scene.Scene) { r.decoder.Follow(s) }
