package browse

import (
	"encoding/binary"
	"fmt"
	"image"
	"slices"

	"rendercap/adapter"
	"rendercap/adapter/screen"
	"rendercap/capture"
	"rendercap/cmd/internal/probe"
	"rendercap/scene"
)

// side is one of the captures, and what has been read of its frame on show.
type side struct {
	path string
	*capture.Reader
	record *capture.Record
	images [adapter.BufferCount]*screen.Image
}

// seek reads a frame's record, unless that is the one held.
func (s *side) seek(frame int) (err error) {
	if s.record != nil && s.record.FrameID == frame {
		return nil
	}
	s.record, s.images = nil, [adapter.BufferCount]*screen.Image{}
	if !slices.Contains(s.Frames, frame) {
		return fmt.Errorf("%s has no frame %d", s.path, frame)
	}
	s.record, err = s.Record(frame)
	return err
}

// image decodes a buffer of a frame on first use.
func (s *side) image(frame int, b adapter.Buffer) (*screen.Image, error) {
	if err := s.seek(frame); err != nil || s.images[b] != nil {
		return s.images[b], err
	}
	m, err := s.Image(s.record, b)
	if err != nil {
		return nil, err
	}
	if a, _ := s.record.Artifact(b); m.SHA256() != a.SHA256 {
		return nil, fmt.Errorf("%s: %q does not hold the pixels that frame %d recorded", s.path, a.Path, frame)
	}
	s.images[b] = &screen.Image{Width: m.Width, Height: m.Height, Pixels: padded(m.Pixels, b)}
	return s.images[b], nil
}

// padded gives a stored buffer back the unused channel that a frame's has.
func padded(stored []byte, b adapter.Buffer) []byte {
	from, to := len(b.Spec().Channels)*b.Spec().Sample.Bytes(), b.PixelBytes()
	if from == to {
		return stored
	}
	pixels := make([]byte, len(stored)/from*to)
	for i := range len(stored) / from {
		copy(pixels[i*to:], stored[i*from:][:from])
	}
	return pixels
}

// buffers returns those that a frame has; none if its record cannot be read.
func (s *side) buffers(frame int) (set adapter.BufferSet) {
	if s.seek(frame) != nil {
		return 0
	}
	for b := range adapter.AllBuffers.All() {
		if _, ok := s.record.Artifact(b); ok {
			set |= adapter.Buffers(b)
		}
	}
	return set
}

// values describes a pixel: a line for each buffer, and one for each draw of its object.
func (s *side) values(frame int, at image.Point) (lines []string) {
	for b := range s.buffers(frame).All() {
		switch m, err := s.image(frame, b); {
		case err != nil:
			lines = append(lines, err.Error())
		case at.X < m.Width && at.Y < m.Height:
			if lines = append(lines, probe.Values(b, m, at)); b == adapter.ID {
				lines = append(lines, s.draws(scene.ObjectID(binary.LittleEndian.Uint32(m.Pixels[4*(at.Y*m.Width+at.X):])))...)
			}
		}
	}
	return lines
}

func (s *side) draws(id scene.ObjectID) (lines []string) {
	for _, d := range s.record.Draws {
		if id != 0 && d.ObjectID == id {
			lines = append(lines, fmt.Sprintf("object %d, pipeline key %d: %s", id, d.PipelineKey, d.Phase))
		}
	}
	return lines
}
