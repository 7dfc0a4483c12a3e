package scene

import "github.com/go-gl/mathgl/mgl32"

// transaction is the undo log of the delta being applied. Its slices are
// reused, so a delta that only moves objects or edits layers allocates nothing.
type transaction struct {
	at        Origin
	derived   bool
	time      float64 // of the next frame, in seconds
	steps     []step
	undos     []func()
	poses     []savedPose
	spawned   []ObjectID
	objects   []savedObject
	weights   []float32    // backs the Weights of objects
	matrices  []mgl32.Mat4 // backs their Matrix
	layers    []layerEdit
	cells     []Cell // backs the patches of layers
	laidOut   int    // cells of new tile scenes and text
	camera    Camera
	pinChecks []pinCheck
	touched   []AssetChange // assets as they were when first touched
	seen      map[AssetID]bool
	placed    bool // a bank has changed slots
	binds     bool // an op has bound a tile scene
	commit    Commit
}

// step says which list of the transaction holds what undoes a change.
type step uint8

const (
	inUndos step = iota
	inPoses
	inSpawned
	inObjects
	inLayers
)

// savedPose is all that a move changes: a third of an Object, and no pointers.
type savedPose struct {
	id              ObjectID
	position, scale mgl32.Vec3
	rotation        mgl32.Vec4
	changed         Origin
}

type savedObject struct {
	Object
	weightsStay bool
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
	s.finder.next, s.tx.laidOut, s.tx.commit.Writes = 0, 0, s.tx.commit.Writes[:0]
}

func (s *Scene) onRollback(undo func()) {
	s.tx.steps, s.tx.undos = append(s.tx.steps, inUndos), append(s.tx.undos, undo)
}

// savePose logs the pose of n, which has no Matrix.
func (s *Scene) savePose(n *node) {
	s.tx.steps = append(s.tx.steps, inPoses)
	s.tx.poses = append(s.tx.poses, savedPose{n.ID, n.Position, n.Scale, n.Rotation, n.Changed})
}

// saveAbsence logs that there is no object id.
func (s *Scene) saveAbsence(id ObjectID) {
	s.tx.steps, s.tx.spawned = append(s.tx.steps, inSpawned), append(s.tx.spawned, id)
}

// saveObject logs the state of n. Weights that stay are not copied, or many
// small ops on an object with many would cost far more than their size.
func (s *Scene) saveObject(n *node, weightsStay bool) {
	tx := &s.tx
	tx.steps, tx.objects = append(tx.steps, inObjects), append(tx.objects, savedObject{n.Object, weightsStay})
	if !weightsStay {
		start := len(tx.weights)
		tx.weights = append(tx.weights, n.Weights...)
		tx.objects[len(tx.objects)-1].Weights = tx.weights[start:]
	}
	if n.Matrix != nil {
		tx.matrices = append(tx.matrices, *n.Matrix)
		tx.objects[len(tx.objects)-1].Matrix = &tx.matrices[len(tx.matrices)-1]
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
	for len(tx.steps) > 0 {
		switch pop(&tx.steps) {
		case inUndos:
			pop(&tx.undos)()
		case inPoses:
			saved := pop(&tx.poses)
			n := s.nodes[saved.id]
			s.markStale(n)
			n.Position, n.Rotation, n.Scale, n.Changed = saved.position, saved.rotation, saved.scale, saved.changed
		case inSpawned:
			s.dropObject(s.nodes[pop(&tx.spawned)])
		case inObjects:
			saved := pop(&tx.objects)
			n := s.nodes[saved.ID]
			if saved.weightsStay {
				saved.Weights = n.Weights
			}
			s.storeObject(n, &saved.Object)
		case inLayers:
			edit := pop(&tx.layers)
			s.swapLayer(&edit)
		}
	}
	s.camera = tx.camera
	tx.end()
}

// pop takes the last element off a list, and leaves no reference to it there.
func pop[T any](list *[]T) (last T) {
	n := len(*list) - 1
	last, (*list)[n] = (*list)[n], last
	*list = (*list)[:n]
	return last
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
	clear(tx.undos)
	clear(tx.objects)
	clear(tx.layers)
	clear(tx.touched)
	tx.seen, tx.placed, tx.binds = nil, false, false
	tx.steps, tx.undos, tx.poses = tx.steps[:0], tx.undos[:0], tx.poses[:0]
	tx.objects, tx.weights, tx.matrices = tx.objects[:0], tx.weights[:0], tx.matrices[:0]
	tx.spawned, tx.layers, tx.cells = tx.spawned[:0], tx.layers[:0], tx.cells[:0]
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
