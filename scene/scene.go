// Package scene holds the state that rendercap draws: objects, assets, glyph
// slots and the camera. A [Delta] is the only way to change it, and applies
// whole or not at all, at a cost in proportion to the delta.
//
// Space is glTF's: right-handed, y up, metres. Matrices are column-major.
// Colours are linear. A Scene is not safe for concurrent use.
package scene

import (
	"iter"
	"math"
	"slices"
)

// ObjectID names an object. Zero means none.
type ObjectID uint32

// AssetID names an asset. Assets of every kind share one range of ids.
type AssetID int32

// NoAsset stands where an object has no mesh, material or skin.
const NoAsset AssetID = math.MinInt32

// Scene is the state at one version.
type Scene struct {
	state
	version uint64
	serial  uint64 // the last Object.Serial given out
	layout  uint64
	breaks  Breaks
	tx      transaction
	hasher  hasher
	finder  finder
	journal bool // commits list their writes

	revision       uint64    // the last Layer.Revision given out
	committedSlots []AssetID // the slot table after the last delta
}

// state is all that an empty scene lacks.
type state struct {
	nodes  map[ObjectID]*node
	dense  []*node // every node, in no order
	assets map[AssetID]Asset
	uses   map[AssetID]int  // references from objects and materials
	pins   map[ObjectID]int // references that an object must outlive
	meshes map[*Mesh]int    // how many ids each has
	lights int
	camera Camera
	slots  slotTable
	bound  AssetID // the tile scene shown
	sum    hashSum // of every asset, and of every node that is not in stale
	stale  []*node

	weight    Weight // of every object and asset
	particles int    // the sum of every emitter's MaxParticles
}

func emptyState() state {
	return state{
		nodes:  map[ObjectID]*node{},
		assets: map[AssetID]Asset{},
		uses:   map[AssetID]int{},
		pins:   map[ObjectID]int{},
		meshes: map[*Mesh]int{},
		camera: DefaultCamera(),
		slots:  slotTable{map[int]AssetID{}, map[AssetID]int{}},
		bound:  NoAsset,
	}
}

// New returns an empty scene at version 0.
func New() *Scene { return NewWithSlots(DefaultGlyphSlots) }

// NewWithSlots is [New] with n glyph slots, up to MaxGlyphSlots. An n below 1
// gives the default.
func NewWithSlots(n int) *Scene {
	if n < 1 {
		n = DefaultGlyphSlots
	}
	return &Scene{state: emptyState(), committedSlots: slices.Repeat([]AssetID{NoAsset}, min(n, MaxGlyphSlots))}
}

// Version counts the deltas applied, derived ones aside.
func (s *Scene) Version() uint64 { return s.version }

// Layout changes whenever something other than a pose or the camera may have
// changed. While it stands still, the pointers that the scene has handed out
// stay valid, and objects keep their parents and assets. It does not cover
// layers and slots: read those anew for each frame.
func (s *Scene) Layout() uint64 { return s.layout }

// Camera returns the camera.
func (s *Scene) Camera() Camera { return s.camera }

// Object returns an object for reading, or nil.
func (s *Scene) Object(id ObjectID) *Object {
	if n := s.nodes[id]; n != nil {
		return &n.Object
	}
	return nil
}

// ObjectCount returns how many objects there are.
func (s *Scene) ObjectCount() int { return len(s.dense) }

// Objects yields every object for reading, in no particular order.
func (s *Scene) Objects() iter.Seq[*Object] {
	return func(yield func(*Object) bool) {
		for _, n := range s.dense {
			if !yield(&n.Object) {
				return
			}
		}
	}
}

// Asset returns an asset for reading, or nil.
func (s *Scene) Asset(id AssetID) Asset { return s.assets[id] }
