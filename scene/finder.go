package scene

// finder speeds up the search for the objects that a delta updates. Successive
// deltas tend to name the same objects in the same order, and a large map misses
// the cache at every look-up, so it first tries where the last delta's were.
type finder struct {
	places []int32 // in Scene.dense, for each update of a delta in turn
	next   int
}

// find is Scene.node for the next update.
func (f *finder) find(s *Scene, id ObjectID) (*node, error) {
	if f.next == len(f.places) {
		f.places = append(f.places, 0)
	}
	place := &f.places[f.next]
	f.next++
	if int(*place) < len(s.dense) && s.dense[*place].ID == id {
		return s.dense[*place], nil
	}
	n, err := s.node(id)
	if err == nil {
		*place = int32(n.index)
	}
	return n, err
}
