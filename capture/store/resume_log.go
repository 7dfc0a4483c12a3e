package store

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"reflect"
	"strings"

	"github.com/go-json-experiment/json"

	"rendercap/adapter"
	"rendercap/capture"
	"rendercap/capture/layout"
	"rendercap/internal/limit"
	"rendercap/scene"
)

// errLogEnds stops a replay at the first delta that the log lacks, or has damaged.
var errLogEnds = errors.New("the log ends")

// checkLog replays the frames of the capture in r against its log, and takes over
// the lines up to the first that is absent or damaged. Those hold every delta of
// the frames below logged.
func (w *Writer) checkLog(r *capture.Reader, o *Resume) (logged int, err error) {
	var log io.Reader = strings.NewReader("")
	if file, err := w.dir.OpenRegular(layout.DeltasPath); err == nil {
		defer file.Close()
		log = file
	} else if !errors.Is(err, fs.ErrNotExist) {
		return 0, w.dir.Fail(layout.DeltasPath, err)
	}
	if n := len(r.Frames); n > 0 {
		logged = min(r.Frames[n-1]+1, w.run.Settings.Frames)
	}
	c := &logChecker{w: w, lines: wholeLines(log), checksum: r.Run.Checksums[layout.DeltasPath]}
	if err = o.Replay(logged, c); errors.Is(err, errLogEnds) {
		return c.frame, nil
	}
	return logged, err
}

// wholeLines scans lines with their ends, and so leaves out one that was cut short.
func wholeLines(r io.Reader) *bufio.Scanner {
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, int(limit.FileBytes.Max))
	lines.Split(func(data []byte, _ bool) (int, []byte, error) {
		if n := bytes.IndexByte(data, '\n') + 1; n > 0 {
			return n, data[:n], nil
		}
		return 0, nil, nil
	})
	return lines
}

// logChecker is a sink that compares each delta with the log's next line.
type logChecker struct {
	w        *Writer
	lines    *bufio.Scanner
	checksum string // of the whole log; empty if the run was killed
	frame    int    // of the last delta
}

func (c *logChecker) Delta(frame int, d *scene.Delta, version uint64, rejected *adapter.Rejected) error {
	w := c.w
	if c.frame = frame; !c.lines.Scan() {
		return errLogEnds
	}
	var err error
	if w.line, err = appendLogLine(w.line[:0], frame, d, version, rejected); err != nil {
		return err
	}
	if bytes.Equal(c.lines.Bytes(), w.line) {
		w.earlier.logLines++
		w.earlier.logBytes += int64(len(w.line))
		_, _ = w.logSum.Write(w.line) // never fails
		w.summary.countDelta(d, rejected)
		return nil
	}
	change, ofAFile := firstChange(c.lines.Bytes(), w.line)
	damaged := !ofAFile
	if c.checksum != "" {
		damaged = change == "" || !w.dir.Intact(layout.DeltasPath, c.checksum)
	}
	if damaged {
		return errLogEnds
	}
	return fmt.Errorf("a file that the input refers to has changed: at frame %d, %s differs from line %d of %s; %s",
		frame, change, w.earlier.logLines+1, layout.DeltasPath, startAnew)
}

// firstChange names the first op in which two lines differ, and says whether
// another content of a file explains that. It names none if a line is no delta,
// or the two differ in their spacing alone.
func firstChange(old, now []byte) (change string, ofAFile bool) {
	var was, is capture.Delta
	if json.Unmarshal(old, &was) != nil || json.Unmarshal(now, &is) != nil || reflect.DeepEqual(was, is) {
		return "", false
	}
	if was.Frame != is.Frame || was.Index != is.Index || len(was.Ops) != len(is.Ops) {
		return "the delta", false
	}
	for i, op := range is.Ops {
		if reflect.DeepEqual(op, was.Ops[i]) {
			continue
		}
		var names struct {
			Asset *scene.AssetID `json:"asset"`
			File  string         `json:"file"`
		}
		_ = json.Unmarshal(op.Fields, &names) // the kind alone will do
		switch ofAFile = op.SHA256 != was.Ops[i].SHA256; {
		case names.File != "":
			return fmt.Sprintf("the %s %s", op.Kind, names.File), true
		case names.Asset != nil:
			return fmt.Sprintf("the %s with asset id %d", op.Kind, *names.Asset), ofAFile
		}
		return fmt.Sprintf("op %d (%s)", i, op.Kind), ofAFile
	}
	return "the delta", false
}
