package scene

import (
	"cmp"
	"fmt"
	"iter"
	"strconv"
	"strings"
)

// Write says that a field was written, though perhaps with the value that it had.
type Write struct {
	Part  Part
	Field string
	// Op is the index in Delta.Ops of the op that wrote it.
	Op int
	// Unkept marks a value that [Scene.Field] does not give. Value then has it.
	Unkept bool
	Value  string
}

// NewWithJournal is [NewWithSlots] for a scene whose commits list their Writes.
func NewWithJournal(slots int) *Scene {
	s := NewWithSlots(slots)
	s.journal = true
	return s
}

// wrote notes that the op being applied writes a field.
func (s *Scene) wrote(p Part, field string) {
	if s.journal {
		s.tx.commit.Writes = append(s.tx.commit.Writes, Write{Part: p, Field: field, Op: s.tx.at.Op})
	}
}

// wroteGiven notes the optional keys that op, a pointer to a struct, gives.
func (s *Scene) wroteGiven(p Part, prefix string, op any) {
	for _, f := range (tagged{op}).fields() {
		if _, given := (tagged{op}).value(f); given && f.omitZero {
			s.wrote(p, prefix+f.key)
		}
	}
}

// wroteAll notes each of an object's fields that has a prefix.
func (s *Scene) wroteAll(id ObjectID, prefix string) {
	for _, name := range s.FieldNames(id.Part()) {
		if strings.HasPrefix(name, prefix) {
			s.wrote(id.Part(), name)
		}
	}
}

func (s *Scene) wroteProps(id ObjectID, p *Props) {
	s.wroteGiven(id.Part(), "", p)
	if p.Matrix != nil {
		for _, name := range []string{"position", "rotation", "scale"} {
			s.wrote(id.Part(), name)
		}
	}
}

// wroteAsset notes that one asset takes the place of another. Either may be nil.
func (s *Scene) wroteAsset(id AssetID, old, now Asset) {
	if !s.journal || id == EnvironmentAsset || id == environmentSettingsAsset {
		return
	}
	if c, ok := now.(*Clip); ok && c.original != nil {
		if was, ok := old.(*Clip); ok && was.source() == c.original {
			s.wrote(id.Part(), "playback")
			return
		}
	}
	s.wrote(id.Part(), Existence)
	for _, a := range []Asset{old, now} {
		if t, ok := a.(*liveTiles); ok {
			for i := range t.layers {
				s.wrote(Part{ClassLayer, int64(id), i}, Existence)
			}
		}
	}
}

// do applies an op, and notes the single fields that it wrote. What it makes,
// replaces or removes is noted where that is done.
func (s *Scene) do(op Op) error {
	if err := op.apply(s); err != nil || !s.journal {
		return err
	}
	switch op := op.(type) {
	case *Update:
		s.wroteProps(op.ID, &op.Props)
	case *SetLight:
		s.wroteProps(op.ID, &op.Props)
		s.wroteAll(op.ID, LightPrefix)
	case *FXCreate:
		s.wroteProps(op.ID, &op.Props)
		s.wroteAll(op.ID, EmitterPrefix)
	case *FXUpdate:
		s.wroteGiven(op.ID.Part(), EmitterPrefix, op)
	case *FXEmit:
		s.wrote(op.ID.Part(), EmitterPrefix+"bursts")
	case *SetCamera:
		s.wroteGiven(Part{Class: ClassCamera}, "", op)
	case *SetEnvironment:
		s.wroteGiven(Part{Class: ClassEnvironment}, "", &SetEnvironment{Intensity: op.Intensity, Rotation: op.Rotation})
		if op.EnvironmentMap != nil || op.Studio {
			s.wrote(Part{Class: ClassEnvironment}, "map")
		}
	case *SetOutput:
		for _, key := range (tagged{op}).keys() {
			if value := (tagged{op}).get(key); value != "" {
				s.tx.commit.Writes = append(s.tx.commit.Writes, Write{Part{Class: ClassOutput}, key, s.tx.at.Op, true, value})
			}
		}
	case *UpdateLayer:
		s.wroteGiven(Part{ClassLayer, int64(op.Asset), op.Layer}, "", op)
	case *EditTiles:
		columns, width := s.assets[op.Asset].(*liveTiles).layers[op.Layer].Columns, cmp.Or(op.Columns, len(op.Tiles))
		for i := range op.Tiles {
			s.wrote(Part{ClassLayer, int64(op.Asset), op.Layer}, CellPrefix+strconv.Itoa((op.At[1]+i/width)*columns+op.At[0]+i%width))
		}
	}
	return nil
}

// wroteEverything notes that the scene is about to be emptied.
func (s *Scene) wroteEverything() {
	if !s.journal {
		return
	}
	for _, class := range []Class{ClassCamera, ClassEnvironment, ClassBinding} {
		s.wrote(Part{Class: class}, Existence)
	}
	for _, n := range s.dense {
		s.wrote(n.ID.Part(), Existence)
	}
	for id, a := range s.assets {
		s.wroteAsset(id, a, nil)
	}
}

// Samples yields what [Animator.Pose] would write at a time in seconds, and by
// which clip, without reading keyframes. Each value names the clip, its time and
// the channel's digest, so equal values stand for equal poses.
func (a *Animator) Samples(s *Scene, time float64) iter.Seq2[AssetID, Write] {
	return func(yield func(AssetID, Write) bool) {
		a.follow(s)
		for _, c := range a.clips {
			digests := s.assets[c.id].(*Clip).channelDigests()
			sample := fmt.Sprintf("%d %.6f ", c.id, c.playback.at(time, c.duration))
			for _, t := range c.tracks {
				ch := t.channel
				if ch.rests(s) {
					continue
				}
				part, field := ch.Path.target(ch.id())
				moves := ch.Path.poses() && ch.Path != PathWeights
				if moves && s.nodes[ch.Object].Matrix != nil && !yield(c.id, Write{Part: part, Field: "matrix", Unkept: true}) {
					return
				}
				if !yield(c.id, Write{Part: part, Field: field, Unkept: true, Value: sample + digests[ch.field()]}) {
					return
				}
			}
		}
	}
}
