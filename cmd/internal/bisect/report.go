package bisect

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"rendercap/internal/jsonx"
	"rendercap/internal/words"
	"rendercap/scene"
)

// Verdict sums up a report.
type Verdict string

// The verdicts.
const (
	Identical  Verdict = "identical"   // no setting and no op differs
	SamePixels Verdict = "same_pixels" // some do, but no pixel does
	Different  Verdict = "different"
)

// Report is what a bisection found.
type Report struct {
	Verdict Verdict `json:"verdict"`
	Good    string  `json:"good"`
	Bad     string  `json:"bad"`
	// Frames counts the frames that both sides have, and At is [Options.At].
	Frames int  `json:"frames"`
	At     *int `json:"at,omitzero"`
	// Headers and Deltas cover all that differs, cause or not.
	Headers []Setting `json:"headers"`
	Deltas  Counts    `json:"deltas"`
	// Frame is the frame explained, and Buffers those that differ in it.
	Frame   *int     `json:"frame"`
	Buffers []string `json:"buffers"`
	// Causes, made in GOOD, give BAD's frame. None of them can be left out.
	Causes []Cause `json:"causes"`
	// Consequences are needed too: a model's automatic framing and exposure, which follow its content.
	Consequences []Cause `json:"consequences,omitzero"`
	// BudgetSpent is true if the search ended early, so that some causes may not be needed.
	BudgetSpent bool `json:"budget_spent,omitzero"`
	// Rejections lists the deltas that an op's fault then rejects, unlike in GOOD.
	Rejections []Rejection `json:"rejections"`
	Replays    int         `json:"replays"`
	// Output is the path given to [Report.Save].
	Output string `json:"output,omitzero"`

	found *mix
}

// Setting is a key in which the headers differ, flags and defaults applied.
type Setting struct {
	Key  string `json:"key"`
	Good string `json:"good"`
	Bad  string `json:"bad"`
}

// Counts are numbers of deltas.
type Counts struct {
	Inserted int `json:"inserted"`
	Dropped  int `json:"dropped"`
	Changed  int `json:"changed"`
}

func (c *Counts) count(r *row) {
	switch {
	case r.good == nil:
		c.Inserted++
	case r.bad == nil:
		c.Dropped++
	default:
		c.Changed++
	}
}

// Cause is one difference between the sides.
type Cause struct {
	// Change is inserted, dropped, changed or header.
	Change string `json:"change"`
	Frame  int    `json:"frame"`
	// Subject is an op and what it acts on, "base", a key of the header, or a part of a model.
	Subject string `json:"subject"`
	Detail  string `json:"detail,omitzero"`
	Good    *Place `json:"good,omitzero"`
	Bad     *Place `json:"bad,omitzero"`
}

// Rejection is a delta that changed nothing.
type Rejection struct {
	Frame   int        `json:"frame"`
	Code    scene.Code `json:"code"`
	Message string     `json:"message"`
	Good    *Place     `json:"good,omitzero"`
	Bad     *Place     `json:"bad,omitzero"`
}

// Place is where a delta or an op begins. Lines count from 1, the rest from 0.
type Place struct {
	Line  int  `json:"line"`
	Delta int  `json:"delta"`
	Op    *int `json:"op,omitzero"`
}

// WriteJSON writes the report as one JSON object.
func (r *Report) WriteJSON(w io.Writer) error { return jsonx.WriteIndented(w, r) }

// WriteText writes the report for a person.
func (r *Report) WriteText(w io.Writer) error {
	var b strings.Builder
	for _, h := range r.Headers {
		fmt.Fprintf(&b, "the headers differ: %s %s -> %s\n", h.Key, h.Good, h.Bad)
	}
	if d := r.Deltas; d != (Counts{}) {
		fmt.Fprintf(&b, "the deltas differ: %d changed, %d inserted, %d dropped\n", d.Changed, d.Inserted, d.Dropped)
	}
	switch frames := words.Count(r.Frames, "frame"); {
	case r.Verdict == Identical:
		fmt.Fprintf(&b, "nothing differs: the settings, ops and files of %s are the same\n", frames)
	case r.Verdict == SamePixels && r.At != nil:
		fmt.Fprintf(&b, "no pixel differs in frame %d\n", *r.At)
	case r.Verdict == SamePixels:
		fmt.Fprintf(&b, "no pixel differs in the %s that both have\n", frames)
	default:
		r.writeCauses(&b)
	}
	_, err := io.WriteString(w, b.String())
	return err
}

