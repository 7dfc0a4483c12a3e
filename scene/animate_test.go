package scene

import (
	"errors"
	"math"
	"reflect"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
)

// walker has object 1, which owns the clips 8 ("walk") and 9 ("run"). None plays.
func walker(t *testing.T) *Scene {
	s := New()
	mustApply(t, s, &SetMesh{7, pointMesh(0)}, &SetClip{8, slide("walk")}, &SetClip{9, slide("run")}, &Spawn{ID: 1, Owns: []AssetID{7, 8, 9}})
	return s
}

func TestPlayPicksOneOwnedClip(t *testing.T) {
	s := walker(t)
	idle := s.Hash()
	var a Animator
	for _, c := range []struct {
		clip string
		want AssetID
	}{{"run", 9}, {"", 8}, {"1", 9}, {"walk", 8}} {
		mustApply(t, s, &Play{ID: 1, Clip: c.clip})
		if _, poses := a.Pose(s, 1); len(poses) != 1 || poses[0].Clip != c.want || s.Hash() == idle {
			t.Errorf("%q gave %+v", c.clip, poses)
		}
	}
	mustApply(t, s, &StopClip{ID: 1})
	if d, _ := a.Pose(s, 1); d != nil || s.Hash() != idle {
		t.Errorf("after the stop: delta %v, hash %s", d, s.Hash())
	}
}

func TestPlayRollsBack(t *testing.T) {
	s := walker(t)
	mustApply(t, s, &Spawn{ID: 2}, &Play{ID: 1})
	before := s.Hash()
	for op, code := range map[Op]Code{
		&Play{}:                              CodeInvalidValue,
		&Play{ID: 1, Speed: new(math.NaN())}: CodeInvalidValue,
		&Play{ID: 1, Clip: "2"}:              CodeUnknownAsset,
		&Play{ID: 2}:                         CodeUnknownAsset,
		&Play{Asset: new(AssetID(7))}:        CodeAssetKind,
		&StopClip{ID: 3}:                     CodeUnknownObject,
	} {
		_, err := s.Apply(&Delta{Ops: []Op{&Play{ID: 1, Clip: "run"}, op}})
		if r, ok := errors.AsType[*Rejection](err); !ok || r.Code != code {
			t.Errorf("%+v: got %v, want %s", op, err, code)
		}
		if _, poses := new(Animator).Pose(s, 1); s.Hash() != before || len(poses) != 1 || poses[0].Clip != 8 {
			t.Errorf("%+v left %+v", op, poses)
		}
	}
}

func TestSnapshotKeepsPlayback(t *testing.T) {
	s, replay := walker(t), New()
	mustApply(t, s, &Play{ID: 1, Clip: "run", Start: new(1.0), Speed: new(0.5)})
	if _, err := replay.Apply(&Delta{Time: 40, Ops: s.Snapshot()}); err != nil || replay.Hash() != s.Hash() {
		t.Fatalf("got %v and hash %s, want %s", err, replay.Hash(), s.Hash())
	}
	wantNear(t, 2, posedAt(t, replay, 2).Position[:], 0.5, 0, 0)
}

func TestAnimatorMergesClipsAndSkipsAbsentObjects(t *testing.T) {
	s := walker(t)
	grow := Channel{Object: 1, Node: 5, Path: PathScale, Times: []float32{0}, Values: []float32{3, 3, 3}}
	late := grow
	late.Object = 2
	mustApply(t, s, &Play{ID: 1}, &SetClip{20, &Clip{Channels: []Channel{grow, late}}}, &Play{Asset: new(AssetID(20))})
	var a Animator
	d, poses := a.Pose(s, 3)
	first := Pose{Clip: 8, Node: 5, Object: 1, SampleTime: 1, Position: mgl32.Vec3{1}, Rotation: mgl32.Vec4{0, 0, 0, 1}, Scale: mgl32.Vec3{3, 3, 3}}
	second := first
	second.Clip, second.SampleTime = 20, 0
	if !d.Derived || d.Index != -1 || len(d.Ops) != 1 || !reflect.DeepEqual(poses, []Pose{first, second}) {
		t.Errorf("got %+v and %+v", d, poses)
	}
	mustApply(t, s, &Remove{ID: 1}, &Spawn{ID: 2})
	if _, poses := a.Pose(s, 3); len(poses) != 1 || poses[0].Object != 2 {
		t.Errorf("got %+v", poses)
	}
}
