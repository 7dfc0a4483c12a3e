package bisect

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

func (s *search) describe(e edit) Cause {
	if key := e.setting; key != nil {
		return Cause{Change: "header", Subject: key.Key(), Detail: key.Text(s.good.settings) + " -> " + key.Text(s.bad.settings)}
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
	if o == nil {
		return nil
	}
	return &Place{Line: o.line, Delta: in.index, Op: &o.index}
}

// changedKeys says how two ops of different content differ.
func changedKeys(good, bad *op) string {
	a, b := good.members(), bad.members()
	both := maps.Clone(a)
	maps.Copy(both, b)
	var parts []string
	for _, key := range slices.Sorted(maps.Keys(both)) {
		if a[key] != b[key] {
			parts = append(parts, fmt.Sprintf("%s %s -> %s", key, brief(a[key]), brief(b[key])))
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

func brief(value string) string {
	const most = 48
	if len(value) > most {
		return strings.ToValidUTF8(value[:most], "") + "..."
	}
	return cmp.Or(value, "unset")
}
