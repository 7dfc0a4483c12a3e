package check

import (
	"slices"

	"rendercap/capture"
	"rendercap/capture/layout"
)

// ledger is what the log says of each frame, to be held against the records.
// It needs no checksum, so it serves for the captures of every version.
type ledger struct {
	frames []loggedFrame // those that have a line, in the log's order
	next   int           // the place of the input's next delta
	unread bool          // some line could not be read

	// The last record: its scene, and the number of the frame after it.
	sceneHash capture.SHA256
	following int
}

// loggedFrame sums up the lines that come before one frame.
type loggedFrame struct {
	frame    int
	version  uint64 // the scene's afterwards
	applied  int
	derived  bool
	rejected []capture.Rejection
}

// at returns a frame's lines.
func (l *ledger) at(frame int) loggedFrame {
	i, found := slices.BinarySearchFunc(l.frames, frame, func(f loggedFrame, frame int) int { return f.frame - frame })
	switch {
	case found:
		return l.frames[i]
	case i > 0:
		return loggedFrame{frame: frame, version: l.frames[i-1].version}
	}
	return loggedFrame{frame: frame}
}

// fromStart is false for a live run and an excerpt, whose logs may begin with a
// scene that has a past.
func (f *folder) fromStart() bool { return f.Run.Settings.Frames > 0 }

func logAgrees(f *folder, t *tally) {
	switch l := &f.ledger; {
	case f.schema == deltaSchema() && isMissing(f.err):
		l.unread = true
		t.failf("%s is missing", layout.DeltasPath)
	case f.schema == deltaSchema() && !f.readable(t):
		l.unread = true
	case l.unread:
	case f.schema == deltaSchema():
		lineFollows(f, t)
	case f.schema == recordSchema() && f.readable(t):
		recordIsLogged(f, t)
	case f.trace != nil && f.fromStart():
		got, want := l.at(f.frame).applied, f.trace.QueueCounters.DeferredOperations
		t.require(got == want, "frame %d: %d deltas applied by its trace, but %d by the log", f.frame, want, got)
	}
}

// lineFollows judges a line by itself and by those before it.
func lineFollows(f *folder, t *tally) {
	l, d := &f.ledger, f.delta
	first := len(l.frames) == 0
	if !first && d.Frame < l.frames[len(l.frames)-1].frame {
		t.failf("%s: frame %d comes after frame %d", f.name, d.Frame, l.frames[len(l.frames)-1].frame)
		return
	}
	if first || d.Frame > l.frames[len(l.frames)-1].frame {
		l.frames = append(l.frames, l.at(d.Frame))
	}
	now := &l.frames[len(l.frames)-1]
	if d.Rejection != nil {
		now.rejected = append(now.rejected, *d.Rejection)
	} else if now.applied++; !d.Derived {
		now.version++
	}
	t.require(d.Version == now.version || first && !f.fromStart(), "%s: version is %d, but the lines before make it %d", f.name, d.Version, now.version)
	now.version, now.derived = d.Version, now.derived || d.Derived

	t.require((d.Status == capture.Rejected) == (d.Rejection != nil), "%s: status and rejection disagree", f.name)
	t.require(d.OpCount == len(d.Ops) || d.Derived && d.Ops == nil, "%s: op_count is %d, but it has %d ops", f.name, d.OpCount, len(d.Ops))
	if !d.Derived && f.fromStart() && f.Run.Settings.InputSHA256 != "" { // a live peer's deltas are numbered otherwise
		t.require(d.Index == l.next, "%s: delta %d stands in the place of delta %d", f.name, d.Index, l.next)
		l.next = d.Index + 1
	}
}

func recordIsLogged(f *folder, t *tally) {
	l, r := &f.ledger, f.record
	if r.SceneHash == "" { // the keys are optional
		t.missed(f.name + " does not say which scene it shows")
		return
	}
	logged := l.at(f.frame)
	changed := l.sceneHash != "" && l.following == f.frame && l.sceneHash != r.SceneHash
	l.sceneHash, l.following = r.SceneHash, f.frame+1
	switch t.judged = true; {
	case logged.version != r.SceneVersion:
		t.failf("frame %d shows version %d of the scene, but the log reaches version %d there", f.frame, r.SceneVersion, logged.version)
	case !slices.Equal(logged.rejected, r.RejectedDeltas):
		t.failf("frame %d: its rejected_deltas are not those of the log", f.frame)
	case changed && logged.applied == 0:
		t.failf("frame %d: the scene has changed, but the log has no delta for it", f.frame)
	case f.Run.Settings.Orbit && f.fromStart() && !logged.derived:
		t.failf("frame %d: the log lacks the orbit's camera", f.frame)
	}
}
