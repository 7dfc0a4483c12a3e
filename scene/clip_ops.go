package scene

import (
	"errors"
	"slices"
	"strconv"
)

// Play starts a clip, or starts it anew. Give Asset, or ID.
type Play struct {
	Asset *AssetID `json:"asset,omitzero"`
	// ID is an object that owns clips, such as a model's root. One of them
	// plays, and the others stop.
	ID ObjectID `json:"id,omitzero"`
	// Clip is a name or else an index among that object's clips; empty is the first.
	Clip string `json:"clip,omitzero"`
	// Start, Speed and Loop are as in [Playback]. They default to the next
	// frame's time, 1 and true.
	Start *float64 `json:"start,omitzero"`
	Speed *float64 `json:"speed,omitzero"`
	Loop  *bool    `json:"loop,omitzero"`
}

// StopClip stops a clip, or all that an object owns. Objects keep their last pose.
type StopClip struct {
	Asset *AssetID `json:"asset,omitzero"`
	ID    ObjectID `json:"id,omitzero"`
}

// Kind returns "play".
func (*Play) Kind() string { return "play" }

// Kind returns "stop_clip".
func (*StopClip) Kind() string { return "stop_clip" }

func (op *Play) apply(s *Scene) error {
	if op.Asset != nil && op.Clip != "" {
		return errors.New("clip goes with id, not with asset")
	}
	ids, err := s.clips(op.Asset, op.ID)
	if err != nil {
		return err
	}
	chosen, err := op.choose(s, ids)
	if err != nil {
		return err
	}
	p := &Playback{Start: s.tx.time, Speed: 1, Loop: true}
	assign(&p.Start, op.Start)
	assign(&p.Speed, op.Speed)
	assign(&p.Loop, op.Loop)
	if err := s.stopClips(ids); err != nil {
		return err
	}
	return setAsset(s, chosen, s.assets[chosen].(*Clip).withPlayback(p))
}

// choose picks the clip that op names from ids.
func (op *Play) choose(s *Scene, ids []AssetID) (AssetID, error) {
	if len(ids) == 0 {
		return NoAsset, reject(CodeUnknownAsset, "object %d owns no clips", op.ID)
	}
	if op.Clip == "" {
		return ids[0], nil
	}
	names := make([]string, len(ids))
	for i, id := range ids {
		names[i] = s.assets[id].(*Clip).Name
	}
	if i := slices.Index(names, op.Clip); i >= 0 {
		return ids[i], nil
	}
	if i, err := strconv.Atoi(op.Clip); err == nil && i >= 0 && i < len(ids) {
		return ids[i], nil
	}
	return NoAsset, reject(CodeUnknownAsset, "object %d has no clip %q; want one of %q, or an index below %d", op.ID, op.Clip, names, len(ids))
}

func (op *StopClip) apply(s *Scene) error {
	ids, err := s.clips(op.Asset, op.ID)
	if err != nil {
		return err
	}
	return s.stopClips(ids)
}

// clips lists the one clip given, or those that an object owns.
func (s *Scene) clips(asset *AssetID, owner ObjectID) ([]AssetID, error) {
	if (asset == nil) == (owner == 0) {
		return nil, errors.New("give asset or id, but not both")
	}
	if asset != nil {
		_, err := findAsset[*Clip](s, *asset)
		return []AssetID{*asset}, err
	}
	n, err := s.node(owner)
	if err != nil {
		return nil, err
	}
	var ids []AssetID
	for _, id := range n.Owns {
		if _, ok := s.assets[id].(*Clip); ok {
			ids = append(ids, id)
		}
	}
	return ids, nil
}

func (s *Scene) stopClips(ids []AssetID) error {
	for _, id := range ids {
		if c := s.assets[id].(*Clip); c.Playback != nil {
			if err := setAsset(s, id, c.withPlayback(nil)); err != nil {
				return err
			}
		}
	}
	return nil
}
