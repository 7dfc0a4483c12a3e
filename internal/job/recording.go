package job

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"

	"rendercap/adapter"
	"rendercap/scene"
	"rendercap/scene/scenario"
)

// framesRoom is the space that a recording's header leaves for its "frames".
const framesRoom = len(`"frames":2147483647,`)

// recording writes a live run as a scenario. Each delta is in the file before it
// is answered, so the recording of a run that is killed still replays. The
// methods do nothing on nil.
type recording struct {
	file   *os.File
	header scenario.Header
	writer *scenario.Writer
}

func createRecording(path string, overwrite bool, h scenario.Header) (*recording, error) {
	mode := os.O_EXCL
	if overwrite {
		mode = os.O_TRUNC
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|mode, 0o666)
	if err != nil {
		return nil, fmt.Errorf("--record: %w", err)
	}
	r := &recording{file: file, header: h}
	// The writer's own header goes nowhere: putHeader writes one that can grow.
	out := &struct{ io.Writer }{io.Discard}
	if r.writer, err = scenario.NewWriter(out, h); err == nil {
		err = r.putHeader()
	}
	if err != nil {
		_ = file.Close() // err matters more
		return nil, recordError(err)
	}
	out.Writer = file
	return r, nil
}

// putHeader writes the first line, whose length is the same with "frames" and without.
func (r *recording) putHeader() error {
	var line bytes.Buffer
	if _, err := scenario.NewWriter(&line, r.header); err != nil {
		return err
	}
	room := framesRoom
	if n := r.header.Frames; n != nil {
		room -= len(fmt.Sprintf(`"frames":%d,`, *n))
	}
	if _, err := r.file.Seek(0, io.SeekStart); err != nil {
		return err
	}
	_, err := fmt.Fprintf(r.file, "%s%*s\n", bytes.TrimSpace(line.Bytes()), room, "")
	return err
}

func (r *recording) write(frame int, d *scene.Delta) error {
	if r == nil {
		return nil
	}
	return recordError(r.writer.Write(frame, d))
}

// close gives the header the number of frames drawn, so that a replay also
// draws those after the last delta.
func (r *recording) close(frames int) (err error) {
	if r == nil {
		return nil
	}
	if frames > 0 {
		r.header.Frames = &frames
		err = r.putHeader()
	}
	return recordError(cmp.Or(err, r.file.Close()))
}

func recordError(err error) error {
	if err == nil {
		return nil
	}
	return adapter.Environmentf("--record: %w", err)
}
