package store

import (
	"bytes"
	"strconv"

	"github.com/go-json-experiment/json"

	"rendercap/capture"
	"rendercap/internal/jsonx"
	"rendercap/internal/layout"
)

// appendRecord appends r as json.Marshal writes it, but spells the draws out
// itself, since they are most of a large record. It reports false for a record
// that JSON cannot hold.
func appendRecord(b []byte, r *capture.Record) ([]byte, bool) {
	rest := *r
	rest.Draws = nil
	text, err := json.Marshal(&rest, layout.Encoding)
	// No string holds this, as its quotes would be escaped.
	const opening = `,"draws":[`
	before, after, ok := bytes.Cut(text, []byte(opening))
	b = append(append(b, before...), opening...)
	for i := 0; ok && i < len(r.Draws); i++ {
		if i > 0 {
			b = append(b, ',')
		}
		b, ok = appendDraw(b, &r.Draws[i])
	}
	return append(b, after...), ok && err == nil
}

// appendDraw needs a Phase that has nothing to escape.
func appendDraw(b []byte, d *capture.Draw) (_ []byte, finite bool) {
	number := func(key string, n uint64) { b = strconv.AppendUint(append(b, key...), n, 10) }
	number(`{"id":`, d.ID)
	b = append(append(append(b, `,"phase":"`...), d.Phase...), '"')
	if d.ObjectID != 0 {
		number(`,"object_id":`, uint64(d.ObjectID))
	}
	number(`,"mesh":`, d.Mesh)
	number(`,"material":`, d.Material)
	number(`,"pipeline_key":`, uint64(d.PipelineKey))
	number(`,"stable_order":`, d.StableOrder)
	b, finite = jsonx.AppendFloats(append(b, `,"transform":`...), d.Transform[:])
	number(`,"range":{"start":`, uint64(d.Range.Start))
	number(`,"count":`, uint64(d.Range.Count))
	b = append(b, '}')
	if d.Particles != 0 {
		number(`,"particles":`, uint64(d.Particles))
	}
	return append(b, '}'), finite
}
