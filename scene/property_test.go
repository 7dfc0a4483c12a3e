package scene

import (
	"errors"
	"flag"
	"maps"
	"reflect"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"pgregory.net/rapid"
)

// TestDeltasMatchTheModel runs random deltas through a scene and a model. After
// each, both must agree, and so must a scene made from a snapshot.
func TestDeltasMatchTheModel(t *testing.T) {
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		if err := seed.Set("1"); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		s, want, reused := NewWithSlots(modelSlots), newModel(), New()
		uploaded := map[AssetID]Asset{} // what an engine that follows the commits holds
		slots := want.slots
		for range rapid.IntRange(40, 100).Draw(t, "deltas") {
			ops := drawDelta(t, want)
			snapshot, hash, version := s.Snapshot(), s.Hash(), s.Version()
			next, at, code := want.after(ops...)
			commit, err := s.Apply(&Delta{Ops: ops})
			if code == "" {
				if err != nil {
					t.Fatalf("the model accepts the delta, but: %v", err)
				}
				version++
				copy(slots[:], commit.Slots)
				for _, change := range commit.Assets {
					if uploaded[change.ID] = change.Asset; change.Asset == nil {
						delete(uploaded, change.ID)
					}
				}
			} else {
				expectRefusal(t, err, at, code)
				if s.Hash() != hash {
					t.Fatalf("a refused delta changed the hash: %v", err)
				}
			}
			if want = next; s.Version() != version || !maps.Equal(uploaded, s.assets) {
				t.Fatalf("version %d, want %d; commits give %v, want %v", s.Version(), version, uploaded, s.assets)
			}
			if slots != want.slots {
				t.Fatalf("commits give the slots %v, want %v", slots, want.slots)
			}
			want.compare(t, s)
			want.compareGlyphs(t, s)

			// The snapshot is from before the delta, which must not have reached it.
			for _, replay := range []*Scene{New(), reused} {
				if _, err := replay.Apply(&Delta{Ops: snapshot}); err != nil || replay.Hash() != hash {
					t.Fatalf("the snapshot gives %s (%v), want %s", replay.Hash(), err, hash)
				}
			}
		}
	})
}

func expectRefusal(t *rapid.T, err error, at int, code Code) {
	if miss, ok := errors.AsType[*GlyphMiss](err); ok && code == codeGlyphMiss && miss.Phase == "bind" && miss.Layer == at {
		return
	}
	r, ok := errors.AsType[*Rejection](err)
	if !ok || code != CodeAny && (r.Code != code || r.Op != at) {
		t.Fatalf("got %v, want %s at op %d", err, code, at)
	}
}

func (m *model) compare(t *rapid.T, s *Scene) {
	objects := map[ObjectID]Object{}
	for stored := range s.Objects() {
		o := *stored
		o.Serial, o.Changed, o.Weights = 0, Origin{}, append([]float32(nil), o.Weights...)
		objects[o.ID] = o
	}
	if !reflect.DeepEqual(objects, m.objects) || s.Camera() != m.camera {
		t.Fatalf("got %+v and %+v,\nwant %+v and %+v", objects, s.Camera(), m.objects, m.camera)
	}
	if !maps.EqualFunc(s.assets, m.assets, func(a, b Asset) bool { return a.Digest() == b.Digest() }) {
		t.Fatalf("got assets %v, want %v", s.assets, m.assets)
	}
}

// drawDelta mostly keeps ops that the model accepts, so that scenes grow, and
// so that a bad op has work before it to undo.
func drawDelta(t *rapid.T, m model) []Op {
	var ops []Op
	for range 1 + pick(t, 12) {
		longer := append(slices.Clip(ops), drawOp(t))
		if _, _, code := m.after(longer...); code == "" || oneIn(t, 8) {
			ops = longer
		}
	}
	return ops
}

// pick draws evenly from 0 to n-1; rapid's own ranges favour their ends.
func pick(t *rapid.T, n int) int {
	bits := 0
	for range 10 {
		if bits *= 2; rapid.Bool().Draw(t, "bit") {
			bits++
		}
	}
	return bits % n
}

func oneIn(t *rapid.T, n int) bool { return pick(t, n) == n-1 }

// The kinds of asset. Each has two ids of its own.
const (
	meshIDs AssetID = 2 * iota
	textureIDs
	materialIDs
	skinIDs
	tileSceneIDs
	bankIDs
	moreBankIDs
	endOfIDs
)

// drawAsset mostly draws one of a kind's own ids.
func drawAsset(t *rapid.T, kind AssetID) AssetID {
	if oneIn(t, 10) {
		return AssetID(pick(t, int(endOfIDs)))
	}
	return kind + AssetID(pick(t, 2))
}

func drawOp(t *rapid.T) Op {
	if oneIn(t, 3) {
		return drawGlyphOp(t)
	}
	id, x := ObjectID(1+pick(t, 6)), float32(pick(t, 4))
	anyAsset := AssetID(pick(t, int(endOfIDs)))
	switch pick(t, 16) {
	case 0, 1, 2:
		return &Spawn{id, drawProps(t), []AssetID{anyAsset, drawAsset(t, materialIDs)}}
	case 3, 4, 5:
		return &Update{id, drawProps(t)}
	case 6:
		return &Remove{id}
	case 7:
		return &SetLight{id, drawProps(t), NewLight([]LightType{Point, Spot}[pick(t, 2)])}
	case 8:
		return &SetCamera{Parent: new(id - 1), FOV: new(45 * (x + 1))}
	case 9:
		return &SetMesh{drawAsset(t, meshIDs), pointMesh(x)}
	case 10:
		return &SetTexture{drawAsset(t, textureIDs), whiteTexture()}
	case 11:
		return &SetMaterial{drawAsset(t, materialIDs), &Material{ColorMap: &Map{Texture: drawAsset(t, textureIDs)}}}
	case 12:
		return &SetSkin{drawAsset(t, skinIDs), &Skin{Joints: []ObjectID{id}}}
	case 13:
		return &Group{Fresh: []AssetID{anyAsset}, Ops: []Op{drawOp(t), drawOp(t)}}
	case 14:
		if oneIn(t, 6) {
			return &Clear{}
		}
	}
	return &Release{anyAsset}
}

func drawProps(t *rapid.T) (p Props) {
	for range pick(t, 3) {
		switch x := float32(pick(t, 4)); pick(t, 9) {
		case 0, 1:
			p.Parent = new(ObjectID(pick(t, 7)))
		case 2:
			p.Mesh = new(drawAsset(t, meshIDs))
		case 3:
			p.Material = new(drawAsset(t, materialIDs))
		case 4:
			p.Skin = new(drawAsset(t, skinIDs))
		case 5:
			p.Position = &mgl32.Vec3{x}
		case 6:
			p.Matrix = new(mgl32.Translate3D(x, 0, 0))
		case 7:
			p.Weights = slices.Repeat([]float32{x}, 1+pick(t, 2))
		case 8:
			p.Name, p.Visible, p.Mesh = new("abc"[:int(x)]), new(x < 2), new(NoAsset)
			p.CastShadows, p.ReceiveShadows = new(x < 1), new(x > 1)
		}
	}
	return p
}
