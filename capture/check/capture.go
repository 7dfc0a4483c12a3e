package check

import (
	"fmt"
	"io"

	"rendercap/adapter"
	"rendercap/capture"
	"rendercap/capture/enginenative"
	"rendercap/capture/layout"
	"rendercap/internal/jsonx"
	"rendercap/internal/words"
	"rendercap/scene"
)

const noFrames = "the capture has no frames"

var captureRules = []rule[*folder]{
	{
		name: "schema", step: fitsSchema,
		pass: "run.json, the log and the records fit their schemas", fail: "a file does not fit its schema",
	},
	{
		name: "complete", step: hasFiles, end: isComplete,
		pass: "the run reached its end, and every frame is there", fail: "the capture is not complete",
	},
	{
		name: "checksums", step: onRecords(frameIsIntact), end: func(f *folder, t *tally) { runIsIntact(f, t); bundleIsWhole(f, t) }, idle: "the capture has no checksums",
		pass: "each file is as it was written", fail: "a file is not as it was written",
	},
	{
		name: "log", step: logAgrees, idle: "the capture has no deltas and no frames",
		pass: "the log leads to the scene of each frame", fail: "the log is cut short or altered",
	},
	{
		name: "frame-ids", step: onEnvelopes(frameIDsMatch), idle: noFrames,
		pass: "records, images and file names agree on the frame", fail: "a frame id does not match",
	},
	{
		name: "kinds", step: kindAgrees, idle: "there is no frame-trace, animation-pose or fx-lifecycle record",
		pass: "traces, poses and effects agree with their frames", fail: "a trace, pose or effect does not agree with its frame",
	},
	{
		name: "pixel-hashes", step: onRecords(hashesMatch), idle: "the capture has no images",
		pass: "each image has the hash that its record gives", fail: "an image is not the one recorded",
	},
	{
		name: "finite", step: onRecords(isFinite), idle: "needs the " + words.List(floatBuffers().Names(), "or") + " buffer",
		pass: "no pixel is NaN or infinite", fail: "some pixels are NaN or infinite",
	},
	{
		name: "host-paths", step: noHostPaths,
		pass: "no absolute path is recorded", fail: "an absolute path is recorded",
	},
	{
		name: "validation", step: onRecords(frameIsClean), end: runIsClean, idle: "no validation layer ran",
		pass: "validation gave no error and no warning", fail: "validation is not clean",
	},
	{name: "deltas", step: loggedAsDeclared, pass: deltasPass, fail: deltasFail, idle: "the log has no deltas"},
	{name: "characters", end: textWasDrawn, pass: charactersPass, fail: charactersFail},
	{
		name: "background", step: onRecords(showsSomething), end: gradeBlanks, idle: noFrames,
		pass: "every frame shows something", fail: "frames show nothing but background",
	},
	{
		name: "objects-seen", advisory: true, step: onRecords(noteSightings), end: allSeen,
		pass: "every object drawn reaches a pixel", fail: "objects are drawn but never reach a pixel",
		idle: "nothing is drawn that writes an id",
	},
	{
		name: "acceptance", advisory: true, step: onEnvelopes(frameHasModules), end: runHasModules,
		pass: "module_hashes says which code drew the frames", fail: "module_hashes does not say which code drew the frames",
	},
}

// folder is a capture being read. It holds one document, and so one frame's
// images, at a time.
type folder struct {
	*capture.Reader
	document

	dir    string
	ledger ledger
	// exported lists the frames so far that must have an export.
	exported []enginenative.Written
	// short describes each file of poses or effects that lacks lines.
	short   []string
	objects map[scene.ObjectID]sighting
	// shown is true once a frame has had more than background.
	shown bool
}

// document is run.json, a line of the log, or a record.
type document struct {
	schema *schema
	name   string // relative to the folder; with its number if it is a line
	data   []byte
	err    error // why it could not be read or decoded

	delta  *capture.Delta
	frame  int
	record *capture.Record
	images [adapter.BufferCount]picture

	envelope *capture.Envelope // of a record of any kind
	// kind is set if the record is not a render-frame; drawn is then that of
	// its frame, unless it could not be read.
	kind   string
	drawn  *capture.Record
	trace  *capture.Trace
	pose   *capture.Pose
	effect *capture.Effect
}

