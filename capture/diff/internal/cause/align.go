package cause

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// align matches the ops of one frame by content, so that an inserted op or delta
// shifts nothing. It marks those that both sides applied. Where b has its own
// version of one of a's other ops, or rejected it, the blame passes to b.
func align(a, b []*step) {
	for len(a) > 0 && len(b) > 0 && share(a[0], b[0]) {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && share(a[len(a)-1], b[len(b)-1]) {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	a, b = pair(a, b, (*step).content, func(x, y *step) { share(x, y) })
	passBlame := func(x, y *step) {
		if !x.rejected || y.rejected {
			x.origin = y.origin
		}
		if x.rejected && !y.rejected {
			y.origin = x.origin
		}
	}
	models := map[int64]*step{}
	for _, y := range b {
		models[y.model] = y
	}
	a, b = pair(a, b, (*step).wording, passBlame)
	a, b = pair(a, b, (*step).target, passBlame)
	a, _ = pair(a, b, (*step).place, passBlame)
	for _, x := range a {
		if y := models[x.model]; y != nil && x.model != 0 {
			passBlame(x, y)
		}
	}
}

// share marks two steps as shared if they are the same, and reports whether they are.
func share(x, y *step) bool {
	if x.rejected != y.rejected || x.Kind != y.Kind || x.SHA256 != y.SHA256 || !bytes.Equal(x.Fields, y.Fields) {
		return false
	}
	x.shared, y.shared = true, true
	if !x.rejected && x.decode() == nil { // replay reports the error
		y.op = x.op
	}
	return true
}

// pair joins steps that have the same identity, in order, and returns the rest.
func pair(a, b []*step, identity func(*step) string, join func(x, y *step)) (restA, restB []*step) {
	waiting := map[string][]*step{}
	for _, y := range b {
		id := identity(y)
		waiting[id] = append(waiting[id], y)
	}
	joined := map[*step]bool{}
	for _, x := range a {
		id := identity(x)
		if queue := waiting[id]; len(queue) > 0 {
			join(x, queue[0])
			joined[queue[0]], waiting[id] = true, queue[1:]
		} else {
			restA = append(restA, x)
		}
	}
	return restA, slices.DeleteFunc(slices.Clone(b), func(y *step) bool { return joined[y] })
}

func (s *step) wording() string { return s.Kind + s.SHA256 + string(s.Fields) }

func (s *step) content() string { return fmt.Sprint(s.rejected, s.wording()) }

// target identifies the kind of op and the thing that it acts on.
func (s *step) target() string {
	var keys struct {
		ID    jsontext.Value `json:"id"`
		Asset jsontext.Value `json:"asset"`
		Layer jsontext.Value `json:"layer"`
	}
	_ = json.Unmarshal(s.Fields, &keys) // an op may have no keys
	if keys.Asset != nil {
		return fmt.Sprintf("%s asset %s %s", s.Kind, keys.Asset, keys.Layer)
	}
	return fmt.Sprintf("%s id %s", s.Kind, keys.ID)
}

// place identifies the kind of op and where it stands, for one whose target has changed.
func (s *step) place() string { return fmt.Sprint(s.Kind, " ", s.origin.Delta, s.origin.Op) }

// events returns the cuts and rejections that only one side has before a frame.
func events(a, b batch) []Change {
	var out []Change
	for _, sides := range [][2]batch{{b, a}, {a, b}} {
		own, other := sides[0], sides[1]
		matched := map[string]int{}
		for _, r := range other.rejections {
			matched[r.Message]++
		}
		for _, r := range own.rejections {
			if matched[r.Message]--; matched[r.Message] < 0 {
				text := fmt.Sprintf("only %s rejected a delta (%s): %s", r.origin.Side, r.Code, r.Message)
				out = append(out, Change{What: "rejection", Text: text, Origin: r.origin})
			}
		}
		if cut := own.cut(); cut != nil && other.cut() == nil {
			out = append(out, Change{What: "cut", Text: "only one side has a cut", Everywhere: true, Origin: cut.origin})
		}
	}
	return out
}

// cut returns the first applied op that breaks the history of frames, or nil.
func (b batch) cut() *step {
	for _, s := range b.steps {
		if !s.rejected && (s.Kind == "cut" || s.Kind == "clear") {
			return s
		}
	}
	return nil
}
