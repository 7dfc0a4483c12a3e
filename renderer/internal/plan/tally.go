package plan

import "rendercap/scene"

// tally counts by object id, and can never forget one. A long run that numbers
// its objects upwards counts most ids once, which here takes about a bit each.
type tally struct {
	once  map[scene.ObjectID]uint64 // a bit for each id, by id/64
	again map[scene.ObjectID]int
}

// add counts id, and returns its count.
func (t *tally) add(id scene.ObjectID) int {
	if t.once == nil {
		t.once, t.again = map[scene.ObjectID]uint64{}, map[scene.ObjectID]int{}
	}
	if bit := uint64(1) << (id % 64); t.once[id/64]&bit == 0 {
		t.once[id/64] |= bit
		return 1
	}
	t.again[id]++
	return 1 + t.again[id]
}
