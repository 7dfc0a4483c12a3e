package scene

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
)

func TestClearEmptiesAndReportsReleases(t *testing.T) {
	s := furnished(t)
	layout, texture := s.Layout(), s.Asset(2).(*Texture)
	got := mustApply(t, s, &Clear{}, &SetTexture{2, texture}).Assets
	if want := []AssetChange{{1, nil}, {3, nil}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if mustApply(t, s, &Clear{}); s.Hash() != New().Hash() || s.Version() != 3 || s.Layout() == layout {
		t.Errorf("hash %s, version %d, layout %d", s.Hash(), s.Version(), s.Layout())
	}
}

func TestSnapshotKeepsAwkwardStates(t *testing.T) {
	secondJoint := pointMesh(0)
	secondJoint.Influences = []Influences{{Joints: [][4]uint16{{1}}, Weights: []mgl32.Vec4{{1}}}}
	for name, ops := range map[string][]Op{
		"negative zero":           {&Update{2, Props{Position: &mgl32.Vec3{float32(math.Copysign(0, -1))}}}},
		"rotation and scale":      {&Update{2, Props{Rotation: &mgl32.Vec4{1, 2, 3, 4}, Scale: &mgl32.Vec3{0, -1, 2}}}},
		"mesh outgrew its skin":   {&SetSkin{4, &Skin{Joints: []ObjectID{1}}}, &Update{2, Props{Skin: new(AssetID(4))}}, &SetMesh{1, secondJoint}},
		"parent with a higher id": {&Spawn{ID: 9}, &Update{1, Props{Parent: new(ObjectID(9))}}},
	} {
		t.Run(name, func(t *testing.T) {
			s, replay := furnished(t), New()
			mustApply(t, s, ops...)
			if mustApply(t, replay, s.Snapshot()...); replay.Hash() != s.Hash() {
				t.Error("the replay has another hash")
			}
		})
	}
}

func TestGroupFailsAsOneOp(t *testing.T) {
	for _, c := range []struct {
		group Group
		code  Code
		text  string
	}{
		{Group{Name: "model", Fresh: []AssetID{8, 2}}, CodeAssetExists, "model: it needs asset id 2"},
		{Group{Name: "model", Ops: []Op{&Spawn{ID: 8}, &Spawn{ID: 1}}}, CodeDuplicateID, "model: spawn: object 1"},
		{Group{Ops: []Op{&SetTexture{9, &Texture{Width: 1 << 20, Height: 1}}}}, CodeLimit, "group: texture: "},
		{Group{Ops: []Op{nil}}, CodeInvalidValue, "group: its op 0 is nil"},
	} {
		s := furnished(t)
		_, err := s.Apply(&Delta{Ops: []Op{&Spawn{ID: 5}, &Spawn{ID: 6}, &c.group}})
		if r, ok := errors.AsType[*Rejection](err); !ok || r.Op != 2 || r.Code != c.code || !strings.HasPrefix(r.Message, c.text) {
			t.Errorf("got %v, want %s at op 2, starting %q", err, c.code, c.text)
		}
		if s.Hash() != furnished(t).Hash() {
			t.Errorf("%q changed the scene", c.text)
		}
	}
}
