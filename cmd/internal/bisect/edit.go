package bisect

import (
	"cmp"
	"math"
	"strings"

	"rendercap/cmd/internal/job"
)

// row is a delta of GOOD beside its counterpart in BAD.
type row struct {
	pair[delta]
	frame int
	ops   []pair[op]
}

// edit is the smallest step from GOOD towards BAD: a setting of the header, or
// one op of a row, or else the base of a row.
type edit struct {
	setting *job.Setting
	row     *row
	op      *pair[op]
}

// frame returns the first frame that the edit can change.
func (e edit) frame() int {
	if e.row == nil {
		return 0
	}
	return e.row.frame
}

// alignDeltas pairs the deltas of each frame, and their ops. A delta that has
// moved to another frame is thus dropped from one and inserted in the other.
func alignDeltas(good, bad []*delta) []*row {
	var rows []*row
	for len(good)+len(bad) > 0 {
		frame := min(nextFrame(good), nextFrame(bad))
		for _, p := range align(takeFrame(&good, frame), takeFrame(&bad, frame), deltaKeys...) {
			ops := align(cmp.Or(p.good, &delta{}).ops, cmp.Or(p.bad, &delta{}).ops, opContent, opSubject)
			rows = append(rows, &row{pair: p, frame: frame, ops: ops})
		}
	}
	return rows
}

func opContent(o *op) string { return o.content }
func opSubject(o *op) string { return o.subject }

// deltaKeys say when two deltas of a frame are counterparts, surest first.
var deltaKeys = []func(*delta) string{
	func(d *delta) string { return strings.Join(mapped(d.ops, opContent), "") },
	func(d *delta) string { return strings.Join(mapped(d.ops, opSubject), ",") },
	func(d *delta) string { return strings.Join(mapped(d.ops[:min(1, len(d.ops))], opSubject), "") },
	func(d *delta) string { return strings.Join(mapped(d.ops[max(0, len(d.ops)-1):], opSubject), "") },
	func(*delta) string { return "" },
}

func nextFrame(deltas []*delta) int {
	if len(deltas) == 0 {
		return math.MaxInt
	}
	return deltas[0].frame
}

// takeFrame removes and returns the leading deltas that belong to frame.
func takeFrame(deltas *[]*delta, frame int) []*delta {
	all, n := *deltas, 0
	for n < len(all) && all[n].frame == frame {
		n++
	}
	*deltas = all[n:]
	return all[:n]
}

// edits returns what turns the row's delta in GOOD into that in BAD.
func (r *row) edits() []edit {
	var edits []edit
	if r.good != nil && r.bad != nil && r.good.stale() != r.bad.stale() {
		edits = append(edits, edit{row: r})
	}
	for i, p := range r.ops {
		if p.good == nil || p.bad == nil || p.good.content != p.bad.content {
			edits = append(edits, edit{row: r, op: &r.ops[i]})
		}
	}
	return edits
}