// picture is a decoded buffer. Both fields are nil if the record names none.
type picture struct {
	*capture.Image
	err error
}

// judgeCapture judges the capture in dir. Files outside it are faults unless
// allowOutside is set. The error is for a folder without a readable run.json.
func judgeCapture(dir string, allowOutside bool) (*Report, error) {
	open := capture.Open
	if allowOutside {
		open = capture.OpenUnconfined
	}
	reader, err := open(dir)
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	f := &folder{Reader: reader, dir: dir, objects: map[scene.ObjectID]sighting{}}
	return &Report{Subject: dir, Kind: "capture", Results: judge(captureRules, f, f.walk)}, nil
}

func (f *folder) walk(step func()) {
	f.read(document{schema: runSchema(), name: layout.RunPath})
	step()
	f.walkLines(document{schema: deltaSchema(), name: layout.DeltasPath}, (*document).parseDelta, step)
	for _, frame := range f.Frames {
		f.readFrame(frame)
		step()
		f.walkKinds(step)
	}
}

func (f *folder) read(file document) {
	f.document = file
	f.data, f.err = f.ReadFile(f.name)
	f.data = jsonx.TrimBOM(f.data)
}

func (f *folder) readFrame(frame int) {
	if f.read(document{schema: recordSchema(), name: layout.RecordPath(frame), frame: frame}); f.err != nil {
		return
	}
	if f.record, f.err = capture.ParseRecord(f.data); f.err != nil {
		f.err = jsonx.In(f.name, f.err)
		return
	}
	f.envelope = &f.record.Envelope
	for b := range adapter.BufferCount {
		if _, ok := f.record.Artifact(b); ok {
			f.images[b].Image, f.images[b].err = f.Image(f.record, b)
		}
	}
}

func (d *document) parseDelta() error {
	d.delta = new(capture.Delta)
	return jsonx.Unmarshal(d.data, d.delta)
}

// walkLines makes a document of each line of a file. It goes on past a bad
// line, so that it hides no later one.
func (f *folder) walkLines(file document, parse func(*document) error, step func()) {
	var text io.ReadCloser
	if text, file.err = f.OpenFile(file.name); file.err == nil {
		defer text.Close()
		err := layout.EachLine(text, true, func(n int, line []byte) bool {
			f.document = file
			f.name, f.data = fmt.Sprintf("%s:%d", file.name, n), line
			f.err = jsonx.In(file.name, jsonx.OnLine(n, parse(&f.document)))
			step()
			return true
		})
		if err != nil {
			file.err = fmt.Errorf("%s: %w", file.name, err)
		}
	}
	if file.err != nil {
		f.document = file
		step()
	}
}

// readable reports whether the document can be judged, and notes it if not.
func (d *document) readable(t *tally) bool {
	if d.err != nil {
		t.missed(d.name + " could not be read")
	}
	return d.err == nil
}

// onRecords makes a step that sees only the render-frame records.
func onRecords(step func(*folder, *tally)) func(*folder, *tally) {
	return func(f *folder, t *tally) {
		if f.schema == recordSchema() && f.readable(t) {
			step(f, t)
		}
	}
}

// onEnvelopes makes a step that sees the records of every kind.
func onEnvelopes(step func(*folder, *tally)) func(*folder, *tally) {
	return func(f *folder, t *tally) {
		if (f.schema == recordSchema() || f.kind != "") && f.readable(t) {
			step(f, t)
		}
	}
}

// pixels returns a buffer of the frame, or nil. A damaged one is noted.
func (d *document) pixels(b adapter.Buffer, t *tally) *capture.Image {
	if d.images[b].err != nil {
		t.missed(fmt.Sprintf("the %s image of frame %d could not be read", b, d.frame))
	}
	return d.images[b].Image
}
