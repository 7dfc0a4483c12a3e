package job

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"rendercap/adapter"
	"rendercap/internal/assetfs"
	"rendercap/internal/outfile"
	"rendercap/scene"
	"rendercap/scene/scenario"
)

// framesRoom is the space that a recording's header leaves for its "frames".
const framesRoom = len(`"frames":2147483647,`)

// recordingKind knows a recording by its first line, which has that space.
var recordingKind = outfile.Kind{Name: "a recording", Is: func(content *io.SectionReader) bool {
	first, _ := bufio.NewReader(io.LimitReader(content, 1<<16)).ReadBytes('\n') // a part of a line is no header
	r, err := scenario.NewReader(bytes.NewReader(first), "", scenario.Options{})
	if err != nil {
		return false
	}
	line, err := headerLine(r.Header)
	return err == nil && r.Header.GlyphSlots != nil && bytes.Equal(line, first)
}}

// recording writes a live run as a scenario. Each delta is in the file before it
// is answered, so the recording of a run that is killed still replays. The
// methods do nothing on nil.
type recording struct {
	file *outfile.Draft
	// replaces, unless empty, is an old file that stands until the run has ended well.
	replaces string
	header   scenario.Header
	writer   *scenario.Writer
}

func createRecording(path string, h scenario.Header) (*recording, error) {
	file, err := outfile.Create(path)
	if err != nil {
		return nil, recordError(err)
	}
	r := &recording{file: file, header: h}
	if info, err := os.Stat(path); err == nil && info.Size() > 0 && !file.Stream() {
		r.replaces = path
	}
	// The writer's own header goes nowhere: putHeader writes one that can grow.
	out := &struct{ io.Writer }{io.Discard}
	if r.writer, err = scenario.NewWriter(out, h); err == nil {
		err = r.putHeader()
	}
	if err == nil && r.replaces == "" {
		err = file.Publish()
	}
	if err != nil {
		file.Discard()
		return nil, recordError(err)
	}
	out.Writer = file
	// A pipe has no folder beside it, and a scenario cannot spell a backslash.
	if name := filepath.Base(path); !file.Stream() && !strings.Contains(name, `\`) && utf8.ValidString(name) {
		r.writer.StoreIn("./"+name+storeSuffix, func(hash string, data []byte) error { return putStored(path+storeSuffix, hash, data) })
	}
	return r, nil
}

// storeSuffix makes the name of the folder that holds a recording's files.
const storeSuffix = ".files"

// putStored puts a file in that folder. What is there stays, since an older recording may name it.
func putStored(dir, hash string, data []byte) error {
	path := dir + "/" + hash
	if old, err := assetfs.ReadFile(path, ""); err == nil && bytes.Equal(old, data) {
		return nil
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	return outfile.Write(path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// headerLine returns a recording's first line, whose length is the same with "frames" and without.
func headerLine(h scenario.Header) ([]byte, error) {
	var line bytes.Buffer
	if _, err := scenario.NewWriter(&line, h); err != nil {
		return nil, err
	}
	room := framesRoom
	if h.Frames != nil {
		room -= len(fmt.Sprintf(`"frames":%d,`, *h.Frames))
	}
	return fmt.Appendf(nil, "%s%*s\n", bytes.TrimSpace(line.Bytes()), room, ""), nil
}

func (r *recording) putHeader() error {
	line, err := headerLine(r.header)
	if err == nil && !r.file.Stream() {
		_, err = r.file.Seek(0, io.SeekStart)
	}
	if err == nil {
		_, err = r.file.Write(line)
	}
	return err
}

func (r *recording) write(frame int, d *scene.Delta) error {
	if r == nil {
		return nil
	}
	return recordError(r.writer.Write(frame, d))
}

// close gives the header the number of frames drawn, so that a replay also
// draws those after the last delta. Cause is what cut the run short, or nil.
func (r *recording) close(frames int, cause error) (err error) {
	if r == nil {
		return nil
	}
	if frames > 0 && !r.file.Stream() {
		r.header.Frames = &frames
		err = r.putHeader()
	}
	switch failed := err != nil || cause != nil && !errors.Is(cause, context.Canceled); {
	case r.replaces == "":
	case failed:
		slog.Warn(fmt.Sprintf("the run failed, so the old %s is kept, and the new recording is in %s", r.replaces, r.file.Name()))
	default:
		return recordError(r.file.Commit())
	}
	return recordError(cmp.Or(err, r.file.Close()))
}

func recordError(err error) error {
	if err == nil {
		return nil
	}
	return adapter.Environmentf("--record: %w", err)
}
