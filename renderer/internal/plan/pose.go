package plan

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter"
	"rendercap/internal/floats"
	"rendercap/internal/limit"
	"rendercap/scene"
)

// poseLimit is apart from the scene's limits because objects multiply it: many
// can share one mesh, and each is posed on its own.
var poseLimit = limit.Limit{Name: "joints and morph targets, summed over a scene's objects", Max: 1 << 22}

// poses holds one frame's pose of every item, drawn or not.
type poses struct {
	world   []mgl32.Mat4 // object space to world space
	state   []state
	weights []float32
}

type state struct {
	placed bool // the object exists, and its world transform is finite
	// These are as in scene.Object, by its own say or an ancestor's.
	hidden, shadowless, unshadowed bool
}

func (s state) shown() bool { return s.placed && !s.hidden }

func (f *poses) fit(l *layout) {
	f.world, f.state = resize(f.world, len(l.items)), resize(f.state, len(l.items))
	f.weights = resize(f.weights, l.weightCount)
}

// forget leaves no item placed, for which world needs no room.
func (f *poses) forget(l *layout) {
	f.state, f.weights = resize(f.state, len(l.items)), resize(f.weights, l.weightCount)
	clear(f.state)
}

// targets returns the number of the item's morph weights.
func (it *item) targets() int {
	if it.look == nil {
		return 0
	}
	return len(it.look.mesh.Targets)
}

// joints returns the number of matrices that pose a drawn item.
func (it *item) joints() int {
	if !it.look.key.Has(adapter.KeySkinned) {
		return 0
	}
	return it.look.mesh.JointCount()
}

func (it *item) weightsIn(f *poses) []float32 { return f.weights[it.weights:][:it.targets()] }

// storeWeights copies the object's weights into f, padded with zeros.
func (it *item) storeWeights(f *poses) {
	weights := it.weightsIn(f)
	clear(weights[copy(weights, it.object.Weights):])
}

// pose makes the last frame's poses the previous ones, and reads this frame's.
func (p *Planner) pose(s *scene.Scene) error {
	if p.started && p.version == s.Layout() {
		p.now, p.before = p.before, p.now
		p.now.fit(&p.layout)
	} else if err := p.relayout(s); err != nil {
		return err
	}
	p.readPoses()
	return nil
}

// readPoses fills p.now from the objects.
func (p *Planner) readPoses() {
	world, states := p.now.world, p.now.state
	for _, step := range p.walk {
		o := step.object
		m, above := o.Local(), state{}
		if step.parent != none {
			m, above = mulAffine(&world[step.parent], &m), states[step.parent]
		}
		world[step.item] = m
		states[step.item] = state{floats.Finite(m[:]), o.Hidden || above.hidden, o.Shadowless || above.shadowless, o.Unshadowed || above.unshadowed}
	}
	for _, i := range p.morphed {
		p.items[i].storeWeights(&p.now)
	}
}

// relayout lays s out, and moves the last frame's poses to their new places
// among the previous ones.
func (p *Planner) relayout(s *scene.Scene) error {
	old := slices.Clone(p.items)
	if err := p.build(s); err != nil {
		p.layout, p.started = layout{}, false
		return err
	}
	if p.before.forget(&p.layout); len(old) > 0 {
		p.before.fit(&p.layout)
	}
	for _, i := range p.morphed {
		p.items[i].storeWeights(&p.before)
	}
	for from := range old {
		was := &old[from]
		to := p.find(was.id)
		if to == none || p.items[to].serial != was.serial {
			continue
		}
		p.before.world[to], p.before.state[to] = p.now.world[from], p.now.state[from]
		if it := &p.items[to]; it.targets() == was.targets() {
			copy(it.weightsIn(&p.before), was.weightsIn(&p.now))
		}
	}
	p.now.fit(&p.layout)
	return nil
}

// previous returns the world transform of item i one frame ago or, if it had
// none, its present one.
func (p *Planner) previous(i int) *mgl32.Mat4 {
	if p.before.state[i].placed {
		return &p.before.world[i]
	}
	return &p.now.world[i]
}

// appendJoints appends a matrix from object to world space for each joint that
// the mesh uses: this frame's, or the previous one's. A mesh that was replaced
// may use more joints than its skin has; those are the identity.
func (p *Planner) appendJoints(out []mgl32.Mat4, l *look, previous bool) []mgl32.Mat4 {
	for j := range l.mesh.JointCount() {
		m := mgl32.Ident4()
		if j < len(l.joints) {
			m = p.now.world[l.joints[j]]
			if previous {
				m = *p.previous(int(l.joints[j]))
			}
			if len(l.skin.InverseBind) > 0 {
				m = mulAffine(&m, &l.skin.InverseBind[j])
			}
		}
		out = append(out, m)
	}
	return out
}
