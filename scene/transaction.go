package scene

// transaction is the undo log of the delta being applied. Its slices are
// reused, so a delta that only moves objects allocates nothing.
type transaction struct {
	at        Origin
	derived   bool
	time      float64 // of the next frame, in seconds
	steps     []step
	objects   []savedObject
	weights   []float32 // backs the Weights of objects
	camera    Camera
	pinChecks []pinCheck
	touched   []AssetChange // assets as they were when first touched
	seen      map[AssetID]bool
	placed    bool // a bank has changed slots
	binds     bool // an op has bound a tile scene
	commit    Commit
}

// step undoes one change. A nil step stands for the last of objects.
type step func()

type savedObject struct {
	Object
	existed bool
}

// pinCheck asks that an object exist at the end of the delta if it is pinned.
type pinCheck struct {
	id   ObjectID
	op   int
	code Code
}

func (s *Scene) begin(d *Delta) {
	s.tx.at, s.tx.derived, s.tx.camera = Origin{Delta: d.Index}, d.Derived, s.camera
	s.tx.time, s.tx.commit.Clock, s.tx.commit.Output = d.Time, SetClock{}, SetOutput{}
}

func (s *Scene) onRollback(undo func()) { s.tx.steps = append(s.tx.steps, undo) }

// saveObject logs the state of n, or the absence of id if n is nil.
func (s *Scene) saveObject(id ObjectID, n *node) {
	tx := &s.tx
	tx.steps = append(tx.steps, nil)
	if n == nil {
		tx.objects = append(tx.objects, savedObject{Object: Object{ID: id}})
		return
	}
	tx.objects = append(tx.objects, savedObject{n.Object, true})
	if len(n.Weights) > 0 {
		start := len(tx.weights)
		tx.weights = append(tx.weights, n.Weights...)
		tx.objects[len(tx.objects)-1].Weights = tx.weights[start:]
	}
}

// touchAsset notes that the delta may have changed an asset.
func (s *Scene) touchAsset(id AssetID) {
	if s.tx.seen[id] {
		return
	}
	if s.tx.seen == nil {
		s.tx.seen = map[AssetID]bool{}
	}
	s.tx.seen[id] = true
	s.tx.touched = append(s.tx.touched, AssetChange{id, s.assets[id]})
}

func (s *Scene) rollback() {
	tx := &s.tx
	next := len(tx.objects)
	for i := len(tx.steps) - 1; i >= 0; i-- {
		if undo := tx.steps[i]; undo != nil {
			undo()
			continue
		}
		next--
		if saved := &tx.objects[next]; saved.existed {
			s.storeObject(s.nodes[saved.ID], &saved.Object)
		} else {
			s.dropObject(s.nodes[saved.ID])
		}
	}
	s.camera = tx.camera
	tx.end()
}

func (s *Scene) commit(d *Delta) *Commit {
	c := &s.tx.commit
	clear(c.Assets)
	c.Version, c.Delta, c.Assets = s.version, d, c.Assets[:0]
	for _, old := range s.tx.touched {
		if now := s.assets[old.ID]; now != old.Asset {
			c.Assets = append(c.Assets, AssetChange{old.ID, now})
		}
	}
	c.Slots = s.commitSlots()
	s.tx.end()
	return c
}

// end empties the log, and lets go of the assets that only it still holds.
func (tx *transaction) end() {
	clear(tx.steps)
	clear(tx.touched)
	tx.seen, tx.placed, tx.binds = nil, false, false
	tx.steps, tx.objects, tx.weights = tx.steps[:0], tx.objects[:0], tx.weights[:0]
	tx.pinChecks, tx.touched = tx.pinChecks[:0], tx.touched[:0]
}

// count adds n to a reference count, and keeps no zeros.
func count[K comparable](counts map[K]int, key K, n int) {
	if counts[key] += n; counts[key] == 0 {
		delete(counts, key)
	}
}

// pin adds n references to an object that must then outlive them.
func (s *Scene) pin(id ObjectID, n int) {
	if id == 0 {
		return
	}
	count(s.pins, id, n)
	s.onRollback(func() { count(s.pins, id, -n) })
	s.tx.pinChecks = append(s.tx.pinChecks, pinCheck{id, s.tx.at.Op, CodeUnknownObject})
}