func (r *Report) writeCauses(b *strings.Builder) {
	if r.At == nil {
		b.WriteString("first ")
	}
	fmt.Fprintf(b, "differs at frame %d, in %s\nreproduced by %s, found in %s:\n",
		*r.Frame, strings.Join(r.Buffers, ", "), words.Count(len(r.Causes), "change"), words.Count(r.Replays, "replay"))
	for _, c := range r.Causes {
		if c.Change == "header" {
			fmt.Fprintf(b, "  header: %s %s\n", c.Subject, c.Detail)
			continue
		}
		line := fmt.Sprintf("  frame %d: %s %s: %s", c.Frame, c.Change, c.Subject, c.Detail)
		b.WriteString(strings.TrimSuffix(line, ": ") + "\n" + c.Good.text(r.Good) + c.Bad.text(r.Bad))
	}
	for _, c := range r.Consequences {
		fmt.Fprintf(b, "the automatic %s follows: %s\n", c.Subject, c.Detail)
	}
	if r.BudgetSpent {
		b.WriteString("the budget is spent, so some of these changes may not be needed\n")
	}
	for _, x := range r.Rejections {
		fmt.Fprintf(b, "a delta of frame %d is then rejected: %s (%s)\n%s%s", x.Frame, x.Message, x.Code, x.Good.text(r.Good), x.Bad.text(r.Bad))
	}
	if r.Output != "" {
		fmt.Fprintf(b, "wrote %s\n", r.Output)
	}
}

func (p *Place) text(path string) string {
	if p == nil {
		return ""
	}
	text := fmt.Sprintf("    %s:%d: delta %d", path, p.Line, p.Delta)
	if p.Op != nil {
		text += fmt.Sprintf(", op %d", *p.Op)
	}
	return text + "\n"
}

func (s *search) describe(e edit) Cause {
	if x := e.setting; x != nil {
		return Cause{Change: "header", Subject: x.Key, Detail: x.Good + " -> " + x.Bad}
	}
	if e.row == nil {
		return Cause{Change: "changed", Subject: "the order of nodes and materials", Detail: "it decides ids, and which of two coinciding surfaces shows"}
	}
	r := e.row
	if e.op == nil {
		c := Cause{Change: "changed", Frame: r.frame, Subject: "base", Good: r.good.place(), Bad: r.bad.place()}
		if r.bad.stale() {
			c.Detail = "rejected in BAD: " + r.bad.outcome.Message
		} else {
			c.Detail = "rejected in GOOD: " + r.good.outcome.Message
		}
		return c
	}
	good, bad := e.op.good, e.op.bad
	c := Cause{Frame: r.frame, Subject: cmp.Or(bad, good).subject, Good: good.place(r.good), Bad: bad.place(r.bad)}
	switch {
	case good == nil:
		c.Change = "inserted"
	case bad == nil:
		c.Change = "dropped"
	default:
		c.Change, c.Detail = "changed", changedKeys(good, bad)
		if good.summary != "" {
			c.Detail = good.summary + " -> " + bad.summary
		}
		if good.summary != "" && good.summary == bad.summary {
			c.Detail = "the content differs; both are " + bad.summary
		}
	}
	return c
}

func describeRejection(s step) Rejection {
	return Rejection{Frame: s.frame, Good: s.row.good.place(), Bad: s.row.bad.place(), Code: s.outcome.Code, Message: s.outcome.Message}
}

func (d *delta) place() *Place {
	if d == nil {
		return nil
	}
	return &Place{Line: d.line, Delta: d.index}
}

func (o *op) place(in *delta) *Place {
	if o == nil || o.line == 0 {
		return nil
	}
	return &Place{Line: o.line, Delta: in.index, Op: &o.index}
}

// changedKeys says how two ops of different content differ.
func changedKeys(good, bad *op) string {
	a, b := good.members(), bad.members()
	if good.shader != bad.shader {
		a["shader"], b["shader"] = good.shader, bad.shader
	}
	both := maps.Clone(a)
	maps.Copy(both, b)
	most := 48 // bytes of a value
	if bad.outlined {
		most = 256 // a model has no line to look up, and a matrix ends in its translation
	}
	var parts []string
	for _, key := range slices.Sorted(maps.Keys(both)) {
		if a[key] != b[key] && (key != "sha256" || !bad.outlined) {
			parts = append(parts, fmt.Sprintf("%s %s -> %s", key, brief(a[key], most), brief(b[key], most)))
		}
	}
	if parts == nil && bad.file != "" {
		return fmt.Sprintf("the content of %q differs", bad.file)
	}
	return strings.Join(parts, "; ")
}

// members returns the op's keys, with their values in canonical JSON.
func (o *op) members() map[string]string {
	var values map[string]jsontext.Value
	_ = json.Unmarshal(o.text, &values) // it has been decoded before
	members := map[string]string{}
	for key, value := range values {
		_ = value.Canonicalize() // likewise
		members[key] = string(value)
	}
	return members
}

func brief(value string, most int) string {
	if len(value) > most {
		return strings.ToValidUTF8(value[:most], "") + "..."
	}
	return cmp.Or(value, "unset")
}
