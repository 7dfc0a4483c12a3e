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
	"rendercap/internal/layout"
	"rendercap/internal/limit"
	"rendercap/scene"
)

// errLogEnds stops a replay at the first delta that the log lacks.
var errLogEnds = errors.New("the log ends")

// checkLog replays the run against the whole lines of its log, and counts them.
// Recorded lists the frames that have a record. The log holds every delta of the
// frames below logged.
func (w *Writer) checkLog(recorded []int, o *Resume) (logged int, err error) {
	var log io.ReadSeeker = strings.NewReader("")
	if file, err := w.dir.OpenRegular(layout.DeltasPath); err == nil {
		defer file.Close()
		log = file
	} else if !errors.Is(err, fs.ErrNotExist) {
		return 0, w.dir.Fail(layout.DeltasPath, err)
	}
	if len(recorded) > 0 {
		logged = recorded[len(recorded)-1] + 1
	}
	lines := wholeLines(log)
	for lines.Scan() {
		w.earlier.logLines++
		w.earlier.logBytes += int64(len(lines.Bytes()))
		var frame int
		_, _ = fmt.Fscanf(bytes.NewReader(lines.Bytes()), `{"frame":%d`, &frame) // the replay finds a bad line
		logged = max(logged, frame+1)
	}
	if _, err := log.Seek(0, io.SeekStart); err != nil || lines.Err() != nil {
		return 0, w.dir.Fail(layout.DeltasPath, errors.Join(lines.Err(), err))
	}

	logged = min(logged, w.run.Settings.Frames)
	c := &logChecker{w: w, lines: wholeLines(log)}
	err = o.Replay(logged, c)
	_, isMiss := errors.AsType[*scene.GlyphMiss](err)
	switch rest := c.matched < w.earlier.logLines; {
	case errors.Is(err, errLogEnds):
		return c.frame, nil
	case err == nil && rest:
		return 0, fmt.Errorf("line %d of %s is a delta that the input no longer gives; %s", c.matched+1, layout.DeltasPath, startAnew)
	case isMiss && !rest: // as the earlier run ended, and as this one will
		return logged, nil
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
	w       *Writer
	lines   *bufio.Scanner
	matched int
	frame   int // of the last delta
}

func (c *logChecker) Delta(frame int, d *scene.Delta, version uint64, rejected *adapter.Rejected) error {
	c.frame = frame
	if c.matched == c.w.earlier.logLines {
		return errLogEnds
	}
	if !c.lines.Scan() {
		return c.w.dir.Fail(layout.DeltasPath, errors.Join(io.ErrUnexpectedEOF, c.lines.Err()))
	}
	if err := c.w.format(frame, d, version, rejected); err != nil {
		return err
	}
	c.matched++
	var was, is capture.Delta
	switch {
	case bytes.Equal(c.lines.Bytes(), c.w.line):
		c.w.summary.countDelta(d, rejected)
		return nil
	case json.Unmarshal(c.lines.Bytes(), &was) != nil || json.Unmarshal(c.w.line, &is) != nil:
		return fmt.Errorf("line %d of %s is damaged; %s", c.matched, layout.DeltasPath, startAnew)
	}
	return fmt.Errorf("a file that the input refers to has changed: at frame %d, %s differs from line %d of %s; %s",
		frame, firstChange(&was, &is), c.matched, layout.DeltasPath, startAnew)
}

// firstChange names the first op of is that differs from that of was.
func firstChange(was, is *capture.Delta) string {
	for i, op := range is.Ops {
		if i < len(was.Ops) && reflect.DeepEqual(op, was.Ops[i]) {
			continue
		}
		var names struct {
			Asset *scene.AssetID `json:"asset"`
			File  string         `json:"file"`
		}
		_ = json.Unmarshal(op.Fields, &names) // the kind alone will do
		switch {
		case names.File != "":
			return fmt.Sprintf("the %s %s", op.Kind, names.File)
		case names.Asset != nil:
			return fmt.Sprintf("the %s with asset id %d", op.Kind, *names.Asset)
		}
		return fmt.Sprintf("op %d (%s)", i, op.Kind)
	}
	return "the delta"
}
